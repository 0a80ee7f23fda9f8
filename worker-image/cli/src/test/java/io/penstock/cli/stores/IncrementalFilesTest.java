package io.penstock.cli.stores;

import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.cli.Penstock;
import io.penstock.testing.Product;
import io.penstock.testing.SharedServers;
import io.penstock.testing.contract.FileRoute;
import io.penstock.testing.harness.Route;
import io.penstock.testing.stores.ScratchFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each run of an incremental job adds the files of its own rows. */
class IncrementalFilesTest extends FileRoute {
  private static final String BY_ID = "source.incremental.column: id";
  private static final String BY_TIME = "source.incremental.column: at";

  @TempDir Path root;

  IncrementalFilesTest() {
    super(Penstock::execute, SharedServers.of(Product.POSTGRES));
    source.execute(
        "CREATE TABLE a (id int PRIMARY KEY, at timestamptz(0), batch int)",
        "INSERT INTO a VALUES (1, '2020-01-01', 1), (2, '2020-01-02', 2)");
  }

  @Override
  protected ScratchFolder newFolder() {
    return ScratchFolder.volume(root);
  }

  @ParameterizedTest
  @ValueSource(strings = {BY_ID, BY_TIME})
  void eachRowArrivesOnce(String column) {
    String[] job = {column, "destination.files.format: Parquet", "verify: Checksum"};
    export(job).succeeded().counted(2, 0, 0);
    export(job).succeeded().counted(0, 0, 0);
    assertThat(folder().dataFiles("out")).hasSize(1);
    source.execute("INSERT INTO a VALUES (3, '2020-01-02 00:00:01', 2)");
    export(job).succeeded().counted(1, 0, 0);
    assertThat(ids()).containsExactly("1", "2", "3");
    assertThat(folder().files("out")).contains("out/_SUCCESS");
    route.command("verify", exporting(job)).succeeded();
  }

  @Test
  void theNewestRowsWaitForThoseThatMayComeAmongThem() {
    source.execute("INSERT INTO a VALUES (3, now(), 2)");
    assertThat(export(BY_TIME).succeeded().counted(2, 0, 0).text("/message"))
        .contains("wait for a later run", "lookback");
    source.execute(
        "INSERT INTO a VALUES (4, now() - interval '4 minutes', 2)",
        "UPDATE a SET at = at - interval '1 second' WHERE id = 3");
    export(BY_TIME, "source.incremental.lookback: 0s").succeeded().counted(2, 0, 0);
    assertThat(ids()).containsExactly("1", "2", "3", "4");
  }

  @Test
  void aNumberThatRowsShareCountsOnceAHigherOneIsThere() {
    String byBatch = "source.incremental.column: batch";
    export(byBatch).succeeded().counted(1, 0, 0);
    source.execute("INSERT INTO a VALUES (3, NULL, 2), (4, NULL, 3)");
    export(byBatch).succeeded().counted(2, 0, 0);
    export(byBatch, "source.incremental.lookback: 0").succeeded().counted(1, 0, 0);
    assertThat(ids()).containsExactly("1", "2", "3", "4");
  }

  @Test
  void aRowThatCommitsLateIsNotPassed() {
    export(BY_ID).succeeded();
    source.execute("INSERT INTO a VALUES (4)", "BEGIN", "INSERT INTO a VALUES (3)");
    assertThat(export(BY_ID).succeeded().counted(0, 0, 0).text("/message"))
        .contains("open transactions");
    source.execute("COMMIT");
    export(BY_ID).succeeded().counted(2, 0, 0);
    assertThat(ids()).containsExactly("1", "2", "3", "4");
  }

  @Test
  void whatWouldAddRowsAgainIsRefused() throws IOException {
    export(BY_ID, "runKey: first").succeeded();
    export(BY_TIME, "runKey: column").failed("SchemaMismatch", "its mark is one of id");
    export(BY_ID, "source.where: id > 0", "runKey: filter")
        .failed("SourceChanged", "again from the start");
    assertThat(export(BY_ID, "destination.mode: Overwrite").err()).contains("must be Insert");
    FileUtils.deleteDirectory(root.resolve("out/_penstock").toFile());
    export(BY_ID, "runKey: lost").failed("FileExists", "does not know");
    source.execute("INSERT INTO a VALUES (3)");
    export(BY_TIME, "runKey: nulls").failed("SchemaMismatch", "fallbackColumn");
    assertThat(ids()).containsExactly("1", "2");
  }

  @Test
  void aLaterRunTakesThePlaceOfOneThatFailed() throws IOException {
    String[] failing = {
      BY_ID, "runKey: failed", "columns: [{name: id}, {name: v, expression: '1 / (2 - batch)'}]"
    };
    export(failing).failed("SqlFailed");
    String next =
        Files.readString(route.manifest(exporting(BY_ID, "source.incremental.stateKey: copy")))
            .replace("{name: copy}", "{name: next}");
    route.run(route.file("next.yaml", next)).succeeded().counted(2, 0, 0);
    source.execute("UPDATE a SET batch = 1");
    export(failing).failed("DestinationChanged");
    assertThat(ids()).containsExactly("1", "2");
  }

  @Test
  void aLaterRunFinishesWhatOneHasBegunToPublish() throws IOException {
    String[] job = {BY_ID, "destination.files.partitionBy: [batch]"};
    folder().put("out/batch=2", "a file in the way of a folder");
    assertThat(export(Route.and(job, "runKey: broken", "retries: 0")).exitStatus()).isOne();
    assertThat(folder().query("out/batch=1", "SELECT id FROM files")).containsExactly("1");
    load("out/batch=1", "destination.createTable: true", "retries: 0")
        .failed("SourceChanged", "is publishing");
    Files.delete(root.resolve("out/batch=2"));
    source.execute("INSERT INTO a VALUES (3, NULL, 2)");
    export(Route.and(job, "runKey: later")).succeeded().counted(1, 0, 0);
    assertThat(folder().query("out/batch=2", "SELECT id FROM files ORDER BY id"))
        .containsExactly("2", "3");
    export(Route.and(job, "runKey: broken")).succeeded();
    load("out", "destination.createTable: true").succeeded();
    assertThat(destination.rows("SELECT id, batch FROM b ORDER BY id"))
        .containsExactly("1|1", "2|2", "3|2");
    assertThat(folder().files("out")).contains("out/_SUCCESS");
  }

  private List<String> ids() {
    return folder().query("out", "SELECT id FROM files ORDER BY id");
  }
}
