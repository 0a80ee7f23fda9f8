package io.penstock.databases.write;

import io.penstock.databases.dialect.SqlDatabase;
import io.penstock.databases.dialect.TableInfo;
import io.penstock.databases.dialect.TableName;
import io.penstock.databases.session.Role;
import io.penstock.databases.session.Session;
import io.penstock.engine.Failure;
import io.penstock.engine.Json;
import io.penstock.engine.run.RunRecord;
import io.penstock.engine.spi.LedgerStore;
import io.penstock.engine.spi.Run;
import io.penstock.job.Reason;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The tables in the ledger's schema in which a run's rows wait. */
record StagingTables(SqlDatabase database, TargetTables tables, LedgerStore ledger, Run run) {
  private static final Logger LOG = LoggerFactory.getLogger(StagingTables.class);
  private static final Pattern NAME =
      Pattern.compile(TableName.STAGING + "(\\p{XDigit}{32})(_\\d+)?");

  enum Kind {
    /** The new rows of an Overwrite. */
    NEW
  }

  /** That of the table of an index in the plan. */
  TableName name(Kind kind, int table) {
    return tables.staging(run, table);
  }

  void recreate(Kind kind, int table, TableInfo model, Set<TableName> parents) {
    database.run(
        "creating a staging table",
        session -> {
          drop(session, name(kind, table));
          database.dialect().schema().createLike(session, name(kind, table), model, parents);
        });
  }

  /** A run that is at work keeps its own. */
  void removeAbandoned() {
    Map<String, List<TableName>> byRun = new TreeMap<>();
    for (String table :
        database.with(
            "reading the catalog",
            session -> database.catalog().tableNames(session, tables.ledger().schema()))) {
      Matcher name = NAME.matcher(table);
      if (name.matches() && !name.group(1).equals(run.id())) {
        byRun
            .computeIfAbsent(name.group(1), id -> new ArrayList<>())
            .add(new TableName(tables.ledger().schema(), table));
      }
    }
    byRun.forEach(
        (other, names) ->
            ledger.tryLock(
                LedgerStore.Lock.RUN,
                other,
                () -> {
                  Json.unlessDamaged(() -> ledger.read(other))
                      .filter(
                          record ->
                              hasEnded(record)
                                  && (record.steps().contains(Overwrite.SWAP.id())
                                      || run.abandon(other, true)))
                      .ifPresent(record -> names.forEach(this::dropIfAllowed));
                  return true;
                }));
  }

  void drop(TableName table) {
    database.run("dropping " + table, session -> drop(session, table));
  }

  void dropIfAllowed(TableName table) {
    try {
      drop(table);
    } catch (Failure e) {
      if (e.reason() != Reason.PermissionDenied) {
        throw e;
      }
      LOG.warn("the login may not drop the staging table {}; have its owner drop it", table);
    }
  }

  private boolean hasEnded(RunRecord other) {
    return !database.with(
        "looking for sessions",
        session ->
            database
                .dialect()
                .sessions()
                .exist(session, Role.DESTINATION.mark(other.owner().tag())));
  }

  private void drop(Session session, TableName table) throws SQLException {
    session.patiently(() -> session.execute(database.syntax().dropTable(table)));
  }
}
