package io.penstock.databases.write;

import io.penstock.databases.dialect.SqlDatabase;
import io.penstock.databases.session.Session;
import io.penstock.engine.Failure;
import io.penstock.engine.rejects.Rejects;
import io.penstock.engine.rows.Batch;
import io.penstock.engine.run.RunRecord;
import io.penstock.engine.run.TableCounts;
import io.penstock.engine.slice.Slice;
import io.penstock.engine.spi.RejectStore;
import io.penstock.engine.spi.SliceWriter;
import io.penstock.engine.value.ColumnPair;
import io.penstock.engine.value.Refusal;
import io.penstock.job.Counts;
import io.penstock.job.Mode;
import io.penstock.job.Reason;
import java.sql.SQLException;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The transaction that holds a slice's ledger row locked, and takes its rows. */
final class SliceTransaction implements SliceWriter {
  private final SqlDatabase database;
  private final Session session;
  private final RunHandle run;
  private final WritePlan plan;
  private final Slice slice;
  private final boolean loadedElsewhere;
  private final TargetTables tables;
  private final Savepoint savepoint;
  private final SkippedTriggers triggers;
  private final ModeWriter writer;

  /** The rows that went into other tables, in the order in which every slice locks their counts. */
  private final SortedMap<Integer, Long> credits = new TreeMap<>();

  SliceTransaction(
      SqlDatabase database,
      Session session,
      RunHandle run,
      TargetTables tables,
      WritePlan plan,
      Slice slice,
      SkippedTriggers triggers,
      boolean loadedElsewhere) {
    this.triggers = triggers;
    this.loadedElsewhere = loadedElsewhere;
    this.tables = tables;
    this.savepoint =
        new Savepoint(session, database.bulk().savepointsAreCostly(), plan.hasMetRefusal());
    this.database = database;
    this.session = session;
    this.run = run;
    this.plan = plan;
    this.slice = slice;
    this.writer = new ModeWriter(database, session, savepoint, plan);
  }

  @Override
  public Slice slice() {
    return slice;
  }

  @Override
  public boolean isLoadedElsewhere() {
    return loadedElsewhere;
  }

  @Override
  public @Nullable Refusal write(Batch batch, int from, int to, Exceptions exceptions) {
    return writer.write(batch, from, to, exceptions);
  }

  @Override
  public boolean writeRaw(Batch rows) {
    return writer.writeRaw(rows);
  }

  @Override
  public Optional<BitSet> writeTogether(Iterable<Batch> batches) {
    return writer.writeTogether(batches);
  }

  @Override
  public Optional<ParentWriter> parentWriter(
      int table, List<ColumnPair> columns, List<Integer> key) {
    WritePlan inserts =
        WritePlan.of(
            tables.triggers(run.plan().tables().get(table).name()),
            columns,
            Mode.Insert,
            List.of());
    if (inserts.uniqueKeys().noneMatch(key::containsAll)) {
      return Optional.empty();
    }
    // Two slices could add the same parents in different orders, and deadlock.
    if (table != slice.table()) {
      database.run(
          "waiting to add parent rows",
          same -> {
            run.tableRows().takeTurn(same);
            triggers.skip(inserts.triggers());
          });
      savepoint.keepWhatCameSince();
    }
    return Optional.of(new Parents(table, new ModeWriter(database, session, savepoint, inserts)));
  }

  @Override
  public Optional<RunRecord> commit(Counts counts, Rejects rejects, long dirtyLimit) {
    try {
      triggers.restore();
      RejectRows.save(
          session,
          run.tables(),
          run.id(),
          slice.number(),
          plan.names(),
          rejects,
          RejectStore.State.Rejected);
      // The marks come last: on a failed transaction they fail, where COMMIT would not.
      if (session.update(
              "UPDATE "
                  + run.tables().slices()
                  + " SET done = 1 WHERE run_id = ? AND slice_number = ? AND done = 0",
              run.id(),
              slice.number())
          != 1) {
        throw new Failure(
            Reason.LockConflict,
            Failure.Kind.INTERRUPTED,
            "slice " + slice.number() + " was done elsewhere");
      }
      countByTable(counts);

      boolean counted =
          run.tryUpdate(
              session,
              """
              slices_done = slices_done + 1, rows_written = rows_written + ?, rows_dirty = rows_dirty + ?, \
              rows_skipped = rows_skipped + ?, bytes_read = bytes_read + ?, zero_dates = zero_dates + ?, \
              nul_characters = nul_characters + ?, excess_precision = excess_precision + ?\
              """,
              "failure_reason IS NULL AND rows_dirty <= ?",
              counts.written(),
              counts.dirty(),
              counts.skipped(),
              counts.bytes(),
              counts.zeroDates(),
              counts.nulCharacters(),
              counts.excessPrecision(),
              dirtyLimit - counts.dirty());
      RunRecord record = run.read(session).record();
      if (!counted) {
        return Optional.empty();
      }
      session.commit();
      return Optional.of(record);
    } catch (SQLException e) {
      throw database.failure("committing slice " + slice.number(), e);
    }
  }

  @Override
  public void close() {
    session.close();
  }

  private void countByTable(Counts counts) throws SQLException {
    long own = counts.written();
    for (Map.Entry<Integer, Long> credit : credits.entrySet()) {
      run.tableRows().add(session, credit.getKey(), new TableCounts(0, credit.getValue(), 0, 0));
      own -= credit.getValue();
    }
    run.tableRows()
        .add(session, slice.table(), new TableCounts(1, own, counts.dirty(), counts.skipped()));
  }

  private final class Parents implements ParentWriter {
    private final int table;
    private final ModeWriter rows;

    Parents(int table, ModeWriter rows) {
      this.table = table;
      this.rows = rows;
    }

    @Override
    public @Nullable Refusal write(Batch batch, int from, int to, Exceptions exceptions) {
      return rows.write(batch, from, to, exceptions);
    }

    @Override
    public Optional<BitSet> writeTogether(Iterable<Batch> batches) {
      return rows.writeTogether(batches);
    }

    @Override
    public void credit(long added) {
      credits.merge(table, added, Long::sum);
    }
  }
}
