package io.penstock.cli.stores;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.cli.Penstock;
import io.penstock.testing.Product;
import io.penstock.testing.SharedServers;
import io.penstock.testing.contract.FileRoute;
import io.penstock.testing.harness.Route;
import io.penstock.testing.stores.ScratchFolder;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Where a file and its table leave one reading, that is the result. Where they leave two, the
 * message names the setting.
 */
class PartnerFilesTest extends FileRoute {
  private static final String CLEAN =
      "id,name,amount,seen_at\n1,Größe,1234.5,2024-01-05 09:03:00\n2,b,-7.25,2024-01-31 00:00:00\n";
  private static final List<String> ROWS =
      List.of("1|Größe|1234.50|2024-01-05 09:03:00", "2|b|-7.25|2024-01-31 00:00:00");

  @TempDir Path root;

  PartnerFilesTest() {
    super(Penstock::execute, SharedServers.of(Product.POSTGRES));
    destination.execute(
        "CREATE TABLE b (id int, name text, amount numeric(9,2), seen_at timestamp)");
  }

  @Override
  protected ScratchFolder newFolder() {
    return ScratchFolder.volume(root);
  }

  static Stream<String> withOneReading() {
    String semicolons = CLEAN.replace(',', ';');
    return Stream.of(
        semicolons,
        CLEAN.replace(',', '\t'),
        CLEAN.replace(',', '|'),
        "sep=;\r\n" + semicolons,
        "Sales report,,,\n\n" + CLEAN,
        "# made by \"our\" system\n# on Monday\n" + semicolons,
        "Details,,Values,\n" + CLEAN,
        CLEAN.replace("seen_at", "Seen At"),
        CLEAN.replace(",", ", "),
        dated("2024/1/5 9:03", "2024/1/31"),
        dated("2024-01-05 9:03", "2024年1月31日"),
        dated("5 Jan 2024 9:03 AM", "\"January 31, 2024\""),
        dated("05.01.2024 09:03", "31.01.2024"),
        dated("05/01/2024 09:03", "31/01/2024"),
        dated("1/5/2024 9:03", "1/31/2024"),
        CLEAN.replace("1234.5", "\"1,234.50\""),
        CLEAN.replace("-7.25", "−7.25").replace("1234.5", "１２３４．５"),
        semicolons.replace("1234.5", "1.234,50").replace("7.25", "7,25"),
        semicolons.replace("1234.5", "1 234,50").replace("7.25", "7,25"),
        semicolons.replace("1234.5", "1234,50").replace("7.25", "7,250"));
  }

  @ParameterizedTest
  @MethodSource("withOneReading")
  void aFileGivesTheRowsOfTheCleanOne(String content) {
    folder().put("a.csv", content);
    load("a.csv", "verify: Checksum").succeeded();
    assertThat(destinationRows()).isEqualTo(ROWS);
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-16LE", "UTF-16BE"})
  void excelsUnicodeTextLoads(String encoding) {
    folder()
        .put("a.txt", ("\uFEFF" + CLEAN.replace(',', '\t')).getBytes(Charset.forName(encoding)));
    load("a.txt").succeeded();
    assertThat(destinationRows()).isEqualTo(ROWS);
  }

  @Test
  void aLateValueSettlesItsWholeColumnAndThePlanSaysHow() {
    folder()
        .put(
            "a.csv",
            "id;seen_at;amount\n" + "1;04/03/2024;1.234\n".repeat(30_000) + "2;31/03/2024;1,5\n");
    assertThat(route.command("plan", importing("a.csv")).succeeded().out())
        .contains("the day first in seen_at", "a decimal comma in amount", "delimiter \";\"");
    load("a.csv").succeeded();
    assertThat(destination.rows("SELECT DISTINCT id, seen_at::date, amount FROM b ORDER BY 1"))
        .containsExactly("1|2024-03-04|1234.00", "2|2024-03-31|1.50");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          seen_at | 04/03/2024 | 05/03/2024 | dateFormat: dd/MM/yyyy | 2024-03-04 00:00:00
          seen_at | 13/03/2024 | 03/13/2024 | dateFormat: dd/MM/yyyy | 2024-03-13 00:00:00
          amount  | "1,234"    | "2,345"    | groupingSeparator: ',' | 1234.00
          """)
  void twoReadingsNameTheirSetting(
      String column, String first, String second, String setting, String value) {
    folder().put("a.csv", "id," + column + "\n1," + first + "\n2," + second + "\n");
    load("a.csv").failed("DirtyLimitExceeded", setting.replaceFirst(":.*", ""));
    assertThat(destinationRows()).isEmpty();
    load("a.csv", "source.files." + setting, "channel.errorLimit.unlimited: true").succeeded();
    assertThat(destination.rows("SELECT " + column + " FROM b WHERE id = 1"))
        .containsExactly(value);
  }

  @Test
  void aLineOfOnlyDelimitersIsSkippedAndCountedUnlessItIsMeant() {
    folder().put("a.csv", CLEAN + ",,,\n,,,\n");
    load("a.csv").succeeded().counted(2, 0, 2);
    assertThat(destinationRows()).isEqualTo(ROWS);
    load("a.csv", "source.files.csv.emptyRows: Keep").succeeded().counted(4, 0, 0);
    route
        .run(
            Route.with(
                importing("a.csv"),
                "destination.datastore: files",
                "destination.table: null",
                "destination.files.path: again"))
        .succeeded()
        .counted(2, 0, 2);
  }

  @ParameterizedTest
  @ValueSource(strings = {"prefix: part", "fileName: a.csv"})
  void anExportsRowOfNullsComesBack(String shape) {
    source.execute("CREATE TABLE a (id int, name text)", "INSERT INTO a VALUES (NULL, NULL)");
    export("destination.files." + shape).succeeded();
    load("out").succeeded().counted(1, 0, 0);
  }

  static Stream<Arguments> escaped() {
    return Stream.of(
        Arguments.of(
            "a.tsv",
            "1\tC:\\\\tmp\n2\ta\\\tb\\\nc\n3\t\\N\n4\t\n",
            List.of("C:\\tmp", "a\tb\nc", "NULL", "")),
        Arguments.of("a.tsv", "1\t\"a\\tb\\nc\n", List.of("\"a\tb\nc")),
        Arguments.of(
            "a.csv",
            "1,\"say \\\"hi\\\", ok\"\n2,a\\,b\n3,\\N\n",
            List.of("say \"hi\", ok", "a,b", "NULL")));
  }

  @ParameterizedTest
  @MethodSource("escaped")
  void dumpsWithEscapesLoad(String name, String content, List<String> values) {
    folder().put(name, content);
    load(
            name,
            "source.files.csv: {escape: '\\', header: false}",
            "columns: [{name: id}, {name: name}]")
        .succeeded();
    assertThat(destination.rows("SELECT name FROM b ORDER BY id")).isEqualTo(values);
  }

  @Test
  void aDelimiterMayBeLongAndAnotherSettingKeepsAFilesOwn() {
    folder().put("a.txt", CLEAN.replace(",", "||")).put("in/a.tsv", "name\na,b\n");
    load("a.txt", "source.files.csv.delimiter: '||'").succeeded();
    assertThat(destinationRows()).isEqualTo(ROWS);
    load("in", "source.files.csv.nullValue: NA").succeeded();
    assertThat(destination.rows("SELECT name FROM b WHERE id IS NULL")).containsExactly("a,b");
  }

  @Test
  void jsonMayBeAnArrayAndBringAKeyLate() {
    destination.execute("DROP TABLE b", "CREATE TABLE b (id int, score float8, tags text[])");
    folder()
        .put("in/a.json", "[\n {\"id\": 1, \"score\": NaN},\n {\"id\": 2}\n]")
        .put(
            "in/b.json",
            "{\"id\": 3}\n".repeat(10_500) + "{\"id\": 4, \"tags\": [\"a,b\", null, \"\\\"\"]}\n");
    load("in").succeeded().counted(10_503, 0, 0);
    assertThat(destination.rows("SELECT DISTINCT * FROM b ORDER BY 1"))
        .containsExactly(
            "1|NaN|NULL", "2|NULL|NULL", "3|NULL|NULL", "4|NULL|{\"a,b\",NULL,\"\\\"\"}");
  }

  @Test
  void thePlanPrintsTheNarrowestTypesAndAJobCanTakeThem() {
    folder()
        .put(
            "a.csv",
            "id,zip,amount,day,ok,release\n"
                + "1,01234,\"1,234.50\",31.01.2024,true,1.1\n"
                + "70000,99999,7.125,01.02.2024,false,1.10\n");
    String[] job = importing("a.csv", "destination.table: made", "destination.createTable: true");
    String plan = route.command("plan", job).succeeded().out();
    String columns =
        plan.lines()
            .map(String::strip)
            .filter(line -> line.startsWith("- {"))
            .map(line -> line.substring(2))
            .collect(joining(", "));
    route.run(Route.and(job, "columns: [" + columns + "]")).succeeded();
    assertThat(typesOfMade())
        .containsExactly(
            "id|integer",
            "zip|text",
            "amount|numeric(7,3)",
            "day|date",
            "ok|boolean",
            "release|text");
    assertThat(destination.rows("TABLE made"))
        .containsExactly(
            "1|01234|1234.500|2024-01-31|t|1.1", "70000|99999|7.125|2024-02-01|f|1.10");
  }

  @Test
  void aCreatedTableTakesLongAndRepeatedHeadersAsText() {
    String start = "é".repeat(31);
    folder().put("a.csv", "n,n," + start + "éa," + start + "éb\n1,2,3,4\n");
    for (int run = 0; run < 2; run++) {
      load("a.csv", "destination.table: made", "destination.createTable: true").succeeded();
    }
    assertThat(typesOfMade())
        .containsExactly("n|text", "n_2|text", start + "|text", start.substring(1) + "_2|text");
    assertThat(destination.rows("TABLE made")).containsExactly("1|2|3|4", "1|2|3|4");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          a.jsonl | {"amount": "n/a"} | say null
          a.csv   | amount~$12.50     | currency
          a.csv   | amount~#DIV/0!    | spreadsheet
          a.csv   | id~Total          | total
          """)
  void adviceFitsTheValue(String name, String content, String advice) {
    folder().put(name, content.replace('~', '\n') + "\n");
    assertThat(load(name).failed("DirtyLimitExceeded", advice).err())
        .doesNotContain("Separator", "csv.nullValue");
  }

  private List<String> typesOfMade() {
    return destination.rows(
        "SELECT attname, format_type(atttypid, atttypmod) FROM pg_attribute WHERE attrelid ="
            + " 'made'::regclass AND attnum > 0 ORDER BY attnum");
  }

  private static String dated(String first, String second) {
    return CLEAN.replace("2024-01-05 09:03:00", first).replace("2024-01-31 00:00:00", second);
  }
}
