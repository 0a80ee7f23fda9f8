package io.penstock.databases.write;

import io.penstock.databases.dialect.SqlDatabase;
import io.penstock.databases.dialect.TableName;
import io.penstock.databases.session.Role;
import io.penstock.databases.session.Session;
import io.penstock.engine.Failure;
import io.penstock.engine.Json;
import io.penstock.engine.run.Committed;
import io.penstock.engine.run.RunPlan;
import io.penstock.engine.run.RunRecord;
import io.penstock.engine.spi.LedgerStore;
import io.penstock.engine.spi.Run;
import io.penstock.job.Output;
import io.penstock.job.Reason;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Mode Overwrite for a whole run: slices fill staging tables, whose rows replace those of all its
 * tables in one transaction.
 */
record StagingTables(
    SqlDatabase database, Output.Tables target, TargetTables tables, LedgerStore ledger, Run run) {
  private static final Logger LOG = LoggerFactory.getLogger(StagingTables.class);
  private static final Pattern NAME =
      Pattern.compile(TableName.STAGING + "(\\p{XDigit}{32})(_\\d+)?");
  private static final Run.Step SWAP = new Run.Step("post-swap", "swapping the rows", true);

  void create(RunPlan plan) {
    database.run(
        "creating the staging tables",
        session -> {
          removeAbandoned(session);
          for (int table = 0; table < plan.tables().size(); table++) {
            drop(session, tables.staging(run, table));
            database
                .dialect()
                .schema()
                .createLike(
                    session,
                    tables.staging(run, table),
                    tables.target(plan.tables().get(table).name()));
          }
        });
  }

  /** The rest of the run's work shares the transaction, so that a failure leaves the old rows. */
  void swap(Runnable rest) {
    List<RunPlan.Table> planned = run.plan().tables();
    List<Committed> counts = run.tables();
    Set<String> done = run.record().steps();
    boolean dropsWithin = database.dialect().schema().rollsBackChanges();
    database.run(
        SWAP.name(),
        session -> {
          try (WriteTransaction transaction = new WriteTransaction(database, new AtomicBoolean())) {
            // Two swaps at once would each miss the other's new rows, and keep both.
            for (String name : new TreeSet<>(run.plan().names())) {
              transaction.lock(tables.ledger().lock("overwrite " + name), target.sql().timeout());
            }
            session.begin();
            run.once(
                SWAP,
                () -> {
                  for (int table = 0; table < planned.size(); table++) {
                    // Format 1 swapped each table by itself.
                    if (!done.contains("post" + table)) {
                      new Overwrite(database, target, tables, planned.get(table).name())
                          .swap(
                              transaction,
                              tables.staging(run, table),
                              planned.get(table).columns(),
                              counts.get(table).counts().written());
                    }
                  }
                });
            if (target.overwriteWhere() == null && !done.contains(SWAP.id())) {
              run.noteOverwritten();
            }
            for (TableName table : dropsWithin ? stagingTables() : List.<TableName>of()) {
              drop(session, table);
            }
            rest.run();
            session.commit();
          }
          if (!dropsWithin) {
            stagingTables().forEach(this::dropIfAllowed);
          }
        });
  }

  /** A run that is at work keeps its own. */
  private void removeAbandoned(Session session) throws SQLException {
    Map<String, List<TableName>> byRun = new TreeMap<>();
    for (String table : database.catalog().tableNames(session, tables.ledger().schema())) {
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
                                  && (record.steps().contains(SWAP.id())
                                      || run.abandon(other, true)))
                      .ifPresent(record -> names.forEach(this::dropIfAllowed));
                  return true;
                }));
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

  private void dropIfAllowed(TableName table) {
    try {
      database.run("dropping " + table, session -> drop(session, table));
    } catch (Failure e) {
      if (e.reason() != Reason.PermissionDenied) {
        throw e;
      }
      LOG.warn("the login may not drop the staging table {}; have its owner drop it", table);
    }
  }

  private List<TableName> stagingTables() {
    return IntStream.range(0, run.plan().tables().size())
        .mapToObj(table -> tables.staging(run, table))
        .toList();
  }

  private void drop(Session session, TableName table) throws SQLException {
    session.patiently(() -> session.execute(database.syntax().dropTable(table)));
  }
}
