package io.penstock.cli.servers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.penstock.cli.Penstock;
import io.penstock.testing.Database;
import io.penstock.testing.PostgresServer;
import io.penstock.testing.Product;
import io.penstock.testing.Relay;
import io.penstock.testing.SharedServers;
import io.penstock.testing.contract.Result;
import io.penstock.testing.contract.RouteContract;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** Ways to run PostgreSQL that no other product has. */
class PostgresSetUpsTest extends RouteContract {
  PostgresSetUpsTest() {
    super(
        Penstock::execute, SharedServers.of(Product.POSTGRES), SharedServers.of(Product.POSTGRES));
  }

  @Test
  void aDestinationThatIsReadOnlyForAWhileIsTriedAgainOnANewConnection() {
    sourceOf(5);
    destination.execute(
        "CREATE TABLE b (id bigint, v text)",
        "ALTER DATABASE " + destination.name() + " SET default_transaction_read_only = on");
    route.run("retries: 0").failed("SqlFailed", "read-only");

    try (Relay relay = new Relay(destination.server(), Duration.ZERO)) {
      relay.onClientData(
          data -> {
            if (data.contains("CREATE TABLE")) {
              destination.execute("ALTER DATABASE " + destination.name() + " RESET ALL");
            }
            return Relay.Action.FORWARD;
          });
      route.useDatastores(source.manifest("from") + destination.manifest("to", relay.port()));
      assertThat(route.run().succeeded().text("/attempt")).isEqualTo("2");
    }
    assertSameRows("id", "v");
  }

  @Test
  void aStandbyThatCancelsAReadIsToldItsSetting() {
    destination.execute("CREATE TABLE b (id bigint, v text)");
    try (PostgresServer primary = new PostgresServer()) {
      Database live =
          primary
              .address()
              .createDatabase()
              .execute("CREATE TABLE a AS SELECT 1::bigint AS id, 'v1' AS v");
      try (PostgresServer standby = primary.standby("max_standby_streaming_delay=0")) {
        route.useDatastores(
            standby.address().database(live.name()).manifest("from") + destination.manifest("to"));
        String where = "source.where: pg_sleep(60) IS NOT NULL";
        CompletableFuture<Result> run =
            CompletableFuture.supplyAsync(
                () -> route.run(where, "retries: 0"), task -> new Thread(task).start());
        await()
            .atMost(Duration.ofMinutes(1))
            .until(
                () ->
                    live.execute("UPDATE a SET v = v", "VACUUM (TRUNCATE false) a") != null
                        && run.isDone());
        assertThat(run.join().err()).contains("hot_standby_feedback");
        assertThat(destinationRows()).isEmpty();

        route.run("runKey: calm").succeeded();
        assertThat(destinationRows()).containsExactly("1|v1");
      }
    }
  }
}
