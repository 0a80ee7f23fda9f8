package io.penstock.engine.run;

import io.penstock.engine.Logins;
import io.penstock.engine.throttle.Threads;
import io.penstock.job.Digests;
import io.penstock.job.Job;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What one worker is to do, and with what.
 *
 * @param runKey null for the job's latest run if that can go on, and otherwise a new one
 * @param stallTimeout how long a silent worker may hold a slice or a lock
 */
public record WorkerContext(
    Job job,
    Logins logins,
    @Nullable String runKey,
    Attempt attempt,
    Threads threads,
    Duration stallTimeout) {
  public static final Duration STALL_TIMEOUT = Duration.ofSeconds(45);

  /** The same worker at a part of its job. */
  public WorkerContext at(Job part, @Nullable String key, Threads own) {
    return new WorkerContext(part, logins, key, attempt, own, stallTimeout);
  }

  public String jobId() {
    return Digests.of(label());
  }

  /** The id of this job's run of some key. */
  public String runId(String key) {
    return runId(job.name(), key);
  }

  /** The same for any job of its namespace. */
  public String runId(String jobName, String key) {
    return Digests.of(Digests.of(place() + jobName) + "/" + key);
  }

  /** The id under which the job keeps its marks or loaded files, if it has any. */
  public @Nullable String stateId() {
    return job.source().stateKey().map(key -> Digests.of(place() + key)).orElse(null);
  }

  /** Names the job to an administrator who lists sessions. */
  public String label() {
    return place() + job.name();
  }

  private String place() {
    return (job.cluster() == null ? "" : job.cluster() + ":") + job.namespace() + "/";
  }
}
