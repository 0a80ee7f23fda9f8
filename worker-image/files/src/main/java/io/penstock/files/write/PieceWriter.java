package io.penstock.files.write;

import static java.util.Objects.requireNonNull;

import io.penstock.engine.rows.Batch;
import io.penstock.engine.value.Column;
import io.penstock.files.format.Format;
import io.penstock.files.store.Store;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.output.CountingOutputStream;
import org.jspecify.annotations.Nullable;

/** Writes one piece at a time, and begins another where that is full or the partition changes. */
final class PieceWriter implements Closeable {
  /** For what a format holds back, and what it writes last. */
  private static final long LEAST_MARGIN_BYTES = 192 << 10;

  private record Open(
      String path,
      String partition,
      Store.Upload upload,
      CountingOutputStream stored,
      Format.RecordWriter records) {}

  private final Staging staging;
  private final Store store;
  private final List<Column> columns;
  private final long fullBytes;
  private final List<Piece> pieces = new ArrayList<>();
  private @Nullable Open open;

  PieceWriter(Staging staging, Store store, List<Column> columns, long fileBytes) {
    this.staging = staging;
    this.store = store;
    this.columns = columns;
    this.fullBytes = fileBytes - Math.max(LEAST_MARGIN_BYTES, fileBytes / 100);
  }

  void write(String partition, Batch rows, int row) throws IOException {
    if (open != null && (!open.partition.equals(partition) || open.records.bytes() >= fullBytes)) {
      end(true);
    }
    (open == null ? begin(partition) : open).records.write(rows, row);
  }

  /** With {@code atLeastOne}, no rows give a piece too, which has the columns. */
  List<Piece> finish(boolean atLeastOne) throws IOException {
    if (open != null) {
      end(true);
    } else if (atLeastOne) {
      begin("");
      end(false);
    }
    return pieces;
  }

  /** What a broken connection leaves behind goes when the run ends or is taken up again. */
  @Override
  public void close() {
    if (open != null) {
      IOUtils.closeQuietly(open.upload);
    }
  }

  private Open begin(String partition) throws IOException {
    String path = staging.newPath();
    Store.Upload upload = store.upload(path, staging.run().scratch());
    try {
      CountingOutputStream stored = new CountingOutputStream(upload.stream());
      open =
          new Open(
              path, partition, upload, stored, staging.target().format().write(stored, columns));
      return open;
    } catch (IOException | RuntimeException e) {
      IOUtils.closeQuietly(upload);
      throw e;
    }
  }

  private void end(boolean hasRows) throws IOException {
    Open piece = requireNonNull(open);
    open = null;
    try (Store.Upload upload = piece.upload) {
      piece.records.close();
      upload.seal();
      upload.publish();
    }
    pieces.add(
        new Piece(
            piece.path,
            piece.partition,
            piece.stored.getByteCount(),
            piece.records.headBytes(),
            hasRows));
  }
}
