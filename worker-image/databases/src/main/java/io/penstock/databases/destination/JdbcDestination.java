package io.penstock.databases.destination;

import static java.util.stream.Collectors.toSet;

import io.penstock.databases.Server;
import io.penstock.databases.SessionSettings;
import io.penstock.databases.Target;
import io.penstock.databases.jdbc.Bulk;
import io.penstock.databases.jdbc.Catalog;
import io.penstock.databases.jdbc.ColumnInfo;
import io.penstock.databases.jdbc.Dialect;
import io.penstock.databases.jdbc.Pool;
import io.penstock.databases.jdbc.Role;
import io.penstock.databases.jdbc.TableInfo;
import io.penstock.databases.jdbc.TableName;
import io.penstock.engine.Failure;
import io.penstock.engine.connector.Attempt;
import io.penstock.engine.connector.Destination;
import io.penstock.engine.connector.Ledger;
import io.penstock.engine.connector.RejectStore;
import io.penstock.engine.connector.RunIdentity;
import io.penstock.engine.plan.TargetTable;
import io.penstock.engine.value.Column;
import io.penstock.engine.value.ColumnPair;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** A database table as a destination. */
public final class JdbcDestination implements Destination {
  private static final Pattern CHANGES_TABLE =
      Pattern.compile("(?is)\\b(CREATE|ALTER|RENAME)\\s+(\\w+\\s+){0,2}TABLE\\b");

  private final Pool pool;
  private final Target target;
  private final TargetTables tables;

  public JdbcDestination(Dialect dialect, Server server, Target target, SessionSettings settings) {
    this.pool = new Pool(dialect, server, Role.DESTINATION, settings);
    this.target = target;
    this.tables = new TargetTables(pool, target);
  }

  @Override
  public TargetTable describe() {
    TableInfo table = tables.target();
    return new TargetTable(
        table.name().toString(),
        pool.addressOf(table.name().toString()),
        table.columns().stream().map(ColumnInfo::column).toList(),
        named(table, ColumnInfo.Fill.GENERATED),
        named(table, ColumnInfo.Fill.REQUIRED),
        // A shadow table has no reference to itself.
        table.refersToItself() && target.mode() != Target.Mode.Overwrite);
  }

  @Override
  public void check(List<ColumnPair> columns) {
    TableInfo table = tables.target();
    if (table.storage() == TableInfo.Storage.READ_ONLY
        || table.storage() == TableInfo.Storage.VIRTUAL) {
      throw Failure.mismatch(
          "the destination "
              + table.name()
              + " is not a table with transactions, so a crash could leave rows twice; write to an"
              + " ordinary table (InnoDB on MySQL)");
    }
    WritePlan.of(table, targets(columns), target.mode(), target.keys());
    if (target.mode() == Target.Mode.Overwrite) {
      new Overwrite(pool, target, tables).check();
    }
  }

  @Override
  public List<String> missingPrivileges(List<ColumnPair> columns) {
    TableName table = tables.target().name();
    List<String> names = targets(columns).stream().map(Column::name).toList();
    Target.Mode mode = target.mode();
    Map<Catalog.Privilege, TableName> needed =
        new EnumMap<>(Map.of(Catalog.Privilege.INSERT, table, Catalog.Privilege.SELECT, table));
    if (mode.usesConflictKey()) {
      needed.put(Catalog.Privilege.TEMPORARY, table);
    }
    if (mode.updates()) {
      needed.put(Catalog.Privilege.UPDATE, table);
    }
    if (mode == Target.Mode.Overwrite) {
      needed.put(Catalog.Privilege.DELETE, table);
    }
    LedgerTables ledger = tables.ledger();
    return pool.with(
        "checking privileges",
        session -> {
          if (mode == Target.Mode.Overwrite || !ledger.exist(session)) {
            needed.put(Catalog.Privilege.CREATE, new TableName(ledger.schema(), "penstock_probe"));
          }
          List<String> missing = new ArrayList<>();
          for (Map.Entry<Catalog.Privilege, TableName> need : needed.entrySet()) {
            if (!pool.dialect().catalog().permits(session, need.getKey(), need.getValue(), names)) {
              missing.add(
                  switch (need.getKey()) {
                    case CREATE -> "CREATE on schema " + ledger.schema();
                    case TEMPORARY -> "the right to create temporary tables";
                    default -> need.getKey() + " on " + table;
                  });
            }
          }
          for (String name : names) {
            String sequence = tables.target().column(name).sequence();
            if (sequence != null && !pool.dialect().catalog().permitsAdvancing(session, sequence)) {
              missing.add("the right to read and set the sequence " + sequence);
            }
          }
          return missing;
        });
  }

  @Override
  public Optional<String> rawFormat(List<Column> columns) {
    Bulk bulk = pool.dialect().bulk();
    return bulk.raw()
        .filter(
            raw ->
                !target.mode().usesConflictKey()
                    || WritePlan.of(tables.target(), columns, target.mode(), target.keys())
                        .needsNoLookUp(bulk))
        .flatMap(raw -> raw.format(columns));
  }

  @Override
  public boolean mayChangeBeforeCopy() {
    return target.preSql().stream().anyMatch(sql -> CHANGES_TABLE.matcher(sql).find());
  }

  @Override
  public Ledger register(RunIdentity run, Attempt attempt) {
    return new JdbcLedger(
        pool, target, tables, new Registration(pool, tables.ledger(), attempt).register(run));
  }

  @Override
  public Optional<RejectStore> rejects(RunIdentity run) {
    LedgerTables ledger = tables.ledger();
    return pool.with(
            "reading the ledger",
            session ->
                ledger.exist(session)
                    ? RunRow.find(session, ledger, run)
                    : Optional.<RunRow>empty())
        .filter(row -> row.record().plan() != null)
        .map(row -> new JdbcRejectStore(pool, target, tables, row));
  }

  @Override
  public void endSessions(List<String> tags) {
    pool.endSessions(tags);
  }

  @Override
  public void abort() {
    pool.abort();
  }

  @Override
  public void close() {
    pool.close();
  }

  private static List<Column> targets(List<ColumnPair> columns) {
    return columns.stream().map(ColumnPair::target).toList();
  }

  private static Set<String> named(TableInfo table, ColumnInfo.Fill fill) {
    return table.columns().stream()
        .filter(column -> column.fill() == fill)
        .map(ColumnInfo::name)
        .collect(toSet());
  }
}
