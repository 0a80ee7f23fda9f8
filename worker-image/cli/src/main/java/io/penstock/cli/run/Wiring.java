package io.penstock.cli.run;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import io.penstock.api.resolve.ResolvedJob;
import io.penstock.databases.SessionSettings;
import io.penstock.engine.connector.Attempt;
import io.penstock.engine.connector.Destination;
import io.penstock.engine.connector.Digests;
import io.penstock.engine.connector.RunIdentity;
import io.penstock.engine.connector.Source;
import io.penstock.engine.run.RunSettings;
import io.penstock.engine.throttle.Threads;
import io.penstock.job.Verify;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Translates a resolved job into the engine's settings and connectors. */
public final class Wiring {
  private final ResolvedJob job;
  private final Logins logins;
  private final @Nullable Path claims;

  /**
   * Reads the job's Secrets, and fails if one is missing.
   *
   * @param claims the folder in which a pod's PersistentVolumeClaims are mounted
   */
  public Wiring(ResolvedJob job, Secrets secrets, @Nullable Path claims) {
    this.job = job;
    this.logins = new Logins(job.locations(), secrets);
    this.claims = claims;
  }

  public ResolvedJob job() {
    return job;
  }

  public Source source(Attempt attempt, Threads threads) {
    return job.source().files() == null
        ? new DatabaseEnds(job, logins).source(sessions(attempt, threads))
        : new FileEnds(job, logins, claims).source(threads);
  }

  public Destination destination(Attempt attempt, Threads threads) {
    String stateId =
        job.source().stateKey().map(key -> Digests.of(job.namespace() + "/" + key)).orElse(null);
    SessionSettings sessions = sessions(attempt, threads);
    return job.destination().files() == null
        ? new DatabaseEnds(job, logins).destination(stateId, sessions)
        : new FileEnds(job, logins, claims).destination(stateId, threads, sessions.stallTimeout());
  }

  public RunSettings settings(
      @Nullable String runKey, Attempt attempt, Threads threads, Verify verify) {
    ResolvedJob.Channel channel = job.channel();
    return new RunSettings(
        new RunIdentity(job.namespace(), job.name(), runKey),
        attempt,
        job.fingerprint(),
        threads,
        channel.rates(),
        channel.dirtyLimit(),
        channel.noTrafficTimeout(),
        job.rules(),
        verify);
  }

  /** The name under which a job's one feed goes to its destination. */
  static String targetName(ResolvedJob job) {
    return requireNonNullElse(job.destination().table(), "rows");
  }

  static <T> Set<T> chosen(Map<T, Boolean> options) {
    return options.keySet().stream().filter(options::get).collect(toSet());
  }

  private SessionSettings sessions(Attempt attempt, Threads threads) {
    Duration stallTimeout =
        Duration.ofSeconds(
            Long.getLong("penstock.stallSeconds", SessionSettings.STALL_TIMEOUT.toSeconds()));
    return new SessionSettings(
        attempt.tag(), job.namespace() + "/" + job.name(), threads.own(), stallTimeout);
  }
}
