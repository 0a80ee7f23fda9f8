package io.penstock.testing.contract;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.Product;
import io.penstock.testing.ServerAddress;
import io.penstock.testing.SharedServers;
import io.penstock.testing.harness.CommandRunner;
import io.penstock.testing.harness.Result;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Every row is read once, whatever its key. The destinations have no key, so that a repeat would
 * show.
 */
abstract class SlicingContract extends RouteContract {
  private static final String NO_KEY = "CREATE TABLE b (id bigint, v varchar(100))";

  SlicingContract(CommandRunner command, ServerAddress server) {
    super(command, server, SharedServers.of(Product.POSTGRES));
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 17})
  void smallTablesLoseNoRowAtSliceEdges(int rows) {
    sourceOf(rows);
    destination.execute(NO_KEY);
    for (int threads : new int[] {1, 2, 5}) {
      route
          .run("channel.concurrency: " + threads, "destination.preSql: [TRUNCATE b]")
          .succeeded()
          .counted(rows, 0, 0);
      assertSameRows("id", "v");
    }
  }

  @Test
  void aKeyedTableRunsOnEveryThread() {
    sourceOf(5000);
    destination.execute(NO_KEY);
    Result result =
        route
            .run("channel.concurrency: 4", "channel.throttle.mbps: 100")
            .succeeded()
            .counted(5000, 0, 0);
    assertThat(result.text("/concurrency/actual")).isEqualTo("4");
    assertThat(result.progress("slicesTotal"))
        .isEqualTo(16)
        .isEqualTo(result.progress("slicesDone"));
    assertThat(result.progress("bytesRead"))
        .isEqualTo(source.number("SELECT sum(length(concat(id, v))) FROM a"));
    assertSameRows("id", "v");
  }

  @Test
  void aTableWithoutAKeyRunsOnOneThreadAndSaysWhy() {
    source.execute(
        "CREATE TABLE a (id bigint, v text)",
        "INSERT INTO a SELECT n % 7, 'x' FROM " + source.series(100));
    destination.execute(NO_KEY);
    assertThat(route.run().succeeded().status().get("concurrency"))
        .hasToString("{\"requested\":3,\"granted\":3,\"actual\":1,\"limitedBy\":\"NoSplitKey\"}");
    assertSameRows("id", "v");
  }

  @Test
  void nullKeysGetTheirSlice() {
    source.execute(
        "CREATE TABLE a (id bigint, v text)",
        "INSERT INTO a VALUES (1, 'a'), (2, 'b'), (NULL, 'c'), (NULL, 'd')");
    destination.execute(NO_KEY);
    assertThat(
            route.run("source.splitKey: id").succeeded().counted(4, 0, 0).progress("slicesTotal"))
        .isEqualTo(3);
    assertSameRows("id", "v");
    source.execute("UPDATE a SET id = NULL");
    route
        .run("source.splitKey: id", "destination.preSql: [TRUNCATE b]")
        .succeeded()
        .counted(4, 0, 0);
    assertSameRows("id", "v");
  }

  @Test
  void aFilterWithOrAndACommentStaysInsideItsSlice() {
    sourceOf(100);
    destination.execute(NO_KEY);
    route.run("source.where: id<=10 OR id>90 -- the ends").succeeded().counted(20, 0, 0);
    assertThat(destination.number("SELECT count(DISTINCT id) FROM b")).isEqualTo(20);
    assertSameRowsWhere("id <= 10 OR id > 90", "id", "v");
  }

  @Test
  void keysWhoseOrderCannotBeTrustedStillCopyOnce() {
    source.execute(source.sql("table with an enum key"));
    source.execute(
        "INSERT INTO a VALUES ('z', 1, 0.1), ('z', 2, 16777216), ('a', 3, 16777218), ('a', 4, 0.1),"
            + " ('m', 5, NULL), ('m', 6, 0.3)");
    destination.execute("CREATE TABLE b (k text, id bigint, f real)");
    for (String setting : List.of("retries: 0", "source.splitKey: f")) {
      Result result = route.run(setting, "destination.preSql: [TRUNCATE b]").succeeded();
      assertThat(result.text("/concurrency/limitedBy"))
          .isEqualTo(
              source.has(Product.Trait.SORTS_ENUMS_AS_IT_COMPARES) ? "" : "UnorderedSplitKey");
      assertSameRows("id");
    }
    route
        .run(
            "source.table: null",
            "source.query: SELECT * FROM a",
            "source.splitKey: k",
            "destination.preSql: [TRUNCATE b]")
        .succeeded();
    assertSameRows("id");
  }

  @Test
  void oddDatesAndLongTextsAreReadOnce() {
    String zero = source.sql("earliest date");
    source.execute(
        "CREATE TABLE a (id bigint, d " + source.sql("zoneless timestamp") + " NOT NULL, t text)",
        "INSERT INTO a SELECT n, CASE WHEN n % 3 = 0 THEN "
            + zero
            + " ELSE "
            + source.sql("nth date")
            + " END, concat(repeat('x', 2100), "
            + source.digest("concat(n)")
            + ") FROM "
            + source.series(40));
    destination.execute("CREATE TABLE b (id bigint, d text, t text)");
    for (String key : List.of("d", "t")) {
      route.run("source.splitKey: " + key, "destination.preSql: [TRUNCATE b]").succeeded();
      assertSameRows("id");
    }
  }

  @Test
  void slicesOverRandomKeysCoverEachRowOnce() {
    Random random = new Random(Long.getLong("penstock.seed", 1));
    Literals literals = new Literals(random, source);
    String either =
        "bigint; decimal(30,10); date; time(6); varchar(6); char(4); smallint + varchar(3) + date;"
            + " varchar(2) + bigint; ";
    String own = source.sql("key types of its own");
    destination.execute("CREATE TABLE b (id bigint)");
    for (String key : (either + own).split("; ", -1)) {
      List<String> types = List.of(key.split(" \\+ ", -1));
      String names =
          IntStream.range(0, types.size()).mapToObj(part -> "k" + part).collect(joining(", "));
      String columns =
          IntStream.range(0, types.size())
              .mapToObj(part -> "k" + part + " " + types.get(part) + " NOT NULL")
              .collect(joining(", "));
      String rows =
          IntStream.range(0, 150)
              .mapToObj(
                  id ->
                      "("
                          + id
                          + ", "
                          + types.stream().map(literals::of).collect(joining(", "))
                          + ")")
              .collect(joining(", "));
      source.execute(
          "DROP TABLE IF EXISTS a",
          "CREATE TABLE a (id bigint, "
              + columns
              + ", PRIMARY KEY ("
              + names
              + ")) "
              + source.sql("unicode table"),
          source.sql("insert new keys")
              + " INTO a VALUES "
              + rows
              + " "
              + source.sql("only new keys"));
      Result result =
          route
              .run(
                  "columns: [{name: id}]",
                  "channel.concurrency: " + random.nextInt(1, 5),
                  "destination.preSql: [TRUNCATE b]")
              .succeeded();
      assertThat(result.progress("slicesTotal")).as(key).isGreaterThan(2);
      assertThat(destination.checksum("b", "id")).as(key).isEqualTo(source.checksum("a", "id"));
    }
  }
}
