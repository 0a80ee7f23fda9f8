package io.penstock.cli.stores;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.cli.Penstock;
import io.penstock.testing.Product;
import io.penstock.testing.SharedServers;
import io.penstock.testing.contract.FileRoute;
import io.penstock.testing.harness.CommandProcess;
import io.penstock.testing.harness.Result;
import io.penstock.testing.harness.Route;
import io.penstock.testing.stores.DuckDb;
import io.penstock.testing.stores.ScratchFolder;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.commons.lang3.ArrayUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Files as people and programs save them. */
class FormatsTest extends FileRoute {
  private static final String CLEAN =
      "id,name,amount,day\n1,Größe,1234.5,2024-01-31\n2,\"a,b\",-0.25,2024-02-01\n";
  private static final List<String> ROWS =
      List.of("1|Größe|1234.50|2024-01-31", "2|a,b|-0.25|2024-02-01");
  private static final String UNLIMITED = "channel.errorLimit.unlimited: true";

  @TempDir Path root;

  FormatsTest() {
    super(Penstock::execute, SharedServers.of(Product.POSTGRES));
    destination.execute("CREATE TABLE b (id int, name text, amount numeric(9,2), day date)");
  }

  @Override
  protected ScratchFolder newFolder() {
    return ScratchFolder.volume(root);
  }

  static Stream<String> savedAnotherWay() {
    return Stream.of(
        "\uFEFF" + CLEAN.replace("id,", "\"id\",").replace("\n", "\r\n").strip(),
        "\n" + CLEAN.replace("\n", "\n\n \n"),
        CLEAN.replace("id,name,amount", " ID ,Name\u00A0,AMOUNT"),
        CLEAN.replace("\n", ",\r"),
        CLEAN.replace("1234.5", " 1234.5 ").replace("2024-02-01", "\"2024-02-01\""),
        "day,amount,name,id\n2024-01-31,1234.5,Größe,1\n2024-02-01,-0.25,\"a,b\",2\n");
  }

  @ParameterizedTest
  @MethodSource("savedAnotherWay")
  void theWayAFileIsSavedDoesNotMatter(String content) {
    folder().put("a.csv", content);
    load("a.csv").succeeded();
    assertThat(destinationRows()).isEqualTo(ROWS);
  }

  static Stream<Arguments> needingASetting() {
    return Stream.of(
        Arguments.of(
            "\uFEFF" + CLEAN.substring(CLEAN.indexOf('\n') + 1),
            "UTF-8",
            "csv.header: false",
            "9, aaaaa, 9999.9"),
        Arguments.of(CLEAN, "windows-1252", "csv.encoding: windows-1252", "line 2 has bytes"),
        Arguments.of(CLEAN, "UTF-16LE", "csv.encoding: UTF-16LE", "a.csv"));
  }

  @ParameterizedTest
  @MethodSource("needingASetting")
  void whatIsAmbiguousNamesItsSettingAndShowsNoValue(
      String content, String encoding, String setting, String shown) {
    folder().put("a.csv", content.getBytes(Charset.forName(encoding)));
    Result refused = load("a.csv");
    assertThat(refused.exitStatus()).isOne();
    assertThat(refused.err())
        .contains(setting.replaceAll("^csv\\.|:.*", ""), shown)
        .doesNotContain("Größe", "1234,5", "1,234.5");
    assertThat(destinationRows()).isEmpty();
    load("a.csv", "source.files." + setting).succeeded();
    assertThat(destinationRows()).isEqualTo(ROWS);
  }

  @Test
  void aSettingTakesOnlyWhatItSays() {
    folder()
        .put(
            "a.csv",
            "id;amount;day\n1;1.234,5;31.01.2024\n2;1.23;01.02.2024\n3;1,5;31.02.2024\n4;\"\";\n");
    load(
            "a.csv",
            "source.files.csv.delimiter: ';'",
            "source.files.decimalSeparator: ','",
            "source.files.groupingSeparator: .",
            "source.files.dateFormat: dd.MM.yyyy",
            UNLIMITED)
        .succeeded()
        .counted(2, 2, 0);
    assertThat(destinationRows()).containsExactly("1|NULL|1234.50|2024-01-31", "4|NULL|NULL|NULL");
    assertThat(load("a.csv", "source.files.dateFormat: dd.mm.yyyy").err()).contains("MM the month");
  }

  @Test
  void timestampsTakeAPatternAndTheStoresZone() {
    destination.execute("DROP TABLE b", "CREATE TABLE b (at timestamptz)");
    folder().put("a.csv", "at\n1/31/2024 1:05 pm\n");
    load(
            "a.csv",
            "source.files.timestampFormat: M/d/yyyy h:mm a",
            "channel.timeZone: Asia/Shanghai")
        .succeeded();
    assertThat(destinationRows()).containsExactly("2024-01-31 05:05:00+00");
  }

  @Test
  void inAFileOfOneColumnABlankLineIsNull() {
    folder().put("a.csv", "name\na\n\n\"\"\n \n\n");
    load("a.csv").succeeded();
    assertThat(destination.rows("SELECT name FROM b"))
        .containsExactly("a", "NULL", "", " ", "NULL");
  }

  @Test
  void aBadRecordIsDirtyWithItsFileAndLineAndCanBeReplayed() {
    folder().put("a.csv", "id,name\n1,\"two\nlines\"\n2,a,b\n3\nx,d\n5,e\n");
    load("a.csv", UNLIMITED).succeeded().counted(2, 3, 0);
    assertThat(
            destination.rows(
                "SELECT cause, split_part(detail, ':', 1) FROM penstock_rejects ORDER BY 2"))
        .containsExactly(
            "BadRecord|a.csv line 4", "BadRecord|a.csv line 5", "InvalidValue|a.csv line 6");
    String rejects = route.command("rejects", importing("a.csv")).succeeded().out();
    Function<String, Result> replay =
        fixed ->
            route.command("rejects --replay " + route.file("fixed.csv", fixed), importing("a.csv"));
    assertThat(replay.apply(rejects.replace("\"x\"", "4")).err())
        .contains("line 2: it is as it was printed", "line 3: it is as it was printed");
    replay.apply(rejects.replace("\"2\",\"a\"", "2,\"a,b\"").replace("\"3\",", "3,c")).succeeded();
    assertThat(destination.rows("SELECT id, name FROM b ORDER BY 1"))
        .containsExactly("1|two\nlines", "2|a,b", "3|c", "4|d", "5|e");
  }

  @Test
  void aStrayQuoteOrACutOffEndIsAnErrorWhateverTheLimit() {
    Map.of(
            "id,name\n4,\"open\n" + "5,good\n".repeat(1000),
            "line 2 opens a quote",
            "id,name\n4,\"open\n5,\"good\"\n",
            "line 2 has text after",
            "id,name\n1,a\n2",
            "middle of a record",
            "",
            "it is empty")
        .forEach(
            (content, message) -> {
              folder().put("a.csv", content);
              load("a.csv", UNLIMITED, "runKey: r" + content.length())
                  .failed("FileUnreadable", "a.csv", message);
            });
    folder().put("a.jsonl", "{\"id\": 1}\n{\"id\": 2");
    load("a.jsonl", UNLIMITED, "runKey: json").failed("FileUnreadable", "middle of a record");
    assertThat(destinationRows()).isEmpty();
  }

  @Test
  void aRecordPastTheLimitIsRefusedBeforeItFillsTheHeap() {
    folder().put("a.csv", "id,name\n1,\"" + "x".repeat(20 << 20));
    try (CommandProcess process =
        new CommandProcess(route.manifest(importing("a.csv")), "-Xmx96m")) {
      process.await().failed("FileUnreadable", "from line 2 on", "a record is longer than");
    }
    assertThat(destinationRows()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"CSV, Gzip", "TSV, Bzip2", "JSONLines, Zstd", "Parquet, Snappy", "Parquet, Gzip"})
  void joinedFilesGiveAllTheirRowsAndACutOneNone(String format, String compression) {
    source.execute(
        "CREATE TABLE a AS SELECT n::int AS id, md5(n::text) AS name FROM " + source.series(500));
    String header = format.endsWith("SV") ? ".csv.header: false" : ".format: " + format;
    export(
            "destination.files.format: " + format,
            "destination.files.compression: " + compression,
            "destination.files" + header)
        .succeeded();
    String path = folder().dataFiles("out").get(0);
    byte[] whole = folder().get(path);
    List<String> rows = source.rows("SELECT id, name FROM a");
    if (!compression.equals("Bzip2")) {
      assertThat(DuckDb.rows("FROM '" + root.resolve(path) + "'")).isEqualTo(rows);
    }
    String[] settings = {
      "source.files.format: " + format,
      "source.files" + header,
      "columns: [{name: id}, {name: name}]",
      UNLIMITED
    };
    folder().put(path, format.equals("Parquet") ? whole : ArrayUtils.addAll(whole, whole));
    load(path, settings).succeeded().counted(format.equals("Parquet") ? 500 : 1000, 0, 0);
    List<String> loaded = destinationRows();
    assertThat(destination.rows("SELECT id, name, count(*) FROM b GROUP BY 1, 2 ORDER BY 1"))
        .isEqualTo(
            rows.stream().map(row -> row + (format.equals("Parquet") ? "|1" : "|2")).toList());
    for (int length : new int[] {whole.length / 2, whole.length - 1}) {
      folder().put(path, Arrays.copyOf(whole, length));
      load(path, Route.and(settings, "runKey: cut" + length)).failed("FileUnreadable");
    }
    assertThat(destinationRows()).isEqualTo(loaded);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "format: CSV | read_csv(%s)",
        "format: TSV | read_csv(%s, delim = '\\t')",
        "csv.nullValue: '\\N' | read_csv(%s, nullstr = '\\N')",
        "csv.encoding: UTF-16 | read_csv(%s)",
        "format: JSONLines | read_json(%s)",
        "format: Parquet | read_parquet(%s)"
      })
  void quotesBreaksNullAndEmptyStayDistinctAlsoInOneColumn(String setting, String reader)
      throws IOException {
    source.execute(
        "CREATE TABLE a (name text)",
        "INSERT INTO a VALUES (E'\\uFEFF'), (NULL), (''), ('\\N'), ('null'), (' x '), (E'a\\n"
            + "b\\r"
            + "\\n"
            + "'), ('say \"hi\", ok'), ('c:\\'), (E'\\t'), ('\\.'), ('#'), ('=1+1'), ('🚀'),"
            + " (NULL)");
    export("destination.files." + setting).succeeded();
    Path written = root.resolve(folder().dataFiles("out").get(0));
    if (setting.endsWith("UTF-16")) {
      // DuckDB reads no surrogate pairs.
      written =
          Files.writeString(
              root.resolve("utf8.csv"), Files.readString(written, StandardCharsets.UTF_16));
    }
    String file = "'" + written + "'";
    String options = reader.contains("csv") ? ", header = true, allow_quoted_nulls = false" : "";
    assertThat(DuckDb.rows("SELECT '<' || name || '>' FROM " + reader.formatted(file + options)))
        .isEqualTo(source.rows("SELECT '<' || name || '>' FROM a"));
    load("out", "source.files." + setting).succeeded();
    assertThat(destination.rows("SELECT quote_nullable(name) FROM b"))
        .isEqualTo(source.rows("SELECT quote_nullable(name) FROM a"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"tsv", "jsonl", "parquet"})
  void aFoldersFilesSayTheirFormatByTheirNames(String ending) {
    source.execute("CREATE TABLE a AS SELECT 1 AS id, 'a,b' AS name");
    export("destination.files.path: out/a." + ending).succeeded();
    assertThat(folder().dataFiles("out")).singleElement().asString().endsWith("." + ending);
    assertThat(DuckDb.rows("FROM '" + root.resolve(folder().dataFiles("out").get(0)) + "'"))
        .containsExactly("1|a,b");
    load("out/**").succeeded();
    assertThat(destinationRows()).containsExactly("1|a,b|NULL|NULL");
    folder().put("out/other.csv", "id,name\n");
    load("out/**").failed("FileUnreadable", "several formats", "other.csv");
    assertThat(destinationRows()).containsExactly("1|a,b|NULL|NULL");
  }

  @ParameterizedTest
  @CsvSource({"part-0, '\t'", "a.csv, ','"})
  void aFoldersEndingSpeaksOnlyForFilesWithoutOne(String file, String separator) {
    folder().put("in.tsv/" + file, "id|name\n1|\"a,b\"\n".replace("|", separator));
    load("in.tsv").succeeded();
    assertThat(destinationRows()).containsExactly("1|a,b|NULL|NULL");
  }

  @Test
  void aDecimalIsWrittenWithoutAnExponent() {
    source.execute("CREATE TABLE a (n numeric)", "INSERT INTO a VALUES (0.000000010), (1e21)");
    export().succeeded();
    assertThat(folder().get(folder().dataFiles("out").get(0)))
        .asString(ISO_8859_1)
        .isEqualTo("n\n0.000000010\n1000000000000000000000\n");
  }

  @Test
  void withoutQuotesAValueThatWouldBreakItsLineIsDirty() {
    source.execute(
        "CREATE TABLE a (id int, name text)",
        "INSERT INTO a VALUES (1, 'say \"hi\"'), (2, 'a,b'), (3, ''), (4, NULL)");
    export("destination.files.csv: {quote: '', nullValue: '\\N'}", UNLIMITED, "verify: Checksum")
        .succeeded()
        .counted(3, 1, 0);
    assertThat(folder().get(folder().dataFiles("out").get(0)))
        .asString(ISO_8859_1)
        .isEqualTo("id,name\n1,say \"hi\"\n3,\n4,\\N\n");
  }

  @Test
  void aCharacterThatTheEncodingLacksIsDirty() {
    source.execute("CREATE TABLE a (name text)", "INSERT INTO a VALUES ('é'), ('大')");
    export("destination.files.csv.encoding: windows-1252", UNLIMITED, "verify: Checksum")
        .succeeded()
        .counted(1, 1, 0);
    assertThat(folder().get(folder().dataFiles("out").get(0)))
        .asString(ISO_8859_1)
        .isEqualTo("name\né\n");
  }

  @Test
  void jsonLinesMayLeaveKeysOutAndNestValues() {
    folder()
        .put(
            "a.jsonl",
            "\uFEFF{\"ID\": 1, \"name\": {\"a\": [1.10, null]}}\r\n\n"
                + "{\"amount\": 12.5, \"id\": 2, \"name\": null}\n"
                + "not json\n"
                + "{\"id\": 3, \"id\": 4}\n"
                + "[1]\n");
    load("a.jsonl", UNLIMITED).succeeded().counted(2, 3, 0);
    assertThat(destinationRows())
        .containsExactly("1|{\"a\": [1.10, null]}|NULL|NULL", "2|NULL|12.50|NULL");
    List<String> loaded = destinationRows();
    load("a.jsonl", "runKey: typo", "columns: [{name: id}, {name: amount, from: amonut}]")
        .failed("SchemaMismatch", "the nearest is \"amount\"");
    folder().put("twice.csv", "id,name,name\n1,2,3\n");
    load("twice.csv", "runKey: twice").failed("SchemaMismatch", "two columns named \"name\"");

    assertThat(destinationRows()).isEqualTo(loaded);
  }

  @Test
  void columnsRenameFieldsAndAFileWithOtherColumnsIsRefusedUpFront() {
    folder().put("in/a.csv", "number,secret\n1,x\n").put("in/b.csv", "number,secret,more\n2,x,y\n");
    load("in", "destination.table: made", "destination.createTable: true")
        .failed("SchemaMismatch", "in/b.csv has a column \"more\"");
    load("in", "columns: [{name: id, from: Number}, {name: name, value: fixed}]").succeeded();
    load(
            "in/a.csv",
            "source.files.csv: {header: false, skipLines: 1}",
            "columns: [{name: name, from: 2}, {name: id, from: 1}]")
        .succeeded();
    assertThat(destination.rows("SELECT id, name FROM b ORDER BY 1, 2"))
        .containsExactly("1|fixed", "1|x", "2|fixed");
  }
}
