package io.penstock.engine.run;

import io.penstock.engine.Digests;
import org.jspecify.annotations.Nullable;

/**
 * A run. With no key, it is the job's latest run if that is unfinished and has not failed its
 * verification, and otherwise a new one.
 */
public record RunIdentity(String namespace, String name, @Nullable String runKey) {
  public String jobId() {
    return Digests.of(namespace + "/" + name);
  }

  /** The id of this job's run of some key. */
  public String runId(String key) {
    return Digests.of(jobId() + "/" + key);
  }
}
