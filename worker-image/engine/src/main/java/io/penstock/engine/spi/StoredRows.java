package io.penstock.engine.spi;

import io.penstock.engine.slice.KeyRange;
import io.penstock.engine.value.Column;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;

/** A destination's rows, read back. */
public interface StoredRows {
  /** Visits the rows of a range of its own columns, through one reader or several. */
  void read(KeyRange range, List<Column> columns, Consumer<RowReader> visit);

  /** As {@link SourceTable#binaryFormat}. */
  default Optional<String> binaryFormat(List<Column> columns) {
    return Optional.empty();
  }

  /**
   * The same in that format if it is {@code binary}. It may leave out the rows after the first so
   * many.
   */
  default void read(
      KeyRange range, List<Column> columns, boolean binary, long most, Consumer<RowReader> visit) {
    read(range, columns, visit);
  }

  /**
   * Whether the job's write of a row that is there already changes nothing, and sets nothing off.
   */
  default boolean sparesEqualRows() {
    return false;
  }

  /** Only those that spare equal rows are asked. */
  default long count(KeyRange range) {
    throw new UnsupportedOperationException();
  }

  /** Whether the job leaves no rows among them but the source's. */
  boolean holdsNoOthers();

  /** Columns that no two rows share, or none. */
  default List<String> uniqueKey() {
    return List.of();
  }

  /** Whether a range of some columns can be read without reading all the rest. */
  default boolean findsRangesOf(List<String> key) {
    return false;
  }

  /**
   * Deletes the rows of a range in the ledger's open transaction, and returns how many; nothing if
   * that would reach other rows. Only an atomic destination is asked.
   */
  default OptionalLong delete(KeyRange range) {
    throw new UnsupportedOperationException();
  }
}
