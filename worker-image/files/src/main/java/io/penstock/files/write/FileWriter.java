package io.penstock.files.write;

import static java.util.Objects.requireNonNull;

import io.penstock.engine.Failure;
import io.penstock.engine.rows.Batch;
import io.penstock.engine.slice.Slice;
import io.penstock.engine.spi.Run;
import io.penstock.engine.spi.TableWriter;
import io.penstock.engine.value.Column;
import io.penstock.engine.value.ColumnPair;
import io.penstock.engine.value.Refusal;
import io.penstock.files.format.Format;
import io.penstock.files.store.Store;
import io.penstock.files.store.Stores;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One slice's file, which is visible only once it is whole. */
final class FileWriter implements TableWriter {
  private static final Logger LOG = LoggerFactory.getLogger(FileWriter.class);

  private final FileTarget target;
  private final Run run;
  private final Slice slice;
  private final List<Column> columns;
  private final Set<Integer> asText;
  private final Stores.Lease lease;
  private Store.@Nullable Upload upload;
  private Format.@Nullable RecordWriter records;

  FileWriter(FileTarget target, Run run, Slice slice, List<ColumnPair> pairs) {
    this.target = target;
    this.run = run;
    this.slice = slice;
    this.columns = pairs.stream().map(pair -> target.asWritten(run, pair)).toList();
    this.asText = target.ledger().textColumns(run.id(), slice.table());
    this.lease = target.stores().borrow();
  }

  @Override
  public Result write(Batch batch, int from, int to) {
    try {
      Format.RecordWriter file = open();
      Set<Integer> unfit = file.needingText(batch, from, to);
      if (!unfit.isEmpty()) {
        throw turnIntoText(unfit);
      }
      Written written = Written.all();
      for (int row = from; row < to; row++) {
        Refusal refusal = file.write(batch, row);
        if (refusal != null) {
          written.rejected().put(row, refusal);
        }
      }
      return written;
    } catch (IOException e) {
      throw failure(e);
    }
  }

  @Override
  public void prepare() {
    try {
      open().close();
      requireNonNull(upload).seal();
    } catch (IOException e) {
      throw failure(e);
    }
  }

  /** Another run may have finished in the folder since this one began, and marked it as whole. */
  @Override
  public void commit() {
    try {
      for (String folder :
          target.overwrites()
              ? Set.<String>of()
              : Set.copyOf(
                  List.of(Store.parentOf(target.file(run, slice)), target.files().path()))) {
        lease.store().delete(Store.join(folder, FileTarget.SUCCESS_MARKER));
      }
      requireNonNull(upload).publish();
      discard();
    } catch (IOException e) {
      throw failure(e);
    }
  }

  @Override
  public void close() {
    discard();
    lease.close();
  }

  private TableWriter.StartAgain turnIntoText(Set<Integer> unfit) {
    discard();
    for (int column : unfit) {
      LOG.warn(
          "column {} has a value that its Parquet type cannot hold, so the table is written again"
              + " with that column as text",
          columns.get(column).name());
      target.ledger().turnIntoText(run.id(), slice.table(), column);
    }
    return new TableWriter.StartAgain();
  }

  private Format.RecordWriter open() throws IOException {
    if (records == null) {
      upload =
          lease
              .store()
              .upload(target.firstPlace(run, slice), target.ledger().folder(run.id()).scratch());
      records = target.format().write(upload.stream(), columns, asText);
    }
    return records;
  }

  /** What a broken connection leaves behind goes when the run ends or is taken up again. */
  private void discard() {
    IOUtils.closeQuietly(upload);
    upload = null;
  }

  private Failure failure(IOException error) {
    return target.stores().failure("writing " + target.file(run, slice), error);
  }
}
