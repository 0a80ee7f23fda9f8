package io.penstock.testing.harness;

import io.penstock.engine.run.Attempt;
import io.penstock.engine.run.WorkerContext;
import io.penstock.engine.spi.Destination;
import io.penstock.engine.spi.Source;
import java.nio.file.Path;

/** The product under test: its command, and the workers that the command would start. */
public interface Subject extends CommandRunner {
  /** What a worker is made of. */
  record Parts(WorkerContext context, Source source, Destination destination) {}

  /** Those of one among so many workers of a manifest's job. */
  Parts open(Path manifest, Attempt attempt, int worker, int workers);

  default Parts open(Path manifest, Attempt attempt) {
    return open(manifest, attempt, 0, 1);
  }
}
