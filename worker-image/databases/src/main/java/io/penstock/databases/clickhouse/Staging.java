package io.penstock.databases.clickhouse;

import static java.util.stream.Collectors.toSet;

import io.penstock.databases.dialect.SqlDatabase;
import io.penstock.databases.dialect.TableInfo;
import io.penstock.databases.dialect.TableName;
import io.penstock.databases.session.Session;
import io.penstock.engine.Failure;
import io.penstock.engine.run.Attempt;
import java.sql.SQLException;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/**
 * The tables in which one run's rows wait. A slice fills a table of a name that is never used
 * twice, and commits by giving it the slice's own name. Their partitions are moved once all slices
 * are done. Each step may be taken again, also by a superseded worker: it then finds its table
 * empty or gone.
 */
record Staging(SqlDatabase database, String schema, String run) {
  private static final Pattern NAME = Pattern.compile(TableName.STAGING + "(\\p{XDigit}{32})_.*");

  /** The runs that have tables, each with whether it has made none for a day. */
  static Map<String, Boolean> runs(SqlDatabase database, String schema) {
    Map<String, Boolean> idle = new TreeMap<>();
    database.run(
        "reading the catalog",
        session ->
            session.forEach(
                "SELECT name, metadata_modification_time < now() - INTERVAL 1 DAY FROM"
                    + " system.tables WHERE database = "
                    + database.syntax().textLiteral(schema)
                    + " AND startsWith(name, '"
                    + TableName.STAGING
                    + "')",
                row -> {
                  Matcher name = NAME.matcher(row.getString(1));
                  if (name.matches()) {
                    idle.merge(name.group(1), row.getBoolean(2), Boolean::logicalAnd);
                  }
                }));
    return idle;
  }

  TableName ofSlice(int table, int slice) {
    return named("t" + table + "_s" + slice);
  }

  /** For the rows of one try at a slice. */
  TableName newUpload(Attempt attempt) {
    return named(uploadOf(attempt) + Long.toHexString(ThreadLocalRandom.current().nextLong()));
  }

  /** A table expression for the rows of one of the plan's tables. */
  String rowsOf(int table) {
    return "merge("
        + database.syntax().textLiteral(schema)
        + ", '^"
        + named("t" + table + "_s").name()
        + "')";
  }

  /** An Overwrite gathers a table's new rows in one table, and has another for those that go. */
  void createForOverwrite(int table, TableInfo target) {
    database.run(
        "creating a staging table",
        session -> {
          for (TableName name : List.of(gathered(table), discarded(table))) {
            database.dialect().schema().createLike(session, name, target, Set.of());
          }
        });
  }

  /** It fails if the upload has been discarded. */
  void commit(Session session, TableName upload, TableName slice) throws SQLException {
    if (session.isTrue("EXISTS TABLE " + quote(slice))) {
      session.execute("EXCHANGE TABLES " + quote(upload) + " AND " + quote(slice));
      drop(session, upload);
    } else {
      session.execute("RENAME TABLE " + quote(upload) + " TO " + quote(slice));
    }
  }

  void discardUploads(List<Attempt> attempts) {
    dropAll(
        name ->
            attempts.stream()
                .anyMatch(attempt -> name.startsWith(named(uploadOf(attempt)).name())));
  }

  Set<TableName> tables() {
    return database
        .with("reading the catalog", session -> database.catalog().tableNames(session, schema))
        .stream()
        .filter(name -> name.startsWith(named("").name()))
        .map(name -> new TableName(schema, name))
        .collect(toSet());
  }

  /**
   * Adds a table's rows to it, or for an Overwrite puts them in place of those that a condition
   * selects.
   */
  void deliver(int table, TableName target, String replaced) {
    Set<TableName> there = tables();
    database.run(
        "moving the new rows into " + target,
        session ->
            session.patiently(
                () -> {
                  boolean overwrites = there.contains(gathered(table));
                  for (Map.Entry<TableName, String> part :
                      partitions(
                          session,
                          "startsWith(table, '" + named("t" + table + "_s").name() + "')")) {
                    move(
                        session,
                        part.getKey(),
                        part.getValue(),
                        overwrites ? gathered(table) : target);
                  }
                  if (overwrites) {
                    Set<String> added =
                        partitions(session, "table = '" + gathered(table).name() + "'").stream()
                            .map(Map.Entry::getValue)
                            .collect(toSet());
                    for (String partition : added) {
                      session.execute(
                          "ALTER TABLE "
                              + quote(target)
                              + " REPLACE PARTITION ID "
                              + literal(partition)
                              + " FROM "
                              + quote(gathered(table)));
                    }
                    for (String partition : partitionsWith(session, quote(target), replaced)) {
                      if (!added.contains(partition)) {
                        move(session, target, partition, discarded(table));
                      }
                    }
                    drop(session, gathered(table));
                  }
                  return true;
                }));
  }

  /**
   * Fails unless a condition selects all of a table's new rows, and whole partitions of its old
   * ones.
   */
  void checkWholePartitions(int table, TableName target, String condition, boolean hasSlices) {
    database.run(
        "checking destination.overwriteWhere",
        session ->
            session.patiently(
                () -> {
                  String outside = "NOT coalesce(" + condition + ", 0)";
                  Set<String> touched =
                      new HashSet<>(partitionsWith(session, quote(target), condition));
                  partitions(
                          session, "startsWith(table, '" + named("t" + table + "_s").name() + "')")
                      .forEach(part -> touched.add(part.getValue()));
                  if (hasSlices
                      && database.hasRows(
                          session, "SELECT 1 FROM " + rowsOf(table) + " WHERE " + outside)) {
                    throw Failure.mismatch(
                        "some new rows of "
                            + target
                            + " lie outside destination.overwriteWhere, so the old rows stay; make"
                            + " it select all that the source gives, and set a new runKey");
                  }
                  if (!Collections.disjoint(
                      touched, partitionsWith(session, quote(target), outside))) {
                    throw Failure.mismatch(
                        "destination.overwriteWhere selects only a part of a partition of "
                            + target
                            + ", and ClickHouse replaces whole ones, so the old rows stay; make it"
                            + " and the source's filter cover whole partitions, and set a new"
                            + " runKey");
                  }
                  return true;
                }));
  }

  void dropAll(Predicate<String> names) {
    tables().stream()
        .filter(table -> names.test(table.name()))
        .forEach(table -> database.run("dropping " + table, session -> drop(session, table)));
  }

  void drop(Session session, TableName table) throws SQLException {
    session.patiently(() -> session.execute(database.syntax().dropTable(table)));
  }

  private List<Map.Entry<TableName, String>> partitions(Session session, String ofTables)
      throws SQLException {
    // Of two rows for one key, that of the later slice wins.
    return session.list(
        "SELECT DISTINCT table, partition_id FROM system.parts WHERE active AND database = "
            + literal(schema)
            + " AND "
            + ofTables
            + " ORDER BY length(table), table",
        row -> Map.entry(new TableName(schema, row.getString(1)), row.getString(2)));
  }

  /** It looks at all stored rows, also those that a later version hides. */
  private List<String> partitionsWith(Session session, String table, String condition)
      throws SQLException {
    return session.strings(
        "SELECT DISTINCT _partition_id FROM "
            + table
            + " WHERE "
            + condition
            + " SETTINGS final = 0");
  }

  private void move(Session session, TableName from, String partition, TableName to)
      throws SQLException {
    session.execute(
        "ALTER TABLE "
            + quote(from)
            + " MOVE PARTITION ID "
            + literal(partition)
            + " TO TABLE "
            + quote(to));
  }

  private TableName gathered(int table) {
    return named("t" + table + "_new");
  }

  private TableName discarded(int table) {
    return named("t" + table + "_old");
  }

  private static String uploadOf(Attempt attempt) {
    return "u" + StringUtils.right(attempt.tag(), 12) + "_";
  }

  private TableName named(String end) {
    return new TableName(schema, TableName.STAGING + run + "_" + end);
  }

  private String quote(TableName table) {
    return database.syntax().quote(table);
  }

  private String literal(String text) {
    return database.syntax().textLiteral(text);
  }
}
