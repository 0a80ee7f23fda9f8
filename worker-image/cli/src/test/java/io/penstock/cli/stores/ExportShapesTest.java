package io.penstock.cli.stores;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.cli.Penstock;
import io.penstock.testing.Database;
import io.penstock.testing.Product;
import io.penstock.testing.SharedServers;
import io.penstock.testing.contract.FileRoute;
import io.penstock.testing.stores.DuckDb;
import io.penstock.testing.stores.ScratchFolder;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Exports have the files that their readers want. */
class ExportShapesTest extends FileRoute {
  private static final String UNLIMITED = "channel.errorLimit.unlimited: true";
  private static final String PARQUET = "destination.files.format: Parquet";

  @TempDir Path root;

  ExportShapesTest() {
    super(Penstock::execute, SharedServers.of(Product.POSTGRES));
  }

  @Override
  protected ScratchFolder newFolder() {
    return ScratchFolder.volume(root);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "format: CSV",
        "format: CSV, compression: Zstd",
        "format: JSONLines, compression: Gzip",
        "format: Parquet"
      })
  void filesAreWellSizedHoweverManySlicesThereAre(String format) {
    source.execute(
        "CREATE TABLE a AS SELECT n AS id, (SELECT string_agg(md5(n || '.' || k), '') FROM"
            + " generate_series(1, 8) k) AS v FROM "
            + source.series(24_000),
        "ALTER TABLE a ADD PRIMARY KEY (id)",
        "ANALYZE a");
    for (String slices :
        List.of("channel.concurrency: 8", "columns: [{name: id, expression: id}, {name: v}]")) {
      export(
              "destination.files: {path: out, maxFileMB: 1, " + format + "}",
              slices,
              "destination.mode: Overwrite")
          .succeeded();
      List<Integer> sizes =
          folder().dataFiles("out").stream().map(path -> folder().get(path).length).toList();
      assertThat(sizes).hasSizeGreaterThan(2).allMatch(size -> size <= 1 << 20);
      assertThat(sizes.subList(0, sizes.size() - 1)).allMatch(size -> size > 1 << 19);
      assertThat(folder().query("out", "SELECT id, v FROM files ORDER BY id::int"))
          .isEqualTo(source.rows("SELECT * FROM a ORDER BY id"));
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aJoinedFileHasOneHeaderAndOneByteOrderMark(boolean header) {
    sourceOf(40);
    export("destination.files.csv: {encoding: UTF-16, header: " + header + "}").succeeded();
    assertThat(folder().dataFiles("out")).hasSize(1);
    assertThat(
            new String(folder().get(folder().dataFiles("out").get(0)), StandardCharsets.UTF_16)
                .lines()
                .toList())
        .isEqualTo(
            Stream.concat(
                    Stream.of("id,v").limit(header ? 1 : 0),
                    source.rows("SELECT id || ',' || v FROM a ORDER BY id").stream())
                .toList());
  }

  @ParameterizedTest
  @ValueSource(strings = {"[]", "[day]"})
  void parquetFilesAreAddedOnlyInTheTypesOfThoseBefore(String partitions) {
    String by = "destination.files.partitionBy: " + partitions;
    source.execute(
        "CREATE TABLE a (day int, price numeric(6,2))", "INSERT INTO a VALUES (1, 1.25)");
    export(PARQUET, by).succeeded();
    source.execute("ALTER TABLE a ADD note text");
    export(PARQUET, by, "runKey: added").succeeded();
    source.execute("ALTER TABLE a ALTER price TYPE numeric(8,4)");

    export(PARQUET, by, "runKey: wider")
        .failed("SchemaMismatch", "\"price\"", "DECIMAL(8,4), but is DECIMAL(6,2)");

    assertThat(folder().query("out", "SELECT price FROM files")).containsExactly("1.25", "1.25");
    export(PARQUET, by, "destination.mode: Overwrite", "runKey: anew").succeeded();
    assertThat(folder().query("out", "SELECT price FROM files")).containsExactly("1.2500");
  }

  @Test
  void aParquetColumnThatComesBackInAnyCaseKeepsItsType() {
    sourceOf(2);
    export(PARQUET).succeeded();
    export(PARQUET, "columns: [{name: id}]", "runKey: gone").succeeded();
    String[] back = {PARQUET, "columns: [{name: id}, {name: V, from: id}]", "runKey: back"};

    assertThat(route.command("plan", exporting(back)).out()).contains("-> INT64");
    export(back).failed("SchemaMismatch", "\"V\" would be written as INT64, but is STRING");
  }

  @Test
  void aDamagedParquetFileStopsNoLaterExport() {
    sourceOf(2);
    export(PARQUET).succeeded();
    folder().put(folder().dataFiles("out").get(0), new byte[0]);

    export(PARQUET, "runKey: next").succeeded().counted(2, 0, 0);
  }

  @Test
  void aNamedFileIsOneCompressedStreamAndReplacedOnlyByOverwrite() throws IOException {
    sourceOf(40);
    String named = "destination.files.fileName: x.tsv.gz";
    export(named, "verify: Checksum").succeeded();
    route.command("verify", exporting(named)).succeeded();
    export(named, "source.where: id > 99").failed("FileExists", "out/x.tsv.gz", "Overwrite");
    try (InputStream firstStream =
        new GzipCompressorInputStream(Files.newInputStream(root.resolve("out/x.tsv.gz")))) {
      assertThat(new String(firstStream.readAllBytes(), UTF_8))
          .startsWith("id\tv\n1\tv1\n")
          .hasLineCount(41);
    }
    export("destination.files.fileName: empty.csv", "source.where: id > 99", "runKey: empty")
        .succeeded();
    export(named, "source.where: id = 2", "destination.mode: Overwrite", "runKey: again")
        .succeeded();
    assertThat(folder().dataFiles("out")).containsExactly("out/empty.csv", "out/x.tsv.gz");
    assertThat(folder().get("out/empty.csv")).asString(UTF_8).isEqualTo("id,v\n");
    assertThat(DuckDb.rows("FROM '" + root.resolve("out/x.tsv.gz") + "'")).containsExactly("2|v2");
    assertThat(export("destination.files.fileName: ../x.csv").err()).contains("must be one name");
  }

  @Test
  void aLedgerPathTakesOverAFoldersLedgerOnceThatIsMoved() throws IOException {
    sourceOf(3);
    export("runKey: first").succeeded();
    useStore(folder().manifest("files", "ledgerPath: kept"));
    String[] job = {"runKey: second", "destination.mode: Overwrite"};
    export(job).failed("LedgerUnavailable", "kept/out/_penstock");
    FileUtils.copyDirectory(
        root.resolve("out/_penstock").toFile(), root.resolve("kept/out/_penstock").toFile());
    FileUtils.deleteDirectory(root.resolve("out/_penstock").toFile());
    export(job).succeeded();
    assertThat(folder().query("out", "SELECT id FROM files")).containsExactly("1", "2", "3");
  }

  @ParameterizedTest
  @ValueSource(strings = {"CSV", "JSONLines", "Parquet"})
  void anyValueCanNameAPartition(String format) {
    source.execute(
        "CREATE TABLE a (id int PRIMARY KEY, day date, city text)",
        "INSERT INTO a SELECT n, DATE '2026-01-30' + (n % 2)::int, (ARRAY['São Paulo', '../a=b%41',"
            + " NULL, 'null', '__HIVE_DEFAULT_PARTITION__', E'x\\n"
            + "* ', ''])[1 + n % 7] FROM "
            + source.series(140));
    destination.execute("CREATE TABLE b (id int, day date, city text)");
    String[] job = {
      "destination.files: {path: out, partitionBy: [day, city], format: " + format + "}",
      UNLIMITED,
      "verify: Checksum",
      "destination.mode: Overwrite"
    };
    export(job).succeeded().counted(120, 20, 0);
    assertThat(folder().files("out").stream().filter(path -> path.contains("/part-")))
        .hasSize(12)
        .allMatch(path -> path.matches("out/day=2026-01-3./city=[^/]+/part-[^/]+"));
    List<String> rows =
        source.rows(
            "SELECT id, day, '<' || city || '>' FROM a WHERE city IS DISTINCT FROM '' ORDER BY id");
    String reader = Map.of("CSV", "csv", "JSONLines", "json", "Parquet", "parquet").get(format);
    assertThat(
            DuckDb.rows(
                "SELECT id, day, '<' || city || '>' FROM read_"
                    + reader
                    + "('"
                    + root
                    + "/out/day=*/*/*', hive_partitioning = true) ORDER BY id"))
        .isEqualTo(rows);
    load("out").succeeded();
    assertThat(destination.rows("SELECT id, day, '<' || city || '>' FROM b ORDER BY id"))
        .isEqualTo(rows);
    route.command("verify", exporting(job)).succeeded();

    source.execute("DELETE FROM a WHERE id > 1");
    export(job).succeeded();
    assertThat(folder().dataFiles("out")).hasSize(1);
  }

  @Test
  void aPartitionThatCannotWorkIsRefused() {
    source.execute("CREATE TABLE a AS SELECT n AS id, 1 AS v FROM " + source.series(10_001));
    export("destination.files.partitionBy: [idd]", "runKey: a")
        .failed("SchemaMismatch", "the nearest is \"id\"");
    export("destination.files.partitionBy: [id, v]", "runKey: b")
        .failed("SchemaMismatch", "no column");
    export("destination.files.partitionBy: [id]", "runKey: c")
        .failed("SchemaMismatch", "over 10000 partitions");
    assertThat(folder().dataFiles("out")).isEmpty();
  }

  @Test
  void duckDbReadsEachTypeAsItsValue() {
    source.execute(
        """
        CREATE TABLE a AS SELECT true AS b, 1::int2 AS i2, 2::int8 AS i8, 1.5::float4 AS f4, 0.1::float8 AS f8, (-1.25)::numeric(5,2) AS small,
          1.5::numeric(18,1) AS medium, 1e25::numeric(30,2) AS large, 12.345 AS unsized, 1::numeric(50,1) AS huge, DATE '0001-01-01' AS d,
          TIMESTAMP '2024-01-31 10:00:00.123456' AS ts, TIMESTAMPTZ '2024-01-31 10:00:00+02' AS tz, TIME '24:00' AS t, INTERVAL '1 day' AS span,
          'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11'::uuid AS u, '\\x00ff'::bytea AS bytes, '{"a": 1}'::jsonb AS j, ARRAY[1, 2] AS list\
        """);
    export(PARQUET, "verify: Checksum").succeeded();
    assertThat(folder().query("out", "SELECT string_agg(column_type, ' ') FROM (DESCRIBE files)"))
        .containsExactly(
            "BOOLEAN INTEGER BIGINT FLOAT DOUBLE DECIMAL(5,2) DECIMAL(18,1) DECIMAL(30,2)"
                + " DECIMAL(38,18) VARCHAR DATE TIMESTAMP TIMESTAMP WITH TIME ZONE VARCHAR VARCHAR"
                + " VARCHAR BLOB JSON VARCHAR");
    assertThat(
            folder()
                .query(
                    "out",
                    """
                    SELECT b AND i2 = 1 AND i8 = 2 AND f4 = 1.5 AND f8 = 0.1 AND small = -1.25 AND medium = 1.5 AND large = '1e25'::decimal(30,2) AND unsized = 12.345,
                      huge, d, ts, epoch(tz)::bigint, t::time = TIME '24:00', span::interval = INTERVAL 1 DAY, u::uuid, hex(bytes), j ->> 'a', list FROM files\
                    """))
        .containsExactly(
            "true|1.0|0001-01-01|2024-01-31"
                + " 10:00:00.123456|1706688000|true|true|a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11|00FF|1|{1,2}");
    assertThat(
            DuckDb.rows(
                "SELECT type FROM parquet_schema('"
                    + root
                    + "/out/*.parquet') WHERE name = 'small'"))
        .containsExactly("INT32");
  }

  @Test
  void numbersAndTimesOfAnySizeKeepTheirValues() {
    source.execute(
        "SELECT setseed(0.25)",
        """
        CREATE TABLE a AS SELECT n AS id, ((random() - 0.5) * 10 ^ (n % 19))::int8 AS whole, ((random() - 0.5) * 10 ^ (n % 6))::numeric(9,4) AS small,
          ((random() - 0.5) * 10 ^ (n % 17))::numeric(18,2) AS medium, ((random() - 0.5) / 2)::numeric(3,3) AS fraction,
          TIMESTAMP '0001-01-01' + random() * INTERVAL '9998 years' AS seen FROM generate_series(1, 3000) n\
        """,
        "INSERT INTO a VALUES (0, -9223372036854775808, -99999.9999, 9999999999999999.99, 0,"
            + " '9999-12-31 23:59:59.999999')");
    export(PARQUET).succeeded();
    assertThat(
            folder()
                .query(
                    "out",
                    "SELECT id, whole, small, medium, fraction + 1, seen FROM files ORDER BY id"))
        .isEqualTo(
            source.rows("SELECT id, whole, small, medium, fraction + 1, seen FROM a ORDER BY id"));
  }

  @Test
  void aValueThatItsTypeCannotHoldIsDirtyAndChangesNoType() {
    source.execute(
        "CREATE TABLE a (id int, day date, n numeric)",
        "INSERT INTO a VALUES (1, '2024-01-31', 1.5), (2, 'infinity', 1), (3, NULL, 'NaN'), (4,"
            + " NULL, 1 / 3.0), (5, NULL, 1e20)");
    export(PARQUET).failed("DirtyLimitExceeded", "column day", "casts it to text");
    export(PARQUET, UNLIMITED).succeeded().counted(1, 4, 0);
    export(PARQUET, UNLIMITED, "conversions.excessPrecision: Round", "verify: Checksum")
        .succeeded()
        .counted(2, 3, 0);
    assertThat(folder().query("out", "SELECT DISTINCT id, typeof(day), n FROM files ORDER BY id"))
        .containsExactly("1|DATE|1.500000000000000000", "4|DATE|0.333333333333333333");
  }

  @Test
  void nanosecondsAreDirtyUnlessTheJobRoundsThem() {
    folder()
        .put(
            "in.parquet",
            DuckDb.file(
                "SELECT '2024-01-31 10:00:00.123456789'::timestamp_ns AS seen", "FORMAT parquet"));
    route
        .run(exporting(importing("in.parquet", PARQUET)))
        .failed("DirtyLimitExceeded", "excessPrecision: Round");
    route
        .run(exporting(importing("in.parquet", PARQUET, "conversions.excessPrecision: Round")))
        .succeeded();
    assertThat(folder().query("out", "FROM files")).containsExactly("2024-01-31 10:00:00.123457");
  }

  @Test
  void aZeroDateIsDirtyUnlessTheJobMakesItNull() {
    try (Database mysql = SharedServers.of(Product.MARIADB).createDatabase()) {
      mysql.execute(
          "SET sql_mode = ''",
          "CREATE TABLE a (id int, day date, at datetime(3))",
          "INSERT INTO a VALUES (1, 0, 0), (2, '2024-01-31', '2024-01-31 10:00:00.5')");
      route.useDatastores(mysql.manifest("from") + folder().manifest("files"));
      export(PARQUET).failed("DirtyLimitExceeded", "zeroDates: SetNull");
      export(PARQUET, "conversions.zeroDates: SetNull", "verify: Checksum").succeeded();
      assertThat(folder().query("out", "FROM files ORDER BY id"))
          .containsExactly("1|NULL|NULL", "2|2024-01-31|2024-01-31 10:00:00.5");
    }
  }

  @Test
  void aNewFileIsConvertedOnceIntoItsPartitions() {
    folder().put("in/a.csv", "id,v\n1,a\n2,b\n");
    String[] job =
        exporting(
            importing(
                "in",
                "source.files.onlyNew: true",
                "source.files.minAge: 0s",
                "destination.files.partitionBy: [v]",
                "verify: Checksum"));
    route.run(job).succeeded();
    folder().put("in/b.csv", "id,v\n3,a\n");
    route.run(job).succeeded().counted(1, 0, 0);
    assertThat(folder().query("out/v=a", "SELECT id FROM files ORDER BY id"))
        .containsExactly("1", "3");
  }
}
