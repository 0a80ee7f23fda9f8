package io.penstock.engine.spi;

import io.penstock.engine.schema.SourceSchema;
import io.penstock.engine.schema.TableDefinition;
import io.penstock.engine.slice.Slice;
import io.penstock.engine.slice.SliceSizing;
import io.penstock.engine.slice.Split;
import io.penstock.engine.value.Column;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** The rows for one destination table: those of a table, a query, some shards or some files. */
public interface SourceTable {
  /** The name that the job wants for the destination table. */
  String name();

  /**
   * {@code wanted} are that table's columns, for files that have no header; none if it has none
   * yet.
   */
  SourceSchema describe(List<Column> wanted);

  /** Checks what can be checked without the destination, and returns itself. */
  SourceTable check();

  /** What a table that is created for these rows should have. */
  TableDefinition definition();

  /** A rough size, or 0 if it is unknown. */
  long bytes();

  /**
   * Cuts the rows into slices, which are not numbered yet.
   *
   * @param inKeyOrder makes each table one slice that is read in the order of its key
   * @param afresh ignores incremental marks
   */
  Split split(SliceSizing sizing, boolean inKeyOrder, boolean afresh);

  /** What {@link Source#reopen} needs. It is stored in the ledger. */
  String memo();

  /** Starts reading some of the described columns of a slice. */
  RowReader read(Slice slice, List<Column> columns);

  /**
   * Starts reading the rows that have some values in a key, whatever their slice or incremental
   * bounds. It reads none where that would cost a scan.
   */
  default RowReader lookUp(List<Column> key, List<List<String>> values, List<Column> columns) {
    return RowReader.EMPTY;
  }

  /** This end's own row format for some columns, if it has one. */
  default Optional<Raw> raw(List<Column> columns) {
    return Optional.empty();
  }

  /**
   * Ends that name the same format can pass rows unread.
   *
   * @param read gives each row of a slice as one value of a batch
   */
  record Raw(String format, Function<Slice, RowReader> read) {}
}
