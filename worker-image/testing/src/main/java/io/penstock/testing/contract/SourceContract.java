package io.penstock.testing.contract;

import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.engine.run.Attempt;
import io.penstock.testing.harness.End;
import io.penstock.testing.harness.FaultyWorker;
import io.penstock.testing.harness.FolderEnd;
import io.penstock.testing.harness.Jobs;
import io.penstock.testing.harness.Route;
import io.penstock.testing.harness.Subject;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What every source does. It needs no SQL, and its destination is a folder. */
@SuppressWarnings("NullAway.Init") // JUnit fills the fields.
abstract class SourceContract {
  private static final List<String> ROWS =
      IntStream.rangeClosed(1, 400).mapToObj(id -> id + "|v" + id).toList();

  private final Subject subject;
  private final Jobs jobs;
  private final End destination;
  private End source;
  private String[] job;

  SourceContract(Subject subject) {
    this.subject = subject;
    this.jobs = new Jobs(subject);
    this.destination = new FolderEnd(jobs.scratch());
  }

  abstract End newEnd();

  @BeforeEach
  void open() {
    source = newEnd();
    jobs.useDatastores(source.manifest("from") + destination.manifest("to"));
    job = Route.and(Route.and(source.asSource(ROWS), destination.asDestination()), "runKey: only");
  }

  @AfterEach
  void close() {
    jobs.close();
    source.close();
  }

  @Test
  void itsSlicesHoldEveryRowOnce() {
    jobs.command("plan", job).succeeded();
    assertThat(destination.rows()).isEmpty();
    assertThat(
            jobs.run(Route.and(job, "verify: Checksum"))
                .succeeded()
                .counted(400, 0, 0)
                .progress("slicesDone"))
        .isGreaterThan(1);
    assertThat(destination.rows()).containsExactlyInAnyOrderElementsOf(ROWS);
  }

  @Test
  void anotherWorkerReadsTheSlicesThatTheFirstHasPlanned() {
    try (FaultyWorker first =
        new FaultyWorker(
            subject.open(
                jobs.manifest(Route.and(job, "channel.concurrency: 1")), new Attempt("first", 1)),
            "Claim.commit"::equals,
            FaultyWorker.Fault.FREEZE)) {
      assertThat(first.awaitFault()).isTrue();
      jobs.run(job).succeeded().counted(400, 0, 0);
    }
    assertThat(destination.rows()).containsExactlyInAnyOrderElementsOf(ROWS);
  }
}
