package io.penstock.files.format;

import io.penstock.engine.rows.Batch;
import io.penstock.engine.slice.Slice;
import io.penstock.engine.value.Column;
import io.penstock.engine.value.Refusal;
import io.penstock.engine.value.ValueType;
import io.penstock.files.store.StoredFile;
import io.penstock.job.Compression;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A way to keep records in a file. */
public interface Format {
  /** How a file says what its fields are. */
  enum Kind {
    /** By its first line, or not at all. */
    DELIMITED,
    /** Each record names those that it has. */
    KEYED,
    /** By a schema. */
    TYPED
  }

  Kind kind();

  /** As a job writes it. */
  String name();

  /** What its files' names end in, with the dot. */
  String extension();

  /** Whether its fields have names of their own, and not just the numbers from 1. */
  boolean namesFields();

  /**
   * Whether a whole file can end in these last four bytes, given as ISO 8859-1. Text ends in a line
   * break.
   */
  default boolean mayEndWith(String path, String tail) {
    return Compression.ofName(path) != Compression.NONE || tail.matches("(?s).*[\\r\\n]\\x00*");
  }

  /**
   * The settings that a file's start shows it to need, by their names. It should have some of the
   * {@code names}, if any are known.
   */
  default Map<String, String> examine(StoredFile file, List<String> names) throws IOException {
    return Map.of();
  }

  /** The same with such settings, where the job has made none. */
  default Format with(Map<String, String> found) {
    return this;
  }

  /** A file's fields, from as little of it as will do. */
  List<Field> fields(StoredFile file) throws IOException;

  /**
   * All of a file's fields, where its first records may lack some. It may stop once they are {@code
   * enough}.
   */
  default List<Field> allFields(StoredFile file, Predicate<List<String>> enough)
      throws IOException {
    return fields(file);
  }

  /** Opens a file's records, which fill a buffer with the wanted fields. */
  Records read(StoredFile file, Wanted wanted, RecordBuffer into) throws IOException;

  /** The same for one of the spans that it has {@link #cut}. */
  default Records read(StoredFile file, Slice.Span span, Wanted wanted, RecordBuffer into)
      throws IOException {
    file.narrowTo(span.head(), span.from(), span.to());
    return read(file, wanted, into);
  }

  /** Cuts a file between records. It returns nothing unless each cut is certain. */
  List<Slice.Span> cut(StoredFile file, Cuts cuts) throws IOException;

  /** Chooses among the places where a file can be cut, which it is asked about in their order. */
  @FunctionalInterface
  interface Cuts {
    /**
     * The span so far has so many bytes, and ends after so many lines or rows of the file's body.
     */
    boolean isAt(long bytes, long end);
  }

  /**
   * The type under which a column of some type is written, so that the usual readers open the file.
   */
  default ValueType portable(ValueType type) {
    return type;
  }

  /** The type that a file's schema would state for a column, if files have schemas. */
  default Optional<String> typeOf(Column column) {
    return Optional.empty();
  }

  /** The same for the columns of a file that it has written, by their names. */
  default Map<String, String> typesIn(StoredFile file) throws IOException {
    return Map.of();
  }

  /** Tells which rows of some columns it cannot write. */
  default RowCheck check(List<Column> columns) {
    return (rows, row) -> null;
  }

  /**
   * Starts a file for rows whose values are spelled for {@link ValueType.Spelled}. The columns have
   * their source's types.
   */
  RecordWriter write(OutputStream out, List<Column> columns) throws IOException;

  /**
   * Makes one file of some that it has written with the same columns. For {@code anyReader}, that
   * takes longer.
   */
  void join(List<Part> parts, OutputStream out, boolean anyReader) throws IOException;

  /** A file to be joined, with its {@link RecordWriter#headBytes}. */
  record Part(StoredFile file, long headBytes) {}

  interface RowCheck {
    /** Null unless the row cannot be written. */
    @Nullable Refusal refusal(Batch rows, int row);
  }

  /** A file's records. */
  interface Records extends Closeable {
    /** Fills the buffer with the next, and returns false at the end. */
    boolean next() throws IOException;

    /** How many records it has passed over as empty. */
    default long skipped() {
      return 0;
    }

    /** What {@link RecordBuffer#position} counts. */
    default String unit() {
      return "line";
    }
  }

  /** A file being written. Closing it writes its end. */
  interface RecordWriter extends Closeable {
    void write(Batch rows, int row) throws IOException;

    /** About how large the file is so far. */
    long bytes();

    /** The size of what stands once in a file, before its records. */
    default long headBytes() {
      return 0;
    }
  }
}
