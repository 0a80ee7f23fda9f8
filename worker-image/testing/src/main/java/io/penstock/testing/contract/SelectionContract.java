package io.penstock.testing.contract;

import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.Product;
import io.penstock.testing.ServerAddress;
import io.penstock.testing.harness.CommandRunner;
import io.penstock.testing.harness.Result;
import io.penstock.testing.harness.Route;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a job can say about the rows and columns that it reads. */
abstract class SelectionContract extends RouteContract {

  SelectionContract(CommandRunner command, ServerAddress server) {
    super(command, server, server);
  }

  @Test
  void columnsAreRenamedConstantOrComputed() {
    sourceOf(2);
    destination.execute(
        "CREATE TABLE b (id int, label text, region text, twice int, seven int, other int DEFAULT"
            + " 5)");
    route
        .run(
            "parameters: {where: \"o'\\\\x\"}",
            "columns: [{name: id}, {name: label, from: v}, {name: region, value: 'eu ${where}'},"
                + " {name: twice, expression: id * 2}, {name: seven, value: 7}]")
        .succeeded();
    assertThat(destinationRows()).containsExactly("1|v1|eu o'\\x|2|7|5", "2|v2|eu o'\\x|4|7|5");
  }

  @ParameterizedTest
  @ValueSource(strings = {"max(id)", "row_number() OVER (ORDER BY id)"})
  void anExpressionOverManyRowsRunsAsOneSlice(String expression) {
    sourceOf(100);
    destination.execute("CREATE TABLE b (n int)");
    assertThat(
            route
                .run("columns: [{name: n, expression: '" + expression + "'}]")
                .succeeded()
                .text("/concurrency/limitedBy"))
        .isEqualTo("Aggregate");
    assertThat(destination.number("SELECT max(n) FROM b")).isEqualTo(100);
    assertThat(destination.number("SELECT count(*) - count(DISTINCT n) FROM b")).isZero();
    assertThat(destinationRows())
        .isEqualTo(source.rows("SELECT " + expression + " FROM a ORDER BY 1"));
  }

  @Test
  void aQueryIsOneSliceUnlessItHasASplitKey() {
    sourceOf(100);
    destination.execute("CREATE TABLE b (id int, total decimal(10,2), mark text)");
    String query =
        "source.query: "
            + Route.quoted(
                "SELECT id % 10 AS id, sum(id) / 2 AS total, '?{x}' AS mark FROM a GROUP BY 1; --"
                    + " done");
    assertThat(
            route
                .run("source.table: null", query)
                .succeeded()
                .counted(10, 0, 0)
                .progress("slicesTotal"))
        .isOne();
    List<String> totals =
        source.rows("SELECT id % 10, round(sum(id) / 2, 2), '?{x}' FROM a GROUP BY 1 ORDER BY 1");
    assertThat(destinationRows()).isEqualTo(totals);
    assertThat(
            route
                .run(
                    "source.table: null",
                    query,
                    "source.splitKey: id",
                    "destination.preSql: [TRUNCATE b]")
                .succeeded()
                .progress("slicesTotal"))
        .isGreaterThan(1);
    assertThat(destinationRows()).hasSize(10).startsWith("0|275.00|?{x}");
    assertThat(destinationRows()).isEqualTo(totals);
  }

  @Test
  void aLongAggregateIsNotCut() {
    sourceOf(2000);
    destination.execute("CREATE TABLE b (v " + destination.sql("long text") + ")");
    route
        .run("columns: [{name: v, expression: \"" + source.sql("long aggregate") + "\"}]")
        .succeeded();
    assertThat(destination.number("SELECT length(v) FROM b")).isEqualTo(1_999_999);
    assertThat(destination.rows("SELECT v FROM b"))
        .containsExactly(("," + "x".repeat(999)).repeat(2000).substring(1));
  }

  @Test
  void aParameterStaysAValue() {
    sourceOf(5);
    String hostile = "x\\' OR 1=1 -- ";
    source.execute(
        "UPDATE a SET v = concat('x', "
            + "'"
            + source.sql("backslash")
            + "'"
            + ", ''' OR 1=1 -- ') WHERE id = 3");
    destination.execute("CREATE TABLE b_7 (id int, v text)");
    String[] settings = {
      "parameters: {v: " + Route.quoted(hostile) + ", n: 1}",
      "source.where: \"v = '${v}'\"",
      "destination.table: 'b_${n}'"
    };
    route.command("run -p n=7", settings).succeeded();
    assertThat(destination.rows("SELECT id, v FROM b_7")).containsExactly("3|" + hostile);
  }

  @Test
  void aLoginWithOnlySelectOnAViewCopiesIt() {
    sourceOf(50);
    source.execute("CREATE VIEW shown AS SELECT * FROM a");
    destination.execute("CREATE TABLE b (id bigint, v text)");
    route.useDatastores(
        source.manifestAs("from", source.login("SELECT ON shown")) + destination.manifest("to"));
    route.run("source.table: shown", "source.splitKey: id", "source.where: id > 0").succeeded();
    assertSameRows("id", "v");
  }

  @Test
  void theSourceIsReadOnly() {
    sourceOf(3);
    source.execute(
        "CREATE TABLE log (n int)",
        "CREATE FUNCTION touch() RETURNS int " + source.sql("body of a function that writes"));
    destination.execute("CREATE TABLE b (id int)");
    assertThat(route.run("columns: [{name: id, expression: touch()}]").failed("SqlFailed").err())
        .containsPattern("(?i)read.only");
    assertThat(source.count("log")).isZero();
    assertThat(destinationRows()).isEmpty();
  }

  @Test
  void aReadThatWouldSilentlyMissRowsDoesNot() {
    sourceOf(30);
    destination.execute("CREATE TABLE b (id int, v text)");
    if (source.has(Product.Trait.ROW_SECURITY)) {
      String user = source.login("SELECT ON a");
      source.execute(
          "ALTER TABLE a ENABLE ROW LEVEL SECURITY; CREATE POLICY few ON a USING (id < 5)");
      route.useDatastores(source.manifestAs("from", user) + destination.manifest("to"));
      route.run().failed("PermissionDenied", "row-level security");
      assertThat(destinationRows()).isEmpty();
    } else if (source.server().product() == Product.MARIADB) {
      source.execute("SET GLOBAL sql_select_limit = 1");
      try {
        route.run().succeeded().counted(30, 0, 0);
      } finally {
        source.execute("SET GLOBAL sql_select_limit = DEFAULT");
      }
      assertSameRows("id", "v");
    } else {
      // Others may be using this server, so its global settings are left alone.
      route
          .run("columns: [{name: id}, {name: v, expression: 'CAST(@@sql_select_limit AS CHAR)'}]")
          .succeeded();
      assertThat(destination.rows("SELECT DISTINCT v FROM b"))
          .containsExactly("18446744073709551615");
      assertSameRows("id");
    }
  }

  @Test
  void conversionsAreCounted() {
    source.execute(
        "CREATE TABLE a (id int PRIMARY KEY, n decimal(6,3))",
        "INSERT INTO a VALUES (1, 1.005), (2, 1.5), (3, 2.999), (4, 0.001)");
    destination.execute(
        "CREATE TABLE b (id int PRIMARY KEY, n decimal(5,2))", "INSERT INTO b VALUES (4, 0)");
    Result result =
        route
            .run("conversions.excessPrecision: Round", "destination.mode: Ignore")
            .succeeded()
            .counted(3, 0, 1);
    assertThat(result.progress("conversions/excessPrecision")).isEqualTo(2);
    assertThat(destinationRows()).containsExactly("1|1.01", "2|1.50", "3|3.00", "4|0.00");
  }
}
