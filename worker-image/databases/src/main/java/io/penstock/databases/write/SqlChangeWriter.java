package io.penstock.databases.write;

import io.penstock.databases.destination.ReadBack;
import io.penstock.databases.destination.TargetTables;
import io.penstock.databases.destination.TriggerPolicy;
import io.penstock.databases.destination.WritePlan;
import io.penstock.databases.destination.WriteTransaction;
import io.penstock.databases.dialect.JoinSyntax;
import io.penstock.databases.dialect.SqlDatabase;
import io.penstock.databases.dialect.TableInfo;
import io.penstock.databases.dialect.TableName;
import io.penstock.databases.session.Errors;
import io.penstock.databases.session.Session;
import io.penstock.databases.session.SqlFunction;
import io.penstock.engine.schema.ChangeRules;
import io.penstock.engine.spi.ChangeWriter;
import io.penstock.engine.value.Cause;
import io.penstock.engine.value.Column;
import io.penstock.engine.value.Refusal;
import io.penstock.engine.value.ValueType;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * New rows take the bulk path. The others go to a temporary table, which is joined with theirs by
 * its key.
 */
public final class SqlChangeWriter implements ChangeWriter {
  private static final String DOING = "changing rows";
  private static final String SAVEPOINT = "penstock_changes";

  private final SqlDatabase database;
  private final TargetTables tables;
  private final WriteTransaction transaction;
  private final Session session;
  private final JoinSyntax syntax;
  private final Map<TableName, Set<Column>> written = new HashMap<>();
  private final Set<TriggerPolicy> skipped = Collections.newSetFromMap(new IdentityHashMap<>());
  private final Set<String> changed = new HashSet<>();
  private boolean hasSavepoint;

  public SqlChangeWriter(SqlDatabase database, TargetTables tables) throws SQLException {
    this.database = database;
    this.tables = tables;
    this.syntax = database.joins().syntax();
    this.transaction = new WriteTransaction(database, new AtomicBoolean(true));
    this.session = transaction.session();
  }

  public static ChangeRules rulesOf(SqlDatabase database, WritePlan plan, List<String> named) {
    TableInfo table = plan.table();
    List<TableInfo.Index> unique =
        table.indexes().stream().filter(TableInfo.Index::unique).toList();
    List<List<String>> keys =
        unique.stream()
            .filter(
                index ->
                    index.columns().stream()
                        .noneMatch(name -> table.column(name).column().nullable()))
            .map(TableInfo.Index::columns)
            .sorted(
                Comparator.comparing(
                    key ->
                        !key.stream()
                            .allMatch(name -> named.stream().anyMatch(name::equalsIgnoreCase))))
            .toList();
    return database.with(
        "reading the catalog",
        session -> {
          // An index that the table does not list may be a unique one of an expression.
          boolean spreads =
              unique.size() == 1
                  && unique.get(0).exact()
                  && unique.get(0).columns().stream()
                      .map(table::column)
                      .allMatch(database.joins().syntax()::hasOneSpelling)
                  && database.catalog().definition(session, table).indexes().size()
                      == table.indexes().size();
          return new ChangeRules(
              keys,
              spreads ? unique.get(0).columns() : List.of(),
              table.foreignKeys().isEmpty()
                  ? List.of()
                  : database.catalog().cascades(session, table.name()),
              !database.catalog().referencesTo(session, table.name()).isEmpty(),
              plan.triggers().fires(),
              plan.names().containsAll(table.storedColumns()),
              false);
        });
  }

  @Override
  public Optional<Refusal> attempt(Runnable work) {
    return database.with(
        DOING,
        same -> {
          if (!hasSavepoint) {
            database.joins().merges().joinByIndex(session);
          }
          session.savepoint(SAVEPOINT, hasSavepoint);
          hasSavepoint = true;
          int off = skipped.size();
          try {
            work.run();
            return Optional.empty();
          } catch (Refused e) {
            session.rollBackTo(SAVEPOINT);
            if (skipped.size() > off) {
              transaction.skipAgain();
            }
            return Optional.of(e.refusal());
          }
        });
  }

  @Override
  public void deferKeys(List<String> names, Runnable work) {
    changed.clear();
    try {
      database
          .joins()
          .merges()
          .deferKeys(session, names.stream().map(tables::target).toList(), work);
      for (String name : changed) {
        database.bulk().ruleOutHiddenKeys(session, tables.target(name));
      }
    } catch (SQLException e) {
      throw refused(e, List.of());
    }
  }

  @Override
  public void insert(Rows rows) {
    write(
        rows,
        plan -> {
          Optional<ReadBack> readBack = readBack(plan);
          if (readBack.isPresent()) {
            readBack.get().noteEnd();
          }
          if (database.bulk().load(session, plan.into(syntax), rows.batch(), 0, rows.batch().rows())
              != rows.batch().rows()) {
            throw new Refused(
                new Refusal(
                    null,
                    Cause.RefusedByTrigger,
                    "the server did not store the row; a trigger dropped it"));
          }
          return checked(plan, readBack, rows, true);
        });
  }

  @Override
  public long update(Rows rows) {
    return change(
        rows,
        plan -> {
          List<String> values =
              plan.names().stream().filter(name -> !plan.names(rows.key()).contains(name)).toList();
          if (values.isEmpty()) {
            return (long) find(rows).cardinality();
          }
          long found =
              session.execute(
                  syntax.updateFrom(
                      relation(plan),
                      temp(plan).fill(rows.batch()),
                      values,
                      plan.sameKey(syntax, "t", "s")));
          checked(plan, readBack(plan), rows, found == rows.batch().rows());
          return found;
        });
  }

  @Override
  public boolean move(List<String> oldKey, Rows row) {
    return change(
        row,
        plan -> {
          List<String> conditions = new ArrayList<>();
          for (int part = 0; part < oldKey.size(); part++) {
            Column column = plan.columns().get(row.key().get(part));
            String name = "t." + syntax.quote(column.name());
            String value = syntax.keyLiteral(oldKey.get(part), column.type());
            conditions.add(
                name
                    + " = "
                    + value
                    + (column.type() instanceof ValueType.Text text && !text.padded()
                        ? " AND " + syntax.sameSpelling(name, value)
                        : ""));
          }
          boolean found =
              session.execute(
                      syntax.updateFrom(
                          relation(plan),
                          temp(plan).fill(row.batch()),
                          plan.names(),
                          String.join(" AND ", conditions)))
                  == 1;
          return checked(plan, readBack(plan), row, found);
        });
  }

  @Override
  public long delete(Rows keys) {
    return change(
        keys,
        plan -> {
          String temp = temp(plan).fill(keys.batch());
          if (!keys.key().isEmpty()) {
            return session.execute(
                syntax.deleteUsing(relation(plan), temp, plan.sameKey(syntax, "t", "s")));
          }
          long found = 0;
          for (int row = 0; row < keys.batch().rows(); row++) {
            String one =
                syntax.deleteOneLike(
                    relation(plan), temp, plan.columns(), "s.penstock_row = " + row);
            found += session.patiently(() -> session.execute(one));
          }
          return found;
        });
  }

  @Override
  public BitSet find(Rows rows) {
    return write(
        rows,
        plan -> {
          BitSet found = new BitSet();
          temp(plan)
              .lookUp(new RowActions(rows.batch(), 0, rows.batch().rows()), rows.key(), found::set);
          return found;
        });
  }

  /** The rows' locks keep the types as they are until the commit. */
  @Override
  public void prepare() {
    database.run(
        DOING,
        same -> {
          for (Map.Entry<TableName, Set<Column>> table : written.entrySet()) {
            database.catalog().checkTypes(session, table.getKey(), List.copyOf(table.getValue()));
          }
          transaction.restoreTriggers();
        });
  }

  @Override
  public void close() {
    transaction.close();
  }

  private Optional<ReadBack> readBack(WritePlan plan) {
    return plan.triggers().checksValues()
        ? Optional.of(new ReadBack(session, database, plan))
        : Optional.empty();
  }

  private static boolean checked(
      WritePlan plan, Optional<ReadBack> readBack, Rows rows, boolean allWritten) {
    if (allWritten && readBack.isPresent() && !readBack.get().finds(rows.batch())) {
      throw plan.triggers().changedAValue();
    }
    return allWritten;
  }

  /** Writes to rows that are there. */
  private <T> T change(Rows rows, SqlFunction<WritePlan, T> work) {
    changed.add(rows.table());
    return write(rows, work);
  }

  private <T> T write(Rows rows, SqlFunction<WritePlan, T> work) {
    WritePlan plan = tables.changePlan(rows.table(), rows.columns()).keyedBy(rows.key());
    written.computeIfAbsent(plan.table().name(), table -> new HashSet<>()).addAll(plan.columns());
    try {
      if (skipped.add(plan.triggers())) {
        transaction.skip(plan.triggers());
      }
      return plan.conflictKey().isEmpty()
          ? work.apply(plan)
          : session.sending(() -> work.apply(plan));
    } catch (SQLException e) {
      throw refused(e, plan.names());
    }
  }

  private RuntimeException refused(SQLException error, List<String> columns) {
    Errors.Complaint complaint = database.dialect().errors().complaint(error, columns);
    return complaint == null
        ? database.failure(DOING, error)
        : new Refused(new Refusal(complaint.column(), complaint.cause(), complaint.detail()));
  }

  private TempTable temp(WritePlan plan) {
    return new TempTable(session, database, plan);
  }

  private String relation(WritePlan plan) {
    return syntax.ownRows(plan.table());
  }
}
