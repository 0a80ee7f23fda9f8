package io.penstock.databases.write;

import static java.util.Objects.requireNonNull;

import io.penstock.databases.completion.Completion;
import io.penstock.databases.destination.ReadBack;
import io.penstock.databases.destination.WritePlan;
import io.penstock.databases.destination.WriteTransaction;
import io.penstock.databases.dialect.Bulk;
import io.penstock.databases.dialect.Merges;
import io.penstock.databases.dialect.SqlDatabase;
import io.penstock.databases.session.Errors;
import io.penstock.databases.session.Session;
import io.penstock.databases.session.SqlSupplier;
import io.penstock.engine.rows.Batch;
import io.penstock.engine.spi.TableWriter;
import io.penstock.engine.value.Cause;
import io.penstock.engine.value.Refusal;
import java.sql.SQLException;
import java.util.ArrayList;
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
public final class SqlTableWriter implements TableWriter {
  /** Screening fewer rows than this costs more than having them refused. */
  private static final int FEWEST_TO_SCREEN = 8;

  private final SqlDatabase database;
  private final Session session;
  private final WritePlan plan;
  private final KeyedRows keyed;
  private final Bulk.Into into;
  private final @Nullable ReadBack readBack;
  private final Batch chosen;
  private final WriteTransaction transaction;
  private final boolean corrects;

  /** Whether a row is dirty unless it reads back as it was sent. */
  private final boolean doubtsTheServer;

  private @Nullable Map<String, List<String>> constraints;

  /** One that {@code corrects} rejects moves the table's sequences past them. */
  public SqlTableWriter(
      SqlDatabase database, WriteTransaction transaction, WritePlan plan, boolean corrects) {
    this.transaction = transaction;
    this.corrects = corrects;
    this.database = database;
    this.session = transaction.session();
    this.plan = plan;
    this.keyed =
        database.hasJoins()
            ? new TempTable(session, database, plan)
            : new KeyLists(session, database, plan);
    this.doubtsTheServer = plan.doubts(database);
    this.into = plan.into(database.syntax());
    this.readBack =
        doubtsTheServer || plan.triggers().checksValues() || plan.triggers().routesRows()
            ? new ReadBack(session, database, plan)
            : null;
    this.chosen = new Batch(plan.columns().size());
  }

  @Override
  public Result write(Batch batch, int from, int to) {
    try {
      if (batch.isBinary()) {
        return writeBinary(batch);
      }
      Result result = tryWrite(batch, from, to);
      Cause cause = result instanceof Refused refused ? refused.refusal().cause() : null;
      boolean startsScreening =
          cause == Cause.DuplicateKey
              && plan.screening()
                  .compareAndSet(WritePlan.Screening.NOT_YET, WritePlan.Screening.ON);
      // Another session may have added or removed a key since it was looked up.
      boolean raced =
          plan.mode().usesConflictKey()
              && (cause == Cause.DuplicateKey || cause == Cause.RefusedByTrigger);
      return startsScreening || raced ? tryWrite(batch, from, to) : result;
    } catch (SQLException e) {
      throw database.failure("writing rows", e);
    }
  }

  /** Rows that are looked up or read back must be text. */
  @Override
  public Optional<String> binaryFormat() {
    boolean unread =
        readBack == null
            && !plan.hasMetRefusal().get()
            && !plan.refusesNullKeys()
            && (!plan.mode().usesConflictKey() || plan.needsNoLookUp(database));
    return database
        .bulk()
        .binary()
        .filter(binary -> unread)
        .flatMap(binary -> binary.format(plan.columns()));
  }

  @Override
  public void prepare() {
    database.run(
        "writing rows",
        same -> {
          if (readBack != null && !readBack.findsThoseExpected()) {
            throw transaction.startAgain();
          }
          // The rows' locks keep the types as they are until the commit.
          if (!database.bulk().mayChangeValues()) {
            database.catalog().checkTypes(session, plan.table().name(), plan.columns());
          }
          transaction.restoreTriggers();
          if (corrects) {
            Completion.advanceSequences(database, plan.table(), plan.names());
          }
        });
  }

  @Override
  public void close() {
    try (transaction) {
      Optional.ofNullable(readBack).ifPresent(ReadBack::close);
    }
  }

  /** Only text can tell which row was refused, and save it. */
  private Result writeBinary(Batch rows) throws SQLException {
    Bulk.Binary binary = database.bulk().binary().orElseThrow();
    return Written.all()
        .withUnchanged(
            unlessRefused(
                    () ->
                        plan.changesRows()
                            ? new TempTable(session, database, plan).updateBinary(binary, rows)
                            : new Merges.Updated(
                                binary.load(session, into.table(), plan.columns(), rows), 0))
                .filter(stored -> stored.rows() == rows.rows())
                .orElseThrow(transaction::startAgain)
                .unchanged());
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

  private Result tryWrite(Batch batch, int from, int to) throws SQLException {
    transaction.setSavepoint();
    RowActions actions = new RowActions(batch, from, to);
    Refusal refusal;
    try {
      boolean stored =
          session.sending(() -> doubtsTheServer ? send(actions) : sendAndCheck(actions));
      if (stored && (!doubtsTheServer || readsBack(actions))) {
        return actions.result();
      }
      refusal =
          stored
              ? Refusal.inOwnWords(
                  null,
                  Cause.InvalidValue,
                  "the server stored another value than it was sent, as by rounding it, by its"
                      + " character set or by a trigger")
              : new Refusal(
                  null,
                  Cause.RefusedByTrigger,
                  "the server did not store the row; a trigger or rule dropped it");
      transaction.goBack();
    } catch (SQLException e) {
      Errors errors = database.dialect().errors();
      if (actions.isScreening() && errors.kindOf(e) == Errors.Kind.PERMISSION) {
        plan.screening().set(WritePlan.Screening.NEVER);
        transaction.goBack();
        return tryWrite(batch, from, to);
      }
      Errors.Complaint complaint = errors.complaint(e, plan.names());
      if (complaint == null) {
        throw e;
      }
      transaction.goBack();
      refusal = new Refusal(columnOf(complaint), complaint.cause(), complaint.detail());
    } finally {
      chosen.clear();
    }
    return new Refused(refusal);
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
    IntStream stored = storedRows(actions);
    if (counted) {
      checkValues(actions.batch(), stored);
      return true;
    }
    return plan.triggers().routesRows() && finds(actions.batch(), stored);
  }

  private IntStream storedRows(RowActions actions) {
    return IntStream.concat(
        actions.rows(RowActions.Action.INSERT),
        plan.changesRows() ? actions.rows(RowActions.Action.UPDATE) : IntStream.empty());
  }

  /** A table with no key is read once for the whole slice, until that finds a changed value. */
  private boolean readsBack(RowActions actions) {
    ReadBack reading = requireNonNull(readBack);
    if (!reading.scans() || corrects || plan.hasMetRefusal().get()) {
      return finds(actions.batch(), storedRows(actions));
    }
    chosen.clear();
    storedRows(actions).forEach(row -> chosen.copyRow(actions.batch(), row));
    reading.expect(chosen);
    return true;
  }

  private void checkValues(Batch batch, IntStream stored) {
    if (plan.triggers().checksValues() && !finds(batch, stored)) {
      throw plan.triggers().changedAValue();
    }
  }

  private boolean finds(Batch batch, IntStream rows) {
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
      if (!keyed.update(actions)) {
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
    if (count == actions.to() - actions.from()) {
      return load(actions.batch(), actions.from(), actions.to());
    }
    actions.rows(RowActions.Action.INSERT).forEach(row -> chosen.copyRow(actions.batch(), row));
    return count == 0 || load(chosen, 0, count);
  }

  private boolean load(Batch rows, int from, int to) throws SQLException {
    Bulk bulk = database.bulk();
    long taken =
        transaction.startsAgainIfRefused()
            ? bulk.loadQuickly(session, into, rows, from, to)
            : bulk.load(session, into, rows, from, to);
    return taken == to - from;
  }

  /** Returns whether the batch repeats a key. */
  private boolean sortByConflictKey(RowActions actions) throws SQLException {
    Refusal collision = plan.collision();
    boolean updates = plan.mode().updates();
    if (plan.needsNoLookUp(database) && plan.screening().get() != WritePlan.Screening.ON) {
      IntStream.range(actions.from(), actions.to())
          .forEach(row -> actions.assign(row, RowActions.Action.UPDATE));
    }
    keyed.lookUp(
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
      Refusal duplicate = plan.duplicate(key);
      keyed.lookUp(actions, key, (row, identical) -> actions.reject(row, duplicate));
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
