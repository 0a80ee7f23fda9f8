package io.penstock.databases.write;

import static java.util.Objects.requireNonNull;

import io.penstock.databases.dialect.Bulk;
import io.penstock.databases.dialect.SqlDatabase;
import io.penstock.databases.session.Errors;
import io.penstock.databases.session.Session;
import io.penstock.databases.session.SqlSupplier;
import io.penstock.engine.Failure;
import io.penstock.engine.rows.Batch;
import io.penstock.engine.spi.RowWriter;
import io.penstock.engine.value.Cause;
import io.penstock.engine.value.Refusal;
import io.penstock.job.Reason;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Writes batches in a job's mode, inside an open transaction. It first sorts the rows by their
 * keys, as a set, so that new rows always take the plain bulk path and a duplicate costs no round
 * trip.
 */
final class ModeWriter implements RowWriter {
  /** Screening fewer rows than this costs more than having them refused. */
  private static final int FEWEST_TO_SCREEN = 8;

  private final SqlDatabase database;
  private final Session session;
  private final WritePlan plan;
  private final TempTable temp;
  private final Bulk.Into into;
  private final @Nullable ReadBack readBack;
  private final Batch chosen;
  private final Savepoint savepoint;
  private @Nullable Map<String, List<String>> constraints;

  ModeWriter(SqlDatabase database, Session session, Savepoint savepoint, WritePlan plan) {
    this.savepoint = savepoint;
    this.database = database;
    this.session = session;
    this.plan = plan;
    this.temp = new TempTable(session, database.dialect(), plan);
    this.into = plan.into(database.syntax());
    this.readBack =
        plan.triggers().checksValues() || plan.triggers().routesRows()
            ? new ReadBack(session, database.dialect(), plan)
            : null;
    this.chosen = new Batch(plan.columns().size());
  }

  @Override
  public @Nullable Refusal write(Batch batch, int from, int to, Exceptions exceptions) {
    try {
      Refusal refusal = tryWrite(batch, from, to, exceptions);
      boolean duplicate = refusal != null && refusal.cause() == Cause.DuplicateKey;
      boolean startsScreening =
          duplicate
              && plan.screening()
                  .compareAndSet(WritePlan.Screening.NOT_YET, WritePlan.Screening.ON);
      // Another session may have added or removed a key since it was looked up.
      boolean raced =
          refusal != null
              && plan.mode().usesConflictKey()
              && (duplicate || refusal.cause() == Cause.RefusedByTrigger);
      return startsScreening || raced ? tryWrite(batch, from, to, exceptions) : refusal;
    } catch (SQLException e) {
      throw database.failure("writing rows", e);
    }
  }

  @Override
  public Optional<BitSet> writeTogether(Iterable<Batch> batches) {
    try {
      savepoint.set();
      Optional<BitSet> added = unlessRefused(() -> temp.insertNew(batches)).flatMap(rows -> rows);
      if (added.isEmpty()) {
        savepoint.goBack();
      } else if (readBack != null) {
        int first = 0;
        for (Batch batch : batches) {
          int offset = first;
          checkValues(
              batch, IntStream.range(0, batch.rows()).filter(row -> added.get().get(offset + row)));
          first += batch.rows();
        }
      }
      return added;
    } catch (SQLException e) {
      if (database.dialect().errors().kindOf(e) == Errors.Kind.PERMISSION) {
        throw Failure.permanent(
            Reason.PermissionDenied,
            "some rows of "
                + plan.table().name()
                + " refer to each other, for which the destination's login needs the right to"
                + " create temporary tables, and on MySQL SELECT on the tables that this one refers"
                + " to; grant that, then retry");
      }
      throw database.failure("writing rows that refer to each other", e);
    }
  }

  /** As {@link io.penstock.engine.spi.SliceWriter#writeRaw}. */
  boolean writeRaw(Batch rows) {
    Bulk.Raw raw = database.bulk().raw().orElseThrow();
    try {
      boolean stored =
          unlessRefused(
                  () ->
                      plan.changesRows()
                          ? temp.updateRaw(raw, rows)
                          : raw.load(session, into.table(), plan.columns(), rows))
              .equals(Optional.of((long) rows.rows()));
      plan.hasMetRefusal().compareAndSet(false, !stored);
      return stored;
    } catch (SQLException e) {
      throw database.failure("writing rows", e);
    }
  }

  private <T> Optional<T> unlessRefused(SqlSupplier<T> write) throws SQLException {
    try {
      return Optional.of(session.sending(write));
    } catch (SQLException e) {
      if (database.dialect().errors().complaint(e, plan.names()) == null) {
        throw e;
      }
      return Optional.empty();
    }
  }

  private @Nullable Refusal tryWrite(Batch batch, int from, int to, Exceptions exceptions)
      throws SQLException {
    savepoint.set();
    RowActions actions = new RowActions(batch, from, to);
    Refusal refusal;
    try {
      if (session.sending(() -> sendAndCheck(actions))) {
        actions.report(exceptions);
        return null;
      }
      refusal =
          new Refusal(
              null,
              Cause.RefusedByTrigger,
              "the server did not store the row; a trigger or rule dropped it");
      savepoint.goBack();
    } catch (SQLException e) {
      Errors errors = database.dialect().errors();
      if (actions.isScreening() && errors.kindOf(e) == Errors.Kind.PERMISSION) {
        plan.screening().set(WritePlan.Screening.IMPOSSIBLE);
        savepoint.goBack();
        return tryWrite(batch, from, to, exceptions);
      }
      Errors.Complaint complaint = errors.complaint(e, plan.names());
      if (complaint == null) {
        throw e;
      }
      savepoint.goBack();
      refusal = new Refusal(columnOf(complaint), complaint.cause(), complaint.detail());
    } finally {
      chosen.clear();
    }
    return refusal;
  }

  /**
   * The server does not count a row that a trigger has put into another table, so those are looked
   * for.
   */
  private boolean sendAndCheck(RowActions actions) throws SQLException {
    if (readBack == null) {
      return send(actions);
    }
    readBack.noteEnd();
    boolean counted = send(actions);
    IntStream stored =
        IntStream.concat(
            actions.rows(RowActions.Action.INSERT),
            plan.changesRows() ? actions.rows(RowActions.Action.UPDATE) : IntStream.empty());
    if (counted) {
      checkValues(actions.batch(), stored);
      return true;
    }
    return plan.triggers().routesRows() && finds(actions.batch(), stored);
  }

  private void checkValues(Batch batch, IntStream stored) throws SQLException {
    if (plan.triggers().checksValues() && !finds(batch, stored)) {
      throw plan.triggers().changedAValue();
    }
  }

  private boolean finds(Batch batch, IntStream rows) throws SQLException {
    chosen.clear();
    rows.forEach(row -> chosen.copyRow(batch, row));
    boolean found = chosen.rows() == 0 || requireNonNull(readBack).finds(chosen);
    chosen.clear();
    return found;
  }

  /** Returns whether the server stored every row that it was sent. */
  private boolean send(RowActions actions) throws SQLException {
    boolean repeats = false;
    if (plan.mode().usesConflictKey()) {
      repeats = sortByConflictKey(actions);
      if (!temp.update(actions)) {
        return false;
      }
    }
    // A row that stands in for its repeats must not be rejected here, or they would be lost with
    // it.
    if (plan.screening().get() == WritePlan.Screening.ON
        && !repeats
        && actions.count(RowActions.Action.INSERT) >= FEWEST_TO_SCREEN) {
      screen(actions);
    }
    int count = actions.count(RowActions.Action.INSERT);
    Bulk bulk = database.bulk();
    if (count == actions.to() - actions.from()) {
      return bulk.load(session, into, actions.batch(), actions.from(), actions.to()) == count;
    }
    actions.rows(RowActions.Action.INSERT).forEach(row -> chosen.copyRow(actions.batch(), row));
    return count == 0 || bulk.load(session, into, chosen, 0, count) == count;
  }

  /** Returns whether the batch repeats a key. */
  private boolean sortByConflictKey(RowActions actions) throws SQLException {
    Refusal collision =
        new Refusal(
            String.join(", ", plan.names(plan.conflictKey())),
            Cause.KeyCollision,
            "the destination's collation takes the key for a different one that is already there");
    boolean updates = plan.mode().updates();
    if (plan.needsNoLookUp(database.bulk()) && plan.screening().get() != WritePlan.Screening.ON) {
      IntStream.range(actions.from(), actions.to())
          .forEach(row -> actions.assign(row, RowActions.Action.UPDATE));
    }
    temp.lookUp(
        actions,
        plan.conflictKey(),
        (row, identical) -> {
          if (identical) {
            actions.assign(row, updates ? RowActions.Action.UPDATE : RowActions.Action.SKIP);
          } else {
            actions.reject(row, collision);
          }
        });
    boolean repeats = false;
    KeySet seen = new KeySet(actions, plan.conflictKey());
    for (int step = 0; step < actions.to() - actions.from(); step++) {
      int row = updates ? actions.to() - 1 - step : actions.from() + step;
      if (actions.action(row) != RowActions.Action.REJECT && !seen.add(row)) {
        actions.assign(row, updates ? RowActions.Action.OUTDATED : RowActions.Action.SKIP);
        repeats = true;
      }
    }
    return repeats;
  }

  private void screen(RowActions actions) throws SQLException {
    List<Refusal> duplicates = new ArrayList<>();
    List<KeySet> seen = new ArrayList<>();
    actions.setScreening(true);
    for (List<Integer> key : plan.otherUniqueKeys()) {
      Refusal duplicate =
          new Refusal(
              String.join(", ", plan.names(key)),
              Cause.DuplicateKey,
              "the destination already has a row with this key");
      temp.lookUp(actions, key, (row, identical) -> actions.reject(row, duplicate));
      duplicates.add(duplicate);
      seen.add(new KeySet(actions, key));
    }
    actions.setScreening(false);
    actions
        .rows(RowActions.Action.INSERT)
        .forEach(
            row -> {
              for (int key = 0; key < seen.size(); key++) {
                if (seen.get(key).contains(row)) {
                  actions.reject(row, duplicates.get(key));
                  return;
                }
              }
              for (KeySet keys : seen) {
                keys.add(row);
              }
            });
  }

  private @Nullable String columnOf(Errors.Complaint complaint) throws SQLException {
    if (complaint.column() != null || complaint.constraint() == null) {
      return complaint.column();
    }
    if (constraints == null) {
      constraints = database.catalog().constraintColumns(session, plan.table());
    }
    List<String> columns = constraints.getOrDefault(complaint.constraint(), List.of());
    return columns.isEmpty() ? null : String.join(", ", columns);
  }
}
