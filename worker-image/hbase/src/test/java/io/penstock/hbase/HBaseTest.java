package io.penstock.hbase;

import static io.penstock.hbase.HBaseEnd.family;
import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.cli.InProcess;
import io.penstock.testing.Database;
import io.penstock.testing.Product;
import io.penstock.testing.SharedServers;
import io.penstock.testing.contract.EndContract;
import io.penstock.testing.harness.Jobs;
import io.penstock.testing.harness.Result;
import io.penstock.testing.harness.Route;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

@Tag("wider")
@Execution(ExecutionMode.CONCURRENT)
class HBaseTest extends EndContract {
  private static final String CREATE = "destination.createTable: true";
  private static final String VERIFY = "verify: Checksum";
  private static final String ERRORS = "channel.errorLimit.records: 20";

  HBaseTest() {
    super(new InProcess());
  }

  @Override
  protected HBaseEnd newEnd() {
    return new HBaseEnd();
  }

  @Nested
  class WholeRows {
    final HBaseEnd from = newEnd();
    final HBaseEnd to = newEnd();
    final Jobs jobs = new Jobs(new InProcess());

    @BeforeEach
    void open() {
      jobs.useDatastores(from.manifest("from") + to.manifest("to"));
    }

    @AfterEach
    void close() {
      jobs.close();
      from.close();
      to.close();
    }

    @Test
    void manyTablesKeepTheirBytesVersionsFamiliesAndSplits() {
      from.create(
          "a",
          List.of("\\x00\\x01", "m", "\\xFF"),
          family("f", 3),
          ColumnFamilyDescriptorBuilder.newBuilder(Bytes.toBytes("g"))
              .setTimeToLive(86400)
              .setBlocksize(8192)
              .build());
      from.create("c", List.of(), family("f", 1));
      from.put(
          "a",
          "\\x00 f:\\xFF\\x09 0 \\x0A\\x5C\\xC3",
          "m f: 7 ",
          "m f:q 1 one",
          "m f:q 2 two",
          "m f:q 9000000000000 three",
          "\\xFF\\xFF g:q " + System.currentTimeMillis() + " fresh",
          "gone f:q 1 x");
      from.delete("a", "gone", 1);
      from.put("c", "k f:q 5 v");
      String[] job = {
        "source.table: null", "destination.table: null", "source.tables: {}", CREATE, VERIFY
      };

      assertThat(jobs.command("plan", job).succeeded().out())
          .contains("SPLITS => [", "no snapshots");
      assertThat(jobs.run(job).succeeded().counted(4, 0, 0).progress("slicesDone")).isEqualTo(5);

      for (String table : List.of("a", "c")) {
        assertThat(to.cells(table)).isNotEmpty().isEqualTo(from.cells(table));
        assertThat(to.layout(table)).isEqualTo(from.layout(table));
      }
      to.put("a", "m f:q 2 other");
      assertThat(jobs.command("verify", job).exitStatus()).isEqualTo(1);
    }

    @Test
    void aRowThatWouldStayInvisibleIsDirty() {
      long now = System.currentTimeMillis();
      from.create("a", List.of(), family("f", 2));
      from.put(
          "a",
          "deleted f:q " + now + " v",
          "expired f:q 1 v",
          "fine f:q " + now + " v",
          "hidden f:q " + now + " v",
          "versions f:q " + now + " v",
          "versions f:q " + (now - 1) + " w");
      to.create(
          "b",
          List.of(),
          ColumnFamilyDescriptorBuilder.newBuilder(Bytes.toBytes("f")).setTimeToLive(3600).build());
      to.delete("b", "deleted", now);
      to.put("b", "hidden f:q " + (now + 1) + " newer");

      jobs.run(ERRORS, "destination.mode: Upsert", "runKey: upsert").succeeded().counted(1, 4, 0);
      jobs.run(ERRORS, "runKey: insert").succeeded().counted(1, 4, 0);

      assertThat(jobs.command("rejects", "runKey: insert").out())
          .containsOnlyOnce("DuplicateKey")
          .contains("invisible");
    }

    @Test
    void aMissingFamilyOrClusterIsNamed() {
      from.create("a", List.of(), family("f", 1), family("g", 1));
      to.create("b", List.of(), family("f", 1));
      jobs.run().failed("SchemaMismatch", "lacks the family g");

      jobs.useDatastores(
          from.manifest("from")
              + to.manifest("to").replace("namespace:", "znode: /other, namespace:"));
      jobs.run("retries: 0").failed("ConnectionFailed", "check the quorum and the znode");
    }

    @Test
    void severalWorkersMigrateATableEachWithinItsThreadsRate() {
      from.create("a", List.of("2", "3", "4", "5", "6", "7", "8"), family("f", 1));
      from.put(
          "a",
          IntStream.range(100, 900)
              .mapToObj(key -> key + " f:q 1 " + "x".repeat(1000))
              .toArray(String[]::new));
      Path manifest =
          jobs.manifest(
              CREATE,
              "runKey: only",
              "channel: {concurrency: 2, threadsPerWorker: 1, throttle: {bytesPerThread: 100000}}");
      Instant start = Instant.now();

      assertTwoWorkersShare(manifest, 800);

      assertThat(Duration.between(start, Instant.now())).isGreaterThan(Duration.ofSeconds(3));
      assertThat(to.cells("b")).isEqualTo(from.cells("a"));
    }
  }

  @Nested
  class WithPostgres {
    static final String CELLS =
        "columns: [{name: rowkey, from: id}, {name: 'f:v', from: v}, {name: 'f:raw', from: raw}]";

    final Database postgres = SharedServers.of(Product.POSTGRES).createDatabase();
    final HBaseEnd hbase = newEnd();
    final Jobs jobs = new Jobs(new InProcess());

    @AfterEach
    void close() {
      jobs.close();
      hbase.close();
      postgres.close();
    }

    @Test
    void valuesComeBackUnchangedAndANullIsNoCell() {
      postgres.execute(
          "CREATE TABLE a (id int PRIMARY KEY, v text, raw bytea)",
          "CREATE TABLE back (LIKE a)",
          "INSERT INTO a VALUES (1, E'😀\\t\\\\N', '\\x00ff5c'), (2, '', NULL), (3, NULL, '')");
      into(CELLS, CREATE, VERIFY).succeeded().counted(3, 0, 0);
      assertThat(undated())
          .containsExactly(
              "1 f:raw \\x00\\xFF\\x5C",
              "1 f:v \\xF0\\x9F\\x98\\x80\\x09\\x5CN",
              "2 f:v ",
              "3 f:raw ");

      outOf(
              "destination.table: back",
              "columns: [{name: id, from: rowkey}, {name: v, from: 'f:v'}, {name: raw, from:"
                  + " 'f:raw'}]",
              VERIFY)
          .succeeded();
      assertThat(postgres.rows("TABLE back ORDER BY 1"))
          .isEqualTo(postgres.rows("TABLE a ORDER BY 1"));

      outOf(
              "destination.table: made",
              CREATE,
              "columns: [{name: id, from: rowkey}, {name: raw, from: 'f:raw'}]",
              ERRORS)
          .succeeded()
          .counted(2, 1, 0);
      assertThat(postgres.rows("TABLE made ORDER BY 1")).containsExactly("2|NULL", "3|");
      assertThat(outOf().err()).contains("name their cells in spec.columns");
      into().failed("SchemaMismatch", "\"id\" is no cell");
    }

    @Test
    void insertRejectsWhatHBaseWouldLoseOrRefuse() {
      postgres.execute(
          "CREATE TABLE a (n serial PRIMARY KEY, id text, v text, raw bytea)",
          "INSERT INTO a (id, v) SELECT n % 500, 'v' FROM generate_series(1, 505) n",
          "INSERT INTO a (id, v) VALUES ('twice', 'v'), ('twice', 'v'), ('old', 'v'), ('', 'v'),"
              + " (NULL, 'v'), (repeat('k', 40000), 'v'), ('bare', NULL), ('huge', repeat('x', 11"
              + " << 20)), ('deleted', 'v')",
          "ANALYZE a");
      hbase.create("b", List.of(), family("f", 3));
      hbase.put("b", "old f:v 1 kept");
      hbase.delete("b", "deleted", Long.MAX_VALUE - 1);

      into(CELLS, ERRORS, "runKey: only", "channel.concurrency: 2").succeeded().counted(501, 13, 0);

      assertThat(undated()).hasSize(502).contains("old f:v kept");
      assertThat(jobs.command("rejects", CELLS, "runKey: only").succeeded().out().length())
          .isGreaterThan(11 << 20);
    }

    @Test
    void ofRowsWithOneKeyAndDifferentCellsOnlyOneIsInserted() {
      postgres.execute(
          "CREATE TABLE a (n int PRIMARY KEY, id int, v text, raw bytea)",
          "INSERT INTO a SELECT n, n % 500, CASE WHEN n / 500 % 2 = 0 THEN 'v' END, 'r' FROM"
              + " generate_series(0, 7999) n",
          "ANALYZE a");
      hbase.create("b", List.of(), family("f", 3));
      into(CELLS, "channel.concurrency: 8", "channel.distributed: true")
          .failed("SchemaMismatch", "one that is NOT NULL");
      into(CELLS, "channel.errorLimit.unlimited: true", "channel.concurrency: 8")
          .succeeded()
          .counted(500, 7500, 0);
      assertThat(undated()).filteredOn(cell -> cell.contains("f:raw")).hasSize(500);
    }

    @Test
    void anIncrementalJobUpsertsAndAddsNoVersionForAnEqualRow() {
      postgres.execute(
          "CREATE TABLE a (id int PRIMARY KEY, v text, raw bytea, n int NOT NULL)",
          "INSERT INTO a VALUES (1, 'one', '1', 1), (2, 'two', '2', 2), (3, 'three', NULL, 3)");
      hbase.create("b", List.of(), family("f", 3));
      into(CELLS, "source.incremental.column: n").succeeded().counted(3, 0, 0);
      postgres.execute(
          "UPDATE a SET v = NULL, n = 4 WHERE id = 2", "UPDATE a SET n = 5 WHERE id = 3");

      into(CELLS, "source.incremental.column: n").succeeded().counted(2, 0, 0);

      assertThat(undated())
          .containsExactly("1 f:raw 1", "1 f:v one", "2 f:raw 2", "2 f:raw 2", "3 f:v three");
    }

    private List<String> undated() {
      return hbase.cells("b").stream().map(cell -> cell.replaceFirst(" \\d+ ", " ")).toList();
    }

    private Result into(String... settings) {
      jobs.useDatastores(postgres.manifest("from") + hbase.manifest("to"));
      return jobs.run(settings);
    }

    private Result outOf(String... settings) {
      jobs.useDatastores(hbase.manifest("from") + postgres.manifest("to"));
      return jobs.run(Route.and(settings, "source.table: b"));
    }
  }
}
