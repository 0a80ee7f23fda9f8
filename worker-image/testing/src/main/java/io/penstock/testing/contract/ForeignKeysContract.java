package io.penstock.testing.contract;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.Database;
import io.penstock.testing.ServerAddress;
import io.penstock.testing.harness.CommandRunner;
import io.penstock.testing.harness.Result;
import io.penstock.testing.harness.Route;
import io.penstock.testing.stores.ScratchFolder;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The order of loading makes no good row dirty. */
abstract class ForeignKeysContract extends RouteContract {
  private static final String SELF =
      "CREATE TABLE b (id int PRIMARY KEY, parent int, FOREIGN KEY (parent) REFERENCES b (id))";

  ForeignKeysContract(CommandRunner command, ServerAddress server) {
    super(command, server, server);
  }

  @Test
  void parentsLoadBeforeTheirLargerChildrenAndACycleIsRefused() {
    for (Database each : List.of(source, destination)) {
      each.execute(
          "CREATE TABLE z (id int PRIMARY KEY, up int)",
          "CREATE TABLE y (id int PRIMARY KEY, up int)",
          "CREATE TABLE x (id int PRIMARY KEY, up int)");
    }
    destination.execute(
        "ALTER TABLE x ADD FOREIGN KEY (up) REFERENCES y (id)",
        "ALTER TABLE y ADD FOREIGN KEY (up) REFERENCES z (id)",
        "ALTER TABLE z ADD CONSTRAINT back FOREIGN KEY (up) REFERENCES x (id)");
    source.execute(
        "INSERT INTO z SELECT n, n FROM " + source.series(10),
        "INSERT INTO y SELECT n, 1 + n % 10 FROM " + source.series(300),
        "INSERT INTO x SELECT n, 1 + n % 300 FROM " + source.series(3000));
    route.run(allTables()).failed("SchemaMismatch", "form a cycle among", "foreignKeys to Defer");
    assertThat(destination.count("z")).isZero();
    String[] job =
        allTables(
            "destination.preSql: [ALTER TABLE z DROP CONSTRAINT back]",
            "destination.postSql: ['ALTER TABLE z ADD FOREIGN KEY (up) REFERENCES x (id)']",
            "channel.concurrency: 4");
    route.run(job).succeeded().counted(3310, 0, 0);
    assertSameTables("x", "y", "z");
    route.command("verify", job).succeeded();
  }

  @ParameterizedTest
  @ValueSource(strings = {"Insert", "Upsert"})
  void aTableThatRefersToItselfLoadsOnAllThreads(String mode) {
    source.execute(
        "CREATE TABLE a (id int PRIMARY KEY, parent int)",
        "INSERT INTO a SELECT n, nullif(3001 - floor((3001 - n) / 2), 3001) FROM "
            + source.series(3000),
        source.sql("analyze", "a"));
    destination.execute(SELF);
    assertThat(
            route
                .run("destination.mode: " + mode, "verify: Checksum")
                .succeeded()
                .counted(3000, 0, 0)
                .text("/concurrency/actual"))
        .isEqualTo("3");
    assertSameRows("id", "parent");
    assertThat(stagingTables()).isZero();

    route.run("source.where: id < 0").succeeded().counted(0, 0, 0);
    assertThat(stagingTables()).isZero();

    source.execute("UPDATE a SET parent = 3001 WHERE id = 1", "INSERT INTO a VALUES (3001, 1)");
    assertThat(
            route
                .run("destination.mode: Upsert")
                .succeeded()
                .counted(3001, 0, 0)
                .progress("rowsUnchanged"))
        .isEqualTo(2999);
    assertSameRows("id", "parent");
  }

  @Test
  void aTriggerSeesEachParentFirstAndARowThatItRefusesIsDirty() {
    source.execute(
        "CREATE TABLE a (id int PRIMARY KEY, parent int)",
        "INSERT INTO a SELECT n, nullif(n + 1, 301) FROM " + source.series(300));
    destination
        .execute(SELF)
        .trigger(
            "BEFORE INSERT",
            "b",
            "IF new.id = 3 OR new.id < 300 AND NOT EXISTS (SELECT 1 FROM b WHERE id = new.parent)"
                + " THEN "
                + destination.sql("raise")
                + "; END IF");

    route.run("channel.errorLimit.records: 3").succeeded().counted(297, 3, 0);

    assertSameRowsWhere("id BETWEEN 4 AND 300", "id", "parent");
    assertThat(destination.rows("SELECT cause FROM penstock_rejects"))
        .containsOnly("RefusedByTrigger");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aLoginThatMayCreateNoTableLoadsItAsOneSlice(boolean temporaryTables) {
    source.execute(
        "CREATE TABLE a (id int PRIMARY KEY, parent int, pad text)",
        "INSERT INTO a SELECT n, CASE n WHEN 1 THEN NULL WHEN 50 THEN 999 WHEN 120 THEN "
            + (temporaryTables ? 119 : 1)
            + " ELSE n + 1 END, repeat('x', 20000) FROM "
            + source.series(120));
    destination.execute(SELF, "ALTER TABLE b ADD pad text");
    route.run("source.where: id = 1").succeeded();
    destination.execute(
        destination.sql("revoke what everyone has"),
        destination.sql("revoke temporary tables", destination.name()));
    route.useDatastores(
        source.manifest("from")
            + destination.manifestAs(
                "to",
                destination.login(
                    Stream.concat(
                            Stream.of(
                                "SELECT, INSERT ON b",
                                temporaryTables
                                    ? destination.sql(
                                        "right to temporary tables", destination.name())
                                    : "SELECT ON b"),
                            Stream.of("runs", "slices", "rejects", "state")
                                .map(
                                    table -> "SELECT, INSERT, UPDATE, DELETE ON penstock_" + table))
                        .toArray(String[]::new))));
    assertThat(
            route
                .run("source.where: id > 1", "channel.errorLimit.records: 49")
                .succeeded()
                .counted(70, 49, 0)
                .text("/concurrency/limitedBy"))
        .isEqualTo("SelfReference");
    assertSameRowsWhere("id = 1 OR id > 50", "id", "parent", "pad");
  }

  @Test
  void anOrphanIsSavedAsItsSourceHadItAndArrivesOnceItIsMended() {
    source.execute(
        "CREATE TABLE a (id int PRIMARY KEY, parent int, at " + source.sql("zoned timestamp") + ")",
        "INSERT INTO a VALUES (1, 2, NULL), (2, 9, '2020-01-01 12:00:00'), (3, NULL, NULL)");
    destination.execute(SELF, "ALTER TABLE b ADD at " + destination.sql("zoneless timestamp"));
    String zone = "channel.timeZone: Asia/Tokyo";
    route.run(zone).failed("DirtyLimitExceeded", "ForeignKey in column parent");
    assertThat(route.command("rejects", zone).out()).contains("2020-01-01 12:00:00");
    assertThat(destinationRows()).isEmpty();
    assertThat(stagingTables()).isZero();

    source.execute("UPDATE a SET parent = 3 WHERE id = 2");
    route.run(zone, "source.consistency: PerSlice").succeeded().counted(3, 0, 0);
    assertThat(destinationRows())
        .containsExactly("1|2|NULL", "2|3|2020-01-01 21:00:00", "3|NULL|NULL");
    assertThat(rejects()).isEmpty();
  }

  @Test
  void tablesThatFormACycleLoadUnderDefer() {
    createShop();
    destination.execute("ALTER TABLE people ADD FOREIGN KEY (version) REFERENCES orders (id)");
    source.execute(
        "INSERT INTO people SELECT 1 + n, 1, 302 - n, 'p' FROM " + source.series(300),
        "INSERT INTO orders SELECT 1 + n, 1 + n, 1, 'o' FROM " + source.series(300),
        "INSERT INTO people VALUES (900, 1, 901, 'x')",
        "INSERT INTO orders VALUES (900, 900, 1, 'x')",
        "INSERT INTO items VALUES (2, 301, 1, 'long')");
    String[] job =
        allTables(
            "destination.foreignKeys: Defer", "verify: Checksum", "channel.errorLimit.records: 2");
    route.run(job).failed("DirtyLimitExceeded", "in table items");
    assertThat(List.of(destination.count("people"), destination.count("orders")))
        .containsOnly(301L);
    assertThat(route.command("rejects --table orders", job).out()).contains("ForeignKey", "900");

    source.execute("UPDATE items SET v = 'ok'", "UPDATE people SET version = 900 WHERE id = 900");
    route.run(job).succeeded().counted(606, 0, 0);
    assertSameTables("people", "orders", "items");
    assertThat(rejects()).isEmpty();
    assertThat(stagingTables()).isZero();
  }

  @Test
  void newFilesThatReferToEachOtherLoadInTheirOrder() {
    destination.execute(SELF);
    ScratchFolder files = route.scratch();
    files.put("1.csv", "id,parent\n1,2\n2,\n".getBytes(UTF_8));
    files.put("2.csv", "id,parent\n3,4\n4,1\n".getBytes(UTF_8));
    route.useDatastores(files.manifest("from") + destination.manifest("to"));
    route
        .run("source.table: null", "source.files: {path: '*.csv', onlyNew: true, minAge: 0s}")
        .succeeded()
        .counted(4, 0, 0);
    assertThat(destinationRows()).containsExactly("1|2", "2|NULL", "3|4", "4|1");
  }

  @Test
  void aParentThatComesManyBatchesLaterLeavesNoChildDirty() {
    source.execute(
        "CREATE TABLE a (id int PRIMARY KEY, parent int, pad text)",
        "INSERT INTO a SELECT n, CASE WHEN n = 1 THEN 999 WHEN n <= 90 THEN n + 30 END, repeat('x',"
            + " 40000) FROM "
            + source.series(120));
    destination.execute(SELF, "ALTER TABLE b ADD pad text");
    route.run("channel.errorLimit.records: 1").succeeded().counted(119, 1, 0);
    assertThat(rejects()).containsExactly("parent|ForeignKey");
    assertSameRowsWhere("id > 1", "id", "parent", "pad");
  }

  @ParameterizedTest
  @CsvSource({"Insert, 3|NULL|NULL, 4, 0", "Upsert, 3|NULL|1, 3, 0", "Ignore, 3|NULL|NULL, 3, 1"})
  void rowsThatReferToEachOtherArriveAndTrueOrphansDoNot(
      String mode, String third, int dirty, int skipped) {
    source.execute(
        "CREATE TABLE a (id int PRIMARY KEY, spouse int, boss int)",
        "INSERT INTO a VALUES (1, 2, 3), (2, 1, NULL), (3, NULL, 1), (4, 5, NULL), (5, 4, 99), (6,"
            + " NULL, 4), (7, NULL, 2)");
    destination.execute(
        "CREATE TABLE b (id int PRIMARY KEY, spouse int, boss int, FOREIGN KEY (spouse) REFERENCES"
            + " b (id), FOREIGN KEY (boss) REFERENCES b (id))",
        "INSERT INTO b (id) VALUES (3)");
    route
        .run("channel.errorLimit.records: 4", "verify: Checksum", "destination.mode: " + mode)
        .succeeded()
        .counted(7 - dirty - skipped, dirty, skipped);
    assertThat(destinationRows()).containsExactly("1|2|3", "2|1|NULL", third, "7|NULL|2");
  }

  @Test
  void aRingOfManyBatchesArrivesUnchangedThoughItsLinksAreRequiredAndUnique() {
    String stamp = source.sql("zoneless timestamp");
    source.execute(
        "CREATE TABLE a (id int PRIMARY KEY, later int, at " + stamp + ", pad text)",
        "INSERT INTO a SELECT n, 1 + n % 3000, '2020-01-01', repeat('x', 1000) FROM "
            + source.series(3000));
    destination.execute(
        "CREATE TABLE b (id int PRIMARY KEY, later int NOT NULL UNIQUE, at "
            + stamp
            + " "
            + source.sql("stamped on update")
            + ", pad text, FOREIGN KEY (later) REFERENCES b (id), CHECK (later <> id))");
    route.run().succeeded().counted(3000, 0, 0);
    assertSameRows("id", "later", "at");
  }

  @Test
  void aRepeatedKeyKeepsItsOrderWhileItWaits() {
    source.execute(
        "CREATE TABLE a (id int, parent int)",
        "INSERT INTO a VALUES (4, 1), (1, 2), (1, NULL), (2, 3), (3, 2)");
    destination.execute(SELF);
    route.run("destination.mode: Upsert").succeeded().counted(5, 0, 0);
    assertThat(destinationRows()).containsExactly("1|NULL", "2|3", "3|2", "4|1");
  }

  @Test
  void aReferenceMayHaveAColumnThatIsNotCopied() {
    source.execute(
        "CREATE TABLE a (id int, parent int)",
        "INSERT INTO a VALUES (1, 2), (2, NULL), (3, 4), (4, 3)");
    destination.execute(
        "CREATE TABLE b (id int, parent int, tenant int DEFAULT 7, PRIMARY KEY (tenant, id),"
            + " FOREIGN KEY (tenant, parent) REFERENCES b (tenant, id))");
    route.run().succeeded().counted(4, 0, 0);
    assertThat(destinationRows()).containsExactly("1|2|7", "2|NULL|7", "3|4|7", "4|3|7");
  }

  @Test
  void aResumedRunBringsItsParentsUpToDate() {
    createShop();
    source.execute("INSERT INTO orders SELECT 1 + n, 1, 1, 'long' FROM " + source.series(400));
    route.run(allTables()).failed("DirtyLimitExceeded", "in table orders");
    source.execute(
        "INSERT INTO people SELECT 1 + n, n, 1, 'a' FROM " + source.series(150),
        "UPDATE orders SET v = 'ok', up = 151 - id * 7 % 11 WHERE id > 1");
    route.run(allTables()).succeeded().counted(553, 0, 0);
    assertSameTables("people", "orders", "items");
  }

  @Test
  void correctedRowsMayReferToEachOther() {
    source.execute(
        "CREATE TABLE a (id int PRIMARY KEY, parent int, v text)",
        "INSERT INTO a VALUES (1, 2, 'a'), (2, 1, 'long'), (3, NULL, 'c'), (4, 9, 'd')");
    destination.execute(SELF, "ALTER TABLE b ADD v varchar(2)");
    route.run("channel.errorLimit.records: 3").succeeded().counted(1, 3, 0);
    Path fixed = route.file("fixed.csv", route.command("rejects").out().replace("\"long\"", "b"));
    assertThat(
            route.command("rejects --replay " + fixed).failed("ForeignKey in column parent").out())
        .contains("loaded 2 rows", "1 were refused");
    assertThat(destinationRows()).containsExactly("1|2|a", "2|1|b", "3|NULL|c");
  }

  @Test
  void overwriteReplacesRowsThatReferToEachOther() {
    source.execute(
        "CREATE TABLE a (id int PRIMARY KEY, parent int)",
        "INSERT INTO a VALUES (1, 3), (2, 3), (3, 2), (4, 9)");
    destination.execute(SELF);
    String[] job = {"destination.mode: Overwrite", "verify: Checksum"};
    route.run(Route.and(job, "runKey: orphan")).failed("SqlFailed", "ForeignKey");
    assertThat(destinationRows()).isEmpty();
    source.execute("DELETE FROM a WHERE id = 4");
    route.run(Route.and(job, "runKey: first")).succeeded();
    route.command("verify", job).succeeded();
    source.execute("UPDATE a SET parent = 1");
    route.run(Route.and(job, "runKey: again")).succeeded();
    assertSameRows("id", "parent");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "ON DELETE CASCADE", "ON DELETE RESTRICT", "ON DELETE SET NULL"})
  void overwriteTakesRelatedTablesTogether(String rule) {
    createShop(rule);
    destination.execute(
        "ALTER TABLE people ADD FOREIGN KEY (version) REFERENCES items (id) " + rule);
    String[] job = allTables("destination.mode: Overwrite", "verify: Checksum");
    route.run(job).succeeded();
    source.execute(
        "INSERT INTO people VALUES (2, 3, 7, 'b'), (3, 2, NULL, 'c')",
        "DELETE FROM people WHERE id = 1",
        "UPDATE orders SET up = 3",
        "UPDATE items SET id = 7");
    route.run(job).succeeded();
    assertSameTables("people", "orders", "items");

    source.execute("INSERT INTO items VALUES (8, 66, 1, 'a')");
    route.run(job).failed("SqlFailed", "the old rows stay");
    source.execute("DELETE FROM items WHERE id = 8");
    assertSameTables("people", "orders", "items");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "ON DELETE CASCADE", "ON DELETE RESTRICT", "ON DELETE SET NULL"})
  void overwriteKeepsTheNewChildrenOfAParentThatComesBack(String rule) {
    for (String table : List.of("top", "middle", "low")) {
      source.execute(
          "CREATE TABLE " + table + " (id int PRIMARY KEY, up int)",
          "INSERT INTO " + table + " VALUES (1, 1)");
    }
    destination.execute(
        "CREATE TABLE top (id int PRIMARY KEY, up int)",
        "CREATE TABLE middle (id int PRIMARY KEY, up int, FOREIGN KEY (up) REFERENCES top (id) "
            + rule
            + ")",
        "CREATE TABLE low (id int PRIMARY KEY, up int, FOREIGN KEY (up) REFERENCES middle (id))");
    route.run(allTables()).succeeded();

    route.run(allTables("destination.mode: Overwrite")).succeeded();

    assertSameTables("top", "middle", "low");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "ON DELETE CASCADE"})
  void overwriteOfSomeRelatedRowsReachesNoOthers(String rule) {
    createShop(rule);
    route.run(allTables()).succeeded();
    String[] job =
        allTables("destination.mode: Overwrite", "destination.overwriteWhere: version = 1");
    destination.execute(
        "INSERT INTO people VALUES (5, NULL, 2, 'x'), (6, NULL, 1, 'y')",
        "INSERT INTO orders VALUES (5, 6, 2, 'x')");
    assertThat(route.run(job).exitStatus()).isOne();
    assertThat(destination.rows("SELECT id, up FROM orders ORDER BY 1"))
        .containsExactly("1|1", "5|6");

    destination.execute("UPDATE orders SET up = 5 WHERE id = 5");
    route.run(job).succeeded();
    assertThat(destination.rows("SELECT id FROM people ORDER BY 1")).containsExactly("1", "5");
    assertThat(destination.rows("SELECT id, up FROM orders ORDER BY 1"))
        .containsExactly("1|1", "5|5");
  }

  @Test
  void linkedTablesThatAreEmptiedInPreSqlAreStillChecked() {
    createShop();
    route.run(allTables("runKey: first")).succeeded();

    assertSameTables("people", "orders", "items");
    source.execute("INSERT INTO items VALUES (2, 66, 1, 'a')");
    String emptying = destination.sql("truncate the family");
    route
        .run(
            allTables(
                "runKey: again",
                "destination.preSql: " + emptying,
                "channel.errorLimit.records: 1"))
        .succeeded()
        .counted(3, 1, 0);
    assertSameTables("people", "orders");
    assertThat(destination.rows("SELECT * FROM items")).containsExactly("1|1|1|a");
  }

  @Test
  void parentsThatComeAfterTheirTableWasReadArriveUnlessTheJobLeavesThemOut() {
    createShop();
    source.execute("INSERT INTO items VALUES (2, 1, 1, 'long')");
    String[] job = allTables("source.tables: {overrides: [{table: people, where: id <> 66}]}");
    route.run(job).failed("DirtyLimitExceeded", "in table items");
    source.execute(
        "UPDATE items SET v = 'ok'",
        "INSERT INTO people VALUES (2, 3, 1, 'b'), (3, 4, 1, 'c'), (4, 3, 1, 'd'), (5, NULL, 1,"
            + " 'e'), (66, NULL, 1, 'f')",
        "INSERT INTO orders VALUES (2, 2, 1, 'b'), (3, 66, 1, 'c')",
        "INSERT INTO items SELECT 2 + n, 2, 1, 'x' FROM " + source.series(20),
        "INSERT INTO items VALUES (99, 3, 1, 'z')");
    Result result =
        route.run(Route.and(job, "channel.errorLimit.records: 2")).succeeded().counted(29, 2, 0);
    assertThat(destination.rows("SELECT id FROM people ORDER BY 1"))
        .containsExactly("1", "2", "3", "4", "5");
    assertThat(result.rowsByTable()).containsExactly("items|22", "orders|2", "people|5");
    assertThat(destination.rows("SELECT * FROM orders ORDER BY 1"))
        .containsExactly("1|1|1|a", "2|2|1|b");
    assertThat(destination.rows("SELECT * FROM items WHERE id > 1 ORDER BY 1"))
        .isEqualTo(source.rows("SELECT * FROM items WHERE id BETWEEN 2 AND 98 ORDER BY 1"));
  }

  @Test
  void parentsThatChangeAfterTheirIncrementalBoundArrive() {
    createShop();
    source.execute(
        "INSERT INTO people VALUES (2, 3, 1, 'long'), (3, NULL, 1, 'c'), (4, NULL, 1, 'd')",
        "INSERT INTO people VALUES (0, 2, 1, 'e')",
        "INSERT INTO orders VALUES (2, 4, 1, 'b')");
    String[] job = allTables("source.incremental.column: version");
    route.run(job).failed("DirtyLimitExceeded", "in table people");
    source.execute("UPDATE people SET v = 'ok'", "UPDATE people SET version = 2 WHERE id > 2");
    route.run(job).succeeded().counted(8, 0, 0);
    source.execute("UPDATE people SET v = 'z', version = 3 WHERE id = 4");
    route.run(job).succeeded();
    assertThat(destination.checksum("people", "id", "v"))
        .isEqualTo(source.checksum("people", "id", "v"));
    assertSameTables("people", "orders", "items");
  }

  @Test
  void aBusySourceMakesNoRowDirty() {
    createShop();
    AtomicBoolean writing = new AtomicBoolean(true);
    CompletableFuture<Void> writer =
        CompletableFuture.runAsync(
            () -> {
              for (int id = 2; writing.get(); id++) {
                source.execute(
                    "INSERT INTO people VALUES (" + id + ", 1, " + id + ", 'a')",
                    "INSERT INTO orders VALUES (" + id + ", " + id + ", " + id + ", 'a')",
                    "INSERT INTO items VALUES (" + id + ", " + id + ", " + id + ", 'a')",
                    "UPDATE people SET version = " + id + " WHERE id = " + id / 2);
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(2));
              }
            },
            task -> new Thread(task).start());
    String[] job = allTables("source.incremental: {column: version, lookback: 5}");
    try {
      route.run(allTables()).succeeded();
      destination.execute(
          "DELETE FROM items", "DELETE FROM orders", "DELETE FROM people WHERE id > 1");
      route.run(job).succeeded();
      route.run(job).succeeded();
    } finally {
      writing.set(false);
      writer.join();
    }
    route.run(job).succeeded();
    route.command("verify", allTables()).succeeded();
    assertSameTables("people", "orders", "items");
  }

  private void createShop() {
    createShop("");
  }

  /** Items refer to orders, orders to people, and people to people. Each table has a row. */
  private void createShop(String rule) {
    for (List<String> link :
        List.of(
            List.of("people", "people"), List.of("orders", "people"), List.of("items", "orders"))) {
      String start =
          "CREATE TABLE " + link.get(0) + " (id int PRIMARY KEY, up int, version int, v ";
      source.execute(start + "text)", "INSERT INTO " + link.get(0) + " VALUES (1, 1, 1, 'a')");
      destination.execute(
          start + "varchar(2), FOREIGN KEY (up) REFERENCES " + link.get(1) + " (id) " + rule + ")");
    }
  }
}
