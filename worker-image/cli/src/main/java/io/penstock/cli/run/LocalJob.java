package io.penstock.cli.run;

import io.penstock.api.SyncJobSpec;
import io.penstock.engine.connector.Attempt;
import io.penstock.engine.connector.Destination;
import io.penstock.engine.connector.Source;
import io.penstock.engine.run.RunSettings;
import io.penstock.engine.throttle.Threads;
import io.penstock.job.Verify;
import java.util.UUID;

/** A job from the command line's files, ready to connect. */
public record LocalJob(SyncJobSpec spec, Wiring wiring) {
  /** Work on both ends of a job. */
  @FunctionalInterface
  public interface Look<T> {
    T at(RunSettings settings, Source source, Destination destination);
  }

  public String name() {
    return wiring.job().name();
  }

  /** Opens both ends without registering an attempt, so that no run is disturbed. */
  public <T> T look(int threads, Look<T> look) {
    Attempt looking = new Attempt(UUID.randomUUID().toString(), 0);
    Verify verify = wiring.job().verify() == Verify.None ? Verify.Checksum : wiring.job().verify();
    Threads own = new Threads(wiring.job().channel().concurrency(), threads, threads, 0, 1);
    try (Source source = wiring.source(looking, own);
        Destination destination = wiring.destination(looking, own)) {
      return look.at(
          wiring.settings(wiring.job().runKey(), looking, own, verify), source, destination);
    }
  }
}
