package io.penstock.engine.connector;

import io.penstock.engine.plan.Layout;
import io.penstock.engine.plan.Slice;
import io.penstock.engine.plan.SliceSizing;
import io.penstock.engine.plan.SourceTable;
import io.penstock.engine.plan.Split;
import io.penstock.engine.value.Column;
import java.util.List;
import java.util.Optional;

/** The rows for one destination table: those of a table, a query, some shards or some files. */
public interface Feed {
  /** The name that the job wants for the destination table. */
  String name();

  /**
   * {@code wanted} are that table's columns, for files that have no header; none if it has none
   * yet.
   */
  SourceTable describe(List<Column> wanted);

  /** Checks what can be checked without the destination, and returns itself. */
  Feed check();

  /** What a table that is created for these rows should have. */
  Layout layout();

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
   * Names this end's own row format for some columns, if it has one. Ends that name the same can
   * pass rows unread.
   */
  default Optional<String> rawFormat(List<Column> columns) {
    return Optional.empty();
  }

  /** As {@link #read} in the {@link #rawFormat}, each row as one value of a batch. */
  default RowReader readRaw(Slice slice, List<Column> columns) {
    throw new UnsupportedOperationException();
  }
}
