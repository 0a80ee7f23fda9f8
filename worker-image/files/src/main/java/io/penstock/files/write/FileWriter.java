package io.penstock.files.write;

import static java.util.Objects.requireNonNull;

import io.penstock.engine.Failure;
import io.penstock.engine.rows.Batch;
import io.penstock.engine.slice.Checkpoint;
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
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** One slice's pieces, which count only once all are whole. */
final class FileWriter implements TableWriter {
  private final FileTarget target;
  private final Staging staging;
  private final Run run;
  private final Slice slice;
  private final Format.RowCheck check;
  private final Stores.Lease lease;
  private final PieceWriter writer;
  private final @Nullable PartitionedRows partitioned;
  private final List<Staging.Move> moves = new ArrayList<>();
  private Store.@Nullable Upload list;

  FileWriter(FileTarget target, Run run, Slice slice, List<ColumnPair> pairs) {
    this.target = target;
    this.staging = Staging.of(target, run.id());
    this.run = run;
    this.slice = slice;
    List<Column> columns = target.asWritten(run, slice.table(), pairs);
    int[] by = target.partitionColumns(columns);
    List<Column> inFiles = target.inFiles(columns);
    this.check = target.format().check(inFiles);
    this.lease = target.stores().borrow();
    this.writer =
        new PieceWriter(
            staging,
            lease.store(),
            inFiles,
            run.plan().format() == 1 ? Long.MAX_VALUE : target.layout().fileBytes());
    this.partitioned =
        by.length == 0
            ? null
            : new PartitionedRows(
                columns, by, run.plan().tables().get(slice.table()).slices(), writer);
  }

  @Override
  public Result write(Batch batch, int from, int to) {
    try {
      Written written = Written.all();
      for (int row = from; row < to; row++) {
        Refusal refusal =
            partitioned == null ? check.refusal(batch, row) : partitioned.add(batch, row, check);
        if (refusal != null) {
          written.rejected().put(row, refusal);
        } else if (partitioned == null) {
          writer.write("", batch, row);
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
      if (partitioned != null) {
        partitioned.flush();
      }
      List<Piece> pieces = writer.finish(partitioned == null);
      list =
          staging.beginList(
              lease.store(),
              slice,
              slice.loads().map(loaded -> inTheirPlaces(loaded, pieces)).orElse(pieces));
    } catch (IOException e) {
      throw failure(e);
    }
  }

  @Override
  public void commit() {
    try {
      requireNonNull(list).publish();
      if (!moves.isEmpty()) {
        target.delete(target.successMarkers(run.plan()));
      }
      for (Staging.Move move : moves) {
        lease.store().move(move.from(), move.to());
      }
    } catch (IOException e) {
      throw failure(e);
    }
  }

  @Override
  public void close() {
    IOUtils.closeQuietly(writer, partitioned, list);
    lease.close();
  }

  /**
   * A source file that is loaded only once counts as loaded with its slice, so its pieces cannot
   * wait for the others.
   */
  private List<Piece> inTheirPlaces(Checkpoint loaded, List<Piece> pieces) {
    Map<String, Integer> counts = new HashMap<>();
    List<Piece> placed = new ArrayList<>();
    for (Piece piece : pieces) {
      String folder = Store.join(target.folderOf(run, slice), piece.partition());
      String path = target.file(loaded, folder, counts.merge(folder, 1, Integer::sum) - 1);
      moves.add(new Staging.Move(piece.path(), path));
      placed.add(
          new Piece(path, piece.partition(), piece.bytes(), piece.headBytes(), piece.hasRows()));
    }
    // An earlier try, with a lower maxFileMB, may have made more.
    counts.forEach(
        (folder, count) ->
            target.delete(
                IntStream.iterate(count, number -> number + 1)
                    .mapToObj(number -> target.file(loaded, folder, number))
                    .takeWhile(target::exists)
                    .toList()));
    return placed;
  }

  private Failure failure(IOException error) {
    return target
        .stores()
        .failure("writing the files for \"" + target.folderOf(run, slice) + "\"", error);
  }
}
