package io.penstock.engine.spi;

import io.penstock.engine.run.RunIdentity;
import io.penstock.engine.schema.Remarks;
import io.penstock.engine.schema.SourceSchema;
import io.penstock.engine.schema.TableDdl;
import io.penstock.engine.schema.TableDefinition;
import io.penstock.engine.schema.TargetSchema;
import io.penstock.engine.slice.KeyRange;
import io.penstock.engine.value.Column;
import io.penstock.engine.value.ColumnPair;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** One destination table, or one folder of files. */
public interface DestinationTable {
  /**
   * The columns that take values; none if they are made from the source's, or paired by position.
   */
  List<Column> columns();

  /** What must be done to have the table, unless it is there and whole. It writes nothing. */
  default Optional<Creation> creation(SourceSchema source, Supplier<TableDefinition> definition) {
    return Optional.empty();
  }

  TargetSchema describe(SourceSchema source);

  /** Checks, without writing, that the job's mode can work on these columns. */
  void check(List<ColumnPair> columns);

  /** Checks, before a run, that its mode can do away with the rows that are there. */
  default void checkOldRows(SourceSchema source) {}

  /** The privileges that the job needs and its login lacks, in words. */
  List<String> missingPrivileges(List<ColumnPair> columns);

  /** What else stands in the way of a load, or bears on it. */
  default Remarks remarks() {
    return Remarks.NONE;
  }

  boolean isEmpty();

  /** As {@link SourceTable.Raw#format}. */
  default Optional<String> rawFormat(List<ColumnPair> columns) {
    return Optional.empty();
  }

  /** The rows that a run left here, for comparing them with their source. */
  Written written(List<ColumnPair> columns, RunIdentity run);

  /** A table's statements, and the way to run those that create it. */
  record Creation(TableDdl ddl, Runnable create) {}

  /** A destination table's rows, read back. */
  interface Written {
    /** Columns that no two rows share, or none. */
    List<String> uniqueKey();

    /** Whether the mode leaves a row that was there as it is. */
    boolean keepsOldValues();

    /** Whether the mode leaves no rows here but the source's. */
    boolean holdsNoOthers();

    /** Whether a range of some columns can be read without reading all the rest. */
    boolean findsRangesOf(List<String> key);

    /** Visits the rows of a range of its own columns, through one reader or several. */
    void read(KeyRange range, List<Column> columns, Consumer<RowReader> visit);
  }
}
