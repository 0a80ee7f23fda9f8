package io.penstock.cli.clickhouse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.penstock.cli.InProcess;
import io.penstock.testing.Database;
import io.penstock.testing.OtherServers;
import io.penstock.testing.Product;
import io.penstock.testing.SelfSigned;
import io.penstock.testing.SharedServers;
import io.penstock.testing.contract.EndContract;
import io.penstock.testing.harness.BusyBank;
import io.penstock.testing.harness.CommandProcess;
import io.penstock.testing.harness.Jobs;
import io.penstock.testing.harness.Result;
import io.penstock.testing.harness.Route;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.apache.commons.lang3.ThreadUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("wider")
class ClickHouseTest extends EndContract {
  private static final String ERRORS = "channel.errorLimit.records: 20";
  private static final String CREATE = "destination.createTable: true";
  private static final String VERIFY = "verify: Checksum";

  ClickHouseTest() {
    super(new InProcess());
  }

  @Override
  protected ClickHouseEnd newEnd() {
    return new ClickHouseEnd();
  }

  /** Its other end is PostgreSQL. */
  abstract class Paired {
    final Database postgres = SharedServers.logging(Product.POSTGRES).address().createDatabase();
    final ClickHouseEnd clickhouse = newEnd();
    final Jobs jobs = new Jobs(new InProcess());

    @AfterEach
    void close() {
      jobs.close();
      clickhouse.close();
      postgres.close();
    }

    Result into(String... settings) {
      jobs.useDatastores(postgres.manifest("from") + clickhouse.manifest("to"));
      return jobs.run(settings);
    }

    Result outOf(String... settings) {
      jobs.useDatastores(clickhouse.manifest("from") + postgres.manifest("to"));
      return jobs.run(settings);
    }

    Result within(String... settings) {
      jobs.useDatastores(clickhouse.manifest("from") + clickhouse.manifest("to"));
      return jobs.run(settings);
    }
  }

  @Nested
  class Values extends Paired {
    @Test
    void comeBackUnchangedFromATableThatItCreates() {
      String types =
          "id int PRIMARY KEY, small smallint, big bigint, price numeric(12,2), wide"
              + " numeric(70,10), ratio float8, single real, yes boolean, day date, at timestamp,"
              + " zoned timestamptz(3), clock time, story text, bytes bytea, code uuid, doc jsonb";
      postgres.execute(
          "CREATE TABLE a (" + types + ")",
          "CREATE TABLE back (" + types + ")",
          """
          INSERT INTO a VALUES
          (1, -32768, -9223372036854775808, -9999999999.99, 1e59 + 1e-10, 0.1, 0.1, true, '1900-01-01',
           '1900-01-01 02:30:00.000001', '2024-03-10 08:30:00.5+00', '23:59:59.999999',
           E'tab\\t''\\\\N \\b\\f\\r\\n😀 ' || repeat('长', 90000), decode(repeat('00ff5c', 20000), 'hex'), gen_random_uuid(), '{"a": [1]}'),
          (2, 32767, 9223372036854775807, 0.01, 0, 1.7976931348623157e308, 3.4e38, false, '2299-12-31',
           '2024-03-10 02:30:00', '1970-01-01 00:00:00+00', '00:00', '', '', NULL, 'null')
          """,
          "INSERT INTO a (id, ratio, single) VALUES (3, 'NaN', '-Infinity'), (4, '-0', 1e-45), (5,"
              + " NULL, NULL)",
          "SELECT setseed(0.5)",
          "INSERT INTO a (id, ratio, single) SELECT n, random() * 10 ^ (n % 600 - 300), random()"
              + " FROM generate_series(6, 2000) n");

      into(CREATE, VERIFY).succeeded().counted(2000, 0, 0);
      assertThat(
              clickhouse.rows(
                  "SELECT name FROM system.columns WHERE database = currentDatabase() AND table ="
                      + " 'b' AND is_in_sorting_key"))
          .containsExactly("id");
      assertThat(clickhouse.rows("SELECT length(bytes), zoned FROM b WHERE id = 1"))
          .containsExactly("60000|2024-03-10 08:30:00.500");
      outOf("source.table: b", "destination.table: back", VERIFY).succeeded();
      assertThat(postgres.rows("TABLE back ORDER BY id"))
          .isEqualTo(postgres.rows("TABLE a ORDER BY id"));
    }

    @Test
    void ofItsOwnTypesCrossBetweenItsTables() {
      clickhouse.execute(
          """
          CREATE TABLE a (id UInt256, kind Enum8('a\\'b' = 1, 'c' = 2), name LowCardinality(Nullable(String)), raw String,
            code FixedString(3), ip IPv6, tags Array(Nullable(String)), pairs Map(String, Tuple(Int8, Date)),
            at DateTime('Europe/Berlin'), exact DateTime64(9)) ORDER BY id\
          """,
          """
          INSERT INTO a SELECT toUInt256(-1) - number, 1 + number % 2, nullIf(toString(number), '3'), unhex('00ff5c0a'), 'x',
            '::1', ['x''y\\t', NULL], map('k', (1, '2026-01-31')), 1729989000 + 60 * number,
            '2026-01-31 10:00:00.123456789' FROM numbers(120)\
          """);

      within(CREATE, VERIFY).succeeded().counted(120, 0, 0);

      String all =
          "SELECT * REPLACE (hex(raw) AS raw, toUnixTimestamp(at) AS at) FROM %s ORDER BY id";
      assertThat(clickhouse.rows(all.formatted("b")))
          .isEqualTo(clickhouse.rows(all.formatted("a")));
      assertThat(clickhouse.rows("DESCRIBE b")).isEqualTo(clickhouse.rows("DESCRIBE a"));
    }

    @Test
    void ofItsWidestIntegersFitWhatIsCreatedForThem() {
      clickhouse.execute(
          "CREATE TABLE a (i Int128, u UInt256) ORDER BY ()",
          "INSERT INTO a SELECT bitShiftLeft(toInt128(1), 127), toUInt256(-1)");
      jobs.useDatastores(clickhouse.manifest("from") + jobs.scratch().manifest("to"));
      jobs.run("destination.table: null", "destination.files: {path: out, format: Parquet}", VERIFY)
          .succeeded()
          .counted(1, 0, 0);

      outOf(CREATE).succeeded();

      assertThat(postgres.rows("SELECT i + 2::numeric ^ 127 = 0, u + 1 = 2::numeric ^ 256 FROM b"))
          .containsExactly("t|t");
    }

    @Test
    void thatTheServerWouldWrapClampOrCutAreDirty() {
      postgres.execute(
          "CREATE TABLE a (id int PRIMARY KEY, tiny int DEFAULT 1, word bigint, name text DEFAULT"
              + " '', day date, day32 date, at timestamptz, milli timestamptz, price numeric,"
              + " single float8, code text, kind text)");
      clickhouse.execute(
          """
          CREATE TABLE b (id Int32, tiny UInt8, word Nullable(Int32), name String, day Nullable(Date), day32 Nullable(Date32),
            at Nullable(DateTime), milli Nullable(DateTime64(3)), price Nullable(Decimal(9, 2)), single Nullable(Float32),
            code Nullable(FixedString(4)), kind Nullable(Enum8('a' = 1)), CONSTRAINT c CHECK tiny != 13) ORDER BY id\
          """);
      List<String> bad =
          List.of(
              "tiny=300",
              "tiny=NULL",
              "tiny=13",
              "word=3000000000",
              "name=NULL",
              "day='1969-12-31'",
              "day='2200-01-01'",
              "day32='1800-01-01'",
              "day32='9999-12-31'",
              "at='1960-01-01'",
              "at='2200-01-01'",
              "at='2020-01-01 00:00:00.5'",
              "milli='2020-01-01 00:00:00.123999'",
              "price=1.239",
              "single=1e40",
              "code='ab'",
              "kind='b'");
      postgres.execute("INSERT INTO a (id) SELECT generate_series(0, 99)");
      IntStream.range(0, bad.size())
          .forEach(id -> postgres.execute("UPDATE a SET " + bad.get(id) + " WHERE id = " + id));

      into(ERRORS).succeeded().counted(100 - bad.size(), bad.size(), 0);

      assertThat(clickhouse.rows("SELECT min(id), count() FROM b"))
          .containsExactly(bad.size() + "|" + (100 - bad.size()));
    }

    @Test
    void ofAnAnswerThatBreaksOffAreNeverTakenForAll() {
      clickhouse.execute(
          "CREATE VIEW a AS SELECT number AS id, throwIf(number = 390000) AS v FROM"
              + " numbers(400000)");

      outOf(CREATE, "retries: 0", "channel.concurrency: 1").failed("SqlFailed");

      assertThat(postgres.count("b")).isZero();
    }

    @Test
    void ofRowsThatLaterOnesHaveReplacedAreNotRead() {
      clickhouse.execute(
          "CREATE TABLE a (id Int32, v String) ENGINE = ReplacingMergeTree ORDER BY id",
          "SYSTEM STOP MERGES a",
          "INSERT INTO a VALUES (1, 'old')",
          "INSERT INTO a VALUES (1, 'new')");

      outOf(CREATE).succeeded();

      assertThat(postgres.rows("TABLE b")).containsExactly("1|new");
    }
  }

  @Nested
  class Tls extends Paired {
    @Test
    void aServerWithoutItIsNamedAsSuch() {
      jobs.useDatastores(
          clickhouse.manifest("from").replace("mode: Disable", "") + postgres.manifest("to"));
      jobs.run(CREATE).failed("ConnectionFailed", "does not offer TLS", "sslmode=disable");
    }

    @Test
    void checksTheCertificateAndTheNameByDefault(@TempDir Path folder) throws Exception {
      String trusted =
          "{apiVersion: v1, kind: Secret, metadata: {name: ca}, stringData: {ca.crt: \""
              + SelfSigned.issue(folder, "server").replace("\n", "\\n")
              + "\"}}\n---\n";
      String ca = "ca: {secretName: ca, key: ca.crt}";
      clickhouse.execute("CREATE VIEW a AS SELECT 1 AS id");
      try (TlsFront front =
          new TlsFront(
              SelfSigned.context(folder, "server"), OtherServers.one(OtherServers.CLICKHOUSE))) {
        BiFunction<String, String, Result> through =
            (host, tls) -> {
              jobs.useDatastores(
                  trusted
                      + clickhouse
                          .manifest("from")
                          .replaceFirst(
                              "host: .*, port: \\d+", "host: " + host + ", port: " + front.port())
                          .replace("mode: Disable", tls)
                      + postgres.manifest("to"));
              return jobs.run(CREATE, "retries: 0");
            };

        through.apply("localhost", "").failed("ConnectionFailed");
        through.apply("127.0.0.1", ca).failed("ConnectionFailed");
        through.apply("localhost", ca).succeeded();
        through.apply("127.0.0.1", "mode: VerifyCA, " + ca).succeeded();
        through.apply("127.0.0.1", "mode: Require").succeeded();
      }
      assertThat(postgres.count("b")).isEqualTo(3);
    }
  }

  @Nested
  class Modes extends Paired {
    @BeforeEach
    void fill() {
      postgres.execute(
          "CREATE TABLE a (id int PRIMARY KEY, day int, v text)",
          "INSERT INTO a SELECT n, n % 3, 'v' FROM generate_series(1, 90) n");
    }

    @Test
    void upsertReplacesRowsByTheirKey() {
      into(CREATE, "destination.mode: Upsert").succeeded();
      postgres.execute("UPDATE a SET v = 'w' WHERE id <= 10");

      into("destination.mode: Upsert", "source.where: id <= 50", VERIFY).succeeded();

      assertThat(clickhouse.rows("SELECT v, count() FROM b FINAL GROUP BY v"))
          .containsExactlyInAnyOrder("w|10", "v|80");
    }

    @Test
    void overwriteWhereReplacesOnlyWholePartitions() {
      clickhouse.execute(
          "CREATE TABLE b (id Int32, day Int32, v String) PARTITION BY day ORDER BY id",
          "INSERT INTO b SELECT number, number % 4, 'old' FROM numbers(8)");
      String overwrite = "destination.mode: Overwrite";

      into(
              overwrite,
              "source.where: day = 1 AND id > 4",
              "destination.overwriteWhere: day = 1 AND id > 4",
              "runKey: part")
          .failed("SchemaMismatch", "only a part of a partition");
      into(overwrite, "destination.overwriteWhere: day = 1", "runKey: outside")
          .failed("SchemaMismatch", "lie outside");
      into(
              overwrite,
              "source.where: day = 1",
              "destination.overwriteWhere: 'day IN (1, 3)'",
              "runKey: whole")
          .succeeded();

      assertThat(clickhouse.rows("SELECT day, v, count() FROM b GROUP BY ALL"))
          .containsExactlyInAnyOrder("0|old|2", "1|v|30", "2|old|2");
    }

    @Test
    void anIncrementalJobAddsEachRowOnceThoughARunFails() {
      clickhouse.execute("CREATE TABLE b (id Int32, day UInt8, v String) ORDER BY id");
      String incremental = "source.incremental.column: id";
      String insert = "destination.mode: Insert";
      into(incremental, insert, "runKey: first").succeeded().counted(90, 0, 0);
      postgres.execute("INSERT INTO a SELECT n, n, 'v' FROM generate_series(91, 256) n");

      into(incremental, insert, "runKey: second").failed("DirtyLimitExceeded");
      postgres.execute("UPDATE a SET day = 0 WHERE id = 256");
      into(incremental, insert, "runKey: third").succeeded().counted(166, 0, 0);

      assertThat(clickhouse.rows("SELECT count(), uniqExact(id) FROM b"))
          .containsExactly("256|256");
      assertThat(clickhouse.rows("SHOW TABLES")).containsExactly("b", "penstock_ledger");
    }

    @Test
    void anIncrementalJobReadsOnlyItsNewRows() {
      clickhouse.execute(
          "CREATE TABLE a (at DateTime64(3, 'Asia/Shanghai'), v UInt64) ORDER BY at",
          "INSERT INTO a SELECT toDateTime64(1e9 + number, 3), number FROM numbers(300)");
      String[] job = {
        CREATE,
        "source.incremental: {column: at, lookback: 0s}",
        "destination.mode: Upsert",
        "destination.keys: [v]"
      };
      outOf(job).succeeded().counted(300, 0, 0);
      clickhouse.execute(
          "INSERT INTO a SELECT toDateTime64(1e9 + number, 3), number FROM numbers(300, 5)");

      assertThat(outOf(job).succeeded().progress("rowsRead")).isEqualTo(6);
      assertThat(postgres.count("b")).isEqualTo(305);
    }

    @ParameterizedTest
    @CsvSource(
        delimiter = ';',
        value = {
          "ENGINE = SummingMergeTree ORDER BY id; Insert; the engine SummingMergeTree",
          "ENGINE = Memory; Insert; the engine Memory",
          "ENGINE = ReplacingMergeTree ORDER BY id; Insert; keeps one row of each key",
          "ORDER BY id; Upsert; replaces no row",
          "ENGINE = ReplacingMergeTree PARTITION BY day ORDER BY id; Upsert; partitioned by a"
              + " column outside"
        })
    void aTableThatCannotBeKeptExactIsRefused(String engine, String mode, String why) {
      clickhouse.execute("CREATE TABLE b (id Int32, day Int32, v String) " + engine);

      assertThat(into("destination.mode: " + mode).err()).contains(why);
      assertThat(clickhouse.rows("SELECT * FROM b")).isEmpty();
    }

    @Test
    void aMaterializedViewIsNeverSkipped() {
      clickhouse.execute(
          "CREATE TABLE b (id Int32, day Int32, v String) ORDER BY id",
          "CREATE MATERIALIZED VIEW days ORDER BY day AS SELECT day FROM b");

      assertThat(into().err()).contains("materialized view days");
      assertThat(clickhouse.rows("SELECT * FROM b")).isEmpty();
    }
  }

  @Nested
  class Streams extends Paired {
    private final String[] stream = {
      "source.table: null",
      "destination.table: null",
      "source.tables: {}",
      CREATE,
      "source.changes.stopWhenCaughtUp: true",
      "retries: 0"
    };

    @AfterEach
    void dropTheSlot() {
      jobs.command("clean", stream).succeeded();
    }

    @Test
    void changesBecomeVersions() {
      postgres.execute(
          "CREATE TABLE a (id int PRIMARY KEY, n int, story text)",
          "ALTER TABLE a ALTER story SET STORAGE EXTERNAL",
          "INSERT INTO a SELECT n, n, repeat('x', 9000 + n) FROM generate_series(1, 20) n");
      into(stream).succeeded();

      for (String changes :
          List.of(
              "UPDATE a SET n = -n WHERE id < 5; DELETE FROM a WHERE id IN (2, 9); UPDATE a SET id"
                  + " = 99, story = 'moved' WHERE id = 7",
              "INSERT INTO a VALUES (9, 0, NULL); UPDATE a SET n = 1 WHERE id = 9",
              "TRUNCATE a; INSERT INTO a VALUES (3, 3, 'again')")) {
        postgres.execute(changes);
        into(stream).succeeded();
        assertThat(
                clickhouse.rows(
                    "SELECT id, n, coalesce(length(story), 0) FROM a FINAL ORDER BY id"))
            .isEqualTo(
                postgres.rows("SELECT id, n, coalesce(length(story), 0) FROM a ORDER BY id"));
      }
    }

    @Test
    @Tag("faults")
    void aBusySourceArrivesThoughTheStreamIsKilled() {
      Random random = new Random(Long.getLong("penstock.seed", 1));
      jobs.useDatastores(postgres.manifest("from") + clickhouse.manifest("to"));
      try (BusyBank unused = new BusyBank(postgres)) {
        for (int kill = 0; kill < 2; kill++) {
          try (CommandProcess process =
              new CommandProcess(
                  jobs.manifest(Route.and(stream, "source.changes.stopWhenCaughtUp: false")))) {
            await()
                .atMost(2, TimeUnit.MINUTES)
                .until(() -> process.log().contains("streaming") || !process.isAlive());
            ThreadUtils.sleepQuietly(Duration.ofMillis(random.nextInt(500, 3000)));
            assertThat(process.isAlive()).as(process.log()).isTrue();
          }
        }
      }
      into(stream).succeeded();

      for (String query :
          List.of(
              "SELECT id, owner, balance FROM accounts",
              "SELECT id FROM orders",
              "SELECT id, order_id FROM items")) {
        assertThat(clickhouse.rows(query + " FINAL"))
            .containsExactlyInAnyOrderElementsOf(postgres.rows(query));
      }
    }
  }
}
