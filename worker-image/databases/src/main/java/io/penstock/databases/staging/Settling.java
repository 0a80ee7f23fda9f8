package io.penstock.databases.staging;

import static java.util.Objects.requireNonNull;

import io.penstock.databases.destination.TargetTables;
import io.penstock.databases.destination.WritePlan;
import io.penstock.databases.destination.WriteTransaction;
import io.penstock.databases.dialect.Changes;
import io.penstock.databases.dialect.SqlDatabase;
import io.penstock.databases.dialect.Syntax;
import io.penstock.databases.dialect.TableName;
import io.penstock.databases.session.Errors;
import io.penstock.databases.session.Session;
import io.penstock.engine.Failure;
import io.penstock.engine.spi.LateRejects;
import io.penstock.engine.value.Cause;
import io.penstock.job.Counts;
import io.penstock.job.Mode;
import io.penstock.job.Reason;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Moves the deferred rows of some tables into them, without those that the server would refuse, and
 * deletes their extra rows in the same step.
 */
final class Settling {
  static final String DOING = "moving deferred rows into their tables";

  /** A table, with the staging tables of its deferred and its extra rows, where it has any. */
  record Table(
      WritePlan plan,
      @Nullable TableName deferred,
      @Nullable TableName extra,
      LateRejects rejects) {
    TableName name() {
      return plan.table().name();
    }
  }

  private final SqlDatabase database;
  private final TargetTables tables;
  private final WriteTransaction transaction;
  private final Session session;
  private final Syntax syntax;
  private final List<Table> all;
  private final Map<TableName, DeferredRows> deferred = new LinkedHashMap<>();
  private final List<Changes.Addition> reinserted = new ArrayList<>();

  Settling(
      SqlDatabase database, TargetTables tables, WriteTransaction transaction, List<Table> all) {
    this.database = database;
    this.tables = tables;
    this.transaction = transaction;
    this.session = transaction.session();
    this.syntax = database.syntax();
    this.all = all;
    for (Table table : all) {
      if (table.deferred != null) {
        deferred.put(
            table.name(),
            new DeferredRows(
                database, session, table.plan, table.deferred, table.rejects, this::staying));
      }
    }
  }

  /** As {@link io.penstock.engine.spi.Destination#settle}. */
  Optional<List<Counts>> run(boolean last) throws SQLException {
    return session.patiently(() -> settle(last));
  }

  private Optional<List<Counts>> settle(boolean last) throws SQLException {
    for (Table table : all) {
      transaction.skip(table.plan.triggers());
    }
    for (DeferredRows rows : deferred.values()) {
      if (!last && rows.hasCollisions()) {
        return Optional.empty();
      }
      rows.applyMode();
    }
    // Most loads have no dirty row, so the server's own checks come first. A deletion may cascade,
    // and so must not be tried.
    Optional<Changes.Applied> applied =
        isTooDirty() || !changes().deletions().isEmpty()
            ? Optional.empty()
            : session.unlessRefused(() -> database.bulk().apply(session, changes()));
    if (applied.isEmpty() && last && sift()) {
      applied = Optional.of(apply());
    }
    return applied.isEmpty() ? Optional.empty() : Optional.of(check(applied.get()));
  }

  /** Takes out the dirty rows, and returns false if they are too many. */
  private boolean sift() throws SQLException {
    for (boolean found = true; found && !isTooDirty(); ) {
      found = false;
      for (DeferredRows rows : deferred.values()) {
        found |= rows.rejectDuplicates();
        found |= rows.rejectOrphans(parent -> Optional.ofNullable(deferred.get(parent)));
      }
    }
    return !isTooDirty();
  }

  private Changes.Applied apply() throws SQLException {
    for (Table table : all) {
      if (table.deferred != null && table.plan.mode() == Mode.Mirror) {
        new UniqueValues(database, session, table.plan, table.deferred)
            .free()
            .ifPresent(reinserted::add);
      }
    }
    Set<String> parked = new HashSet<>();
    Optional<Changes.Applied> applied = Optional.empty();
    while (applied.isEmpty()) {
      applied =
          session.unlessRefused(
              () -> database.bulk().apply(session, changes()),
              error -> makeWayOrFail(error, parked));
    }
    return applied.get();
  }

  private void makeWayOrFail(SQLException e, Set<String> parked) throws SQLException {
    Errors.Complaint complaint =
        requireNonNull(database.dialect().errors().complaint(e, List.of()));
    String index = complaint.constraint();
    if (complaint.cause() == Cause.DuplicateKey && index != null && parked.add(index)) {
      for (Table table : all) {
        DeferredRows rows = deferred.get(table.name());
        if (rows != null
            && table.plan.mode() == Mode.Mirror
            && database.joins().merges().park(session, rows.addition(), index)) {
          return;
        }
      }
    }
    String remedy =
        switch (complaint.cause()) {
          case ForeignKey ->
              "Rows may refer to one that the job would delete, or to a parent in a table that"
                  + " the login may not read; delete those rows, copy their table in the same job"
                  + " or grant SELECT on it";
          case DuplicateKey ->
              "Unique values may move between rows in a way that no order of updates allows;"
                  + " change one of them in the destination by hand";
          default -> "Leave the row out with source.where, or mend it";
        };
    throw Failure.permanent(
        Reason.SqlFailed,
        database.failure(DOING, e).getMessage()
            + (complaint.constraint() == null
                ? ""
                : ". The constraint is " + complaint.constraint())
            + ". "
            + remedy
            + ", then retry");
  }

  private Changes changes() {
    return new Changes(
        all.stream()
            .filter(table -> table.extra != null)
            .map(
                table ->
                    new Changes.Deletion(
                        table.plan.table(),
                        syntax.hasMatch(
                            syntax.quote(table.name()),
                            table.plan.identity(),
                            requireNonNull(table.extra))))
            .toList(),
        Stream.concat(deferred.values().stream().map(DeferredRows::addition), reinserted.stream())
            .toList());
  }

  private String staying(TableName name, String alias) {
    return all.stream()
        .filter(table -> table.name().equals(name) && table.extra != null)
        .findFirst()
        .map(
            table ->
                "NOT " + syntax.hasMatch(alias, table.plan.identity(), requireNonNull(table.extra)))
        .orElse("1 = 1");
  }

  private boolean isTooDirty() {
    return all.stream().anyMatch(table -> table.rejects.areTooMany());
  }

  /** Returns how each table's counts have changed. */
  private List<Counts> check(Changes.Applied applied) throws SQLException {
    Iterator<Long> deleted = applied.deleted().iterator();
    Iterator<Long> written = applied.written().iterator();
    List<Counts> counts = new ArrayList<>();
    for (Table table : all) {
      long gone = table.extra == null ? 0 : deleted.next();
      if (table.extra != null
          && gone < session.number("SELECT count(*) FROM " + syntax.quote(table.extra))) {
        throw ExtraRows.kept(table.plan.table());
      }
      DeferredRows rows = deferred.get(table.name());
      counts.add(
          Counts.ofEffects(0, 0, gone)
              .plus(rows == null ? Counts.ZERO : rows.check(tables, written.next())));
    }
    return counts;
  }
}
