package io.penstock.databases.write;

import static java.util.Objects.requireNonNull;

import io.penstock.databases.session.Session;
import io.penstock.engine.Failure;
import io.penstock.engine.run.Attempt;
import io.penstock.engine.run.RunPlan;
import io.penstock.job.Reason;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** A registered attempt's hold on its run's row. Each access checks the attempt's token. */
record RunHandle(
    LedgerTables tables,
    String id,
    Attempt attempt,
    List<String> supersededTags,
    AtomicReference<@Nullable RunPlan> knownPlan) {
  RunHandle(LedgerTables tables, String id, Attempt attempt, List<String> supersededTags) {
    this(tables, id, attempt, supersededTags, new AtomicReference<>());
  }

  /** The plan, once a read has shown one. It never changes. */
  RunPlan plan() {
    return requireNonNull(knownPlan.get());
  }

  TableRows tableRows() {
    return new TableRows(tables, id, plan());
  }

  RunRow read(Session session) throws SQLException {
    RunRow row =
        RunRow.byId(session, tables, id, knownPlan.get())
            .orElseThrow(
                () ->
                    Failure.permanent(
                        Reason.DestinationChanged,
                        "the run's row has been deleted from penstock_runs; empty the table and set"
                            + " a new runKey"));
    if (!row.attempt().equals(attempt.tag()) && row.record().finishedBy() == null) {
      throw Failure.superseded();
    }
    knownPlan.compareAndSet(null, row.record().plan());
    return row;
  }

  void update(Session session, String assignments, @Nullable Object... parameters)
      throws SQLException {
    if (!tryUpdate(session, assignments, "1 = 1", parameters)) {
      throw Failure.superseded();
    }
  }

  boolean tryUpdate(
      Session session, String assignments, String condition, @Nullable Object... parameters)
      throws SQLException {
    @Nullable Object[] all = Arrays.copyOf(parameters, parameters.length + 2);
    all[parameters.length] = id;
    all[parameters.length + 1] = attempt.tag();
    return session.update(
            "UPDATE "
                + tables.runs()
                + " SET "
                + assignments
                + " WHERE "
                + condition
                + " AND run_id = ? AND attempt = ?",
            all)
        == 1;
  }
}
