package io.penstock.cli.stores;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.cli.InProcess;
import io.penstock.cli.Penstock;
import io.penstock.engine.run.Attempt;
import io.penstock.job.Job;
import io.penstock.testing.Database;
import io.penstock.testing.Product;
import io.penstock.testing.SharedServers;
import io.penstock.testing.contract.FileRoute;
import io.penstock.testing.harness.CommandProcess;
import io.penstock.testing.harness.Result;
import io.penstock.testing.stores.DuckDb;
import io.penstock.testing.stores.ScratchFolder;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.lang3.ThreadUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Values that a file holds in a way of its own. */
class FileValuesTest extends FileRoute {
  private static final String UNLIMITED = "channel.errorLimit.unlimited: true";

  @TempDir Path root;

  FileValuesTest() {
    super(Penstock::execute, SharedServers.of(Product.POSTGRES));
  }

  @Override
  protected ScratchFolder newFolder() {
    return ScratchFolder.volume(root);
  }

  @Test
  void jsonLinesKeepTheirTypesInJsonLines() {
    String lines =
        """
        {"id":1,"ok":true,"o":{"a":[1,"2"]},"s":"123","n":1.50,"z":null}
        {"id":"2","ok":"true","o":"{}","s":"a\\"\\u00e9","n":12345678901234567890123,"z":[]}
        """;
    folder().put("in.jsonl", lines);
    route
        .run(
            exporting(
                importing("in.jsonl", "destination.files.format: JSONLines", "verify: Checksum")))
        .succeeded();
    assertThat(folder().get(folder().dataFiles("out").get(0))).asString(UTF_8).isEqualTo(lines);
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRES", "MARIADB"})
  void aJsonColumnGetsEachValueAsItIsAndATextColumnItsText(Product product) {
    folder()
        .put(
            "in.jsonl",
            """
            {"id":1,"v":"123"}
            {"id":2,"v":123}
            {"id":3,"v":"[true]"}
            {"id":4,"v":[true]}
            {"id":5,"v":null}
            """);
    try (Database database = SharedServers.of(product).createDatabase()) {
      database.execute("CREATE TABLE b (id int, v " + database.sql("json") + ", plain text)");
      route.useDatastores(database.manifest("to") + folder().manifest("files"));
      load(
              "in.jsonl",
              "columns: [{name: id}, {name: v}, {name: plain, from: v}]",
              "verify: Checksum")
          .succeeded();
      assertThat(database.rows("SELECT v, plain FROM b ORDER BY id"))
          .containsExactly(
              "\"123\"|123", "123|123", "\"[true]\"|[true]", "[true]|[true]", "NULL|NULL");
    }
  }

  @Test
  void aJsonColumnIsExportedAsJson() {
    source.execute(
        "CREATE TABLE a (id int, v jsonb)",
        "INSERT INTO a VALUES (1, '{\"a\": 1}'), (2, '\"123\"'), (3, '123')");
    export("destination.files.format: JSONLines").succeeded();
    assertThat(
            DuckDb.rows(
                "SELECT json_type(json -> 'v') FROM read_ndjson_objects('"
                    + root.resolve("out")
                    + "/*.jsonl') ORDER BY json ->> 'id'"))
        .containsExactly("OBJECT", "VARCHAR", "UBIGINT");
  }

  /** Spark stores its 0001-01-01 and 1000-01-01 as the days that the ISO calendar calls these. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "'org.apache.spark.version': '2.4.8'",
        "'org.apache.spark.version': '3.5.1', 'org.apache.spark.legacyDateTime': ''"
      })
  void datesInSparksLegacyCalendarAreThoseThatSparkReads(String metadata) {
    String days =
        "SELECT id, day::date AS day, (day::date + TIME '10:00:00.5')::timestamptz AS seen FROM"
            + " (VALUES (1, '0001-12-30 (BC)'), (2, '1000-01-06'), (3, '1582-10-15'), (4,"
            + " '2024-02-29')) days (id, day)";
    folder()
        .put("legacy.parquet", DuckDb.file(days, "FORMAT parquet, KV_METADATA {" + metadata + "}"));
    folder()
        .put(
            "modern.parquet",
            DuckDb.file(days, "FORMAT parquet, KV_METADATA {'org.apache.spark.version': '3.5.1'}"));
    destination.execute("CREATE TABLE b (id int, day date, seen timestamptz)");
    load("legacy.parquet").succeeded();
    assertThat(destinationRows())
        .containsExactly(
            "1|0001-01-01|0001-01-01 10:00:00.5+00",
            "2|1000-01-01|1000-01-01 10:00:00.5+00",
            "3|1582-10-15|1582-10-15 10:00:00.5+00",
            "4|2024-02-29|2024-02-29 10:00:00.5+00");
    load("modern.parquet", "destination.mode: Overwrite").succeeded();
    assertThat(destination.rows("SELECT day FROM b ORDER BY id"))
        .startsWith("0001-12-30 BC", "1000-01-06");
  }

  @Test
  void nanosecondsAreKeptOrTheirRowIsDirty() {
    folder()
        .put(
            "in.parquet",
            DuckDb.file(
                "SELECT 1 AS id, '2024-01-31 10:00:00.123456789'::timestamp_ns AS seen",
                "FORMAT parquet"));
    route.run(exporting(importing("in.parquet", "verify: Checksum"))).succeeded();
    assertThat(folder().query("out", "SELECT seen FROM files"))
        .containsExactly("2024-01-31 10:00:00.123456789");
    String file = folder().dataFiles("out").get(0);
    folder().put(file, "id,seen\n1,2024-01-31 10:00:00.123456001\n");
    assertThat(route.command("verify", exporting(importing("in.parquet"))).exitStatus()).isOne();

    destination.execute("CREATE TABLE b (id int, seen timestamp)");
    load("in.parquet").failed("DirtyLimitExceeded", "ExcessPrecision");
    assertThat(destinationRows()).isEmpty();
  }

  /** Two of these names are also valid UTF-8, of other letters. */
  @ParameterizedTest
  @ValueSource(strings = {"[{name: id}, {name: v}]", "[{name: id}]"})
  void oneByteInAnotherEncodingFailsTheWholeFile(String columns) {
    String text = "id,v\n" + "0,plain\n".repeat(5000) + "1,谢伟\n2,张三\n3,郑伟\n4,李四\n";
    folder().put("a.csv", text.getBytes(Charset.forName("GBK")));
    destination.execute("CREATE TABLE b (id int, v text)");
    load("a.csv", UNLIMITED, "columns: " + columns)
        .failed("FileUnreadable", "line 5003", "csv.encoding");
    assertThat(destinationRows()).isEmpty();
    load("a.csv", "source.files.csv.encoding: GBK", "runKey: again").succeeded();
    assertThat(destinationRows()).endsWith("1|谢伟", "2|张三", "3|郑伟", "4|李四");
  }

  @Test
  void aRejectKeepsItsBytesAndStaysARejectUntilItIsMended() {
    byte[] parquet =
        DuckDb.file(
            "FROM (VALUES (1, 'good'), (2, 'caf#')) rows (id, v)",
            "FORMAT parquet, COMPRESSION uncompressed");
    folder()
        .put(
            "a.parquet",
            new String(parquet, ISO_8859_1).replace("caf#", "café").getBytes(ISO_8859_1));
    folder().put("a.jsonl", "{\"id\":3,\"v\":\"\\ud83d\"}\n{\"id\":4,\"v\":\"good\"}\nno JSON\n");
    destination.execute("CREATE TABLE b (id int, v text)");
    for (String file : List.of("a.jsonl", "a.parquet")) {
      load(file, UNLIMITED).succeeded();
      String printed = route.command("rejects", importing(file)).succeeded().out();
      assertThat(printed).containsAnyOf("caf\\xE9", "\\xED\\xA0\\xBD").doesNotContain("\uFFFD");
      assertThat(replay(file, printed).err()).contains("bytes that are no text");
    }
    assertThat(destinationRows()).containsExactly("1|good", "4|good");
    replay(
            "a.parquet",
            route.command("rejects", importing("a.parquet")).out().replace("\\xE9", "é"))
        .succeeded();
    assertThat(destinationRows()).containsExactly("1|good", "2|café", "4|good");
  }

  /** A third of the heap each, as 128 MB are of the default worker's. */
  @Test
  void severalFilesOfLargeRowGroupsFitInTheHeap() {
    String rows =
        "SELECT n::int AS id, (SELECT string_agg(sha256(n || '.' || part), '' ORDER BY part) FROM"
            + " range(8) parts (part)) AS v FROM range(122880) numbers (n)";
    byte[] file =
        DuckDb.file(rows, "FORMAT parquet, COMPRESSION uncompressed, ROW_GROUP_SIZE 61440");
    Stream.of("a", "b", "c").forEach(name -> folder().put("in/" + name + ".parquet", file));
    destination.execute("CREATE UNLOGGED TABLE b (id int, v text)");
    try (CommandProcess process = new CommandProcess(route.manifest(importing("in")), "-Xmx96m")) {
      process.await().succeeded();
    }
    assertThat(destination.rows("SELECT count(*) / 3, sum(id) / 3, min(v), max(v) FROM b"))
        .isEqualTo(DuckDb.rows("SELECT count(*), sum(id), min(v), max(v) FROM (" + rows + ")"));
  }

  /** The whole heap is touched, as it is in the end by any long run. */
  @Test
  void manyThreadsWithCodecsFitAWorkersMemory() {
    source.execute(
        "CREATE TABLE a AS SELECT n AS id, repeat(md5(n::text), 40) AS v FROM "
            + source.series(80_000),
        "ALTER TABLE a ADD PRIMARY KEY (id)",
        "ANALYZE a");
    Path manifest =
        route.manifest(exporting("channel.concurrency: 32", "destination.files.compression: Zstd"));
    Job job = new InProcess().open(manifest, new Attempt("test", 1, "test")).context().job();
    long peak = 0;
    try (CommandProcess process =
        new CommandProcess(
            manifest,
            "-Xms" + job.heapMb() + "m",
            "-Xmx" + job.heapMb() + "m",
            "-XX:+AlwaysPreTouch")) {
      while (process.isAlive()) {
        peak = Math.max(peak, process.residentMb());
        ThreadUtils.sleepQuietly(Duration.ofMillis(50));
      }
      process.await().succeeded();
    }
    assertThat(peak).isBetween((long) job.heapMb(), (long) job.resources().memoryMb());
  }

  private Result replay(String file, String corrected) {
    return route.command("rejects --replay " + route.file("fixed.csv", corrected), importing(file));
  }
}
