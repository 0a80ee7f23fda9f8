package io.penstock.cli.stores;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.cli.Penstock;
import io.penstock.testing.Product;
import io.penstock.testing.SharedServers;
import io.penstock.testing.contract.FileRoute;
import io.penstock.testing.harness.Result;
import io.penstock.testing.stores.ScratchFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.apache.commons.io.function.Uncheck;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Files that come in several deliveries, arrive slowly, or are mended. */
class DeliveriesTest extends FileRoute {
  private static final String ONLY_NEW = "source.files.onlyNew: true";

  @TempDir Path root;

  DeliveriesTest() {
    super(Penstock::execute, SharedServers.of(Product.POSTGRES));
    destination.execute(
        "CREATE TABLE b (id int, v text)", "CREATE TABLE keyed (id int PRIMARY KEY, v text)");
  }

  @Override
  protected ScratchFolder newFolder() {
    return ScratchFolder.volume(root);
  }

  /** The second name is the later file, and the first is the one that was written last. */
  @ParameterizedTest
  @CsvSource({
    "01-01.csv, 01-02.csv, 1",
    "day9.csv, day10.csv, 8",
    "d=9/ab3.csv, d=10/0f.csv, 8",
    "o_31.05.2026.csv, o_01.06.2026.csv, 2",
    "12-31-2026.csv, 01-01-2027.csv, 2",
    "31122026.csv, 01012027.csv, 2",
    "2026-12-31_2.csv, 2027-01-01_1.csv, 2"
  })
  void underAKeyTheLaterFileWinsAtAnyConcurrency(String earlier, String later, int threads) {
    put(
        "in/" + later,
        "id,v\n1,new\n" + IntStream.range(2, 500).mapToObj(id -> id + ",more\n").collect(joining()),
        20);
    put("in/" + earlier, "id,v\n1,old\n", 10);
    for (String mode : List.of("Ignore", "Upsert", "Replace")) {
      destination.execute("TRUNCATE keyed");
      Result result =
          load(
                  "in",
                  "destination.table: keyed",
                  "destination.mode: " + mode,
                  "channel.concurrency: " + threads)
              .succeeded();
      assertThat(destination.rows("SELECT v FROM keyed WHERE id = 1"))
          .containsExactly(mode.equals("Ignore") ? "old" : "new");
      assertThat(result.text("/concurrency/limitedBy")).isEqualTo(threads == 1 ? "" : "FileOrder");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "full.csv, delta.csv",
    "31-12-26.csv, 01-01-27.csv",
    "02.01.2026.csv, 01.02.2026.csv",
    "12-31.csv, 01-01.csv"
  })
  void filesWhoseNamesGiveNoOrderGoByTheirTimes(String earlier, String later) {
    put("in/" + earlier, "id,v\n1,old\n", 20);
    put("in/" + later, "id,v\n1,new\n2,new\n", 10);
    load("in", "destination.table: keyed", "destination.mode: Upsert").succeeded();
    assertThat(destination.rows("SELECT * FROM keyed ORDER BY 1"))
        .containsExactly("1|new", "2|new");
  }

  @Test
  void anEarlierFileThatComesLateOrAgainDoesNotBeatTheLaterOnes() {
    String[] job = {ONLY_NEW, "destination.table: keyed", "destination.mode: Upsert"};
    put("in/2.csv", "id,v\n1,new\n", 90);
    load("in", job).succeeded();
    for (int age : List.of(80, 70)) {
      put("in/1.csv", "id,v\n1,old\n2," + age + "\n", age);
      load("in", job).succeeded();
      assertThat(destination.rows("SELECT * FROM keyed ORDER BY 1"))
          .containsExactly("1|new", "2|" + age);
    }
    load("in", job).succeeded().counted(0, 0, 0);
  }

  @Test
  void aFileThatWaitsHoldsBackTheLaterOnes() {
    put("in/1.csv", "id,v\n1,old\n", 0);
    put("in/2.csv", "id,v\n1,new\n", 90);
    String[] job = {
      ONLY_NEW, "destination.table: keyed", "destination.mode: Upsert", "source.files.minAge: 1h"
    };
    assertThat(load("in", job).succeeded().text("/message")).contains("1 come after those");
    put("in/1.csv", "id,v\n1,old\n", 70);
    load("in", job).succeeded();
    assertThat(destination.rows("SELECT * FROM keyed")).containsExactly("1|new");
  }

  @Test
  void anUploadThatHasStalledInMidLineWaitsAndUploadNamesArePassedOver() {
    put("in/a.csv", "v,id\nx,10", 1);
    put("in/b.csv.part", "v,id\ny,2\n", 10);
    assertThat(load("in/*", ONLY_NEW).succeeded().text("/message"))
        .contains("1 may still be uploading");
    assertThat(destinationRows()).isEmpty();

    put("in/a.csv", "v,id\nx,100000", 3);
    folder().delete("in/b.csv.part");
    put("in/b.csv", "v,id\ny,2\n", 1);
    load("in/*", ONLY_NEW).succeeded();
    put("in/c.part", "v,id\nz,3\n", 10);
    load("in/*.part", ONLY_NEW).succeeded();
    assertThat(destinationRows()).containsExactly("2|y", "3|z", "100000|x");
  }

  @Test
  void aFileThatGrowsByWholeLinesWaits() throws IOException {
    folder().put("in/a.csv", "id,v\n");
    CompletableFuture<Result> run =
        CompletableFuture.supplyAsync(() -> load("in", ONLY_NEW), task -> new Thread(task).start());
    int lines = 0;
    for (; !run.isDone(); LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(100))) {
      Files.writeString(root.resolve("in/a.csv"), ++lines + ",x\n", StandardOpenOption.APPEND);
    }
    run.join().succeeded();
    assertThat(destinationRows()).isEmpty();
    load("in", ONLY_NEW, "source.files.minAge: 0s").succeeded();
    assertThat(destination.checksum("b", "id"))
        .isEqualTo(destination.checksum(destination.series(lines), "n"));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aRunGoesOnWithAFileThatWasMended(boolean onlyNew) {
    String[] job = {
      "source.files.onlyNew: " + onlyNew, "verify: Checksum", "channel.concurrency: 1"
    };
    putThreeOfWhichTheSecondIsBad();
    load("in", job).failed("DirtyLimitExceeded", "in/b.csv line 2", "then retry");
    put("in/b.csv", "id,v\n2,mended\n", 5);
    load("in", job).succeeded().counted(3, 0, 0);
    assertThat(destinationRows()).containsExactly("1|the largest file", "2|mended", "3|c");
    if (onlyNew) {
      load("in", job).succeeded().counted(0, 0, 0);
    }
  }

  @Test
  void aRunIntoAFolderGoesOnWithAFileThatWasMended() {
    putThreeOfWhichTheSecondIsBad();
    put("in/b.csv", "id,v\n2,b,extra\n", 10);
    String[] job = exporting(importing("in", "verify: Checksum", "channel.concurrency: 1"));
    route.run(job).failed("DirtyLimitExceeded");
    put("in/b.csv", "id,v\n2,mended\n", 5);
    route.run(job).succeeded();
    assertThat(folder().query("out", "FROM files ORDER BY 1"))
        .containsExactly("1|the largest file", "2|mended", "3|c");
  }

  @Test
  void aBadFileMayBeTakenOutOfADropFolder() {
    putThreeOfWhichTheSecondIsBad();
    load("in", ONLY_NEW, "channel.concurrency: 1").failed("DirtyLimitExceeded");
    folder().delete("in/b.csv");
    load("in", ONLY_NEW).succeeded();
    assertThat(destinationRows()).containsExactly("1|the largest file", "3|c");
  }

  @Test
  void aRunNeverMixesTwoDeliveries() {
    putThreeOfWhichTheSecondIsBad();
    load("in", "channel.concurrency: 1").failed("DirtyLimitExceeded");
    put("in/a.csv", "id,v\n1,next day\n", 5);
    put("in/b.csv", "id,v\n2,next day\n", 5);
    load("in").failed("SourceChanged", "in/a.csv has changed since this run loaded it");
    assertThat(destinationRows()).containsExactly("1|the largest file");
  }

  private void putThreeOfWhichTheSecondIsBad() {
    put("in/a.csv", "id,v\n1,the largest file\n", 10);
    put("in/b.csv", "id,v\ntwo,b\n", 10);
    put("in/c.csv", "id,v\n3,c\n", 10);
  }

  private void put(String path, String content, int minutesOld) {
    folder().put(path, content);
    Uncheck.run(
        () ->
            Files.setLastModifiedTime(
                root.resolve(path),
                FileTime.from(Instant.now().minus(Duration.ofMinutes(minutesOld)))));
  }
}
