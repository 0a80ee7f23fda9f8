package io.penstock.databases.write;

import io.penstock.databases.dialect.Catalog;
import io.penstock.databases.dialect.SqlDatabase;
import io.penstock.databases.dialect.Syntax;
import io.penstock.databases.dialect.TableInfo;
import io.penstock.databases.dialect.TableName;
import io.penstock.databases.session.Session;
import io.penstock.engine.Failure;
import io.penstock.engine.Names;
import io.penstock.engine.value.ColumnPair;
import io.penstock.job.Output;
import io.penstock.job.Reason;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Finds the destination's tables and its ledger, each once. No lock is held while it waits for a
 * connection.
 */
final class TargetTables {
  private static final String DOING = "reading the catalog";

  private final SqlDatabase database;
  private final Output.Tables target;
  private final Map<String, TableInfo> found = new ConcurrentHashMap<>();
  private final Map<String, TriggerPolicy> policies = new ConcurrentHashMap<>();
  private volatile boolean prepared;
  private volatile @Nullable List<String> searchPath;
  private volatile @Nullable Listing listing;

  /** The schema for new tables, and in lower case the names of those that are there. */
  private record Listing(String schema, boolean schemaExists, Set<String> names) {}

  TargetTables(SqlDatabase database, Output.Tables target) {
    this.database = database;
    this.target = target;
  }

  /** The table of a name as the job wrote it. */
  TableInfo target(String name) {
    TableInfo table = found.get(name);
    if (table == null) {
      List<String> path = searchPath();
      table =
          database.with(
              DOING,
              session ->
                  database
                      .catalog()
                      .find(
                          session,
                          path,
                          target.schema(),
                          name,
                          "the destination, " + database.server()));
      found.put(name, table);
    }
    return table;
  }

  TriggerPolicy triggers(String name) {
    TriggerPolicy policy = policies.get(name);
    if (policy == null) {
      TableInfo table = target(name);
      policy =
          TriggerPolicy.of(
              target,
              table,
              database.with(DOING, session -> database.catalog().hooks(session, table.name())));
      policies.put(name, policy);
    }
    return policy;
  }

  WritePlan writePlan(String name, List<ColumnPair> columns) {
    return WritePlan.of(triggers(name), columns, target.mode(), target.keys().of(name));
  }

  /** Whether the job's rows are in the table of a name, unless that is gone. */
  boolean hasRows(Session session, String name) throws SQLException {
    Optional<TableInfo> table = targetIfThere(name);
    Syntax syntax = database.syntax();
    return table.isPresent()
        && database.hasRows(
            session,
            "SELECT 1 FROM "
                + (table.get().hasHeirs()
                    ? triggers(name).relation(syntax)
                    : syntax.quote(table.get().name())));
  }

  /** Whether preSql, which has yet to run, may hold a statement of some kind. */
  boolean awaits(Pattern statement) {
    return !prepared
        && target.sql().before().stream().anyMatch(sql -> statement.matcher(sql).find());
  }

  void notePrepared() {
    prepared = true;
  }

  private Optional<TableInfo> targetIfThere(String name) {
    try {
      return Optional.of(target(name));
    } catch (Failure e) {
      if (e.reason() != Reason.SchemaMismatch) {
        throw e;
      }
      return Optional.empty();
    }
  }

  Optional<TableInfo> lookUp(TableName name) {
    return database.with(DOING, session -> database.catalog().table(session, name));
  }

  boolean exists(String name) {
    return listing().names.contains(name.toLowerCase(Locale.ROOT));
  }

  TableName newName(String name) {
    return new TableName(listing().schema, name);
  }

  Optional<String> schemaCreation() {
    return listing().schemaExists
        ? Optional.empty()
        : Optional.of(database.syntax().createSchema(listing().schema));
  }

  void noteCreated(String name) {
    listing().names.add(name.toLowerCase(Locale.ROOT));
  }

  /** To be called after SQL that may have changed the tables. */
  void forget() {
    found.clear();
    policies.clear();
    listing = null;
  }

  void forget(String name) {
    found.remove(name);
    policies.remove(name);
  }

  LedgerTables ledger() {
    return new LedgerTables(
        database.dialect(),
        target.location().ledgerSchema() == null
            ? defaultSchema("the ledger; set ledgerSchema in the Datastore")
            : target.location().ledgerSchema(),
        target.takesManyTables(),
        database.context().stateId() != null);
  }

  private Listing listing() {
    Listing known = listing;
    if (known == null) {
      Catalog catalog = database.catalog();
      String wanted =
          target.schema() == null
              ? defaultSchema("new tables; set destination.schema")
              : target.schema();
      known =
          database.with(
              DOING,
              session -> {
                List<String> schemas = catalog.schemaNames(session);
                boolean exists = schemas.stream().anyMatch(wanted::equalsIgnoreCase);
                String schema =
                    exists ? Names.find("schema", wanted, schemas, "the destination") : wanted;
                Set<String> names = ConcurrentHashMap.newKeySet();
                for (String each : target.schema() == null ? searchPath() : List.of(schema)) {
                  catalog
                      .tableNames(session, each)
                      .forEach(name -> names.add(name.toLowerCase(Locale.ROOT)));
                }
                return new Listing(schema, exists, names);
              });
      listing = known;
    }
    return known;
  }

  private String defaultSchema(String purpose) {
    return searchPath().stream()
        .findFirst()
        .orElseThrow(
            () ->
                Failure.permanent(
                    Reason.LedgerUnavailable,
                    "the login of " + database.server() + " has no default schema for " + purpose));
  }

  /** Read before any user's SQL can change it. */
  private List<String> searchPath() {
    List<String> known = searchPath;
    if (known == null) {
      known = database.with(DOING, database.catalog()::searchPath);
      searchPath = known;
    }
    return known;
  }
}
