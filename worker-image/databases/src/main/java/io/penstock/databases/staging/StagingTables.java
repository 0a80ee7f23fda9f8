package io.penstock.databases.staging;

import static java.util.stream.Collectors.toSet;

import io.penstock.databases.destination.TargetTables;
import io.penstock.databases.dialect.SqlDatabase;
import io.penstock.databases.dialect.TableInfo;
import io.penstock.databases.dialect.TableName;
import io.penstock.engine.Failure;
import io.penstock.engine.Json;
import io.penstock.engine.run.RunRecord;
import io.penstock.engine.spi.LedgerStore;
import io.penstock.engine.spi.Run;
import io.penstock.job.Reason;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The tables in the ledger's schema in which a run's rows wait. */
public record StagingTables(
    SqlDatabase database, TargetTables tables, LedgerStore ledger, Run run) {

  private static final Logger LOG = LoggerFactory.getLogger(StagingTables.class);

  public enum Kind {
    /** The new rows of an Overwrite. */
    NEW,
    /** Rows whose keys are checked later. */
    DEFERRED,
    /** Copies of the rows that a Mirror has yet to delete. */
    EXTRA
  }

  /** That of the table of an index in the plan. */
  public TableName name(Kind kind, int table) {
    return kind == Kind.NEW
        ? tables.staging(run, table)
        : new TableName(
            tables.ledger().schema(),
            TableName.STAGING + run.id() + (kind == Kind.DEFERRED ? "_d" : "_x") + table);
  }

  boolean exists(TableName table) {
    return tables.lookUp(table).isPresent();
  }

  /** Several threads may ask at once. None may have a transaction open. */
  void createIfMissing(Kind kind, int table, TableInfo model) {
    UUID lock = tables.ledger().lock("staging " + run.id());
    database.run(
        "creating a staging table",
        session -> {
          session.lock(lock, database.context().stallTimeout());
          try {
            if (!exists(name(kind, table))) {
              removeAbandoned();
              database.dialect().schema().createLike(session, name(kind, table), model, Set.of());
            }
          } finally {
            session.unlock(lock);
          }
        });
  }

  /** The indexes of the tables that have one. */
  Set<Integer> existing(Kind kind) {
    Set<String> names = Set.copyOf(allNames());
    return IntStream.range(0, run.plan().tables().size())
        .filter(table -> names.contains(name(kind, table).name()))
        .boxed()
        .collect(toSet());
  }

  boolean hasRows(TableName table) {
    return exists(table)
        && database.with(
            "looking into a staging table",
            session ->
                database.hasRows(session, "SELECT 1 FROM " + database.syntax().quote(table)));
  }

  void recreate(Kind kind, int table, TableInfo model, Set<TableName> parents) {
    database.run(
        "creating a staging table",
        session -> {
          drop(name(kind, table));
          database.dialect().schema().createLike(session, name(kind, table), model, parents);
        });
  }

  /** A run that is at work keeps its own. */
  void removeAbandoned() {
    Map<String, List<TableName>> byRun = new TreeMap<>();
    LeftoverTables leftovers = new LeftoverTables(database, tables);
    leftovers
        .byRun()
        .forEach(
            (digits, names) -> {
              if (!run.id().startsWith(digits)) {
                tables
                    .ledger()
                    .runStartingWith(digits)
                    .ifPresent(
                        other ->
                            byRun.computeIfAbsent(other, id -> new ArrayList<>()).addAll(names));
              }
            });
    byRun.forEach(
        (other, names) ->
            ledger.tryLock(
                LedgerStore.Lock.RUN,
                other,
                () -> {
                  Json.unlessDamaged(() -> ledger.read(other))
                      .filter(
                          record ->
                              !leftovers.isAtWork(record)
                                  && isOfNoMoreUse(other, record, names.get(0)))
                      .ifPresent(record -> names.forEach(this::dropIfAllowed));
                  return true;
                }));
  }

  void drop(TableName table) {
    new LeftoverTables(database, tables).drop(table);
  }

  void dropAll(Kind kind, IntPredicate among) {
    existing(kind).stream().filter(among::test).forEach(table -> drop(name(kind, table)));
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

  /**
   * A run that has lost its deferred rows copies their tables again, and an Overwrite must be told
   * to.
   */
  private boolean isOfNoMoreUse(String other, RunRecord record, TableName staging) {
    return LeftoverTables.isOfAnOverwrite(staging)
        ? record.steps().contains(Overwrite.SWAP.id()) || run.abandon(other, true)
        : record.hasBegunFinishing() || run.isRelatedTo(other);
  }

  private List<String> allNames() {
    return database.with(
        "reading the catalog",
        session -> database.catalog().tableNames(session, tables.ledger().schema()));
  }
}
