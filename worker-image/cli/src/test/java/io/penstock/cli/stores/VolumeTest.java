package io.penstock.cli.stores;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.penstock.cli.InProcess;
import io.penstock.files.store.Store;
import io.penstock.testing.contract.StoreContract;
import io.penstock.testing.harness.CommandProcess;
import io.penstock.testing.stores.ScratchFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class VolumeTest extends StoreContract {
  @TempDir Path outside;

  VolumeTest() {
    super(new InProcess());
  }

  @Override
  protected ScratchFolder newFolder() {
    return ScratchFolder.volume(outside.resolve("root"));
  }

  @Test
  void aFileThatIsListedButCannotBeOpenedIsNeverPassedOver() throws IOException {
    folder().put("in/a.csv", "id,v\n1,a\n");
    Files.createSymbolicLink(outside.resolve("root/in/b.csv"), outside.resolve("root/nowhere"));
    load("in").failed("FileUnreadable", "in/b.csv is listed");
    assertThat(destinationRows()).isEmpty();
  }

  @Test
  void anOlderOverwriteThatIsRetriedLeavesTheNewerOnesFiles() {
    sourceOf(3);
    String overwrite = "destination.mode: Overwrite";
    export(
            "runKey: older",
            overwrite,
            "columns: [{name: id}, {name: v, expression: random()}]",
            "verify: Checksum")
        .failed("VerificationFailed");
    export("runKey: newer", overwrite).succeeded();
    export("runKey: older", overwrite, "columns: [{name: id}, {name: v, expression: random()}]")
        .failed("DestinationChanged", "replaced");
    assertThat(folder().files("out")).contains("out/_SUCCESS");
    assertExported();
    load("out").succeeded();
    assertSameRows("id", "v");
  }

  @Test
  void overwriteKeepsTheFilesOfATableThatHasBecomeEmpty() {
    sourceOf(3);
    source.execute("CREATE TABLE always_empty (id int)", "CREATE TABLE other AS SELECT 1 AS id");
    String[] job = allTables("destination.mode: Overwrite");
    export(job).succeeded();
    export(job).succeeded();
    source.execute("TRUNCATE a");
    export(job).failed("SourceEmpty", "no rows for a");
    load("out/a").succeeded().counted(3, 0, 0);
    assertThat(destinationRows()).containsExactly("1|v1", "2|v2", "3|v3");
    assertThat(folder().query("out/a", "FROM files ORDER BY id"))
        .containsExactly("1|v1", "2|v2", "3|v3");
  }

  @Test
  void aLinkCannotLeadOutOfTheRoot() throws IOException {
    sourceOf(1);
    Files.writeString(outside.resolve("secret.csv"), "id,v\n1,x\n");
    Files.createSymbolicLink(outside.resolve("root/out"), outside);
    load("out/secret.csv").failed("PermissionDenied", "leads out");
    export().failed("PermissionDenied", "leads out");
    assertThat(load("${file}", "parameters.file: ../secret.csv").err())
        .contains("may hold only letters");
    assertThat(outside.toFile().list()).containsExactlyInAnyOrder("root", "secret.csv");
    assertThat(destinationRows()).isEmpty();
  }

  @Test
  void aWorkerThatWakesAfterItsReplacementHasFinishedChangesNothing() {
    sourceOf(3000);
    try (CommandProcess frozen =
        new CommandProcess(route.manifest(exporting("channel.throttle.rowsPerSecond: 400")))) {
      await()
          .atMost(Duration.ofMinutes(1))
          .ignoreExceptions()
          .until(
              () ->
                  folder().files("out").stream().filter(path -> path.contains("/_tmp/")).count()
                      == 3);
      frozen.signal("STOP");
      export().succeeded().counted(3000, 0, 0);
      List<String> files = folder().files("out");
      frozen.signal("CONT");
      frozen.await();
      assertThat(folder().files("out")).isEqualTo(files);
    }
    assertExported();
    load("out").succeeded();
    assertSameRows("id", "v");
  }

  @Test
  void filesThatAreGoneOrInTheWayAreNoticed() throws IOException {
    sourceOf(5);
    export("runKey: once").succeeded();
    FileUtils.deleteDirectory(outside.resolve("root/out/_penstock").toFile());
    export("runKey: once").failed("FileExists", "out/part-");
    assertThat(folder().query("out", "FROM files ORDER BY id"))
        .containsExactly("1|v1", "2|v2", "3|v3", "4|v4", "5|v5");
    folder().dataFiles("out").forEach(folder()::delete);
    export("runKey: once").succeeded();
    assertExported();
    folder().dataFiles("out").forEach(folder()::delete);
    export("runKey: once").failed("DestinationChanged");
    assertThat(folder().dataFiles("out")).isEmpty();
  }

  @Test
  void eachOfManyTablesGetsAFolderThatItsNameCannotLeave() {
    source.execute(
        "CREATE TABLE `../up` AS SELECT 1 AS id", "CREATE TABLE `_plain` AS SELECT 2 AS id");
    export("source.table: null", "source.tables: {}", "verify: Count").succeeded();
    assertThat(folder().dataFiles(""))
        .map(Store::parentOf)
        .containsExactly("out/%2E.%2Fup", "out/%5Fplain");
    assertThat(folder().query("out/%2E.%2Fup", "FROM files")).containsExactly("1");
    assertThat(folder().query("out/%5Fplain", "FROM files")).containsExactly("2");
  }

  @Test
  void newFilesAreConvertedOnceAndTheirBadRecordsKept() {
    folder().put("in/a.csv", "id,v\n1,a\n2\n");
    String[] job =
        exporting(
            importing(
                "in",
                "source.files.onlyNew: true",
                "source.files.minAge: 0s",
                "destination.files.format: JSONLines",
                "channel.errorLimit.records: 1"));
    route.run(job).succeeded().counted(1, 1, 0);
    assertThat(route.command("rejects", job).succeeded().out())
        .contains("BadRecord", "in/a.csv line 3");
    folder().put("in/b.csv", "id,v\n3,c\n");
    route.run(job).succeeded().counted(1, 0, 0);
    assertThat(folder().query("out", "SELECT id, v FROM files ORDER BY id"))
        .containsExactly("1|a", "3|c");
    load("out/*.jsonl").succeeded();
    assertThat(destinationRows()).containsExactly("1|a", "3|c");
  }

  @Test
  void aFolderHoldsNoValueOfAColumnThatIsNotExported() {
    source.execute(
        "CREATE TABLE a (email text PRIMARY KEY, id int)",
        "INSERT INTO a SELECT 'user' || n || '@example.org', n FROM " + source.series(300));
    String columns = "columns: [{name: id}, {name: v, expression: md5(email)}]";
    assertThat(export(columns, "verify: Checksum").succeeded().text("/concurrency/limitedBy"))
        .isEqualTo("KeyNotExported");
    export(columns, "source.splitKey: email").succeeded();
    source.execute("CREATE UNIQUE INDEX ON a (id)");
    assertThat(
            export(columns, "destination.mode: Overwrite").succeeded().text("/concurrency/actual"))
        .isEqualTo("3");

    assertThat(folder().files("out"))
        .noneMatch(path -> new String(folder().get(path), UTF_8).contains("example.org"));
    assertThat(folder().query("out", "FROM files ORDER BY id::int"))
        .isEqualTo(source.rows("SELECT id, md5(email) FROM a ORDER BY 1"));
  }

  @Test
  void aDamagedPlanStandsInTheWayOfNoOtherRun() {
    sourceOf(3);
    export("runKey: first").succeeded();
    folder().files("out").stream()
        .filter(path -> path.endsWith("_plan.json"))
        .forEach(path -> folder().put(path, "{\"cut"));
    export("runKey: first").failed("LedgerUnavailable", "new runKey");
    export("runKey: second", "destination.mode: Overwrite").succeeded();
    assertExported();
  }

  @Test
  void theCommandAfterAFailedVerificationWritesTheFilesAgain() {
    sourceOf(3);
    export("columns: [{name: id}, {name: v, expression: random()}]", "verify: Checksum")
        .failed("VerificationFailed");
    export("verify: Checksum").succeeded();
    assertExported();
  }

  @Test
  void anOverwriteThatFailsItsVerificationLeavesTheOldFiles() {
    sourceOf(3);
    export().succeeded();
    export(
            "destination.mode: Overwrite",
            "columns: [{name: id}, {name: v, expression: random()}]",
            "verify: Checksum")
        .failed("VerificationFailed");
    assertExported();
  }
}
