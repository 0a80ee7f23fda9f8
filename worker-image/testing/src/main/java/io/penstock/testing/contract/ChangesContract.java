package io.penstock.testing.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.penstock.testing.Product;
import io.penstock.testing.Relay;
import io.penstock.testing.ServerAddress;
import io.penstock.testing.harness.CommandProcess;
import io.penstock.testing.harness.CommandRunner;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A stream's changes arrive once, in an order that the destination takes. */
public abstract class ChangesContract extends StreamContract {
  private static final String PLAIN = "CREATE TABLE t (id int PRIMARY KEY, v varchar(20))";

  protected ChangesContract(CommandRunner command, ServerAddress from, ServerAddress to) {
    super(command, from, to);
  }

  @Test
  void aLoadIsFollowedByEveryChangeAndTheCutOverVerifiesAndAdvancesSequences() {
    source.execute(
        "CREATE TABLE t (id " + source.sql("numbered int") + " PRIMARY KEY, v varchar(20))",
        "INSERT INTO t (v) SELECT concat('v', n) FROM " + source.series(100));
    String[] job = {"destination.createTable: true", "verify: Checksum"};
    assertThat(route.command("plan", stream(job)).succeeded().out())
        .contains("from the source's log");
    assertThat(catchUp(job).succeeded().text("/message")).contains("loaded 100 rows", "verified");
    commit(
        "INSERT INTO t VALUES (500, 'new'), (501, 'gone')",
        "UPDATE t SET v = NULL WHERE id < 11",
        "DELETE FROM t WHERE id IN (20, 501)",
        "UPDATE t SET id = 600 WHERE id = 30");
    source.execute("BEGIN", "DELETE FROM t", "ROLLBACK");

    assertApplied(catchUp(job), 2, 11, 2);

    assertSameTables("t");
    assertApplied(catchUp(job), 0, 0, 0);
    destination.execute("INSERT INTO t (v) VALUES ('own')");
    assertThat(destination.number("SELECT id FROM t WHERE v = 'own'")).isGreaterThan(600);
  }

  /**
   * Keys, unique values and parents all change, in tables that can be spread and in tables that
   * cannot.
   */
  @ParameterizedTest
  @ValueSource(ints = {1, 4})
  void anyHistoryEndsAsTheSourceDoes(int writers) {
    both(
        PLAIN,
        "CREATE TABLE people (id int PRIMARY KEY, email int NOT NULL UNIQUE)",
        "CREATE TABLE heap (n int, v varchar(5))",
        "CREATE TABLE orders (id int PRIMARY KEY, buyer int NOT NULL, FOREIGN KEY (buyer)"
            + " REFERENCES people (id))");
    source.execute(source.sql("log whole rows", "heap"));
    catchUp("channel.writers: " + writers).succeeded();
    Random random = new Random(Long.getLong("penstock.seed", 1));
    List<String> statements =
        List.of(
            "INSERT INTO t VALUES (A, 'B')",
            "UPDATE t SET v = 'B' WHERE id = A",
            "UPDATE t SET id = B WHERE id = A",
            "DELETE FROM t WHERE id = A",
            "INSERT INTO people VALUES (A, B)",
            "UPDATE people SET email = B WHERE id = A",
            "UPDATE people SET id = B WHERE id = A",
            "DELETE FROM people WHERE id = A",
            "INSERT INTO orders VALUES (A, B)",
            "UPDATE orders SET buyer = B WHERE id = A",
            "DELETE FROM orders WHERE id = A",
            "INSERT INTO heap VALUES (A % 3, nullif('B', '1'))",
            "UPDATE heap SET n = B % 3 WHERE v = 'A'",
            "DELETE FROM heap WHERE v = 'A' OR v IS NULL");
    for (int round = 0; round < 3; round++) {
      for (int step = 0; step < 500; step++) {
        String sql =
            statements
                .get(random.nextInt(statements.size()))
                .replaceAll("\\bA\\b", String.valueOf(random.nextInt(12)))
                .replaceAll("\\bB\\b", String.valueOf(random.nextInt(12)));
        // The source refuses those that would break one of its keys.
        Throwable unused = catchThrowable(() -> source.execute(sql));
      }

      assertThat(catchUp("channel.writers: " + writers).succeeded().progress("rowsDirty")).isZero();

      assertSameTables("t", "people", "orders");
      assertThat(destination.checksum("heap", "n", "v"))
          .isEqualTo(source.checksum("heap", "n", "v"));
    }
  }

  @Test
  void aLargeValueThatIsNotSentAgainIsKept() {
    both("CREATE TABLE t (id int PRIMARY KEY, n int, big text NOT NULL)");
    String insert =
        "INSERT INTO t VALUES (%s, 0, '"
            + new BigInteger(48_000, new Random(1)).toString(16)
            + "')";
    source.execute(insert.formatted("1"));
    catchUp().succeeded();
    source.execute("UPDATE t SET n = 1");
    commit(insert.formatted("2"), "UPDATE t SET n = 2 WHERE id = 2");
    source.execute("UPDATE t SET id = 3 WHERE id = 2");

    assertApplied(catchUp("channel.writers: 2"), 1, 3, 0);

    assertSameTables("t");
  }

  @Test
  void uniqueValuesSwapThroughAThirdAndOnlyTheKeyMatches() {
    both("CREATE TABLE t (id int PRIMARY KEY, u int UNIQUE)");
    source.execute("INSERT INTO t VALUES (1, 1), (2, 2)");
    catchUp().succeeded();
    commit(
        "UPDATE t SET u = 9 WHERE id = 1",
        "UPDATE t SET u = 1 WHERE id = 2",
        "UPDATE t SET u = 2 WHERE id = 1");

    assertApplied(catchUp(), 0, 3, 0);
    assertSameTables("t");

    destination.execute("INSERT INTO t VALUES (7, 3)");
    source.execute("UPDATE t SET u = 3 WHERE id = 1");
    assertThat(catchUp("channel.errorLimit.records: 1").succeeded().progress("rowsDirty")).isOne();
    assertThat(destination.rows("SELECT * FROM t ORDER BY 1")).containsExactly("1|2", "2|1", "7|3");
  }

  @Test
  void aKeyIsDeletedBeforeItsOtherSpellingIsInserted() {
    source.execute(
        "CREATE TABLE b (k varchar(5) PRIMARY KEY, v int)", "INSERT INTO b VALUES ('a', 1)");
    destination.execute(destination.sql("table with a case-insensitive key"));
    catchUp("channel.writers: 4").succeeded();
    commit("DELETE FROM b", "INSERT INTO b VALUES ('A', 2)");

    catchUp("channel.writers: 4").succeeded();

    assertThat(destinationRows()).containsExactly("A|2");
    assertThat(route.command("plan", stream("channel.writers: 4")).out())
        .contains("one writer takes all changes of b");
  }

  @Test
  void aCascadeHappensOnceAndSparesAChildThatHasMoved() {
    both(
        "CREATE TABLE p (id int PRIMARY KEY)",
        "CREATE TABLE c (id int PRIMARY KEY, up int, FOREIGN KEY (up) REFERENCES p (id) ON DELETE"
            + " CASCADE ON UPDATE CASCADE)");
    source.execute("INSERT INTO p VALUES (1), (2)", "INSERT INTO c VALUES (1, 1), (2, 1), (3, 2)");
    catchUp().succeeded();
    commit("UPDATE c SET up = 2 WHERE id = 1", "DELETE FROM p WHERE id = 1", "UPDATE p SET id = 5");

    catchUp().succeeded();

    assertThat(destination.rows("SELECT * FROM c ORDER BY 1")).containsExactly("1|5", "3|5");
    assertSameTables("p", "c");
  }

  @Test
  void aChildThatComesBeforeItsParentArrivesAndSoDoesACycle() {
    source.execute("CREATE TABLE t (id int PRIMARY KEY, up int)");
    destination.execute(
        "CREATE TABLE t (id int PRIMARY KEY, up int, FOREIGN KEY (up) REFERENCES t (id))");
    catchUp().succeeded();
    commit(
        "INSERT INTO t VALUES (2, 1), (1, NULL), (3, 4), (4, 3)",
        "UPDATE t SET up = 3 WHERE id = 2");

    assertApplied(catchUp(), 4, 1, 0);

    assertSameTables("t");
  }

  @Test
  void aTruncationKeepsItsPlace() {
    both(PLAIN);
    source.execute("INSERT INTO t VALUES (1, 'loaded')");
    catchUp("channel.writers: 3").succeeded();
    source.execute(
        "INSERT INTO t VALUES (2, 'before')",
        "TRUNCATE TABLE t",
        "INSERT INTO t VALUES (1, 'after')");

    assertApplied(catchUp("channel.writers: 3"), 2, 0, 0);

    assertSameTables("t");
  }

  @Test
  void oneOfTwoEqualRowsIsDeleted() {
    both("CREATE TABLE t (n int, doc json, v varchar(5))");
    source.execute(
        source.sql("log whole rows", "t"),
        "INSERT INTO t VALUES (NULL, '[1]', 'a'), (NULL, '[1]', 'a'), (NULL, '[1]', 'A')");
    catchUp().succeeded();
    source.execute(source.sql("delete one a"));

    assertApplied(catchUp(), 0, 0, 1);

    assertThat(destination.rows("SELECT * FROM t"))
        .containsExactlyInAnyOrder("NULL|[1]|a", "NULL|[1]|A");
  }

  @Test
  void aTriggerSeesEveryChange() {
    both(PLAIN);
    destination
        .execute("CREATE TABLE log (v varchar(20))")
        .trigger("AFTER UPDATE", "t", "INSERT INTO log VALUES (new.v)");
    catchUp().succeeded();
    commit("INSERT INTO t VALUES (1, 'a')", "UPDATE t SET v = 'b'", "UPDATE t SET v = 'c'");

    catchUp().succeeded();

    assertThat(destination.rows("SELECT * FROM log")).containsExactly("b", "c");
  }

  @Test
  void aDirtyChangeLeavesTheOldRowAndALaterOneMendsIt() {
    source.execute(PLAIN, "INSERT INTO t VALUES (1, 'a')");
    destination.execute("CREATE TABLE t (id int PRIMARY KEY, v varchar(3) CHECK (v <> 'bad'))");
    catchUp().succeeded();
    source.execute("UPDATE t SET v = 'too long'", "INSERT INTO t VALUES (2, 'bad'), (3, 'c')");

    catchUp("channel.errorLimit.records: 1").failed("DirtyLimitExceeded", "keeps its position");
    assertThat(destination.rows("SELECT * FROM t")).containsExactly("1|a");
    assertThat(
            catchUp("channel.errorLimit.records: 2", "verify: Checksum")
                .succeeded()
                .progress("rowsDirty"))
        .isEqualTo(2);
    assertThat(destination.rows("SELECT * FROM t ORDER BY 1")).containsExactly("1|a", "3|c");
    assertThat(route.command("rejects", stream()).out().lines().skip(1))
        .hasSize(2)
        .anyMatch(line -> line.contains("too long"));

    source.execute("UPDATE t SET v = 'ok'");
    catchUp().succeeded();
    assertSameTables("t");
  }

  @ParameterizedTest
  @ValueSource(strings = {"too long", "bad"})
  void aDirtyChangeOfAKeyLeavesNoRowUnderTheOldOne(String dirty) {
    source.execute(
        "CREATE TABLE t (id int PRIMARY KEY, v varchar(20), u int UNIQUE)",
        "INSERT INTO t VALUES (1, 'a', 1), (3, 'c', 3), (5, 'e', 5)");
    destination.execute(
        "CREATE TABLE t (id smallint PRIMARY KEY CHECK (id <> 6), v varchar(3) CHECK (v <> 'bad'),"
            + " u int UNIQUE, own int DEFAULT 7)");
    String[] job = {"channel.errorLimit.records: 3", "channel.writers: 2", "verify: Checksum"};
    catchUp(job).succeeded();
    source.execute(
        "UPDATE t SET id = 2, v = '" + dirty + "' WHERE id = 1",
        "UPDATE t SET id = 99999 WHERE id = 3",
        "UPDATE t SET id = 6 WHERE id = 5");

    assertThat(catchUp(job).succeeded().progress("rowsDirty")).isEqualTo(3);
    assertThat(destination.rows("SELECT id, v FROM t")).containsExactly("2|a");

    source.execute("UPDATE t SET id = u + 10, v = 'ok'");
    catchUp(job).succeeded();
    assertThat(destination.rows("SELECT id, v FROM t ORDER BY 1"))
        .containsExactly("11|ok", "13|ok", "15|ok");
    destination.execute("INSERT INTO t (id) VALUES (12)");
    catchUp(job).failed("VerificationFailed", "1 extra");
  }

  @Test
  void aRowThatTheDestinationHasLostStopsTheStreamUntilItIsLoadedAgain() {
    both(PLAIN);
    source.execute("INSERT INTO t SELECT n, 'a' FROM " + source.series(40));
    catchUp().succeeded();
    destination.execute("DELETE FROM t WHERE id = 20");
    source.execute("UPDATE t SET v = 'b'");

    catchUp().failed("DestinationChanged", "lacks a row", "Mirror or Overwrite");
    catchUp("runKey: same-mode").failed("DestinationChanged");
    catchUp("runKey: again", "destination.mode: Mirror").succeeded();
    assertSameTables("t");

    destination.execute("DELETE FROM t");
    catchUp("runKey: emptied").failed("DestinationChanged", "lacks rows");
  }

  @Test
  void planNamesTheRightsThatAStreamNeedsOnATableThatItCreates() {
    source.execute(PLAIN);
    String user = destination.login(destination.sql("rights to create and insert"));
    destination.execute(destination.sql("forbid temporary tables", destination.name()));
    route.useDatastores(source.manifest("from") + destination.manifestAs("to", user));

    String plan =
        route.command("plan", stream("destination.createTable: true", "channel.writers: 2")).out();

    assertThat(plan).contains("temporary tables").doesNotContain("no key");
    assertThat(plan.contains("UPDATE and DELETE on the ledger"))
        .isEqualTo(destination.has(Product.Trait.SCHEMAS_ARE_DATABASES));
  }

  @Test
  void aTableThatHasRowsNeedsAModeOrNoLoad() {
    both(PLAIN);
    source.execute("INSERT INTO t VALUES (1, 'a'), (2, 'b')");
    destination.execute("INSERT INTO t VALUES (3, 'own'), (9, 'own')");
    catchUp().failed("SchemaMismatch", "has rows", "initialLoad");

    catchUp("source.changes.initialLoad: false").succeeded();
    source.execute(
        "UPDATE t SET v = 'c' WHERE id = 1",
        "DELETE FROM t WHERE id = 2",
        "INSERT INTO t VALUES (3, 'd')");
    catchUp("source.changes.initialLoad: false").succeeded();

    assertThat(destination.rows("SELECT * FROM t ORDER BY 1"))
        .containsExactly("1|c", "3|d", "9|own");
  }

  @Test
  void columnsAreRenamedFilledAndConvertedAsInABatch() {
    source.execute("CREATE TABLE a (secret int, id int PRIMARY KEY, amount decimal(6,3))");
    destination.execute(
        "CREATE TABLE b (region varchar(2), number int, amount decimal(6,1), own int DEFAULT 7,"
            + " PRIMARY KEY (region, number))");
    String[] job = {
      "source.tables: null",
      "source.table: a",
      "destination.table: b",
      "conversions.excessPrecision: Round",
      "columns: [{name: region, value: eu}, {name: number, from: id}, {name: amount}]"
    };
    catchUp(job).succeeded();
    source.execute("INSERT INTO a VALUES (0, 1, 1.26), (0, 2, 2)");
    assertThat(catchUp(job).succeeded().progress("conversions/excessPrecision")).isOne();
    destination.execute("UPDATE b SET own = 8");
    source.execute("UPDATE a SET id = 3 WHERE id = 1", "DELETE FROM a WHERE id = 2");

    catchUp(job).succeeded();

    assertThat(destinationRows()).containsExactly("eu|3|1.3|8");
  }

  @Test
  void aTransactionOfManyPiecesArrivesWholeInLittleMemory() {
    both("CREATE TABLE t (id int PRIMARY KEY, v varchar(2000))");
    catchUp("channel.writers: 2").succeeded();
    commit(
        "INSERT INTO t SELECT n, repeat('x', 2000) FROM " + source.series(30_000),
        "DELETE FROM t WHERE id > 29990");

    try (CommandProcess process =
        new CommandProcess(route.manifest(stream("channel.writers: 2")), "-Xmx64m")) {
      while (process.isAlive()) {
        assertThat(destination.count("t WHERE id IN (1, 29990, 30000)")).isIn(0L, 2L);
        LockSupport.parkNanos(50_000_000);
      }
      assertApplied(process.await(), 30_000, 0, 10);
    }
  }

  @Test
  void theThrottleHoldsTheStreamBackWithinTwoSourceConnections() {
    both(PLAIN);
    catchUp().succeeded();
    source.execute("INSERT INTO t SELECT n, 'a' FROM " + source.series(300));
    try (Relay reads = new Relay(source.server(), Duration.ZERO)) {
      route.useDatastores(source.manifest("from", reads.port()) + destination.manifest("to"));
      Instant start = Instant.now();

      catchUp("channel.throttle.rowsPerSecond: 100", "verify: Count").succeeded();

      assertThat(Duration.between(start, Instant.now())).isGreaterThan(Duration.ofMillis(4500));
      assertThat(reads.peak()).isEqualTo(2);
    }
  }
}
