package io.penstock.databases.write;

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
import io.penstock.job.Reason;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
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
  private Counts counts = Counts.ZERO;

  DeferredRows(
      SqlDatabase database,
      Session session,
      WritePlan plan,
      TableName staging,
      LateRejects rejects) {
    this.database = database;
    this.session = session;
    this.syntax = database.syntax();
    this.plan = plan;
    this.staging = staging;
    this.rejects = rejects;
    this.own = syntax.quote(staging);
  }

  WritePlan plan() {
    return plan;
  }

  TableName staging() {
    return staging;
  }

  /** How the counts of the written rows have changed. */
  Counts counts() {
    return counts;
  }

  boolean hasTooManyRejects() {
    return rejects.areTooMany();
  }

  long count() throws SQLException {
    return session.number("SELECT count(*) FROM " + own);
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

  /** Does with the rows whose keys are there what no server would refuse to leave undone. */
  void applyMode() throws SQLException {
    if (plan.hasTextKey()) {
      reject(
          inTable(equal(plan.conflictKey()) + " AND NOT (" + plan.sameKey(syntax, "t", own) + ")"),
          plan.collision());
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

  void rejectDuplicates() throws SQLException {
    for (List<Integer> key : plan.otherUniqueKeys()) {
      reject(
          inTable(
              equal(key)
                  + (plan.changesRows()
                      ? " AND (" + equal(plan.conflictKey()) + ") IS NOT TRUE"
                      : "")),
          plan.duplicate(key));
    }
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

  /** A copy, since MySQL cannot read a table while it deletes from it. */
  private TableName keys(List<String> columns) throws SQLException {
    TableName keys =
        database.dialect().schema().createTemporaryKeys(session, plan.table(), columns);
    session.execute(
        syntax.insertInto(syntax.quote(keys), columns)
            + " SELECT "
            + syntax.quoteAll(columns)
            + " FROM "
            + own);
    return keys;
  }

  private String hasParent(TableInfo.ForeignKey key, TableName parents) {
    return "EXISTS (SELECT 1 FROM "
        + syntax.quote(parents)
        + " p WHERE "
        + syntax.equal("p", key.parentColumns(), own, key.columns())
        + ")";
  }

  private String inTable(String condition) {
    return "EXISTS (SELECT 1 FROM " + syntax.ownRows(plan.table()) + " t WHERE " + condition + ")";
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
