package io.penstock.testing.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import io.penstock.engine.run.Attempt;
import io.penstock.job.Reason;
import io.penstock.testing.harness.End;
import io.penstock.testing.harness.FaultyWorker;
import io.penstock.testing.harness.FolderEnd;
import io.penstock.testing.harness.Jobs;
import io.penstock.testing.harness.Result;
import io.penstock.testing.harness.Route;
import io.penstock.testing.harness.Subject;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * What every destination does, with its ledger store. It needs no SQL, and its source is a folder.
 */
@SuppressWarnings("NullAway.Init") // JUnit fills the fields.
abstract class DestinationContract {
  private static final List<String> OLD = rows("old");
  private static final List<String> NEW = rows("new");
  private static final String OVERWRITE = "destination.mode: Overwrite";

  private final Subject subject;
  private final End source;
  private final Jobs jobs;
  private End destination;
  private String[] place;
  private int runs;

  DestinationContract(Subject subject) {
    this.subject = subject;
    this.jobs = new Jobs(subject);
    this.source = new FolderEnd(jobs.scratch());
  }

  abstract End newEnd();

  @BeforeEach
  void open() {
    destination = newEnd();
    place = destination.asDestination();
    jobs.useDatastores(source.manifest("from") + destination.manifest("to"));
  }

  @AfterEach
  void close() {
    jobs.close();
    destination.close();
  }

  @Test
  void aFinishedRunIsNeverRepeated() {
    jobs.run(job(OLD, "runKey: first", "verify: Checksum")).succeeded().counted(40, 0, 0);
    assertThat(jobs.run(job(NEW, "runKey: first")).succeeded().counted(40, 0, 0).text("/reason"))
        .isEqualTo("AlreadyCompleted");
    assertHolds(OLD);
    jobs.run(job(NEW, "runKey: second")).succeeded();
    assertHolds(Stream.concat(OLD.stream(), NEW.stream()).toList());
  }

  @Test
  void aRunThatBreaksItsDirtyLimitGoesOnOnceTheLimitIsRaised() {
    String[] job =
        job(withDirtyRows(NEW), "channel.errorLimit.records: 1", "channel.concurrency: 1");
    jobs.run(job).failed("DirtyLimitExceeded");
    assertThat(destination.rows()).doesNotHaveDuplicates().isSubsetOf(NEW);
    assertThat(destination.rows().isEmpty()).isEqualTo(destination.hidesUnfinishedRuns());
    assertRejects(job);
    jobs.run(Route.and(job, "channel.errorLimit.records: 2")).succeeded().counted(40, 2, 0);
    assertHolds(NEW);
    assertRejects(job);
  }

  @Test
  void runsAreListedAndWhatTheyLeftIsCleanedOnlyWhenAsked() {
    String[] first = job(withDirtyRows(OLD), "runKey: first", "channel.errorLimit.records: 2");
    jobs.run(first).succeeded();
    assertThat(jobs.command("clean --yes", first).succeeded().out()).contains("nothing to clean");
    assertThat(jobs.command("clean --older-than 0s", first).succeeded().out())
        .contains("the rejects of run first", "add --yes");
    assertRejects(first);
    jobs.command("clean --older-than 0s --yes", first).succeeded();
    assertThat(jobs.command("rejects", first).out()).doesNotContain("BadRecord");

    String mode = destination.canOverwrite() ? OVERWRITE : "destination.mode: Upsert";
    String[] second =
        job(
            withDirtyRows(destination.canOverwrite() ? NEW : OLD),
            mode,
            "runKey: second",
            "channel.errorLimit.records: 1",
            "channel.concurrency: 1");
    jobs.run(second).failed("DirtyLimitExceeded");
    assertThat(jobs.command("runs", second).succeeded().out())
        .containsPattern(
            "(?s)copy +second +Failed \\(DirtyLimitExceeded\\) +20.*copy +first +Succeeded +20\\S+"
                + " +\\S+s +40 +2\n");
    jobs.command("clean --older-than 0s --yes", second).succeeded();
    assertThat(
            jobs.command("runs -o json", second)
                .succeeded()
                .out()
                .lines()
                .findFirst()
                .orElseThrow())
        .contains(destination.canOverwrite() ? "Abandoned" : "Failed");
    assertHolds(OLD);

    Result all = jobs.command("clean --all --yes", second);
    if (destination instanceof FolderEnd) {
      all.failed("FileExists", "remove the job's files first");
    } else {
      assertThat(all.succeeded().out()).contains("the records of 2 runs");
      assertThat(jobs.command("runs", second).succeeded().out()).contains("has no run");
    }
    assertHolds(OLD);
    if (destination.canOverwrite()) {
      jobs.run(
              job(
                  NEW,
                  OVERWRITE,
                  destination instanceof FolderEnd ? "runKey: third" : "runKey: first"))
          .succeeded()
          .counted(40, 0, 0);
      assertHolds(NEW);
    }
  }

  @Test
  void aCommandThatTriesAgainGivesWayToWhoeverHasTakenItsRunOver() {
    Path manifest = jobs.manifest(job(NEW, "runKey: contested"));
    String command = Attempt.newCommand();
    Function<Attempt, Reason> stopped =
        attempt -> {
          try (FaultyWorker worker =
              new FaultyWorker(
                  subject.open(manifest, attempt),
                  "LedgerStore.claim"::equals,
                  FaultyWorker.Fault.STOP_AT_ONCE)) {
            return worker.outcome().reason();
          }
        };

    assertThat(
            Stream.of(
                    new Attempt("job", 1),
                    new Attempt(command, 1),
                    new Attempt(command, 2),
                    new Attempt("job", 2),
                    new Attempt(command, 3))
                .map(stopped))
        .containsExactly(
            Reason.Stopped, Reason.Stopped, Reason.Stopped, Reason.Stopped, Reason.Superseded);
  }

  @Test
  void overwriteReplacesAllOrNothing() {
    jobs.run(job(OLD)).succeeded();
    if (!destination.canOverwrite()) {
      assertThat(jobs.run(job(NEW, OVERWRITE)).err()).contains("has no mode Overwrite");
      assertHolds(OLD);
      return;
    }
    jobs.run(job(withDirtyRows(NEW), OVERWRITE, "runKey: dirty")).failed("DirtyLimitExceeded");
    jobs.run(job(List.of(), OVERWRITE, "runKey: empty")).failed("SourceEmpty");
    assertHolds(OLD);
    jobs.run(job(NEW, OVERWRITE, "runKey: whole")).succeeded();
    assertHolds(NEW);
  }

  /**
   * A seeded few of a run's calls each meet a fault. With {@code penstock.faults} at some hundreds,
   * all do.
   */
  @Tag("faults")
  @ParameterizedTest
  @ValueSource(strings = {"Insert", "Overwrite"})
  @Timeout(value = 30, unit = TimeUnit.MINUTES)
  void everyRowArrivesOnceWhereverAFaultStrikes(String wanted) {
    String mode = wanted.equals("Overwrite") && !destination.canOverwrite() ? "Upsert" : wanted;
    Random random =
        new Random(Long.getLong("penstock.seed", 1) + (getClass().getName() + mode).hashCode());
    List<String> calls = new ArrayList<>();
    suffer(mode, call -> !calls.add(call), FaultyWorker.Fault.CUT, new Random(0), "no fault");
    // Until a worker has registered, nobody knows that there is one to replace.
    int registered = calls.indexOf("LedgerStore.create") + 1;
    List<Runnable> cases = new ArrayList<>();
    for (FaultyWorker.Fault fault : FaultyWorker.Fault.values()) {
      IntStream.range(fault == FaultyWorker.Fault.FREEZE ? registered : 0, calls.size())
          .forEach(
              call ->
                  cases.add(
                      () ->
                          suffer(
                              mode,
                              after(call),
                              fault,
                              random,
                              fault + " at call " + call + ", " + calls.get(call))));
    }
    Collections.shuffle(cases, random);
    cases.stream().limit(Integer.getInteger("penstock.faults", 8)).forEach(Runnable::run);
  }

  /**
   * The faulty worker's replacement may itself freeze for a while, during which the first wakes.
   */
  private void suffer(
      String mode,
      Predicate<String> strikes,
      FaultyWorker.Fault fault,
      Random random,
      String name) {
    place = destination.asDestination();
    if (mode.equals("Overwrite")) {
      jobs.run(job(OLD, "runKey: old-" + runs)).succeeded();
    }
    String key = "new-" + runs++;
    String[] job =
        job(
            withDirtyRows(NEW),
            "runKey: " + key,
            "destination.mode: " + mode,
            "channel.errorLimit.records: 2",
            "channel.concurrency: 1");
    Path manifest = jobs.manifest(job);
    try (FaultyWorker first =
        new FaultyWorker(subject.open(manifest, new Attempt(key, 1)), strikes, fault)) {
      if (first.awaitFault() && fault == FaultyWorker.Fault.FREEZE) {
        if (!destination.outlivesFrozenWorkers()) {
          first.dropConnections();
        }
        try (FaultyWorker second =
            new FaultyWorker(
                subject.open(manifest, new Attempt(key, 2)),
                after(10 + random.nextInt(80)),
                fault)) {
          second.awaitFault();
          first.wake();
          // It may wait for a lock that the second one holds.
          first.awaitEnd(Duration.ofMillis(500));
          assertThat(second.outcome().message()).as(name).contains("wrote 40 rows");
        }
      }
    }
    assertThatCode(
            () -> {
              jobs.run(job).succeeded().counted(40, 2, 0);
              assertHolds(NEW);
              assertRejects(job);
            })
        .as(name)
        .doesNotThrowAnyException();
  }

  private static Predicate<String> after(int calls) {
    AtomicInteger made = new AtomicInteger();
    return call -> made.getAndIncrement() == calls;
  }

  private String[] job(List<String> rows, String... settings) {
    return Route.and(Route.and(source.asSource(rows), place), settings);
  }

  private void assertHolds(List<String> rows) {
    assertThat(destination.rows()).containsExactlyInAnyOrderElementsOf(rows);
  }

  private void assertRejects(String[] job) {
    assertThat(jobs.command("rejects", job).succeeded().out().lines().skip(1))
        .map(line -> line.substring(line.lastIndexOf(",\"") + 1))
        .containsExactly("\"98\",", "\"99\",");
  }

  private static List<String> rows(String text) {
    return IntStream.rangeClosed(1, 40).mapToObj(id -> id + "|" + text + id).toList();
  }

  private static List<String> withDirtyRows(List<String> rows) {
    List<String> all = new ArrayList<>(rows);
    all.add(15, "98");
    all.add(35, "99");
    return all;
  }
}
