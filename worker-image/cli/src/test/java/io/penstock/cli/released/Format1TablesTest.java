package io.penstock.cli.released;

import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.Product;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Ledger tables of format 1 open whole, and their runs go on. */
@ParameterizedClass
@EnumSource(names = {"POSTGRES", "MARIADB"})
class Format1TablesTest {
  @Parameter Product product;
  @TempDir Path folder;
  private Format1 released;

  @BeforeEach
  void restore() throws IOException {
    released = new Format1(product, "format1", "table-jobs.yaml", folder);
    released.destination.execute(
        Files.readString(
            Format1.FIXTURES.resolve(product.name().toLowerCase(Locale.ROOT) + ".sql")));
  }

  @AfterEach
  void drop() {
    released.close();
  }

  @Test
  void aFinishedRunIsNotRepeated() {
    assertThat(released.run("finished").succeeded().counted(40, 0, 0).text("/reason"))
        .isEqualTo("AlreadyCompleted");
    assertThat(rows("finished")).isEqualTo(released.items());
    released.command("finished", "verify").succeeded();
  }

  /**
   * The source's first row changes meanwhile, which would show if its finished slice were read
   * again.
   */
  @Test
  void aKilledRunGoesOnInEachMode() {
    List<String> items = released.items();
    List<String> withTheOldRow = Stream.concat(items.stream(), Stream.of("99|old")).toList();
    released.source.execute("UPDATE items SET v = 'changed' WHERE id = 1");

    for (String mode : List.of("insert", "upsert", "replace", "overwrite")) {
      released.run("killed-" + mode).succeeded().counted(40, 0, 0);
      assertThat(rows("killed_" + mode))
          .isEqualTo(mode.matches("upsert|replace") ? withTheOldRow : items);
    }
    released.run("killed-ignore").succeeded().counted(38, 0, 2);
    assertThat(rows("killed_ignore"))
        .hasSize(41)
        .containsAll(items.subList(1, 39))
        .contains("1|old", "40|old", "99|old");
    assertThat(released.destination.rows("SELECT note FROM audit"))
        .hasSize(10)
        .doesNotHaveDuplicates();
  }

  @Test
  void aCreatedTableStillGetsItsIndex() {
    released.run("killed-created").succeeded().counted(40, 0, 0);
    assertThat(rows("killed_created")).isEqualTo(released.items());
    assertThat(released.destination.rows(released.destination.sql("indexes of killed_created")))
        .hasSize(2);
  }

  @Test
  void anOverwriteThatHasSwappedOneOfItsTablesSwapsTheOther() {
    released.run("half-swapped").succeeded().counted(2, 0, 0);
    assertThat(rows("pair_1")).containsExactly("1|one");
    assertThat(rows("pair_2")).containsExactly("2|two");
  }

  @Test
  void incrementalRunsGoOnFromTheirMarks() {
    released.source.execute(
        "INSERT INTO items VALUES (41, 'v41', timestamp '2024-01-03 00:00:00')");
    released.run("by-number").succeeded().counted(1, 0, 0);
    released.run("by-time").succeeded().counted(2, 0, 0);
    assertThat(rows("by_number")).isEqualTo(rows("by_time")).isEqualTo(released.items());
  }

  @Test
  void aLoadedFileIsNotLoadedAgain() {
    released.files.put("in/b.csv", "id,v\n2,b\n");
    released.run("only-new").succeeded().counted(1, 0, 0);
    assertThat(rows("only_new")).containsExactly("1|a", "2|b");
  }

  @Test
  void aRejectIsPrintedAndReplayed() throws IOException {
    String printed = released.command("rejected", "rejects").succeeded().out();
    assertThat(printed).contains("CheckConstraint", "\"35\",\"v35\"");
    Path mended =
        Files.writeString(folder.resolve("mended.csv"), printed.replace("\"v35\"", "mended"));
    released.command("rejected", "rejects", "--replay", mended.toString()).succeeded();
    released.source.execute("UPDATE items SET v = 'mended' WHERE id = 35");
    assertThat(rows("rejected")).isEqualTo(released.items());
  }

  @Test
  void aRunWithNoTimesIsCleanedOnlyAtAnyAge() {
    assertThat(released.command("killed-overwrite", "clean", "--yes").succeeded().out())
        .contains("nothing to clean");
    assertThat(
            released
                .command("killed-overwrite", "clean", "--older-than", "0s", "--yes")
                .succeeded()
                .out())
        .contains("will remove the staging table");
    assertThat(released.command("killed-overwrite", "clean", "--all").succeeded().out())
        .doesNotContain("staging table");
  }

  @Test
  void aRunThatBrokeItsDirtyLimitGoesOnOnceTheRowIsMended() {
    assertThat(released.command("rolled-back", "rejects").succeeded().out())
        .contains("\"35\",\"v35\"");
    released.source.execute("UPDATE items SET v = 'mended' WHERE id = 35");
    released.run("rolled-back").succeeded().counted(40, 0, 0);
    assertThat(rows("rolled_back")).isEqualTo(released.items());
  }

  @Test
  void aLoadGoesOnWithItsMendedFile() {
    released.files.put("mixed/ragged.csv", "id,v\n4,d\n5,e\n");
    released.run("bad-file").succeeded().counted(5, 0, 0);
    assertThat(rows("bad_file")).containsExactly("1|a", "2|b", "3|c", "4|d", "5|e");
  }

  private List<String> rows(String table) {
    return released.destination.rows("SELECT id, v FROM " + table + " ORDER BY id");
  }

  @Test
  void aLoginThatDoesNotOwnTheLedgerMigratesItsRuns() throws IOException {
    released.useLogin(
        Stream.of(
                "penstock_runs",
                "penstock_slices",
                "penstock_rejects",
                "penstock_tables",
                "penstock_state",
                "killed_insert",
                "audit")
            .map(table -> "SELECT, INSERT, UPDATE, DELETE ON " + table)
            .toArray(String[]::new));
    released.run("killed-insert").succeeded().counted(40, 0, 0);
    assertThat(rows("killed_insert")).isEqualTo(released.items());
    assertThat(
            released.destination.rows(
                "SELECT format_version FROM penstock_runs WHERE job = 'default/killed-insert'"))
        .containsExactly("2");
  }
}
