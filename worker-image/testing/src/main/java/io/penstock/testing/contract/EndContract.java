package io.penstock.testing.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.penstock.engine.run.Attempt;
import io.penstock.testing.harness.CommandProcess;
import io.penstock.testing.harness.End;
import io.penstock.testing.harness.FaultyWorker;
import io.penstock.testing.harness.FolderEnd;
import io.penstock.testing.harness.Jobs;
import io.penstock.testing.harness.Route;
import io.penstock.testing.harness.Subject;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.commons.lang3.ThreadUtils;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What a Datastore does that the tests know only as an {@link End}. */
public abstract class EndContract {
  private static final List<String> MANY =
      IntStream.rangeClosed(1, 3000).mapToObj(id -> id + "|v" + id).toList();

  private final Subject subject;

  protected EndContract(Subject subject) {
    this.subject = subject;
  }

  protected abstract End newEnd();

  @Nested
  class AsSource extends SourceContract {
    AsSource() {
      super(subject);
    }

    @Override
    End newEnd() {
      return EndContract.this.newEnd();
    }
  }

  @Nested
  class AsDestination extends DestinationContract {
    AsDestination() {
      super(subject);
    }

    @Override
    End newEnd() {
      return EndContract.this.newEnd();
    }
  }

  @Test
  @Tag("faults")
  void everyRowArrivesOnceThoughItsProcessIsKilled() {
    Random random = new Random(Long.getLong("penstock.seed", 1));
    try (Jobs jobs = new Jobs(subject);
        End destination = newEnd()) {
      String[] job = Route.and(manyRows(jobs, destination), "channel.concurrency: 2");
      destination.releaseForAnotherProcess();
      for (int kill = 0; kill < Integer.getInteger("penstock.faults", 8) / 20 + 2; kill++) {
        try (CommandProcess process =
            new CommandProcess(
                jobs.manifest(Route.and(job, "channel.throttle.rowsPerSecond: 1200")))) {
          await()
              .atMost(Duration.ofMinutes(2))
              .until(() -> process.log().contains("copying") || !process.isAlive());
          assertThat(process.isAlive() || kill > 0).as(process.log()).isTrue();
          ThreadUtils.sleepQuietly(Duration.ofMillis(random.nextInt(600, 2000)));
        }
      }
      jobs.run(job).succeeded().counted(MANY.size(), 0, 0);
      assertThat(destination.rows()).containsExactlyInAnyOrderElementsOf(MANY);
    }
  }

  @Test
  void severalWorkersShareARun() {
    try (Jobs jobs = new Jobs(subject);
        End destination = newEnd()) {
      Path manifest =
          jobs.manifest(
              Route.and(
                  manyRows(jobs, destination),
                  "channel.concurrency: 2",
                  "channel.throttle.rowsPerSecond: 1500"));
      assertTwoWorkersShare(manifest, MANY.size());
      assertThat(destination.rows()).containsExactlyInAnyOrderElementsOf(MANY);
    }
  }

  protected void assertTwoWorkersShare(Path manifest, long rows) {
    List<FaultyWorker> workers =
        IntStream.range(0, 2)
            .mapToObj(
                worker ->
                    new FaultyWorker(
                        subject.open(manifest, new Attempt("shared", 1), worker, 2),
                        call -> false,
                        FaultyWorker.Fault.CUT))
            .toList();
    assertThat(workers)
        .allSatisfy(
            worker -> {
              assertThat(worker.outcome().message()).contains("wrote " + rows + " rows");
              assertThat(worker.rowsRead()).isBetween(1L, rows - 1);
            });
  }

  private static String[] manyRows(Jobs jobs, End destination) {
    End source = new FolderEnd(jobs.scratch());
    jobs.useDatastores(source.manifest("from") + destination.manifest("to"));
    return Route.and(Route.and(source.asSource(MANY), destination.asDestination()), "runKey: only");
  }
}
