package io.penstock.engine.spi;

import io.penstock.engine.rows.Batch;
import io.penstock.engine.schema.ChangeRules;
import io.penstock.engine.schema.Evolution;
import io.penstock.engine.schema.Remarks;
import io.penstock.engine.schema.SourceSchema;
import io.penstock.engine.schema.TableDdl;
import io.penstock.engine.schema.TableDefinition;
import io.penstock.engine.schema.TargetSchema;
import io.penstock.engine.slice.KeyRange;
import io.penstock.engine.slice.Slice;
import io.penstock.engine.value.Column;
import io.penstock.engine.value.ColumnPair;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One destination table, or one folder of files. */
public interface DestinationTable {
  /**
   * The columns that take values; none if they are made from the source's, or paired by position.
   */
  default List<Column> columns() {
    return List.of();
  }

  /** What must be done to have the table, unless it is there and whole. It writes nothing. */
  default Optional<TableDdl> ddl(SourceSchema source, Supplier<TableDefinition> definition) {
    return Optional.empty();
  }

  /** Runs the statements that create it. */
  default void create(TableDdl ddl) {}

  TargetSchema describe(SourceSchema source);

  /**
   * Checks, without writing, that the job can load these columns. A table that has yet to be
   * created has none.
   */
  Remarks check(SourceSchema source, List<ColumnPair> columns);

  boolean isEmpty();

  default boolean exists() {
    return true;
  }

  /** Whether rows that refer to each other are best written to a staging table, on all threads. */
  default boolean canDefer() {
    return false;
  }

  /** Names a few of its rows, for {@link #bears}. It is stored in the ledger. */
  default String witness() {
    return "";
  }

  /** Whether it still has the rows that a {@link #witness} names. */
  default boolean bears(String witness) {
    return true;
  }

  /** Starts writing a slice, on the thread that has claimed it. */
  TableWriter open(Run run, Slice slice, List<ColumnPair> columns);

  /**
   * Deletes the job's rows in a range but those with some keys, and has the run count them. Rows
   * that others may refer to go only with {@link DeferredChanges#settle}.
   *
   * @param keys hands the values of {@link StoredRows#uniqueKey} to a sink
   */
  default void deleteOthers(
      Run run, List<ColumnPair> columns, KeyRange range, Consumer<Consumer<Batch>> keys) {
    throw new UnsupportedOperationException();
  }

  default ChangeRules changeRules(List<ColumnPair> columns) {
    throw new UnsupportedOperationException();
  }

  /**
   * The statements that let it take a source's added and retyped columns, for {@link #create}. It
   * writes nothing.
   */
  default TableDdl alteration(
      SourceSchema source, Supplier<TableDefinition> definition, Evolution evolution) {
    throw new UnsupportedOperationException();
  }

  /**
   * Starts adding corrected rows, in the ledger's open transaction. Only an atomic destination is
   * asked.
   */
  default TableWriter amend(List<ColumnPair> columns) {
    throw new UnsupportedOperationException();
  }

  /**
   * The job's rows, for comparing them with their source: those that the run has just written, or
   * else all that are published.
   */
  StoredRows readBack(@Nullable Run run, boolean justWritten, List<ColumnPair> columns);
}
