package io.penstock.cli.released;

import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.Product;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Ledger folders of format 1 open whole, and their runs go on. */
class Format1FolderTest {
  private Format1 released;

  @BeforeEach
  void restore(@TempDir Path folder) throws IOException {
    released = new Format1(Product.POSTGRES, "format1_folder", "folder-jobs.yaml", folder);
    FileUtils.copyDirectory(
        Format1.FIXTURES.resolve("folder").toFile(), folder.resolve("files").toFile());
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
  @ParameterizedTest
  @ValueSource(strings = {"killed-insert", "killed-overwrite"})
  void aKilledRunGoesOn(String job) {
    List<String> items = released.items();
    released.source.execute("UPDATE items SET v = 'changed' WHERE id = 1");
    released.run(job).succeeded().counted(40, 0, 0);
    assertThat(rows(job)).isEqualTo(items);
    assertThat(released.files.files(job))
        .contains(job + "/_SUCCESS")
        .noneMatch(path -> path.matches(".*/_(tmp|new)/.*"));
  }

  @Test
  void theFilesOfAKilledRunAreNotRead() {
    assertThat(released.files.dataFiles("killed-insert")).isNotEmpty();
    released.run("load-killed").failed("FileNotFound", "export that has not finished");
  }

  @Test
  void aKilledExportOfJsonKeepsOneSpellingInAllItsFiles() {
    released.run("killed-json").succeeded().counted(40, 0, 0);
    assertThat(released.files.query("killed-json", "SELECT id, doc FROM files ORDER BY id"))
        .isEqualTo(released.source.rows("SELECT id, to_jsonb(v) FROM items ORDER BY id"));
  }

  @Test
  void aConvertedFileIsNotConvertedAgain() {
    released.files.put("in/b.csv", "id,v\n2,b\n");
    released.run("only-new").succeeded().counted(1, 0, 0);
    assertThat(rows("only-new")).containsExactly("1|a", "2|b");
  }

  @Test
  void aRejectIsPrinted() {
    assertThat(released.command("rejected", "rejects").succeeded().out())
        .contains("BadRecord", "mixed/ragged.csv line 3", "\"5\",");
  }

  private List<String> rows(String folder) {
    return released.files.query(folder, "SELECT id, v FROM files ORDER BY id::int");
  }

  @Test
  void anExportOfJsonLoadsAsTheDocumentsThatItCameFrom() {
    released.destination.execute("CREATE TABLE documents (id int, doc jsonb)");
    released.run("load-json").succeeded();
    assertThat(released.destination.rows("SELECT * FROM documents ORDER BY id"))
        .isEqualTo(released.source.rows("SELECT id, to_jsonb(v) FROM items ORDER BY id"));
  }
}
