package io.penstock.testing.contract;

import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.Product;
import io.penstock.testing.ServerAddress;
import io.penstock.testing.SharedServers;
import io.penstock.testing.harness.CommandRunner;
import io.penstock.testing.harness.Result;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

/** Rows that the destination refuses are counted, saved and replayed. */
abstract class DirtyRowsContract extends RouteContract {
  private static final String UNLIMITED = "channel.errorLimit.unlimited: true";

  DirtyRowsContract(CommandRunner command, ServerAddress server) {
    super(command, SharedServers.of(Product.POSTGRES), server);
  }

  @Test
  void theLimitIsExactAcrossThreadsAndResumes() {
    sourceOf(1000);
    source.execute("UPDATE a SET v = 'secret and too long' WHERE id IN (10, 500, 990)");
    destination.execute("CREATE TABLE b (id bigint, v varchar(5))");
    for (int limit : new int[] {0, 2}) {
      Result result =
          route
              .run("channel.errorLimit.records: " + limit)
              .failed("DirtyLimitExceeded", "TooLong in column v");
      result.counted(destination.count("b"), limit + 1, 0);
      assertThat(rejects()).hasSize(limit + 1);
      assertThat(result.out() + result.err()).doesNotContain("secret");
      assertSomeRows();
    }
    route.run("channel.errorLimit.records: 3").succeeded().counted(997, 3, 0);
    assertThat(destination.rows("SELECT count(*), count(DISTINCT id) FROM b"))
        .containsExactly("997|997");
    assertThat(rejects()).containsExactly("v|TooLong", "v|TooLong", "v|TooLong");
    assertSameRowsWhere("id NOT IN (10, 500, 990)", "id", "v");
  }

  @Test
  void eachRefusalOfTheServerNamesItsColumnAndCause() {
    source.execute(
        "CREATE TABLE a (id int, parent int, n int)",
        "INSERT INTO a SELECT n, 1, n FROM " + source.series(50),
        "INSERT INTO a VALUES (7, 1, 1), (51, 99, 1), (52, 1, -1), (53, 1, 666)");
    destination.execute(
        "CREATE TABLE parents (id int PRIMARY KEY)",
        "INSERT INTO parents VALUES (1)",
        "CREATE TABLE b (id int PRIMARY KEY, parent int, n int, CONSTRAINT positive CHECK (n > 0),"
            + " FOREIGN KEY (parent) REFERENCES parents (id) "
            + destination.sql("deferred"),
        destination.sql("trigger that refuses a row"));
    route.run(UNLIMITED).succeeded().counted(50, 4, 0);
    assertThat(rejects())
        .containsExactly(
            "n|CheckConstraint", "id|DuplicateKey", "parent|ForeignKey", "NULL|RefusedByTrigger");
    assertSameRowsWhere("id = n", "id", "parent", "n");
  }

  @Test
  void manyDuplicatesAreFoundExactly() {
    sourceOf(5000);
    destination.execute(
        "CREATE TABLE b (id bigint PRIMARY KEY, v text)",
        "INSERT INTO b SELECT n * 10, 'old' FROM " + destination.series(500));
    route.run(UNLIMITED).succeeded().counted(4500, 500, 0);
    assertThat(destination.rows("SELECT count(*), count(CASE WHEN v = 'old' THEN 1 END) FROM b"))
        .containsExactly("5000|500");
    assertThat(destination.checksum("b", "id", "v"))
        .isEqualTo(source.checksum("a", "id", "CASE WHEN id % 10 = 0 THEN 'old' ELSE v END"));
    assertThat(rejects()).hasSize(500).containsOnly("id|DuplicateKey");
    assertThat(route.command("rejects").succeeded().out().lines()).hasSize(501);
  }

  @Test
  void aRunWhoseRowsWereAllDirtyFailsAndCanBeRetried() {
    sourceOf(20);
    destination.execute("CREATE TABLE b (id bigint, v varchar(1))");
    route.run(UNLIMITED).failed("AllRowsDirty").counted(0, 20, 0);
    assertThat(destinationRows()).isEmpty();
    destination.execute("DROP TABLE b", "CREATE TABLE b (id bigint, v text)");
    route.run(UNLIMITED).succeeded().counted(20, 0, 0);
    assertThat(rejects()).isEmpty();
    assertSameRows("id", "v");
  }

  @Test
  void aLockedRowIsWaitedForAndNeverDirty() throws SQLException {
    sourceOf(10);
    destination.execute("CREATE TABLE b (id bigint PRIMARY KEY, v text)");
    try (Connection other = destination.server().connect(destination.name());
        Statement statement = other.createStatement()) {
      other.setAutoCommit(false);
      statement.execute("INSERT INTO b VALUES (5, 'held')");

      CompletableFuture<Result> run = CompletableFuture.supplyAsync(() -> route.run(UNLIMITED));
      String waiters = destination.sql("waiting writers");
      List<String> blocked = List.of();
      while (blocked.isEmpty() && !run.isDone()) {
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(50));
        blocked = destination.rows(waiters);
      }
      destination.execute(destination.sql("cancel", blocked.get(0)));
      other.rollback();
      run.join().succeeded().counted(10, 0, 0);
    }
    assertSameRows("id", "v");
  }

  @Test
  void rejectsArePrintedSafelyAndReplayedOnce() {
    source.execute(
        "CREATE TABLE a (id int PRIMARY KEY, v text, note text, flag boolean, raw bytea)",
        "INSERT INTO a VALUES (1, 'ok', NULL, true, NULL), (-2, 'too long', '=SUM(A1)', true,"
            + " '\\x00ff'), (3, 'too long', E'a,\"b\"\\n"
            + "c', false, NULL), (4, 'too long', '', NULL, NULL)");
    destination.execute(
        "CREATE TABLE b (id int PRIMARY KEY, v varchar(5), note text, flag smallint, raw "
            + destination.sql("bytes")
            + ")");
    route.run(UNLIMITED).succeeded().counted(1, 3, 0);
    String csv = route.command("rejects").succeeded().out();
    assertThat(csv)
        .startsWith(
            "\"penstock_id\",\"penstock_column\",\"penstock_cause\",\"penstock_detail\",\"id\",\"v\"")
        .contains(
            "\"v\",\"TooLong\"",
            "\"-2\",\"too long\",\"'=SUM(A1)\",\"t\",\"\\x00ff\"",
            "\"4\",\"too long\",\"\",,");

    Path partly = route.file("partly.csv", csv.replaceFirst("\"too long\"", "fixed"));
    assertThat(
            route.command("rejects --replay " + partly).failed("line", "TooLong in column v").out())
        .contains("loaded 1 rows");
    // As a spreadsheet saves it: a byte-order mark, and no quotes around the empty string.
    Path fixed =
        route.file(
            "fixed.csv",
            "\uFEFF"
                + csv.replace("\"too long\",\"\",", "fixed,,").replace("\"too long\"", "fixed")
                + "\r\n");
    assertThat(route.command("rejects --replay " + fixed).succeeded().out())
        .contains("loaded 2 rows; 1 were loaded before");
    assertThat(route.command("rejects --replay " + fixed).succeeded().out())
        .contains("loaded 0 rows");
    assertThat(destination.rows("SELECT id, v, note, flag, length(raw) FROM b ORDER BY id"))
        .containsExactly(
            "-2|fixed|=SUM(A1)|1|2",
            "1|ok|NULL|1|NULL",
            "3|fixed|a,\"b\"\nc|0|NULL",
            "4|fixed||NULL|NULL");
    assertThat(route.command("rejects").succeeded().out().lines()).hasSize(1);
  }

  @Test
  void aRejectThatWillBeReadAgainIsNotReplayed() {
    sourceOf(10);
    destination.execute("CREATE TABLE b (id bigint, v varchar(2))");
    route.run().failed("DirtyLimitExceeded");
    Path fixed =
        route.file("fixed.csv", route.command("rejects").succeeded().out().replace("v10", "v"));
    route.command("rejects --replay " + fixed).failed("rolled back");
    assertThat(destination.number("SELECT count(*) FROM b WHERE id = 10")).isZero();
    assertSomeRows();
  }
}
