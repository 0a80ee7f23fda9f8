package io.penstock.api.resolve;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.penstock.api.ColumnSpec;
import io.penstock.api.ConversionsSpec;
import io.penstock.api.DatastoreSpec;
import io.penstock.api.DestinationSpec;
import io.penstock.api.RunMemo;
import io.penstock.api.WorkerSpec;
import java.time.DayOfWeek;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A job with its Datastores, parameters and defaults filled in. It names Secrets and holds none.
 */
public record ResolvedJob(
    String namespace,
    String name,
    @Nullable String runKey,
    Database sourceDatabase,
    Selection source,
    Database destinationDatabase,
    Target destination,
    ConversionsSpec conversions,
    Channel channel,
    Pods pods) {

  public enum Product {
    POSTGRES,
    MYSQL
  }

  public record SecretKey(String secret, String key) {}

  public record Database(
      String datastore,
      Product product,
      String host,
      int port,
      String database,
      SecretKey username,
      SecretKey password,
      DatastoreSpec.TlsMode tlsMode,
      @Nullable SecretKey ca,
      @Nullable String ledgerSchema,
      int connectRetries,
      String timeZone) {

    public String endpoint() {
      return host + ":" + port;
    }
  }

  /** What is read. With no columns, all are. */
  public record Selection(
      @Nullable String schema,
      @Nullable String table,
      @Nullable String query,
      @Nullable String where,
      @Nullable String splitKey,
      List<ColumnSpec> columns) {}

  public record Target(
      @Nullable String schema,
      String table,
      DestinationSpec.Mode mode,
      List<String> keys,
      @Nullable String overwriteWhere,
      boolean allowEmpty,
      List<String> preSql,
      List<String> postSql,
      int sqlTimeoutMinutes) {}

  /** The channel's controls. With no dirty limit, any number of rows may be dirty. */
  public record Channel(
      int concurrency,
      int minConcurrency,
      int threadsPerWorker,
      Throttle throttle,
      @Nullable Long dirtyLimit,
      int noTrafficTimeoutMinutes) {}

  public record Throttle(
      @Nullable Double mbps,
      boolean perSlice,
      @Nullable Long rowsPerSecond,
      @Nullable Long bytesPerThread,
      List<Window> windows) {}

  public record Window(
      List<DayOfWeek> days, int fromMinute, int toMinute, String timeZone, double mbps) {}

  public record Pods(int milliCpu, int memoryMb, WorkerSpec placement) {}

  /**
   * A digest of what is copied. A run's ledger keeps it, so what goes into it must never change.
   */
  public String fingerprint() {
    List<@Nullable Object> parts = new ArrayList<>();
    Collections.addAll(
        parts,
        sourceDatabase.datastore,
        sourceDatabase.database,
        source.schema,
        source.table,
        source.query,
        source.where,
        source.splitKey,
        source.columns.size());
    source.columns.forEach(
        column ->
            Collections.addAll(
                parts, column.name(), column.from(), column.value(), column.expression()));
    Collections.addAll(
        parts,
        destinationDatabase.datastore,
        destinationDatabase.database,
        destinationDatabase.ledgerSchema,
        destination.schema,
        destination.table,
        destination.mode,
        destination.overwriteWhere,
        destination.keys.size());
    parts.addAll(destination.keys);
    parts.addAll(destination.preSql);
    return digest(
        parts.stream()
            .map(part -> part == null ? "-" : part.toString().length() + ":" + part)
            .collect(joining()));
  }

  public RunMemo.Digests digests() {
    return new RunMemo.Digests(
        fingerprint(),
        digest(Wire.write(this)),
        digest(Wire.write(List.of(sourceDatabase, destinationDatabase))));
  }

  /** The Secrets that a worker needs. */
  public List<String> secretNames() {
    return Stream.of(sourceDatabase, destinationDatabase)
        .flatMap(database -> Stream.of(database.password, database.ca))
        .filter(Objects::nonNull)
        .map(SecretKey::secret)
        .distinct()
        .toList();
  }

  private static String digest(String text) {
    return UUID.nameUUIDFromBytes(text.getBytes(UTF_8)).toString().replace("-", "");
  }
}
