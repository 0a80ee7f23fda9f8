package io.penstock.databases.destination;

import io.penstock.databases.jdbc.Pool;
import io.penstock.databases.jdbc.Session;
import io.penstock.engine.Failure;
import io.penstock.engine.Reason;
import io.penstock.engine.connector.Counts;
import io.penstock.engine.connector.Knots;
import io.penstock.engine.connector.RejectStore;
import io.penstock.engine.connector.Rejects;
import io.penstock.engine.connector.RunRecord;
import io.penstock.engine.connector.SliceWriter;
import io.penstock.engine.connector.TableCounts;
import io.penstock.engine.plan.Slice;
import io.penstock.engine.rows.Batch;
import io.penstock.engine.value.Conversions;
import io.penstock.engine.value.Refusal;
import java.sql.SQLException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The transaction that holds a slice's ledger row locked, and takes its rows. */
final class SliceTransaction implements SliceWriter {
  private final Pool pool;
  private final Session session;
  private final RunHandle run;
  private final WritePlan plan;
  private final Slice slice;
  private final boolean loadedElsewhere;
  private final TableWriter writer;

  SliceTransaction(
      Pool pool,
      Session session,
      RunHandle run,
      WritePlan plan,
      Slice slice,
      boolean loadedElsewhere) {
    this.loadedElsewhere = loadedElsewhere;
    this.pool = pool;
    this.session = session;
    this.run = run;
    this.plan = plan;
    this.slice = slice;
    this.writer = new TableWriter(pool, session, plan);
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
  public Optional<Knots> knots() {
    return TableKnots.of(pool, session, plan, writer);
  }

  @Override
  public Optional<RunRecord> commit(Counts counts, Rejects rejects, long dirtyLimit) {
    try {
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
      run.tableRows().add(session, slice.table(), TableCounts.of(1, counts));
      Conversions conversions = counts.conversions();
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
              conversions.zeroDates(),
              conversions.nulCharacters(),
              conversions.excessPrecision(),
              dirtyLimit - counts.dirty());
      RunRecord record = run.read(session).record();
      if (!counted) {
        return Optional.empty();
      }
      session.commit();
      return Optional.of(record);
    } catch (SQLException e) {
      throw pool.failure("committing slice " + slice.number(), e);
    }
  }

  @Override
  public void close() {
    session.close();
  }
}
