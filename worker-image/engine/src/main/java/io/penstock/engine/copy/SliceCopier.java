package io.penstock.engine.copy;

import io.penstock.engine.plan.TableCopy;
import io.penstock.engine.rejects.Reject;
import io.penstock.engine.rejects.RejectSpool;
import io.penstock.engine.rows.Batch;
import io.penstock.engine.rows.Bytes;
import io.penstock.engine.rows.RowsDigest;
import io.penstock.engine.run.RunPlan;
import io.penstock.engine.runtime.MemoryBudget;
import io.penstock.engine.runtime.ThrottledReader;
import io.penstock.engine.runtime.WorkerRuntime;
import io.penstock.engine.slice.Slice;
import io.penstock.engine.spi.RowReader;
import io.penstock.engine.spi.RowWriter;
import io.penstock.engine.spi.TableWriter;
import io.penstock.engine.value.Column;
import io.penstock.engine.value.RowMapper;
import io.penstock.job.Counts;
import io.penstock.job.Job;
import io.penstock.job.ValueRules;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The way of a row: read, convert, write, reject. */
public final class SliceCopier {
  private final TableCopy table;
  private final ValueRules rules;
  private final boolean mayBeBinary;
  private final boolean digests;
  private final ThrottledReader throttled;
  private final WorkerRuntime runtime;
  private final MemoryBudget.Allowance allowance;
  private final Bytes buffer;
  private final RowMapper mapper;
  private final Bytes changedBuffer;
  private final @Nullable PresentRows present;

  /** The reader outlives a table, since it holds the thread's own limit. */
  public SliceCopier(
      Job job,
      TableCopy table,
      RunPlan.Table planned,
      ThrottledReader throttled,
      WorkerRuntime runtime) {
    this.table = table;
    this.rules = job.rules();
    // A refused binary row costs the slices in hand, which must be small, and a byte limit is
    // defined on text.
    this.mayBeBinary =
        planned.slices() > 1
            && job.channel().dirtyLimit() == 0
            && !job.channel().rates().limitsBytes();
    this.digests = job.readsSnapshots();
    this.throttled = throttled;
    this.runtime = runtime;
    this.allowance = runtime.memory().new Allowance();
    this.buffer = allowance.newBuffer();
    this.mapper = new RowMapper(table.columns(), job.rules(), allowance.newBuffer());
    this.changedBuffer = allowance.newBuffer();
    this.present =
        Optional.of(planned)
            .filter(
                each ->
                    !each.wasEmpty()
                        && !each.deferred()
                        && job.destination().mode().updates()
                        && table.hasSameTypes())
            .map(each -> table.to().readBack(null, false, table.columns()))
            .filter(table::isRowForRow)
            .map(
                stored ->
                    new PresentRows(
                        table, stored, planned.rowsEstimated() / planned.slices(), rules, runtime))
            .orElse(null);
  }

  /** It stops early once the rejects have no room. */
  Slice.Result copy(Slice slice, TableWriter writer, RejectSpool rejects) {
    List<Column> columns = table.sourceColumns();
    boolean binary =
        mayBeBinary
            && writer
                .binaryFormat()
                .filter(format -> table.from().binaryFormat(columns).equals(Optional.of(format)))
                .isPresent();
    Batch batch = binary ? Batch.binary(buffer) : new Batch(columns.size(), buffer);
    PresentRows known = present != null && present.load(slice.extent(), batch) ? present : null;
    // The rows that must be written gather there, so that few of them take few statements.
    Batch due =
        known == null
            ? batch
            : binary ? Batch.binary(changedBuffer) : new Batch(columns.size(), changedBuffer);
    Counts counts = Counts.ZERO;
    RowsDigest digest = new RowsDigest(binary);
    try (RowReader reader =
        runtime.watch(() -> table.from().read(slice.extent(), columns, binary))) {
      for (boolean more = true; more && rejects.room() >= 0; ) {
        more = throttled.read(reader, batch);
        if (digests) {
          digest.add(batch);
        }
        counts = counts.plus(throttled.bytes());
        if (known != null) {
          int equal = known.sift(batch, due);
          counts = counts.plus(Counts.ofRows(equal, 0, 0)).plus(Counts.ofEffects(equal, 0, 0));
          batch.clear();
        }
        if (known == null || !more || due.size() >= runtime.memory().batchBytes()) {
          RowMapper.Converted converted = mapper.convert(due, reader.badRecords());
          RowWriter.Written written = write(writer, converted, rejects, reader, due);
          counts = counts.plus(reject(Loaded.of(mapper, converted, written), due, reader, rejects));
          empty(due);
        } else {
          allowance.release();
        }
        runtime.progress().update(slice.number(), counts);
      }
      counts = counts.plus(Counts.ofRows(0, 0, reader.skipped()));
    } finally {
      due.clear();
      empty(batch);
    }
    if (rejects.room() >= 0) {
      counts = counts.plus(writer.settle(new RowsAsRead(table.columns(), rules, rejects)));
    }
    return new Slice.Result(counts, digests ? digest.value() : 0);
  }

  private RowWriter.Written write(
      TableWriter writer,
      RowMapper.Converted converted,
      RejectSpool rejects,
      RowReader reader,
      Batch batch) {
    try {
      return Bisection.write(
          runtime.watched(writer), converted.rows(), rejects.room() - converted.rejected().size());
    } catch (RuntimeException e) {
      throttled.finishAfter(e, reader, batch);
      throw e;
    }
  }

  /** Returns the counts of all the batch's rows. */
  private static Counts reject(Loaded loaded, Batch batch, RowReader reader, RejectSpool rejects) {
    loaded
        .rejected()
        .forEach(
            (row, refusal) ->
                rejects.add(new Reject(refusal.at(reader.origin(row)), batch.exactValues(row))));
    return loaded.counts().plus(Counts.ofRows(0, loaded.rejected().size(), 0));
  }

  private void empty(Batch batch) {
    batch.clear();
    mapper.clear();
    allowance.release();
  }
}
