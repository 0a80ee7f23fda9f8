package io.penstock.testing.contract;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.Product;
import io.penstock.testing.ServerAddress;
import io.penstock.testing.SharedServers;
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
    source.execute(
        source.either(
            "CREATE TYPE k AS ENUM ('z', 'a', 'm'); CREATE TABLE a (k k, id bigint, f real, PRIMARY"
                + " KEY (k, id))",
            "CREATE TABLE a (k enum('z', 'a', 'm'), id bigint, f float, PRIMARY KEY (k, id))"));
    source.execute(
        "INSERT INTO a VALUES ('z', 1, 0.1), ('z', 2, 16777216), ('a', 3, 16777218), ('a', 4, 0.1),"
            + " ('m', 5, NULL), ('m', 6, 0.3)");
    destination.execute("CREATE TABLE b (k text, id bigint, f real)");
    for (String setting : List.of("retries: 0", "source.splitKey: f")) {
      Result result = route.run(setting, "destination.preSql: [TRUNCATE b]").succeeded();
      assertThat(result.text("/concurrency/limitedBy"))
          .isEqualTo(source.either("", "UnorderedSplitKey"));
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
    String zero = source.either("'-infinity'", "'0000-00-00'");
    source.execute(
        "CREATE TABLE a (id bigint, d "
            + source.either("timestamp", "datetime")
            + " NOT NULL, t text)",
        "INSERT INTO a SELECT n, CASE WHEN n % 3 = 0 THEN "
            + zero
            + " ELSE "
            + source.either("date '2024-01-01' + n::int", "DATE '2024-01-01' + INTERVAL n DAY")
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
    String own =
        source.either(
            "timestamptz; uuid; bytea; interval; real; boolean + int",
            "bigint unsigned; datetime(6); timestamp(6); year; varbinary(5); varchar(6) collate"
                + " utf8mb4_bin; varchar(6) collate utf8mb4_unicode_ci; tinyint + enum('z','a') +"
                + " int");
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
              + "))"
              + source.either("", " CHARSET utf8mb4"),
          source.either("INSERT", "INSERT IGNORE")
              + " INTO a VALUES "
              + rows
              + source.either(" ON CONFLICT DO NOTHING", ""));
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
