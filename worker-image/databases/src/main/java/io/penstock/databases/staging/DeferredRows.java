package io.penstock.databases.staging;

import io.penstock.databases.destination.ReadBack;
import io.penstock.databases.destination.TargetTables;
import io.penstock.databases.destination.WritePlan;
import io.penstock.databases.dialect.Catalog;
import io.penstock.databases.dialect.Changes;
import io.penstock.databases.dialect.SqlDatabase;
import io.penstock.databases.dialect.Syntax;
import io.penstock.databases.dialect.TableInfo;
import io.penstock.databases.dialect.TableName;
import io.penstock.databases.session.Session;
import io.penstock.engine.Failure;
import io.penstock.engine.rows.Batch;
import io.penstock.engine.spi.LateRejects;
import io.penstock.engine.value.Cause;
import io.penstock.engine.value.Refusal;
import io.penstock.job.Counts;
import io.penstock.job.Mode;
import io.penstock.job.Reason;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiFunction;
import java.util.function.Function;

/** One table's rows in their staging table, and the taking out of those that cannot enter it. */
final class DeferredRows {
  private static final int BATCH_BYTES = 1 << 20;

  private final SqlDatabase database;
  private final Session session;
  private final Syntax syntax;
  private final WritePlan plan;
  private final TableName staging;
  private final LateRejects rejects;
  private final String own;
  private final BiFunction<TableName, String, String> staying;
  private Counts counts = Counts.ZERO;

  /**
   * {@code staying} gives, for a table and its alias, a condition for the rows that are not about
   * to be deleted.
   */
  DeferredRows(
      SqlDatabase database,
      Session session,
      WritePlan plan,
      TableName staging,
      LateRejects rejects,
      BiFunction<TableName, String, String> staying) {
    this.staying = staying;
    this.database = database;
    this.session = session;
    this.syntax = database.syntax();
    this.plan = plan;
    this.staging = staging;
    this.rejects = rejects;
    this.own = syntax.quote(staging);
  }

  Changes.Addition addition() {
    return new Changes.Addition(
        plan.table(),
        staging,
        plan.names(),
        plan.changesRows() ? Changes.Kind.UPDATE : Changes.Kind.INSERT,
        plan.names(plan.conflictKey()),
        plan.reset(),
        plan.table().foreignKeys());
  }

  /** Whether a key is there in another spelling, which no server would refuse to update. */
  boolean hasCollisions() throws SQLException {
    return plan.hasTextKey()
        && database.hasRows(session, "SELECT 1 FROM " + own + " WHERE " + collision());
  }

  /** Takes out the rows whose keys are there, unless they are to update those. */
  void applyMode() throws SQLException {
    if (plan.hasTextKey()) {
      reject(collision(), plan.collision());
    }
    if (plan.mode().usesConflictKey() && !plan.changesRows()) {
      long present = remove(inTable(equal(plan.conflictKey())));
      counts =
          counts.plus(
              plan.mode().updates()
                  ? Counts.ofEffects(present, 0, 0)
                  : Counts.ofRows(-present, 0, present));
    }
  }

  /** Returns whether there were any. A Mirror frees a value whose row is about to get another. */
  boolean rejectDuplicates() throws SQLException {
    long found = 0;
    String freed =
        plan.mode() == Mode.Mirror && !plan.otherUniqueKeys().isEmpty()
            ? " AND NOT "
                + syntax.hasMatch(
                    "t", plan.names(plan.conflictKey()), keys(plan.names(plan.conflictKey())))
            : "";
    for (List<Integer> key : plan.otherUniqueKeys()) {
      found +=
          reject(
              inTable(
                  equal(key)
                      + (plan.changesRows()
                          ? " AND (" + equal(plan.conflictKey()) + ") IS NOT TRUE"
                          : "")
                      + freed),
              plan.duplicate(key));
    }
    return found > 0;
  }

  /** Returns whether there were any. Their children may be orphans now. */
  boolean rejectOrphans(Function<TableName, Optional<DeferredRows>> others) throws SQLException {
    long found = 0;
    for (TableInfo.ForeignKey key : plan.table().foreignKeys()) {
      if (!key.exact()
          || !database
              .catalog()
              .permits(session, Catalog.Privilege.SELECT, key.parent(), key.parentColumns())) {
        continue;
      }
      String orphan =
          syntax.noneNull(own, key.columns()) + " AND NOT " + hasParent(key, key.parent());
      Optional<DeferredRows> parents = others.apply(key.parent());
      found +=
          reject(
              parents.isEmpty()
                  ? orphan
                  : orphan + " AND NOT " + hasParent(key, parents.get().keys(key.parentColumns())),
              new Refusal(
                  String.join(", ", key.columns()),
                  Cause.ForeignKey,
                  "the row refers to one that " + key.parent() + " lacks"));
    }
    return found > 0;
  }

  /**
   * To be called once so many of the rows have been inserted or have changed a row. It returns how
   * the counts of all have changed.
   */
  Counts check(TargetTables tables, long written) throws SQLException {
    TableName table = plan.table().name();
    List<String> key = plan.names(plan.conflictKey());
    database.catalog().checkTypes(session, table, plan.columns());
    tables.checkTypes(session, table, staging, plan.names());
    long unwritten = session.number("SELECT count(*) FROM " + own) - written;
    if (unwritten > 0
        && (!plan.changesRows()
            || database.hasRows(
                session,
                "SELECT 1 FROM "
                    + own
                    + " WHERE "
                    + syntax.noneNull(own, key)
                    + " AND NOT "
                    + syntax.hasMatch(own, key, table)))) {
      throw Failure.mismatch(
          "a trigger of "
              + table
              + " dropped some of the rows that enter it together, so none was stored; set"
              + " destination.triggers to Skip, or leave those rows out with source.where");
    }
    if (plan.triggers().checksValues()) {
      new ReadBack(session, database, plan)
          .checkAllOf(
              staging,
              plan.keyOfEveryRow()
                  .map(each -> syntax.hasMatch(syntax.quote(table), plan.names(each), staging))
                  .orElse("1 = 1"));
    }
    return counts.plus(Counts.ofEffects(unwritten, 0, 0));
  }

  /** A copy, since MySQL cannot read a table while it deletes from it. */
  private TableName keys(List<String> columns) throws SQLException {
    TableName keys =
        database.joins().temporary().createTemporaryKeys(session, plan.table(), columns);
    session.execute(
        syntax.insertInto(syntax.quote(keys), columns)
            + " SELECT "
            + syntax.quoteAll(columns)
            + " FROM "
            + own);
    return keys;
  }

  private String collision() {
    return inTable(
        equal(plan.conflictKey())
            + " AND NOT ("
            + plan.sameKey(database.joins().syntax(), "t", own)
            + ")");
  }

  private String hasParent(TableInfo.ForeignKey key, TableName parents) {
    return "EXISTS (SELECT 1 FROM "
        + syntax.quote(parents)
        + " p WHERE "
        + syntax.equal("p", key.parentColumns(), own, key.columns())
        + " AND "
        + staying.apply(parents, "p")
        + ")";
  }

  private String inTable(String condition) {
    return "EXISTS (SELECT 1 FROM "
        + syntax.ownRows(plan.table())
        + " t WHERE "
        + condition
        + " AND "
        + staying.apply(plan.table().name(), "t")
        + ")";
  }

  private String equal(List<Integer> key) {
    return syntax.equal("t", plan.names(key), own, plan.names(key));
  }

  private long reject(String condition, Refusal refusal) throws SQLException {
    Batch batch = new Batch(plan.columns().size());
    AtomicLong found = new AtomicLong();
    database.readRows(
        Settling.DOING,
        "SELECT " + syntax.listForReading(plan.columns()) + " FROM " + own + " WHERE " + condition,
        plan.columns(),
        reader -> {
          for (boolean more = true; more; batch.clear()) {
            more = reader.fill(batch, BATCH_BYTES);
            found.addAndGet(batch.rows());
            rejects.add(batch, refusal);
          }
        });
    if (found.get() > 0 && remove(condition) != found.get()) {
      throw new Failure(
          Reason.LockConflict,
          Failure.Kind.INTERRUPTED,
          "another session changed "
              + plan.table().name()
              + " or its parents while their keys were checked");
    }
    counts = counts.plus(Counts.ofRows(-found.get(), found.get(), 0));
    return found.get();
  }

  private long remove(String condition) throws SQLException {
    return session.execute("DELETE FROM " + own + " WHERE " + condition);
  }
}
