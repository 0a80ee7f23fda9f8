package io.penstock.cli.stores;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.cli.Penstock;
import io.penstock.testing.Product;
import io.penstock.testing.SharedServers;
import io.penstock.testing.contract.FileRoute;
import io.penstock.testing.stores.DuckDb;
import io.penstock.testing.stores.ScratchFolder;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** One large file is read by all threads, with the result that one thread would give. */
class LargeFilesTest extends FileRoute {
  private static final int ROWS = 9000;
  private static final String FILLER = "x".repeat(4000);

  @TempDir Path root;

  LargeFilesTest() {
    super(Penstock::execute, SharedServers.of(Product.POSTGRES));
    destination.execute("CREATE TABLE b (id int, day date, v text)");
  }

  @Override
  protected ScratchFolder newFolder() {
    return ScratchFolder.volume(root);
  }

  /**
   * Each value has a line that looks like a record, and only the last date shows that the day comes
   * first.
   */
  @Test
  void aCutIsNeverInsideQuotesAndTheWholeFileDecidesItsSpelling() {
    folder()
        .put(
            "a.csv",
            "\uFEFFThe \"big one\r\nid;day;v\r\n"
                + lines(
                    id ->
                        id
                            + ";"
                            + (id == ROWS ? 13 : 1)
                            + "/02/2024;\"é\"\""
                            + FILLER
                            + "\n0;01/01/2000;\"\r\n"));
    assertThat(
            load("a.csv", "verify: Checksum")
                .succeeded()
                .counted(ROWS, 0, 0)
                .progress("slicesTotal"))
        .isGreaterThan(3);
    assertThat(
            destination.rows(
                "SELECT day, count(DISTINCT id), min(id) FROM b WHERE v = E'é\""
                    + FILLER
                    + "\\n0;01/01/2000;' GROUP BY 1 ORDER BY 1"))
        .containsExactly("2024-02-01|" + (ROWS - 1) + "|1", "2024-02-13|1|" + ROWS);
  }

  @Test
  void aRejectNamesItsLineInTheFile() {
    folder()
        .put(
            "a.jsonl",
            lines(
                id -> id == 8000 ? "[{}]\n" : "{\"id\": " + id + ", \"v\": \"" + FILLER + "\"}\n"));
    assertThat(
            load("a.jsonl", "channel.errorLimit.records: 1")
                .succeeded()
                .counted(ROWS - 1, 1, 0)
                .progress("slicesTotal"))
        .isGreaterThan(3);
    assertThat(destination.rows("SELECT detail FROM penstock_rejects"))
        .singleElement()
        .asString()
        .startsWith("a.jsonl line 8000:");
  }

  @Test
  void parquetIsCutBetweenRowGroups() {
    folder()
        .put(
            "a.parquet",
            DuckDb.file(
                "SELECT if(n = 8000, 1e10::bigint, n) AS id, n || repeat('x', 4000) AS v FROM"
                    + " range(1, 9001) t(n)",
                "FORMAT parquet, COMPRESSION uncompressed, ROW_GROUP_SIZE 2048"));
    assertThat(
            load("a.parquet", "channel.errorLimit.records: 1")
                .succeeded()
                .counted(ROWS - 1, 1, 0)
                .progress("slicesTotal"))
        .isGreaterThan(2);
    assertThat(destination.number("SELECT count(DISTINCT id) FROM b")).isEqualTo(ROWS - 1);
    assertThat(destination.rows("SELECT detail FROM penstock_rejects"))
        .singleElement()
        .asString()
        .startsWith("a.parquet row 8000:");
  }

  @Test
  void aWrongEncodingLoadsNothing() {
    folder().put("a.csv", csv(Map.of(ROWS, "9000,,é\n")).getBytes(ISO_8859_1));
    load("a.csv").failed("FileUnreadable", "line 9001 has bytes");
    assertThat(destination.count("b")).isZero();
    load("a.csv", "source.files.csv.encoding: ISO-8859-1").succeeded().counted(ROWS, 0, 0);
  }

  /** The slices before and after the bad one are done first. */
  @ParameterizedTest
  @ValueSource(strings = {"3000,,mended\n", "", "3000,,two\n-1,,lines\n"})
  void aMendedFileGoesOnUnlessLoadedLinesHaveChanged(String mended) {
    destination.trigger(
        "BEFORE INSERT",
        "b",
        "IF NEW.v = 'bad' THEN WHILE (SELECT count(*) FROM penstock_slices WHERE done = 0) > 1 LOOP"
            + " PERFORM pg_sleep(0.05); END LOOP; RAISE check_violation; END IF");
    folder().put("a.csv", csv(Map.of(3000, "3000,,bad\n")));
    load("a.csv").failed("DirtyLimitExceeded");
    assertThat(destination.rows("SELECT min(id), max(id) FROM b")).containsExactly("1|" + ROWS);

    folder().put("a.csv", csv(Map.of(3000, mended, ROWS, ROWS + ",,other\n")));
    load("a.csv").failed("SourceChanged", "parts of it");

    folder().put("a.csv", csv(Map.of(3000, mended)));
    long rows = ROWS - 1 + mended.lines().count();
    load("a.csv", "verify: Checksum").succeeded().counted(rows, 0, 0);
    assertThat(destination.number("SELECT count(DISTINCT id) FROM b")).isEqualTo(rows);
  }

  private static String csv(Map<Integer, String> others) {
    return "id,day,v\n" + lines(id -> others.getOrDefault(id, id + ",," + FILLER + "\n"));
  }

  private static String lines(IntFunction<String> line) {
    return IntStream.rangeClosed(1, ROWS).mapToObj(line).collect(joining());
  }
}
