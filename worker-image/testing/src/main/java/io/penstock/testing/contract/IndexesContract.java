package io.penstock.testing.contract;

import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.engine.run.Attempt;
import io.penstock.testing.Product;
import io.penstock.testing.ServerAddress;
import io.penstock.testing.SharedServers;
import io.penstock.testing.harness.FaultyWorker;
import io.penstock.testing.harness.Subject;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.apache.commons.io.function.Uncheck;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * With indexes: Defer, a load does without an empty table's plain indexes, and the table gets them
 * back.
 */
abstract class IndexesContract extends RouteContract {
  private static final String DEFER = "destination.indexes: Defer";

  private final Subject command;
  private final List<String> indexes;

  IndexesContract(Subject command, ServerAddress server) {
    super(command, SharedServers.of(Product.POSTGRES), server);
    this.command = command;
    sourceOf(40);
    destination.execute(
        "CREATE TABLE b (id bigint PRIMARY KEY, v varchar(20))",
        "CREATE UNIQUE INDEX once ON b (v)",
        "CREATE INDEX `By; both` ON b (v DESC, id)",
        "CREATE INDEX plain ON b (id, v)");
    indexes = indexes();
  }

  @ParameterizedTest
  @ValueSource(strings = {"Insert", "Upsert", "Overwrite"})
  void onlyPlainIndexesAreGoneDuringTheLoad(String mode) {
    try (FaultyWorker worker = frozenAtItsFirstCommit(DEFER, "destination.mode: " + mode)) {
      assertThat(indexes())
          .hasSize(indexes.size() - 2)
          .noneMatch(index -> index.contains("plain") || index.contains("both"));
      assertThat(worker.outcome().succeeded()).isTrue();
    }
    assertThat(indexes()).isEqualTo(indexes);
    assertThat(destination.count("penstock_state")).isZero();
    assertSameRows("id", "v");
  }

  @Test
  void aTableWithRowsKeepsThem() {
    destination.execute("INSERT INTO b VALUES (99, 'old')");
    try (FaultyWorker worker = frozenAtItsFirstCommit(DEFER)) {
      assertThat(indexes()).isEqualTo(indexes);
      assertThat(worker.outcome().succeeded()).isTrue();
    }
  }

  @Test
  void aFailedRunBuildsThemAndGoesOnLater() {
    source.execute("UPDATE a SET v = repeat('x', 30) WHERE id = 40");
    route.run(DEFER).failed("DirtyLimitExceeded");
    assertThat(indexes()).isEqualTo(indexes);

    route.run(DEFER, "channel.errorLimit.records: 1").succeeded().counted(39, 1, 0);
    assertThat(indexes()).isEqualTo(indexes);
  }

  @Test
  void cleanBuildsThemAfterAKill() {
    kill();
    assertThat(route.command("clean").succeeded().out())
        .contains("index plain of", "index By; both of", "--yes");
    assertThat(indexes()).isNotEqualTo(indexes);

    route.command("clean --yes").succeeded();
    assertThat(indexes()).isEqualTo(indexes);
    assertThat(route.command("clean").succeeded().out()).contains("nothing to clean");
  }

  @Test
  void anyJobThatLoadsTheTableBuildsThemAfterAKill() {
    kill();
    String other = Uncheck.get(() -> Files.readString(route.manifest("destination.mode: Upsert")));
    route.run(route.file("other.yaml", other.replace("{name: copy}", "{name: other}"))).succeeded();
    assertThat(indexes()).isEqualTo(indexes);
    assertSameRows("id", "v");
  }

  @Test
  void anIndexWhoseColumnHasGoneIsGivenUp() {
    kill();
    destination.execute("ALTER TABLE b DROP COLUMN v");
    assertThat(route.command("clean --yes").succeeded().out()).contains("left out", "plain");
    assertThat(destination.count("penstock_state")).isZero();
  }

  @Test
  void anIndexWhoseNameIsTakenIsReported() {
    kill();
    destination.execute("CREATE INDEX plain ON b (v, id)");
    assertThat(route.run("destination.mode: Upsert", "runKey: next").succeeded().text("/message"))
        .contains("left out", "plain")
        .doesNotContain("both");
  }

  @Test
  void aReaderIsNotWaitedFor() throws SQLException {
    assertThat(route.command("plan", DEFER).succeeded().out())
        .contains("dropped for the load: By; both, plain");
    try (Connection reader = destination.server().connect(destination.name());
        Statement statement = reader.createStatement()) {
      reader.setAutoCommit(false);
      statement.execute("SELECT * FROM b");
      route.run(DEFER).succeeded();
    }
    assertThat(indexes()).isEqualTo(indexes);
  }

  @Test
  void twoIndexesThatServeOneForeignKeyAreBothThereAfterwards() {
    destination.execute(
        "CREATE TABLE parent (id int PRIMARY KEY)",
        "ALTER TABLE b ADD p int",
        "CREATE INDEX wide ON b (p, v)",
        "CREATE INDEX narrow ON b (p)",
        "ALTER TABLE b ADD FOREIGN KEY (p) REFERENCES parent (id)");
    List<String> before = indexes();
    route.run(DEFER).succeeded();
    assertThat(indexes()).isEqualTo(before);
  }

  @Test
  void aLoginThatMayNotAlterTheTableLoadsItAsItIs() {
    route.useDatastores(
        source.manifest("from")
            + destination.manifestAs(
                "to",
                destination.login(
                    "SELECT, INSERT ON b", destination.sql("rights without TRIGGER"))));
    route.run(DEFER).succeeded();
    assertThat(indexes()).isEqualTo(indexes);
    assertSameRows("id", "v");
  }

  private FaultyWorker frozenAtItsFirstCommit(String... settings) {
    return struck(FaultyWorker.Fault.FREEZE, settings);
  }

  /** A worker by itself builds nothing when it stops. */
  private void kill() {
    struck(FaultyWorker.Fault.STOP_AT_ONCE, DEFER).close();
    assertThat(indexes()).hasSize(indexes.size() - 2);
  }

  private FaultyWorker struck(FaultyWorker.Fault fault, String... settings) {
    FaultyWorker worker =
        new FaultyWorker(
            command.open(route.manifest(settings), new Attempt("first", 1)),
            "Claim.commit"::equals,
            fault);
    assertThat(worker.awaitFault()).isTrue();
    return worker;
  }

  private List<String> indexes() {
    return destination.rows(destination.sql("indexes of b"));
  }
}
