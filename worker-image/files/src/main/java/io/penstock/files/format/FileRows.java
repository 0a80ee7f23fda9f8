package io.penstock.files.format;

import static java.util.Objects.requireNonNullElse;

import io.penstock.engine.Failure;
import io.penstock.engine.rows.Batch;
import io.penstock.engine.slice.Slice;
import io.penstock.engine.spi.RowReader;
import io.penstock.engine.value.Refusal;
import io.penstock.files.store.StoredFile;
import io.penstock.job.Reason;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.IOSupplier;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/**
 * One file's records as rows. It ends only if the file is whole, and still the one that was
 * planned.
 */
public final class FileRows implements RowReader {
  /** A column's value: that of the wanted field with some index, or with -1 a constant. */
  public record Filling(@Nullable String constant, int field) {}

  private final Format format;
  private final StoredFile file;
  private final List<Filling> fillings;
  private final RecordBuffer record;
  private final Consumer<RecordBuffer> respelling;
  private final Format.Records records;
  private final Map<Integer, Refusal> badRecords = new HashMap<>();
  private long[] positions = new long[1024];

  /** {@code respelling} sees each record before it becomes a row. */
  public FileRows(
      Format format,
      StoredFile file,
      Slice.@Nullable Span span,
      Wanted wanted,
      List<Filling> fillings,
      Consumer<RecordBuffer> respelling) {
    this.respelling = respelling;
    this.format = format;
    this.file = file;
    this.fillings = fillings;
    this.record = new RecordBuffer(wanted.names());
    this.records =
        reading(
            format,
            file,
            () -> {
              file.checkUnchanged();
              if (span == null) {
                return format.read(file, wanted, record);
              }
              record.countAfter(span.first());
              return format.read(file, span, wanted, record);
            });
  }

  /** Takes a step on a file's content, and words what is wrong with that. */
  public static <T> T reading(Format format, StoredFile file, IOSupplier<T> step) {
    try {
      return step.get();
    } catch (IOException | RuntimeException e) {
      throw unreadable(format, file, "", e);
    }
  }

  @Override
  public long appendRow(Batch batch) {
    if (batch.rows() == 0) {
      badRecords.clear();
    }
    try {
      if (!records.next()) {
        file.checkUnchanged();
        return END;
      }
    } catch (IOException | RuntimeException e) {
      throw unreadable(
          format,
          file,
          record.position() == 0
                  || ExceptionUtils.indexOfType(e, CharacterCodingException.class) >= 0
              ? ""
              : " from " + records.unit() + " " + record.position() + " on",
          e);
    }
    respelling.accept(record);
    int row = batch.rows();
    positions = row < positions.length ? positions : Arrays.copyOf(positions, 2 * row);
    positions[row] = record.position();
    if (record.problem() != null) {
      badRecords.put(row, record.problem());
    }
    for (Filling filling : fillings) {
      if (filling.field >= 0) {
        record.appendTo(batch.text(), filling.field);
        batch.endValue();
      } else {
        batch.add(filling.constant);
      }
    }
    return record.bytes();
  }

  @Override
  public Map<Integer, Refusal> badRecords() {
    return badRecords;
  }

  @Override
  public long skipped() {
    return records.skipped();
  }

  @Override
  public String origin(int row) {
    return file.path() + " " + records.unit() + " " + positions[row];
  }

  @Override
  public void close() {
    IOUtils.closeQuietly(records, file);
  }

  /** Only an IOException's words are shown: the formats see to it that those quote no value. */
  private static Failure unreadable(Format format, StoredFile file, String place, Exception error) {
    file.close();
    Failure known = ExceptionUtils.throwableOfType(error, Failure.class);
    if (known != null) {
      return known;
    }
    file.checkUnchanged();
    IOException cause = ExceptionUtils.throwableOfType(error, IOException.class);
    String words =
        cause == null || cause.getMessage() == null
            ? "it is cut short or damaged ("
                + requireNonNullElse(cause, error).getClass().getSimpleName()
                + ")"
            : cause.getMessage();
    return Failure.permanent(
        Reason.FileUnreadable,
        file.path()
            + " cannot be read as "
            + format.name()
            + place
            + ": "
            + words
            + ". Check source.files' format and compression, and that the file is whole. After"
            + " mending the setting or the file, retry");
  }
}
