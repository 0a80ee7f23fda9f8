package io.penstock.job;

import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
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
      int writers,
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

  /** What a user should know about a source that has no snapshots; empty for any other. */
  public String noteOnConsistency() {
    return source instanceof Input.Sql sql
            && !sql.locations().get(0).product().has(Product.Feature.SNAPSHOTS)
        ? "the source has no snapshots, so each slice shows the moment when it is read"
        : "";
  }

  /** Whether one snapshot serves the whole run, and so also what follows the copy. */
  public boolean keepsItsSnapshot() {
    return readsSnapshots() && source.locations().size() == 1;
  }

  public Optional<Input.Changes> changes() {
    return Optional.ofNullable(source instanceof Input.Sql sql ? sql.changes() : null);
  }

  /** Whether it goes on until someone stops it. */
  public boolean isEndless() {
    return changes().filter(changes -> !changes.stopWhenCaughtUp()).isPresent();
  }

  /**
   * A part of a real-time job, which writes some tables in a mode of its own. Any of them may be
   * empty.
   */
  public Job part(Input.Scope scope, Mode mode, Verify level) {
    Input.Sql from = (Input.Sql) source;
    Output.Tables to = (Output.Tables) destination;
    Set<Output.Option> options =
        EnumSet.of(Output.Option.ALLOW_EMPTY, Output.Option.DEFER_FOREIGN_KEYS);
    options.addAll(to.options());
    return new Job(
        cluster,
        namespace,
        name,
        runKey,
        fingerprint,
        new Input.Sql(
            from.locations(),
            from.schema(),
            scope,
            null,
            from.splitKey(),
            from.columns(),
            null,
            from.changes(),
            from.consistency()),
        new Output.Tables(
            to.location(),
            to.schema(),
            to.schemas(),
            to.table(),
            mode,
            to.keys(),
            to.columnOrder(),
            null,
            options,
            to.creation(),
            to.sql()),
        rules,
        level,
        channel,
        resources);
  }

  /** The same with no thread faster than so many bytes a second. */
  public Job slowedTo(long bytesPerThread) {
    RateLimits own = channel.rates;
    RateLimits rates =
        new RateLimits(
            own.bytes(),
            own.perSlice(),
            own.rows(),
            Math.min(own.bytesPerThread(), (double) bytesPerThread),
            own.windows());
    return new Job(
        cluster,
        namespace,
        name,
        runKey,
        fingerprint,
        source,
        destination,
        rules,
        verify,
        new Channel(
            channel.concurrency,
            channel.minConcurrency,
            channel.threadsPerWorker,
            channel.writers,
            rates,
            channel.dirtyLimit,
            channel.noTrafficTimeout),
        resources);
  }

  public boolean mirrors() {
    return destination.mode() == Mode.Mirror;
  }

  /**
   * Whether each run must bring only the rows that no earlier one has, since nothing replaces a
   * row.
   */
  public boolean appendsByMarks() {
    return destination.mode() == Mode.Insert
        && source instanceof Input.Sql sql
        && sql.incremental() != null
        && !sql.incremental().backfill();
  }

  /**
   * What a worker's memory leaves for the heap. The JVM needs the rest, and so does each thread for
   * its stack and its codecs.
   */
  public int heapMb() {
    int memory = resources.memoryMb();
    int threads = Math.max(channel.writers(), channel.threadsPerWorker());
    boolean hasFiles = source instanceof Input.Files || destination instanceof Output.Files;
    return Math.max(
        memory / 2,
        Math.min(memory * 3 / 4, memory - 120 - (hasFiles ? 2 * threads : threads / 2)));
  }
}
