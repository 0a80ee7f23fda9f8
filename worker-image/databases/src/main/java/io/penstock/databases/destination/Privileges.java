package io.penstock.databases.destination;

import io.penstock.databases.dialect.Catalog;
import io.penstock.databases.dialect.SqlDatabase;
import io.penstock.databases.dialect.TableInfo;
import io.penstock.databases.dialect.TableName;
import io.penstock.databases.ledger.LedgerTables;
import io.penstock.databases.session.Session;
import io.penstock.job.Mode;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** Says, in words, what a login lacks for a job. */
public record Privileges(SqlDatabase database, Mode mode, LedgerTables ledger) {
  private static final String DOING = "checking privileges";

  public List<String> missingToCreate(TableName table, List<String> columns) {
    return database.with(
        DOING,
        session -> {
          List<String> missing =
              missing(session, Map.of(Catalog.Privilege.CREATE, table), List.of());
          missing.addAll(missingToWrite(session, table, columns));
          return missing.stream().distinct().toList();
        });
  }

  public boolean allowsStaging() {
    TableName probe = new TableName(ledger.schema(), "penstock_probe");
    return database.with(
        DOING,
        session ->
            missing(
                    session,
                    Map.of(Catalog.Privilege.CREATE, probe, Catalog.Privilege.DROP, probe),
                    List.of())
                .isEmpty());
  }

  public boolean allowsTemporaryTables(TableName beside) {
    return database.hasJoins()
        && database.with(
            DOING,
            session ->
                missing(session, Map.of(Catalog.Privilege.TEMPORARY, beside), List.of()).isEmpty());
  }

  public List<String> missingToLoad(TableInfo table, List<String> columns) {
    return database.with(
        DOING,
        session -> {
          List<String> missing = missingToWrite(session, table.name(), columns);
          for (String name : columns) {
            String sequence = table.column(name).sequence();
            if (sequence != null && !database.catalog().permitsAdvancing(session, sequence)) {
              missing.add("the right to read and set the sequence " + sequence);
            }
          }
          return missing;
        });
  }

  /** On MySQL, a login has no right on a table for having created it. */
  private List<String> missingToWrite(Session session, TableName table, List<String> columns)
      throws SQLException {
    Map<Catalog.Privilege, TableName> needed =
        new EnumMap<>(Map.of(Catalog.Privilege.INSERT, table, Catalog.Privilege.SELECT, table));
    if (mode.usesConflictKey() && database.hasJoins()) {
      needed.put(Catalog.Privilege.TEMPORARY, table);
    }
    if (mode.updates()) {
      needed.put(Catalog.Privilege.UPDATE, table);
    }
    if (mode.deletes()) {
      needed.put(Catalog.Privilege.DELETE, table);
    }
    if (mode == Mode.Overwrite || !ledger.exist(session)) {
      needed.put(Catalog.Privilege.CREATE, new TableName(ledger.schema(), "penstock_probe"));
    }
    List<String> missing = missing(session, needed, columns);
    TableName slices = new TableName(ledger.schema(), "penstock_slices");
    if (!missing(
            session,
            new EnumMap<>(
                Map.of(Catalog.Privilege.UPDATE, slices, Catalog.Privilege.DELETE, slices)),
            List.of("done"))
        .isEmpty()) {
      missing.add("UPDATE and DELETE on the ledger's tables in schema " + ledger.schema());
    }
    return missing;
  }

  private List<String> missing(
      Session session, Map<Catalog.Privilege, TableName> needed, List<String> columns)
      throws SQLException {
    List<String> missing = new ArrayList<>();
    for (Map.Entry<Catalog.Privilege, TableName> need : needed.entrySet()) {
      if (!database.catalog().permits(session, need.getKey(), need.getValue(), columns)) {
        missing.add(
            switch (need.getKey()) {
              case CREATE -> "CREATE on schema " + need.getValue().schema();
              case TEMPORARY -> "the right to create temporary tables";
              default -> need.getKey() + " on " + need.getValue();
            });
      }
    }
    return missing;
  }
}
