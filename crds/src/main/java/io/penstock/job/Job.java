package io.penstock.job;

import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A SyncJob with its Datastores, parameters and defaults filled in. It names Secrets and holds
 * none.
 *
 * @param fingerprint a digest of what is copied
 */
public record Job(
    @Nullable String cluster,
    String namespace,
    String name,
    @Nullable String runKey,
    String fingerprint,
    Input source,
    Output destination,
    ValueRules rules,
    Verify verify,
    Channel channel,
    Resources resources) {

  /** The channel's controls. With no dirty limit, that is {@link Long#MAX_VALUE}. */
  public record Channel(
      int concurrency,
      int minConcurrency,
      int threadsPerWorker,
      RateLimits rates,
      long dirtyLimit,
      Duration noTrafficTimeout) {}

  /** Those of each worker. */
  public record Resources(int milliCpu, int memoryMb) {}

  /** The sources' Datastores, and then the destination's. */
  public List<Location> locations() {
    return Stream.concat(source.locations().stream(), Stream.of(destination.location())).toList();
  }

  /** Every key of a Secret that a worker must read. */
  public List<Location.SecretKey> secrets() {
    return locations().stream()
        .flatMap(Location::secrets)
        .filter(Objects::nonNull)
        .distinct()
        .toList();
  }

  public List<String> secretNames() {
    return secrets().stream().map(Location.SecretKey::secret).distinct().toList();
  }

  /** Whether each of the source's tables goes to one of its own. */
  public boolean copiesManyTables() {
    return source instanceof Input.Sql sql && sql.scope() instanceof Input.Tables;
  }

  /** The name under which any other job's rows go to the destination. */
  public String tableName() {
    return destination instanceof Output.Tables tables && tables.table() != null
        ? tables.table()
        : "rows";
  }

  /** Whether each of its source's Datastores is read as one snapshot. */
  public boolean readsSnapshots() {
    return source instanceof Input.Sql sql && sql.consistency() == Consistency.Snapshot;
  }

  /** Whether one snapshot serves the whole run, and so also what follows the copy. */
  public boolean keepsItsSnapshot() {
    return readsSnapshots() && source.locations().size() == 1;
  }

  public boolean mirrors() {
    return destination.mode() == Mode.Mirror;
  }
}
