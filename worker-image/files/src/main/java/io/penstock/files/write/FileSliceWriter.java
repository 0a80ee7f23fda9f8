package io.penstock.files.write;

import static java.util.Objects.requireNonNull;

import io.penstock.engine.Failure;
import io.penstock.engine.rejects.Rejects;
import io.penstock.engine.rows.Batch;
import io.penstock.engine.run.RunRecord;
import io.penstock.engine.slice.Checkpoint;
import io.penstock.engine.slice.Slice;
import io.penstock.engine.spi.RejectStore;
import io.penstock.engine.spi.SliceWriter;
import io.penstock.engine.spi.StartAgain;
import io.penstock.engine.value.Column;
import io.penstock.engine.value.ColumnPair;
import io.penstock.engine.value.Refusal;
import io.penstock.files.format.Format;
import io.penstock.files.store.Store;
import io.penstock.files.store.Stores;
import io.penstock.job.Counts;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One slice's file. It is published and then marked, so a crash in between only has it written
 * again.
 */
final class FileSliceWriter implements SliceWriter {
  private static final Logger LOG = LoggerFactory.getLogger(FileSliceWriter.class);

  private final Stores stores;
  private final FileRegistration.Hold hold;
  private final StoredRun run;
  private final SliceBoard board;
  private final Slice slice;
  private final List<Column> columns;
  private final Set<Integer> asText;
  private final Stores.Lease lease;
  private Store.@Nullable Upload upload;
  private Format.@Nullable RecordWriter records;

  FileSliceWriter(
      Stores stores,
      FileRegistration.Hold hold,
      StoredRun run,
      SliceBoard board,
      Slice slice,
      List<ColumnPair> pairs) {
    this.stores = stores;
    this.hold = hold;
    this.run = run;
    this.board = board;
    this.slice = slice;
    this.columns = pairs.stream().map(run::asWritten).toList();
    this.asText = board.textColumns(slice.table());
    this.lease = stores.borrow();
  }

  @Override
  public Slice slice() {
    return slice;
  }

  @Override
  public boolean isLoadedElsewhere() {
    return false;
  }

  @Override
  public @Nullable Refusal write(Batch batch, int from, int to, Exceptions exceptions) {
    try {
      Format.RecordWriter file = open();
      Set<Integer> unfit = file.needingText(batch, from, to);
      if (!unfit.isEmpty()) {
        throw turnIntoText(unfit);
      }
      for (int row = from; row < to; row++) {
        Refusal refusal = file.write(batch, row);
        if (refusal != null) {
          exceptions.rejected(row, refusal);
        }
      }
      return null;
    } catch (IOException e) {
      throw failure(e);
    }
  }

  @Override
  public Optional<RunRecord> commit(Counts counts, Rejects rejects, long dirtyLimit) {
    Store store = lease.store();
    RunFolder folder = run.folder();
    try {
      open().close();
      requireNonNull(upload).seal();
      RunState state = hold.state(store);
      board.observe(state);
      if (state.has(RunFolder.FINISHING)
          || state.has(RunFolder.RESULT)
          || !asText.equals(board.textColumns(slice.table()))) {
        throw new StartAgain();
      }
      if (state.has(RunState.failureName(hold.attempt()))
          || record().counts().dirty() > dirtyLimit - counts.dirty()) {
        return Optional.empty();
      }
      EarlierRuns.checkNotReplaced(state);
      new Publication(store, run).beforePublishing(slice.number());
      requireNonNull(upload).publish();
      discard();
      if (rejects.count() > 0) {
        FileRejectStore.save(store, run, slice, rejects, RejectStore.State.Rejected);
      }
      Checkpoint loaded = slice.loads();
      if (loaded != null) {
        folder.touch(
            store,
            Store.join(folder.target().stateFolder(), "_" + loaded.id() + "." + loaded.value()));
      }
      SliceMark mark =
          new SliceMark(
              slice.number(), asText.size(), counts.written(), counts.dirty(), counts.bytes());
      folder.touch(store, Store.join(folder.marks(), mark.name()));
      board.add(mark);
      return Optional.of(record());
    } catch (IOException e) {
      throw failure(e);
    }
  }

  @Override
  public void close() {
    discard();
    lease.close();
    board.giveBack(slice.number());
  }

  /** All of a table's files have one schema, so those that are written already lapse. */
  private StartAgain turnIntoText(Set<Integer> unfit) throws IOException {
    discard();
    for (int column : unfit) {
      LOG.warn(
          "column {} has a value that its Parquet type cannot hold, so the table is written again"
              + " with that column as text",
          columns.get(column).name());
      run.folder()
          .touch(lease.store(), run.folder().path(RunState.textName(slice.table(), column)));
    }
    board.observe(hold.state(lease.store()));
    return new StartAgain();
  }

  private Format.RecordWriter open() throws IOException {
    if (records == null) {
      upload = lease.store().upload(run.firstPlace(slice.number()), run.folder().scratch());
      records = run.folder().target().format().write(upload.stream(), columns, asText);
    }
    return records;
  }

  /** What a broken connection leaves behind goes when the run ends or is taken up again. */
  private void discard() {
    IOUtils.closeQuietly(upload);
    upload = null;
  }

  private RunRecord record() {
    return board.record(hold.runKey(), run.plan().plan(), null);
  }

  private Failure failure(IOException error) {
    return stores.failure("writing " + run.file(slice.number()), error);
  }
}
