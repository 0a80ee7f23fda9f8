package io.penstock.engine.spi;

import io.penstock.engine.schema.SourceSchema;
import io.penstock.engine.schema.TableDefinition;
import io.penstock.engine.slice.Checkpoint;
import io.penstock.engine.slice.Slice;
import io.penstock.engine.slice.SliceSizing;
import io.penstock.engine.slice.Split;
import io.penstock.engine.value.Column;
import io.penstock.engine.value.ValueType;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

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

  /** Under the names that its columns are copied with; none unless they all are. */
  default List<String> primaryKey() {
    return List.of();
  }

  /** Whether a snapshot holds its rows still, or nothing could tell that it does not. */
  default boolean isHeldBySnapshots() {
    return true;
  }

  /**
   * For the columns that are text of no type, the narrowest that keep all their values. It reads
   * them all.
   */
  default Map<String, ValueType> narrowestTypes() {
    return Map.of();
  }

  /** A rough size, or 0 if it is unknown. */
  long bytes();

  /**
   * Cuts the rows into slices.
   *
   * @param inKeyOrder makes each table one slice that is read in the order of its key, and has
   *     files read in the order of their names
   * @param voided why incremental marks no longer hold, if they do not
   */
  Split split(SliceSizing sizing, boolean inKeyOrder, @Nullable String voided);

  /** Fails if one of the rows of its latest split has a key that another of its shards has too. */
  default void checkShardsShareNoKey(List<Column> key) {}

  /** What {@link Source#reopen} needs. It is stored in the ledger. */
  String memo();

  /**
   * What is to be remembered once its slices are copied. It is asked after all of the run's tables
   * have been split.
   */
  default Marks marks() {
    return new Marks(List.of(), List.of());
  }

  /** The notes say why it reads more rows than are new. */
  record Marks(List<Checkpoint> checkpoints, List<String> notes) {}

  /**
   * Starts reading some of the described columns. In the binary format, each row is one value of a
   * batch.
   */
  RowReader read(Slice.Extent extent, List<Column> columns, boolean binary);

  /**
   * This end's own row format for some columns, if it has one. Ends that name the same can pass
   * rows unread.
   */
  default Optional<String> binaryFormat(List<Column> columns) {
    return Optional.empty();
  }
}
