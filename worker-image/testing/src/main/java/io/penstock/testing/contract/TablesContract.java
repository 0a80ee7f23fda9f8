package io.penstock.testing.contract;

import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.Database;
import io.penstock.testing.Relay;
import io.penstock.testing.ServerAddress;
import io.penstock.testing.harness.CommandRunner;
import io.penstock.testing.harness.Result;
import io.penstock.testing.harness.Route;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Many tables in one job, and shards of one. */
public abstract class TablesContract extends RouteContract {

  protected TablesContract(CommandRunner command, ServerAddress server) {
    super(command, server, server);
  }

  @Test
  void patternsAndOverridesChooseTablesButNoViews() {
    for (String table : List.of("orders", "Items", "tmp_1", "tmp_2")) {
      source.execute(
          "CREATE TABLE `" + table + "` (id int PRIMARY KEY)",
          "INSERT INTO `" + table + "` SELECT n FROM " + source.series(9));
    }
    source.execute("CREATE VIEW recent AS SELECT * FROM orders");
    Result result =
        route
            .run(
                allTables(
                    "destination.createTable: true",
                    "source.tables: {include: ['*'], exclude: ['tmp_*'], overrides: [{table: items,"
                        + " name: lines, where: id > 7}]}"))
            .succeeded()
            .counted(11, 0, 0);
    assertThat(result.status().get("tables").toString())
        .contains("\"done\":2,\"total\":2", "\"name\":\"lines\"", "\"rowsWritten\":2");
    assertThat(result.rowsByTable()).containsExactly("lines|2", "orders|9");
    route
        .run(allTables("source.tables: {include: [order]}"))
        .failed("SchemaMismatch", "the nearest is \"orders\"");
    route
        .run(allTables("source.tables: {include: ['sale*']}"))
        .failed("SchemaMismatch", "matches none");
    assertSameTables("orders");
    assertThat(destination.rows("SELECT * FROM `lines` ORDER BY 1")).containsExactly("8", "9");
  }

  @Test
  void everyTableThatCannotWorkIsNamedBeforeAnythingIsWritten() {
    List.of("fine", "absent", "narrow")
        .forEach(
            table ->
                source.execute(
                    "CREATE TABLE " + table + " (id int, v int)",
                    "INSERT INTO " + table + " VALUES (1, 1)"));
    destination.execute("CREATE TABLE fine (id int, v int)", "CREATE TABLE narrow (id int)");
    assertThat(
            route
                .run(allTables())
                .failed("SchemaMismatch", "2 tables fail")
                .status()
                .get("failedTables")
                .toString())
        .isEqualTo("[\"absent\",\"narrow\"]");
    assertThat(destination.count("fine")).isZero();
    assertThat(destination.rows("SELECT * FROM narrow")).isEmpty();
  }

  @Test
  void dirtyRowsAreKeptByTableAndOverwriteTakesEmptyTables() {
    for (String table : List.of("one", "two", "empty_too")) {
      source.execute("CREATE TABLE " + table + " (id int PRIMARY KEY, " + table + " text)");
      destination.execute(
          "CREATE TABLE " + table + " (id int PRIMARY KEY, " + table + " varchar(2))");
    }
    source.execute(
        "INSERT INTO one VALUES (1, 'ok'), (2, 'long')",
        "INSERT INTO two VALUES (1, 'ok'), (3, 'long')");
    destination.execute("INSERT INTO one VALUES (7, 'x')");
    String[] job = allTables("destination.mode: Overwrite");
    assertThat(route.run(job).failed("DirtyLimitExceeded", "in table").status().get("failedTables"))
        .isNotEmpty();
    assertThat(destination.rows("SELECT * FROM one UNION ALL SELECT * FROM two"))
        .containsExactly("7|x");
    route
        .run(Route.and(job, "channel.errorLimit.records: 2", "verify: Checksum"))
        .succeeded()
        .counted(2, 2, 0);
    assertThat(route.command("rejects", job).err()).contains("--table");
    Path fixed =
        route.file(
            "fixed.csv",
            route
                .command("rejects --table two", job)
                .succeeded()
                .out()
                .replace("\"long\"", "\"lo\""));
    route.command("rejects --table two --replay " + fixed, job).succeeded();
    assertThat(destination.rows("SELECT * FROM one UNION ALL SELECT * FROM two ORDER BY 1"))
        .containsExactly("1|ok", "1|ok", "3|lo");
  }

  @Test
  void shardsThatShareKeysLoseNoRowUnseen() {
    Stream.of("east", "west")
        .forEach(
            shard ->
                source.execute(
                    "CREATE TABLE u_" + shard + " (id int PRIMARY KEY, v text)",
                    "INSERT INTO u_" + shard + " VALUES (1, '" + shard + "')"));
    String[] job = {
      "source.table: null",
      "source.shards: [{tables: ['u_*']}]",
      "destination.createTable: true",
      "channel.concurrency: 1"
    };
    for (String run : List.of("first", "next")) {
      route
          .run(Route.and(job, "source.incremental.column: id", "verify: Count", "runKey: " + run))
          .failed("SchemaMismatch", "2 rows have become 1", "share keys");
    }
    assertThat(route.command("verify", Route.and(job, "destination.mode: Upsert")).out())
        .contains("1 gave way to another of the same key");
    assertThat(destinationRows()).singleElement().isIn("1|east", "1|west");
  }

  @Test
  void shardsWhoseKeysCollideOnlyAfterTheFirstRunFailIt() {
    source.execute(
        "CREATE TABLE u_east (id int PRIMARY KEY, v text)",
        "CREATE TABLE u_west (id int PRIMARY KEY, v text)",
        "INSERT INTO u_east VALUES (1, 'east')",
        "INSERT INTO u_west VALUES (3, 'west')");
    String[] job = {
      "source.table: null",
      "source.shards: [{tables: ['u_*']}]",
      "source.incremental.column: id",
      "destination.createTable: true"
    };
    route.run(job).succeeded();
    source.execute("INSERT INTO u_east VALUES (2, 'east')");
    route.run(job).succeeded();
    source.execute("INSERT INTO u_east VALUES (3, 'east')");
    route.run(job).failed("SchemaMismatch", "u_east", "u_west", "share keys");
    assertThat(destinationRows()).containsExactly("1|east", "2|east", "3|west");
  }

  @Test
  void shardsOfSeveralDatastoresShareTheConnectionsAndMustBeAlike() {
    try (Database other = source.server().createDatabase();
        Relay relay = new Relay(source.server(), Duration.ZERO)) {
      for (int shard = 0; shard < 4; shard++) {
        (shard < 2 ? source : other)
            .execute(
                "CREATE TABLE orders_" + shard + " (id bigint PRIMARY KEY, v text)",
                "INSERT INTO orders_"
                    + shard
                    + " SELECT 4 * n + "
                    + shard
                    + ", 'x' FROM "
                    + source.series(500));
      }
      destination.execute("CREATE TABLE b (id bigint, v text)");
      route.useDatastores(
          source.manifest("from", relay.port())
              + other.manifest("more", relay.port())
              + destination.manifest("to"));
      String[] job = {
        "source.table: null",
        "source.shards: [{tables: ['orders_*', orders_1]}, {datastore: more, tables:"
            + " ['orders_*']}]",
        "channel.concurrency: 2",
        "verify: Checksum"
      };
      route.run(job).succeeded().counted(2000, 0, 0);
      assertThat(destination.number("SELECT count(DISTINCT id) FROM b")).isEqualTo(2000);
      // The relay sees a close a moment after the client has made it.
      assertThat(relay.peak()).isBetween(1, 3);
      other.execute("ALTER TABLE orders_3 ADD extra int");
      route.run(job).failed("SchemaMismatch", "the shards' columns differ", "orders_3");
      assertThat(destinationRows())
          .isEqualTo(source.rows("SELECT n + 3, 'x' FROM " + source.series(2000) + " ORDER BY 1"));
    }
  }

  @Test
  void aToleratedDirtyRowInATableOfOneRowFailsNoOtherTable() {
    sourceOf(3);
    source.execute("CREATE TABLE lone (v text)", "INSERT INTO lone VALUES ('too long')");
    destination.execute("CREATE TABLE a (id bigint, v text)", "CREATE TABLE lone (v varchar(3))");
    route.run(allTables("channel.errorLimit.records: 1")).succeeded().counted(3, 1, 0);
    assertThat(destination.rows("SELECT * FROM a ORDER BY 1"))
        .containsExactly("1|v1", "2|v2", "3|v3");

    destination.execute("INSERT INTO lone VALUES ('old')");
    route
        .run(
            allTables(
                "channel.errorLimit.records: 1",
                "destination.mode: Overwrite",
                "destination.allowEmpty: true"))
        .failed("AllRowsDirty", "lone");
    assertThat(destination.rows("SELECT * FROM lone")).containsExactly("old");
  }

  /** The runs in between are copies of the first one's row. */
  @Test
  void oldRunsOfManyTablesKeepOneShortRowAndAreNeverRepeated() {
    IntStream.range(0, 15)
        .forEach(
            table ->
                source.execute(
                    "CREATE TABLE t" + table + " (id int)",
                    "INSERT INTO t" + table + " VALUES (1)"));
    String[] job = allTables("destination.createTable: true");
    assertThat(route.run(Route.and(job, "runKey: first")).succeeded().rowsByTable()).hasSize(15);
    destination.execute(
        "INSERT INTO penstock_runs (run_id, format_version, job_id, run_number, job, run_key,"
            + " attempt, attempts, plan, steps_done, finished_by, finished_at) SELECT concat(n),"
            + " format_version, job_id, 1 + n, job, concat(n), attempt, attempts, plan, steps_done,"
            + " finished_by, finished_at FROM penstock_runs, "
            + destination.series(110));
    route.run(Route.and(job, "runKey: last")).succeeded();
    assertThat(
            destination.rows(
                "SELECT count(*), count(CASE WHEN length(plan) + length(attempts) > 1000 THEN 1"
                    + " END) FROM penstock_runs"))
        .containsExactly("112|100");
    assertThat(destination.count("penstock_slices")).isZero();
    assertThat(
            route
                .run(Route.and(job, "runKey: first"))
                .succeeded()
                .counted(15, 0, 0)
                .text("/reason"))
        .isEqualTo("AlreadyCompleted");
    assertThat(destination.rows("SELECT id FROM t7")).containsExactly("1", "1");
  }
}
