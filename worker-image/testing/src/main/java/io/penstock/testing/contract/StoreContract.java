package io.penstock.testing.contract;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.penstock.files.store.Store;
import io.penstock.testing.Product;
import io.penstock.testing.SharedServers;
import io.penstock.testing.harness.CommandProcess;
import io.penstock.testing.harness.End;
import io.penstock.testing.harness.FolderEnd;
import io.penstock.testing.harness.Result;
import io.penstock.testing.harness.Route;
import io.penstock.testing.harness.Subject;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The suite that every store passes. */
public abstract class StoreContract extends FileRoute {
  private final Subject command;

  protected StoreContract(Subject command) {
    super(command, SharedServers.of(Product.POSTGRES));
    this.command = command;
    destination.execute("CREATE TABLE b (id bigint, v text)");
  }

  /** A name that no other test's folder has. */
  protected String folderName() {
    return source.name();
  }

  @ParameterizedTest
  @CsvSource({"CSV, Gzip, .csv.gz", "Parquet, Zstd, .parquet"})
  void aTableComesBackFromItsFiles(String format, String compression, String extension) {
    sourceOf(3000);
    export(
            "destination.files.format: " + format,
            "destination.files.compression: " + compression,
            "channel.concurrency: 2",
            "verify: Checksum")
        .succeeded()
        .counted(3000, 0, 0);
    assertThat(folder().dataFiles("out"))
        .hasSize(1)
        .allMatch(path -> path.matches("out/part-\\w{16}-0000\\d\\Q" + extension + "\\E"));
    assertThat(folder().files("out"))
        .contains("out/_SUCCESS")
        .allMatch(path -> path.matches(".*/(part-|_)[^/]*"));
    assertExported();
    load("out", "source.files.format: " + format).succeeded().counted(3000, 0, 0);
    assertSameRows("id", "v");
  }

  @Test
  void aPartnerGetsOneFileAndALakeItsPartitions() {
    sourceOf(300);
    useStore(folder().manifest("files", "ledgerPath: .penstock"));
    export("destination.files.fileName: 'orders-${day}.csv.gz'", "parameters.day: '2026-01-31'")
        .succeeded();
    assertThat(folder().files("out")).containsExactly("out/orders-2026-01-31.csv.gz");
    assertThat(folder().query("out", "FROM files"))
        .isEqualTo(source.rows("SELECT id, v FROM a ORDER BY id"));
    export(
            "destination.files: {path: lake, format: Parquet, partitionBy: [odd]}",
            "columns: [{name: id}, {name: v}, {name: odd, expression: 'mod(id, 2)'}]",
            "verify: Checksum")
        .succeeded();
    assertThat(folder().dataFiles("lake"))
        .map(Store::parentOf)
        .containsExactly("lake/odd=0", "lake/odd=1");
    assertThat(folder().query("lake/odd=1", "SELECT count(*), sum(id) FROM files"))
        .containsExactly("150|22500");
  }

  @Test
  void aGlobFindsOddNamesAndPassesOverHiddenOnes() {
    List<String> names =
        List.of(
            "in/a b+c%20#.csv",
            "in/größe [1].csv",
            "in/2026/01/deep.csv",
            "in/_hidden.csv",
            "in/.hidden.csv",
            "in/_tmp/x.csv",
            "in/other.txt");
    names.forEach(name -> folder().put(name, "id,v\n" + names.indexOf(name) + ",x\n"));
    Result result = load("/in/**/*.csv", "channel.concurrency: 8").succeeded();
    assertThat(destinationRows()).containsExactly("0|x", "1|x", "2|x");
    assertThat(result.text("/concurrency/actual") + result.text("/concurrency/limitedBy"))
        .isEqualTo("3FewFiles");
    load("in/*/0?/deep.csv").succeeded().counted(1, 0, 0);
    load("in/_hidden.csv").succeeded().counted(1, 0, 0);
    load("in/*.tsv").failed("FileNotFound", "in/*.tsv");
    load("nowhere/*.csv").failed("FileNotFound");
    assertThat(load("in/../../x.csv").err()).contains("cannot leave");
  }

  @Test
  void aListingHasMoreThanOnePage() {
    IntStream.range(0, 1010)
        .forEach(
            number ->
                folder()
                    .put(
                        "in/" + (10_000 + number) + (number % 200 == 9 ? ".csv" : ".txt"),
                        number % 200 == 9 ? "id\n" + number : ""));
    load("in/*.csv").succeeded();
    assertThat(destination.rows("SELECT id FROM b ORDER BY 1"))
        .containsExactly("9", "209", "409", "609", "809", "1009");
  }

  @Test
  void aFileThatWasNeverLoadedMayBeMendedAndNotRemoved() {
    folder().put("in/a.csv", "id,v\nnone,x\n");
    load("in").failed("DirtyLimitExceeded", "in/a.csv line 2");
    folder().delete("in/a.csv");
    load("in").failed("SourceChanged", "in/a.csv has gone");
    folder().put("in/a.csv", "id,v\n1,x\n");
    load("in").succeeded();
    assertThat(destinationRows()).containsExactly("1|x");
  }

  @Test
  void aRunThatHasNotFinishedShowsNoFileAndALaterOneClearsItAway() {
    sourceOf(40);
    destination.execute("INSERT INTO b VALUES (99, 'kept')");
    String[] breaking = {
      "channel.concurrency: 1",
      "columns: [{name: id}, {name: v, expression: 'concat(v, left(v, 0 / (35 - id::int)))'}]"
    };
    export(Route.and(breaking, "runKey: abandoned")).failed("SqlFailed");
    assertThat(folder().dataFiles("out")).isEmpty();
    assertThat(count("/_new/")).isPositive();
    load("out", "destination.mode: Overwrite").failed("FileNotFound");
    assertThat(destinationRows()).containsExactly("99|kept");

    export("runKey: next").succeeded();
    assertExported();
    assertThat(count("/_new/")).isZero();
    export(Route.and(breaking, "runKey: abandoned")).failed("DestinationChanged");
    assertExported();
  }

  @Test
  void aCommandThatIsStartedTwiceAtOnceMakesOneRun() {
    sourceOf(300);
    Path job =
        route.manifest(exporting("channel.throttle.rowsPerSecond: 100", "channel.concurrency: 1"));
    List<CompletableFuture<Result>> both =
        Stream.generate(
                () ->
                    CompletableFuture.supplyAsync(
                        () -> route.run(job), task -> new Thread(task).start()))
            .limit(2)
            .toList();
    assertThat(both)
        .as(both.stream().map(run -> run.join().err()).toList().toString())
        .map(run -> run.join().text("/reason"))
        .contains("Completed")
        .isSubsetOf("Completed", "AlreadyCompleted", "Superseded");
    assertExported();
  }

  @Test
  void aDropFolderIsDrainedWithEachFileLoadedOnce() {
    String[] onlyNew = {"source.files.onlyNew: true", "source.files.minAge: 0s"};
    folder().put("in/a.csv", "id,v\n1,a\n");
    assertThat(
            load("in", Route.and(onlyNew, "source.files.minAge: 1h"))
                .succeeded()
                .counted(0, 0, 0)
                .text("/message"))
        .contains("1 are younger than minAge");
    load("in", onlyNew).succeeded().counted(1, 0, 0);
    folder().put("in/b.csv", "v,id\nb,2\n");
    assertThat(load("in", onlyNew).succeeded().counted(1, 0, 0).text("/message"))
        .contains("1 were loaded before");
    load("in", onlyNew).succeeded().counted(0, 0, 0);
    folder().put("in/a.csv", "id,v\n1,a\n3,c\n");
    load("in", onlyNew).failed("SourceChanged", "might arrive twice");
    List.of("in/a.csv", "in/b.csv").forEach(folder()::delete);
    load("in", onlyNew).succeeded().counted(0, 0, 0);
    assertThat(destinationRows()).containsExactly("1|a", "2|b");
  }

  @Test
  void overwriteRemovesOnlyWhatPenstockWroteAndOnlyOnceItHasSucceeded() {
    sourceOf(3);
    List<String> neighbours = List.of("out/sales_2023.csv", "out/part-0123456789abcdef-00000.csv");
    neighbours.forEach(path -> folder().put(path, "id,v\n"));
    folder().put("out_2023.csv", "kept");
    export("runKey: first").succeeded();
    export("runKey: second").succeeded();
    List<String> before = folder().dataFiles("out");
    assertThat(before).hasSize(4);

    export(
            "runKey: third",
            "destination.mode: Overwrite",
            "columns: [{name: id, expression: 1 / (3 - id)}]")
        .failed("SqlFailed");
    export("runKey: fourth", "destination.mode: Overwrite", "source.where: id > 9")
        .failed("SourceEmpty");
    assertThat(folder().dataFiles("out")).isEqualTo(before);
    assertThat(folder().files("out")).contains("out/_SUCCESS");

    export("runKey: fifth", "destination.mode: Overwrite", "source.where: id > 1").succeeded();
    assertThat(export("runKey: first").succeeded().text("/reason")).isEqualTo("AlreadyCompleted");
    assertThat(folder().dataFiles("out")).containsAll(neighbours);
    assertThat(folder().get("out_2023.csv")).asString(UTF_8).isEqualTo("kept");
    load("out").succeeded();
    assertThat(destinationRows()).containsExactly("2|v2", "3|v3");
  }

  @ParameterizedTest
  @ValueSource(strings = {"Insert", "Overwrite"})
  void afterAKillAndAResumeEveryRowIsThereOnceAndNothingElse(String mode) throws IOException {
    sourceOf(6000);
    String[] job = exporting("destination.mode: " + mode, "channel.concurrency: 2");
    try (CommandProcess process =
        new CommandProcess(route.manifest(Route.and(job, "channel.throttle.rowsPerSecond: 900")))) {
      await()
          .atMost(Duration.ofMinutes(2))
          .ignoreExceptions()
          .until(
              () ->
                  count("/_done/") > 0 && count("/_tmp/") + folder().unfinishedUploads().get() > 1);
      process.signal("KILL");
    }
    assertThat(folder().files("out")).doesNotContain("out/_SUCCESS");
    assertThat(count("/_done/")).isBetween(1L, 7L);
    route.run(job).succeeded().counted(6000, 0, 0);
    assertThat(count("/_tmp/") + count("/_new/") + folder().unfinishedUploads().get()).isZero();
    assertExported();
  }

  /** The folder is marked as whole, and DuckDB finds each of the source's rows in it once. */
  protected void assertExported() {
    assertThat(folder().files("out")).contains("out/_SUCCESS");
    assertThat(folder().query("out", "SELECT id, v FROM files ORDER BY id::bigint"))
        .isEqualTo(source.rows("SELECT id, v FROM a ORDER BY id"));
  }

  /** For the stores that have a login. */
  protected void assertAWrongLoginIsNamedAndNotShown(String rightSecret) {
    useStore(folder().manifest("files").replace(rightSecret, "wrong-marker"));
    Result result = load("in").failed("ConnectionFailed", "Secret");
    assertThat(result.text("/attempt")).as("it is not tried again").isEqualTo("1");
    assertThat(result.out() + result.err()).doesNotContain("wrong-marker");
  }

  private long count(String part) {
    return folder().files("out").stream().filter(path -> path.contains(part)).count();
  }

  @Nested
  class AsSource extends SourceContract {
    AsSource() {
      super(command);
    }

    @Override
    End newEnd() {
      return new FolderEnd(folder());
    }
  }

  @Nested
  class AsDestination extends DestinationContract {
    AsDestination() {
      super(command);
    }

    @Override
    End newEnd() {
      return new FolderEnd(folder());
    }
  }
}
