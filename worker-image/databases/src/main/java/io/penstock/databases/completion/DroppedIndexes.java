package io.penstock.databases.completion;

import io.penstock.databases.destination.TargetTables;
import io.penstock.databases.dialect.Schema;
import io.penstock.databases.dialect.SqlDatabase;
import io.penstock.databases.dialect.TableName;
import io.penstock.databases.session.Errors;
import io.penstock.databases.session.Session;
import io.penstock.databases.session.SqlConsumer;
import io.penstock.engine.Failure;
import io.penstock.engine.Json;
import io.penstock.engine.run.RunPlan;
import io.penstock.engine.slice.Checkpoint;
import io.penstock.engine.spi.JobState;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The indexes that loads do without. Each is in the ledger from before it is dropped until it is
 * back, where any job that loads its table finds it.
 */
public record DroppedIndexes(SqlDatabase database, TargetTables tables) {
  private static final Logger LOG = LoggerFactory.getLogger(DroppedIndexes.class);

  /** The names in the ledger's JSON are a stored format. */
  private record Dropped(Checkpoint stored, String job, TableName table, String creation) {
    static Dropped of(Checkpoint stored) {
      return Json.read(
          stored.value(),
          json ->
              new Dropped(
                  stored,
                  json.required("job").asText(),
                  new TableName(json.required("schema").asText(), json.required("table").asText()),
                  json.required("sql").asText()));
    }

    String name() {
      return stored.column();
    }

    String describe() {
      return "index " + name() + " of " + table;
    }
  }

  /**
   * Drops the plain indexes of a plan's empty tables. One that the server will not give up stays.
   */
  public void drop(RunPlan plan) {
    JobState state = state();
    for (RunPlan.Table planned : plan.tables().stream().filter(RunPlan.Table::wasEmpty).toList()) {
      TableName table = tables.target(planned.name()).name();
      holding(
          List.of(table),
          session -> {
            for (Schema.PlainIndex index :
                database.dialect().schema().plainIndexes(session, table)) {
              String job = database.context().jobId();
              state.remember(
                  job,
                  new Checkpoint(
                      Checkpoint.id(table.schema(), table.name(), index.name(), ""),
                      table.toString(),
                      index.name(),
                      Json.write(
                          Map.of(
                              "job",
                              job,
                              "schema",
                              table.schema(),
                              "table",
                              table.name(),
                              "sql",
                              index.creation()))));
              dropIfAllowed(session, table, index);
            }
          });
      tables.forget(planned.name());
    }
  }

  /** The job's own, in words. */
  public List<String> list() {
    return among(state(), Set.of()).stream()
        .filter(index -> !isInPlace(index))
        .map(Dropped::describe)
        .toList();
  }

  /**
   * Builds the job's own, and those that any job has dropped from some tables, by their full names.
   * It says which no longer fit their tables, if any.
   */
  public Optional<String> restore(Set<String> loaded, SideBySide connections) {
    Queue<String> unfit = new ConcurrentLinkedQueue<>();
    Queue<Failure> failures = new ConcurrentLinkedQueue<>();
    JobState state = state();
    List<TableName> lacking = among(state, loaded).stream().map(Dropped::table).distinct().toList();
    if (!lacking.isEmpty()) {
      holding(
          lacking,
          same ->
              connections.forEach(
                  among(state, loaded).stream()
                      .filter(index -> lacking.contains(index.table))
                      .toList(),
                  (session, index) -> {
                    try {
                      if (!build(session, index)) {
                        LOG.warn("its table has changed, so this is left out: {}", index.creation);
                        unfit.add(index.creation);
                      }
                      state.forget(index.stored);
                    } catch (Failure e) {
                      // One that cannot be built must not keep the others away.
                      failures.add(e);
                    }
                  }));
      tables.forget();
    }
    if (!failures.isEmpty()) {
      throw failures.remove();
    }
    return Optional.of(
            "these dropped indexes no longer fit their tables, and are left out: "
                + String.join("; ", unfit))
        .filter(words -> !unfit.isEmpty());
  }

  private void dropIfAllowed(Session session, TableName table, Schema.PlainIndex index)
      throws SQLException {
    try {
      database.dialect().schema().drop(session, table, index);
    } catch (SQLException e) {
      if (database.dialect().errors().kindOf(e) == Errors.Kind.CONNECTION_LOST) {
        throw e;
      }
      LOG.warn(
          "the load keeps index {} of {}, which the server would not drop: {}",
          index.name(),
          table,
          e.getMessage());
    }
  }

  /**
   * Returns whether it is in place. A killed worker's statement may still be at work in the server,
   * and win.
   */
  private boolean build(Session session, Dropped index) {
    try {
      if (!isMissing(index)) {
        return isInPlace(index);
      }
      LOG.info("building {}", index.describe());
      session.patiently(() -> session.execute(index.creation));
      return true;
    } catch (SQLException e) {
      Errors.Kind kind = database.dialect().errors().kindOf(e);
      if (kind != Errors.Kind.CONNECTION_LOST
          && (kind == Errors.Kind.MISSING || !isMissing(index))) {
        return isInPlace(index);
      }
      Failure cause = database.failure("building " + index.describe(), e);
      throw new Failure(
          cause.reason(),
          cause.kind(),
          cause.getMessage()
              + ". The ledger keeps its definition; mend the cause, then retry or run `penstock"
              + " clean`");
    }
  }

  private boolean isInPlace(Dropped index) {
    return tables.lookUp(index.table).isPresent()
        && database
            .with(
                "reading the catalog",
                session -> database.dialect().schema().plainIndexes(session, index.table))
            .contains(new Schema.PlainIndex(index.name(), index.creation));
  }

  /** Whether its table is there, and its name is free. */
  private boolean isMissing(Dropped index) {
    return tables.lookUp(index.table).isPresent()
        && !database
            .with(
                "reading the catalog",
                session -> database.dialect().schema().partsOf(session, index.table))
            .contains(index.name());
  }

  private List<Dropped> among(JobState state, Set<String> loaded) {
    return state.all().stream()
        .map(Dropped::of)
        .filter(
            index ->
                index.job.equals(database.context().jobId())
                    || loaded.contains(index.table.toString()))
        .toList();
  }

  /** Otherwise one job could forget an index as built that another has just dropped. */
  private void holding(List<TableName> locked, SqlConsumer<Session> work) {
    database.run(
        "changing indexes",
        session -> {
          List<UUID> held = new ArrayList<>();
          try {
            for (UUID lock :
                locked.stream()
                    .map(table -> tables.ledger().lock("indexes " + table))
                    .sorted()
                    .toList()) {
              session.lock(lock, database.context().job().destination().sql().timeout());
              held.add(lock);
            }
            work.accept(session);
          } finally {
            held.forEach(session::unlock);
          }
        });
  }

  private JobState state() {
    return tables.ledger().sharedState("dropped indexes");
  }
}
