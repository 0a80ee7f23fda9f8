package io.penstock.api.resolve;

import io.penstock.api.RunMemo;
import io.penstock.api.WorkerSpec;
import io.penstock.job.Location;
import io.penstock.job.RateLimits;
import io.penstock.job.ValueRules;
import io.penstock.job.Verify;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A job with its Datastores, parameters and defaults filled in. It names Secrets and holds none.
 */
public record ResolvedJob(
    String namespace,
    String name,
    @Nullable String runKey,
    ResolvedSource source,
    ResolvedTarget destination,
    ValueRules rules,
    Verify verify,
    Channel channel,
    Pods pods) {

  /** The channel's controls. With no dirty limit, that is {@link Long#MAX_VALUE}. */
  public record Channel(
      int concurrency,
      int minConcurrency,
      int threadsPerWorker,
      RateLimits rates,
      long dirtyLimit,
      Duration noTrafficTimeout) {}

  public record Pods(int milliCpu, int memoryMb, WorkerSpec placement) {}

  /** A digest of what is copied. */
  public String fingerprint() {
    return Fingerprint.of(source, destination);
  }

  public RunMemo.Digests digests() {
    return new RunMemo.Digests(
        fingerprint(),
        RunMemo.Digests.MODEL + Fingerprint.digest(Wire.write(this)),
        Fingerprint.digest(Wire.write(locations())));
  }

  /** The sources' Datastores, and then the destination's. */
  public List<Location> locations() {
    return Stream.concat(source.locations().stream(), Stream.of(destination.location())).toList();
  }

  /** The Secrets that a worker needs. */
  public List<String> secretNames() {
    return locations().stream()
        .flatMap(Location::secrets)
        .filter(Objects::nonNull)
        .map(Location.SecretKey::secret)
        .distinct()
        .toList();
  }
}
