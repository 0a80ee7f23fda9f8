package io.penstock.testing.contract;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.ServerAddress;
import io.penstock.testing.harness.CommandRunner;
import io.penstock.testing.harness.Result;
import io.penstock.testing.harness.Route;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Names, and the kinds of tables and columns. */
abstract class SchemaContract extends RouteContract {

  SchemaContract(CommandRunner command, ServerAddress server) {
    super(command, server, server);
  }

  @Test
  void awkwardNamesAreQuoted() {
    String odd = source.sql("odd name");
    String table =
        "CREATE TABLE `%s` (`order` int PRIMARY KEY, `Qty` int, " + odd + " int, `größe {x}` int)";
    source.execute(
        table.formatted("Cart"),
        table.formatted("cart"),
        "INSERT INTO `Cart` VALUES (1, 2, 3, 4), (5, 6, 7, 8)");
    destination.execute(table.formatted("user").replace("Qty", "qty"));
    for (String mode : List.of("Insert", "Upsert", "Overwrite")) {
      route
          .run(
              "source.table: Cart",
              "source.splitKey: order",
              "destination.table: USER",
              "destination.mode: " + mode)
          .succeeded();
      assertThat(destination.rows("SELECT * FROM `user` ORDER BY 1"))
          .containsExactly("1|2|3|4", "5|6|7|8");
    }
    route
        .run("source.table: CART", "destination.table: user")
        .failed("SchemaMismatch", "ambiguous", "Cart and cart");
  }

  @Test
  void anUnknownNameNamesTheNearest() {
    source.execute(
        "CREATE TABLE orders (id int PRIMARY KEY, amount int)", "INSERT INTO orders VALUES (1, 2)");
    destination.execute("CREATE TABLE b (id int, amuont int)");
    route
        .run("source.table: ordres")
        .failed("SchemaMismatch", "\"ordres\" was not found", "nearest is \"orders\"");
    route
        .run("source.table: orders", "destination.table: bb")
        .failed("SchemaMismatch", "nearest is \"b\"");
    route
        .run("source.table: orders")
        .failed("SchemaMismatch", "\"amount\" was not found", "nearest is \"amuont\"");
    route
        .run("source.table: orders", "source.splitKey: idd")
        .failed("SchemaMismatch", "nearest is \"id\"");
    route
        .run("source.table: orders", "source.schema: nowhere")
        .failed("SchemaMismatch", "schema \"nowhere\"");
    assertThat(destinationRows()).isEmpty();
  }

  @Test
  void aJobThatCannotWorkFailsBeforeItsPreSql() {
    source.execute("CREATE TABLE a (id int, d date)");
    destination.execute(
        "CREATE TABLE b (id int, d int, must int NOT NULL)", "INSERT INTO b VALUES (1, 1, 1)");
    String preSql = "destination.preSql: [TRUNCATE b]";
    route.run(preSql).failed("SchemaMismatch", "no value of type date fits column \"d\"");
    route.run(preSql, "columns: [{name: id}]").failed("SchemaMismatch", "needs a value for must");
    route
        .run(preSql, "source.datastore: to", "source.table: B")
        .failed("SchemaMismatch", "the same table");
    route.run(preSql, "source.where: nonsense > 1").failed("SchemaMismatch", "nonsense");
    assertThat(destination.count("b")).isOne();
    assertThat(destinationRows()).containsExactly("1|1|1");
  }

  @Test
  void generatedColumnsAreRecomputedAndIdentitiesKept() {
    String table =
        "CREATE TABLE %s (id int "
            + source.sql("identity")
            + " PRIMARY KEY, n int, m int GENERATED ALWAYS AS (n * 2) STORED)";
    source.execute(
        table.formatted("a"),
        "INSERT INTO a (id, n) " + source.sql("overriding identity") + " VALUES (0, 1), (50, 2)");
    destination.execute(table.formatted("b"));
    for (String mode : List.of("Insert", "Upsert", "Replace", "Overwrite")) {
      route.run("destination.mode: " + mode).succeeded();
      assertThat(destinationRows()).containsExactly("0|1|2", "50|2|4");
    }
    assertThat(destination.execute("INSERT INTO b (n) VALUES (9)").number("SELECT max(id) FROM b"))
        .isGreaterThan(50);
  }

  @Test
  void aStoredValueIsNeverDroppedForAGeneratedColumn() {
    source.execute("CREATE TABLE a (n int, m int)", "INSERT INTO a VALUES (1, 5)");
    destination.execute("CREATE TABLE b (n int, m int GENERATED ALWAYS AS (n * 2) STORED)");
    route.run().failed("SchemaMismatch", "\"m\"", "is generated");
    assertThat(destinationRows()).isEmpty();
  }

  @Test
  void aColumnThatTheLoginCannotSeeIsNeverDropped() {
    sourceOf(1);
    String user = source.login("SELECT (id) ON a");
    destination.execute("CREATE TABLE b (id int, v text)");
    route.useDatastores(source.manifestAs("from", user) + destination.manifest("to"));
    route.run().failed("PermissionDenied");
    assertThat(destinationRows()).isEmpty();
  }

  @Test
  void sequencesMovePastTheLoadedKeysAndNeverBack() {
    source.execute(
        "CREATE TABLE a (`itemId` bigint PRIMARY KEY)",
        "INSERT INTO a SELECT n FROM " + source.series(50));
    destination.execute(
        switch (destination.server().product()) {
          case POSTGRES -> "CREATE TABLE `Item` (`itemId` serial PRIMARY KEY, v int)";
          case MARIADB ->
              "CREATE SEQUENCE s ENGINE=InnoDB; CREATE TABLE `Item` (`itemId` int PRIMARY KEY"
                  + " DEFAULT nextval(s), v int)";
          case MYSQL -> "CREATE TABLE `Item` (`itemId` int AUTO_INCREMENT PRIMARY KEY, v int)";
        });
    route.run("destination.table: Item").succeeded();
    assertThat(destination.checksum("`Item`", "`itemId`"))
        .isEqualTo(source.checksum("a", "`itemId`"));
    assertThat(
            destination
                .execute("INSERT INTO `Item` (v) VALUES (1)")
                .number("SELECT `itemId` FROM `Item` WHERE v = 1"))
        .isEqualTo(51);
    route
        .run(
            "destination.table: Item",
            "source.where: " + Route.quoted(source.sql("itemId") + " < 9"),
            "destination.preSql: " + Route.listed("DELETE FROM " + destination.sql("Item")))
        .succeeded();
    assertThat(
            destination
                .execute("INSERT INTO `Item` (v) VALUES (2)")
                .number("SELECT `itemId` FROM `Item` WHERE v = 2"))
        .isEqualTo(52);
    assertThat(destination.rows("SELECT `itemId` FROM `Item` ORDER BY 1"))
        .containsExactly("1", "2", "3", "4", "5", "6", "7", "8", "52");
  }

  @Test
  void nullIsNeverReplacedByADefault() {
    source.execute(
        "CREATE TABLE a (id int, t " + source.sql("zoned timestamp") + ", n int)",
        "INSERT INTO a VALUES (NULL, '2024-01-01', 1), (1, NULL, 1), (2, '2024-01-01', NULL), (3,"
            + " '2024-01-01', 1)");
    destination.execute(
        "CREATE TABLE b (id "
            + destination.sql("numbered int")
            + " PRIMARY KEY, t timestamp NOT NULL DEFAULT CURRENT_TIMESTAMP, n int NOT NULL DEFAULT"
            + " 0)");
    route.run("channel.errorLimit.records: 3").succeeded().counted(1, 3, 0);
    assertThat(rejects())
        .containsExactly("id|NullNotAllowed", "n|NullNotAllowed", "t|NullNotAllowed");
    assertThat(destinationRows()).containsExactly("3|2024-01-01 00:00:00|1");
  }

  @Test
  void viewsPartitionsAndOtherSchemasWork() {
    sourceOf(200);
    source.execute("CREATE VIEW recent AS SELECT * FROM a WHERE id > 50");
    String schema = destination.sql("staging schema", destination.name());
    destination.execute(destination.sql("partitioned table"));
    route
        .run(
            "source.table: recent",
            "source.splitKey: id",
            "destination.schema: " + schema,
            "destination.mode: Upsert",
            "channel.errorLimit.records: 1")
        .succeeded()
        .counted(149, 1, 0);
    assertThat(destination.checksum(schema + ".b", "id", "v"))
        .isEqualTo(source.checksum("recent WHERE id < 200", "id", "v"));
    String before = source.checksum("a", "id", "v");
    Result back =
        route.run(
            "source.datastore: to",
            "source.schema: " + schema,
            "source.table: b",
            "destination.datastore: from",
            "destination.table: a",
            "destination.mode: Ignore");
    assertThat(back.succeeded().counted(0, 0, 149).progress("slicesTotal")).isEqualTo(12);
    assertThat(source.checksum("a", "id", "v")).isEqualTo(before);
  }

  @Test
  void aDestinationWithoutTransactionsIsRefused() {
    sourceOf(1);
    destination.execute(destination.sql("table without transactions"));
    route.run().failed("SchemaMismatch", "not a table with transactions");
    assertThat(destinationRows())
        .isEqualTo(destination.rows(destination.sql("rows of the table without transactions")));
  }

  @Test
  void identicalTablesCopyExactlyAndStillNameADirtyRow() {
    List<String> types =
        List.of(
            source.sql("boolean"),
            "bigint",
            "decimal(30,10)",
            "double precision",
            "text",
            "char(5)",
            "date",
            "time(6)",
            source.sql("exact timestamp"),
            source.sql("bytes"),
            "bit(13)",
            source.sql("type of its own"));
    Literals literals = new Literals(new Random(1), source);
    ListedValues.createTable(source, "a", types);
    ListedValues.createTable(destination, "b", types);
    source.execute(
        "INSERT INTO a (id) VALUES (-1)",
        "INSERT INTO a VALUES "
            + IntStream.range(0, 60)
                .mapToObj(
                    id ->
                        "("
                            + id
                            + ", "
                            + types.stream().map(literals::of).collect(joining(", "))
                            + ")")
                .collect(joining(", ")));
    route.run().succeeded().counted(61, 0, 0);
    assertThat(destinationRows()).isEqualTo(source.rows("SELECT * FROM a ORDER BY 1"));
    destination.execute("DELETE FROM b WHERE id <> 30");
    route.run().failed("DirtyLimitExceeded", "DuplicateKey in column id");
    assertSomeRows();
  }

  @Test
  void planExplainsTheRunAndWritesNothing() {
    sourceOf(1000);
    destination.execute("CREATE TABLE b (id bigint PRIMARY KEY, v varchar(3))");
    String plan =
        route
            .command(
                "plan",
                "channel.throttle: {mbps: 10, policy: PerSlice}",
                "destination.preSql: [DROP TABLE b]")
            .succeeded()
            .out();
    assertThat(plan)
        .containsPattern("id +bigint\\S* -> bigint\\S*\n")
        .containsPattern("\\(3\\) +\\(may reject rows\\)")
        .contains("12 (split on id)", "3 of 3", "12.00 MB/s", "none missing")
        .containsPattern("about \\d{3,4}\n");
    assertThat(
            destination.rows(
                "SELECT table_name FROM information_schema.tables WHERE table_schema = "
                    + destination.sql("current schema")))
        .containsExactly("b");
  }

  @Test
  void aLimitedLoginIsToldWhatItLacks() {
    sourceOf(40);

    destination.execute(
        "CREATE TABLE b (id bigint PRIMARY KEY, v text)", "INSERT INTO b VALUES (7, 'x')");
    destination.execute(destination.sql("revoke what everyone has"));
    String user = destination.login("SELECT, INSERT ON b");

    route.useDatastores(source.manifest("from") + destination.manifestAs("to", user));
    Result plan = route.command("plan", "destination.mode: Upsert");
    assertThat(plan.exitStatus()).isOne();
    assertThat(plan.out()).contains("UPDATE on", "CREATE on schema");
    String message =
        route.run().failed("LedgerUnavailable", "have an administrator run this").text("/message");
    destination.execute(message.substring(message.indexOf("CREATE TABLE")));
    Stream.of("runs", "slices", "rejects")
        .forEach(
            table ->
                destination.execute(
                    "GRANT SELECT, INSERT, UPDATE, DELETE ON penstock_" + table + " TO " + user));
    route.run("destination.mode: Upsert").failed("PermissionDenied", "UPDATE on");
    assertThat(destinationRows()).containsExactly("7|x");
    route
        .run("channel.errorLimit.records: 1", "channel.concurrency: 1")
        .succeeded()
        .counted(39, 1, 0);
    assertThat(destinationRows())
        .isEqualTo(
            source.rows("SELECT id, CASE WHEN id = 7 THEN 'x' ELSE v END FROM a ORDER BY 1"));
  }
}
