package io.penstock.databases.staging;

import static java.util.stream.Collectors.toMap;

import io.penstock.databases.destination.TargetTables;
import io.penstock.databases.dialect.SqlDatabase;
import io.penstock.databases.dialect.TableName;
import io.penstock.databases.session.Role;
import io.penstock.engine.run.RunRecord;
import io.penstock.engine.spi.Leftovers;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The staging tables of all runs that share a ledger. */
public record LeftoverTables(SqlDatabase database, TargetTables tables) implements Leftovers {
  private static final Pattern NAME =
      Pattern.compile(TableName.STAGING + "(\\p{XDigit}{12,32})(_\\d+|(_[a-z]\\d+))?");

  /** By the start of a run's id. */
  Map<String, List<TableName>> byRun() {
    String schema = tables.ledger().schema();
    Map<String, List<TableName>> byRun = new TreeMap<>();
    for (String table :
        database.with(
            "reading the catalog", session -> database.catalog().tableNames(session, schema))) {
      Matcher name = NAME.matcher(table);
      if (name.matches()) {
        byRun
            .computeIfAbsent(name.group(1), id -> new ArrayList<>())
            .add(new TableName(schema, table));
      }
    }
    return byRun;
  }

  static boolean isOfAnOverwrite(TableName staging) {
    Matcher name = NAME.matcher(staging.name());
    return name.matches() && name.group(3) == null;
  }

  @Override
  public Map<String, List<String>> list() {
    return byRun().entrySet().stream()
        .collect(
            toMap(
                Map.Entry::getKey,
                run ->
                    run.getValue().stream().map(table -> "the staging table " + table).toList()));
  }

  /**
   * A run that has lost its deferred rows copies their tables again, and an Overwrite must be told
   * to.
   */
  @Override
  public void remove(String run, BooleanSupplier giveUp) {
    List<TableName> own =
        byRun().entrySet().stream()
            .filter(each -> run.startsWith(each.getKey()))
            .flatMap(each -> each.getValue().stream())
            .toList();
    if (own.stream().noneMatch(LeftoverTables::isOfAnOverwrite) || giveUp.getAsBoolean()) {
      own.forEach(this::drop);
    }
  }

  @Override
  public boolean isAtWork(RunRecord run) {
    return database.with(
        "looking for sessions",
        session ->
            database.dialect().sessions().exist(session, Role.DESTINATION.mark(run.owner().tag())));
  }

  void drop(TableName table) {
    database.run(
        "dropping " + table,
        session -> {
          if (database.syntax().dropsMissingTables() || tables.lookUp(table).isPresent()) {
            session.patiently(() -> session.execute(database.syntax().dropTable(table)));
          }
        });
  }
}
