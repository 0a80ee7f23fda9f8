package io.penstock.databases.staging;

import static java.util.stream.Collectors.toSet;

import io.penstock.databases.destination.TargetTables;
import io.penstock.databases.destination.WritePlan;
import io.penstock.databases.destination.WriteTransaction;
import io.penstock.databases.dialect.SqlDatabase;
import io.penstock.databases.dialect.TableName;
import io.penstock.engine.spi.DeferredChanges;
import io.penstock.job.Counts;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntPredicate;

/** A run's deferred rows and deletions, which wait in its staging tables. */
public record StagedChanges(SqlDatabase database, TargetTables tables, StagingTables staging)
    implements DeferredChanges {
  @Override
  public Optional<List<Counts>> settle(List<Table> deferred, boolean last) {
    Set<Integer> deleting = last ? withDeletions() : Set.of();
    return database.with(
        Settling.DOING,
        session -> {
          List<Settling.Table> all = new ArrayList<>();
          for (Table each : deferred) {
            WritePlan plan =
                tables.writePlan(
                    staging.run().plan().tables().get(each.index()).name(), each.columns());
            TableName name = staging.name(StagingTables.Kind.DEFERRED, each.index());
            if (each.hasRows() && !staging.hasRows(name)) {
              throw Deferral.lost(plan);
            }
            all.add(
                new Settling.Table(
                    plan,
                    each.hasRows() ? name : null,
                    deleting.contains(each.index())
                        ? staging.name(StagingTables.Kind.EXTRA, each.index())
                        : null,
                    each.rejects()));
          }
          try (WriteTransaction transaction =
              new WriteTransaction(database, new AtomicBoolean(true))) {
            Optional<List<Counts>> counts =
                new Settling(database, tables, transaction, all).run(last);
            transaction.restoreTriggers();
            return counts;
          }
        });
  }

  @Override
  public Set<Integer> withRows() {
    return staging.existing(StagingTables.Kind.DEFERRED).stream()
        .filter(table -> staging.hasRows(staging.name(StagingTables.Kind.DEFERRED, table)))
        .collect(toSet());
  }

  @Override
  public void discardRows(IntPredicate among) {
    staging.dropAll(StagingTables.Kind.DEFERRED, among);
  }

  @Override
  public Set<Integer> withDeletions() {
    return staging.existing(StagingTables.Kind.EXTRA);
  }

  @Override
  public void forgetDeletions() {
    staging.dropAll(StagingTables.Kind.EXTRA, table -> true);
  }
}
