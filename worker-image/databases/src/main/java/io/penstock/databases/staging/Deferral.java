package io.penstock.databases.staging;

import io.penstock.databases.destination.TargetTables;
import io.penstock.databases.destination.WritePlan;
import io.penstock.databases.destination.WriteTransaction;
import io.penstock.databases.dialect.SqlDatabase;
import io.penstock.databases.dialect.TableName;
import io.penstock.engine.Failure;
import io.penstock.engine.spi.LateRejects;
import io.penstock.engine.spi.TableWriter;
import io.penstock.job.Counts;
import io.penstock.job.Digests;
import io.penstock.job.Reason;
import java.util.List;

/**
 * The rows that wait in staging tables for their keys to be checked, of a run or of one
 * transaction.
 */
public record Deferral(SqlDatabase database, TargetTables tables) {

  /** A slice's rows wait until its wave is done. */
  public DeferringWriter.Waiting inTheRun(
      StagingTables staging, int table, WriteTransaction transaction, WritePlan plan) {
    TableName name = staging.name(StagingTables.Kind.DEFERRED, table);
    return new DeferringWriter.Waiting() {
      @Override
      public TableName open() {
        if (staging.hasRows(name)) {
          return name;
        }
        if (staging.run().tables().get(table).counts().deferred() > 0 && !staging.hasRows(name)) {
          throw lost(plan);
        }
        if (staging.exists(name)) {
          return name;
        }
        // Creating a table may commit, so the slice is given back first.
        transaction.session().rollBack();
        staging.createIfMissing(StagingTables.Kind.DEFERRED, table, plan.table());
        throw new TableWriter.StartAgain();
      }

      @Override
      public Counts settle(TableName same, long rows, LateRejects rejects) {
        return Counts.ofEffects(0, rows, 0);
      }
    };
  }

  /** They wait in a temporary table until their slice ends. */
  public DeferringWriter.Waiting inTheSlice(WriteTransaction transaction, WritePlan plan) {
    return new DeferringWriter.Waiting() {
      @Override
      public TableName open() {
        return database.with(
            "deferring rows that come before their parents",
            session ->
                database
                    .joins()
                    .temporary()
                    .createTemporaryLike(
                        session,
                        "penstock_" + Digests.of(plan.table().name().toString()),
                        plan.table()));
      }

      @Override
      public Counts settle(TableName staging, long rows, LateRejects rejects) {
        return database
            .with(
                Settling.DOING,
                session ->
                    new Settling(
                            database,
                            tables,
                            transaction,
                            List.of(new Settling.Table(plan, staging, null, rejects)))
                        .run(true))
            .map(counts -> counts.get(0))
            .orElse(Counts.ZERO);
      }
    };
  }

  static Failure lost(WritePlan plan) {
    return new Failure(
        Reason.DestinationChanged,
        Failure.Kind.TRANSIENT,
        "the rows that waited in a staging table for "
            + plan.table().name()
            + " are gone; the next attempt copies them again");
  }
}
