package io.penstock.cli.servers;

import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.cli.Penstock;
import io.penstock.testing.Product;
import io.penstock.testing.SharedServers;
import io.penstock.testing.contract.RouteContract;
import org.junit.jupiter.api.Test;

/** PostgreSQL's B-tree refuses a large value, which a load without that index lets in. */
class OversizedIndexRowTest extends RouteContract {
  private static final String DEFER = "destination.indexes: Defer";
  private static final String INDEXES =
      "SELECT indexname FROM pg_indexes WHERE tablename = 'b' ORDER BY 1";

  OversizedIndexRowTest() {
    super(
        Penstock::execute, SharedServers.of(Product.POSTGRES), SharedServers.of(Product.POSTGRES));
  }

  @Test
  void theOtherIndexesComeBackAtOnceAndThatOneAfterTheRowIsMended() {
    source.execute(
        "CREATE TABLE a AS SELECT 1 AS id, string_agg(md5(n::text), '') AS v FROM "
            + source.series(200));
    destination.execute(
        "CREATE TABLE b (id int, v text)",
        "CREATE INDEX early ON b (id)",
        "CREATE INDEX large ON b (v)",
        "CREATE INDEX late ON b (id)");
    route.run(DEFER).failed("SqlFailed", "building index large");
    assertThat(destination.rows(INDEXES)).containsExactly("early", "late");

    destination.execute("UPDATE b SET v = left(v, 10)");
    route.run(DEFER).succeeded();
    assertThat(destination.rows(INDEXES)).containsExactly("early", "large", "late");
  }
}
