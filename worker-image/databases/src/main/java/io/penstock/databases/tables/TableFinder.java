package io.penstock.databases.tables;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.penstock.databases.dialect.Catalog;
import io.penstock.databases.dialect.SqlDatabase;
import io.penstock.databases.dialect.TableInfo;
import io.penstock.databases.dialect.TableName;
import io.penstock.engine.Failure;
import io.penstock.engine.Names;
import io.penstock.job.Output;
import io.penstock.job.Reason;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.lang3.Strings;
import org.jspecify.annotations.Nullable;

/** Finds a destination's tables, each once. No lock is held while it waits for a connection. */
public class TableFinder {
  protected static final String DOING = "reading the catalog";

  private final SqlDatabase database;
  private final Output.Tables target;
  private final Map<String, TableInfo> found = new ConcurrentHashMap<>();
  private final Map<String, Listing> listings = new ConcurrentHashMap<>();
  private final Set<String> madeForAll = ConcurrentHashMap.newKeySet();
  private volatile @Nullable List<String> searchPath;

  public TableFinder(SqlDatabase database, Output.Tables target) {
    this.database = database;
    this.target = target;
  }

  /** To be called after SQL that may have changed the tables. */
  public void forget() {
    found.clear();
    listings.clear();
    madeForAll.clear();
  }

  public void forget(String name) {
    found.remove(name);
  }

  public String ledgerSchema() {
    String named = target.location().ledgerSchema();
    return named == null ? defaultSchema("the ledger; set ledgerSchema in the Datastore") : named;
  }

  /** The table of a name as the job wrote it. */
  public TableInfo target(String name) {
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
                          schemaOf(name),
                          ownName(name),
                          "the destination, " + database.server()));
      found.put(name, table);
    }
    return table;
  }

  public boolean isThere(String name) {
    return targetIfThere(name).isPresent();
  }

  public Optional<TableInfo> targetIfThere(String name) {
    try {
      return Optional.of(target(name));
    } catch (Failure e) {
      if (e.reason() != Reason.SchemaMismatch) {
        throw e;
      }
      return Optional.empty();
    }
  }

  public Optional<TableInfo> lookUp(TableName name) {
    return database.with(DOING, session -> database.catalog().table(session, name));
  }

  public boolean exists(String name) {
    return listing(name).names.contains(ownName(name).toLowerCase(Locale.ROOT));
  }

  public TableName newName(String name) {
    return new TableName(listing(name).schema, spelled(ownName(name)));
  }

  /** A condition for the rows that the job replaces. */
  public String scope() {
    return "(" + requireNonNullElse(target.overwriteWhere(), "1 = 1") + "\n)";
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

  Optional<String> schemaCreation(String name) {
    return Optional.of(listing(name))
        .filter(listing -> !listing.schemaExists)
        .map(listing -> database.syntax().createSchema(listing.schema));
  }

  /** Those of some statements, which several tables need, that have not been run for another. */
  List<String> stillToRun(List<String> shared) {
    return shared.stream().filter(sql -> !madeForAll.contains(sql)).toList();
  }

  void noteCreated(String name, List<String> shared) {
    madeForAll.addAll(shared);
    listing(name).names.add(ownName(name).toLowerCase(Locale.ROOT));
  }

  /** Null for the login's default. */
  private @Nullable String schemaOf(String name) {
    return target.schemas().stream()
        .filter(schema -> Strings.CI.startsWith(name, schema + "."))
        .max(Comparator.comparingInt(String::length))
        .map(schema -> name.substring(0, schema.length()))
        .orElse(target.schema());
  }

  private String ownName(String name) {
    return target.schemas().isEmpty()
        ? name
        : name.substring(requireNonNull(schemaOf(name)).length() + 1);
  }

  private String spelled(String name) {
    return target.creation().lowerCase() ? name.toLowerCase(Locale.ROOT) : name;
  }

  private Listing listing(String table) {
    String named = schemaOf(table);
    Listing known = listings.get(String.valueOf(named));
    if (known == null) {
      Catalog catalog = database.catalog();
      String wanted = named == null ? defaultSchema("new tables; set destination.schema") : named;
      known =
          database.with(
              DOING,
              session -> {
                List<String> schemas = catalog.schemaNames(session);
                boolean exists = schemas.stream().anyMatch(wanted::equalsIgnoreCase);
                String schema =
                    exists
                        ? Names.find("schema", wanted, schemas, "the destination")
                        : spelled(wanted);
                Set<String> names = ConcurrentHashMap.newKeySet();
                for (String each : named == null ? searchPath() : List.of(schema)) {
                  catalog
                      .tableNames(session, each)
                      .forEach(name -> names.add(name.toLowerCase(Locale.ROOT)));
                }
                return new Listing(schema, exists, names);
              });
      listings.put(String.valueOf(named), known);
    }
    return known;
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

  /** The schema for new tables, and in lower case the names of those that are there. */
  private record Listing(String schema, boolean schemaExists, Set<String> names) {}
}
