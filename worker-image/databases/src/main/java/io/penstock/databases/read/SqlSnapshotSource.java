package io.penstock.databases.read;

import io.penstock.databases.dialect.SqlDatabase;
import io.penstock.databases.session.SharedSnapshot;
import io.penstock.databases.session.Snapshots;
import io.penstock.engine.run.WorkerContext;
import io.penstock.engine.spi.SnapshotSource;
import io.penstock.engine.spi.SourceTable;
import io.penstock.job.Job;
import io.penstock.job.RateLimits;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The snapshot that a source holds, in one of its databases at a time. */
final class SqlSnapshotSource implements SnapshotSource {
  /** Sockets may buffer this much, which a slow reader takes in without a word to the server. */
  private static final double BUFFERED_BYTES = 16 << 20;

  private static final int SHORT_ROW_BYTES = 20;

  private final Job job;
  private final Function<String, SqlDatabase> databases;
  private volatile Map.@Nullable Entry<String, SharedSnapshot> snapshot;

  SqlSnapshotSource(Job job, Function<String, SqlDatabase> databases) {
    this.job = job;
    this.databases = databases;
  }

  @Override
  public Snapshot take(String datastore, List<SourceTable> tables, int connections) {
    List<SourceQuery> queries =
        tables.stream()
            .flatMap(table -> ((SqlSourceTable) table).parts().stream())
            .filter(part -> part.datastore().equals(datastore))
            .map(Part::query)
            .toList();
    List<String> names = queries.stream().flatMap(query -> query.quotedName().stream()).toList();
    try {
      Snapshots.Taken taken =
          newSnapshot(datastore)
              .take(
                  new Snapshots.Scope(
                      names.size() == queries.size() ? names : List.of(),
                      queries.stream().map(SourceQuery::probe).toList(),
                      job.changes().isPresent()),
                  connections);
      // A view, a filter or an expression may depend on the time, or on another server.
      boolean stored =
          queries.stream()
              .allMatch(
                  query ->
                      !query.computes() && query.storedTable().isPresent() && !query.isFiltered());
      return new Snapshot(
          taken.token(), stored ? taken.state() : "", taken.note(), taken.position());
    } catch (SQLException e) {
      throw databases.apply(datastore).failureWithoutRows("taking the snapshot", e);
    }
  }

  @Override
  public int join(String datastore, String token) {
    SharedSnapshot shared = snapshotOf(datastore);
    try {
      if (shared == null || !shared.has(token)) {
        shared = newSnapshot(datastore);
        shared.join(token);
      }
      return shared.readers();
    } catch (SQLException e) {
      throw databases.apply(datastore).failureWithoutRows("joining the snapshot", e);
    }
  }

  @Override
  public void attend(String datastore) {
    if (snapshotOf(datastore) != null) {
      return;
    }
    release();
    SqlDatabase database = databases.apply(datastore);
    try {
      if (database.with(
          "looking for the snapshot", session -> database.snapshots().isGathering(session))) {
        newSnapshot(datastore).attend();
      }
    } catch (SQLException e) {
      release();
      throw database.failureWithoutRows("joining the snapshot", e);
    }
  }

  @Override
  public void release() {
    Optional.ofNullable(snapshot).ifPresent(held -> held.getValue().close());
    snapshot = null;
  }

  private @Nullable SharedSnapshot snapshotOf(String datastore) {
    Map.Entry<String, SharedSnapshot> held = snapshot;
    return held != null && held.getKey().equals(datastore) ? held.getValue() : null;
  }

  /**
   * A slowly throttled reader may have been taken for frozen, so later attempts give it the time
   * that it needs.
   */
  private SharedSnapshot newSnapshot(String datastore) {
    release();
    SqlDatabase database = databases.apply(datastore);
    WorkerContext context = database.context();
    RateLimits rates = job.channel().rates();
    int threads = context.threads().requested();
    double slowest =
        Math.min(rates.slowestThread(threads), rates.rows() / threads * SHORT_ROW_BYTES);
    Duration slow =
        Duration.ofSeconds(
            context.attempt().number() > 1
                ? (long) Math.min(BUFFERED_BYTES / slowest, (double) TimeUnit.DAYS.toSeconds(7))
                : 0);
    SharedSnapshot shared =
        new SharedSnapshot(
            database,
            database.snapshots(),
            Collections.max(List.of(slow, context.stallTimeout().multipliedBy(2))));
    snapshot = Map.entry(datastore, shared);
    return shared;
  }
}
