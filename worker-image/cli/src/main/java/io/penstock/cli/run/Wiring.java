package io.penstock.cli.run;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import io.penstock.api.ConversionsSpec;
import io.penstock.api.SyncJobSpec;
import io.penstock.api.resolve.ResolvedFiles;
import io.penstock.api.resolve.ResolvedJob;
import io.penstock.databases.SessionSettings;
import io.penstock.engine.connector.Attempt;
import io.penstock.engine.connector.Destination;
import io.penstock.engine.connector.Digests;
import io.penstock.engine.connector.RunIdentity;
import io.penstock.engine.connector.Source;
import io.penstock.engine.run.RunSettings;
import io.penstock.engine.run.VerifyLevel;
import io.penstock.engine.throttle.RateLimits;
import io.penstock.engine.throttle.Threads;
import io.penstock.engine.value.Spelling;
import io.penstock.engine.value.ValueRules;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.zip.Checksum;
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

  public RateLimits rates() {
    ResolvedJob.Throttle throttle = job.channel().throttle();
    List<RateLimits.Window> windows =
        throttle.windows().stream()
            .map(
                window ->
                    new RateLimits.Window(
                        Set.copyOf(window.days()),
                        window.fromMinute(),
                        window.toMinute(),
                        ZoneId.of(window.timeZone()),
                        window.mbps() * RateLimits.MB))
            .toList();
    return new RateLimits(
        limit(throttle.mbps()) * RateLimits.MB,
        throttle.perSlice(),
        limit(throttle.rowsPerSecond()),
        limit(throttle.bytesPerThread()),
        windows);
  }

  public ValueRules rules() {
    ConversionsSpec conversions = job.conversions();
    ResolvedFiles files = job.source().files();
    return new ValueRules(
        conversions.zeroDates() == ConversionsSpec.ZeroDates.SetNull,
        conversions.nulCharacters() == ConversionsSpec.NulCharacters.Strip,
        conversions.excessPrecision() == ConversionsSpec.ExcessPrecision.Round,
        ZoneId.of(job.source().locations().get(0).common().timeZone()),
        ZoneId.of(job.destination().location().common().timeZone()),
        files == null
            ? Spelling.PLAIN
            : new Spelling(
                files.spelling().dateFormat(),
                files.spelling().timestampFormat(),
                files.spelling().decimalSeparator(),
                files.spelling().groupingSeparator()));
  }

  public RunSettings settings(
      @Nullable String runKey, Attempt attempt, Threads threads, SyncJobSpec.Verify verify) {
    ResolvedJob.Channel channel = job.channel();
    return new RunSettings(
        new RunIdentity(job.namespace(), job.name(), runKey),
        attempt,
        job.fingerprint(),
        threads,
        rates(),
        requireNonNullElse(channel.dirtyLimit(), Long.MAX_VALUE),
        Duration.ofMinutes(channel.noTrafficTimeoutMinutes()),
        rules(),
        switch (verify) {
          case None -> null;
          case Count -> VerifyLevel.COUNT;
          case Checksum -> VerifyLevel.CHECKSUM;
        });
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

  private static double limit(@Nullable Number value) {
    return value == null ? RateLimits.NO_LIMIT : value.doubleValue();
  }
}
