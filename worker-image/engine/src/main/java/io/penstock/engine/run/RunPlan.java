package io.penstock.engine.run;

import io.penstock.engine.schema.ServerIdentity;
import io.penstock.engine.schema.TableDdl;
import io.penstock.engine.slice.Checkpoint;
import io.penstock.engine.slice.Split;
import io.penstock.engine.value.ValueType;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What is fixed when a run is planned. The ledger stores it as JSON, so its names are a stored
 * format.
 *
 * @param format that of the version which planned it, and which all its files keep to
 * @param servers the source's, by Datastore; none in format 1
 * @param tables in the order of their slices
 * @param note what the source left out
 */
public record RunPlan(
    int format,
    String fingerprint,
    Map<String, ServerIdentity> servers,
    List<Table> tables,
    Split.@Nullable Limit limit,
    String note) {
  /**
   * One destination table.
   *
   * @param target its full name in the destination; empty in format 1
   * @param memo how to reopen its source table
   * @param wave its slices start once those of every earlier wave are done
   * @param columns the destination columns that are filled
   * @param forms how each of them is spelled in a saved reject
   * @param zones the zones in force, if any value crosses between zoned and zoneless types
   * @param parents the indexes of the tables that it refers to
   * @param deferred whether all its rows wait in a staging table until its wave is done
   * @param afterLoad the statements that complete a table which Penstock has created
   * @param marks what is remembered if the run succeeds
   * @param fromMarks whether it goes on from earlier marks, which are otherwise void
   */
  public record Table(
      String name,
      String target,
      String memo,
      int firstSlice,
      int slices,
      int wave,
      List<String> columns,
      List<Form> forms,
      String zones,
      long rowsEstimated,
      List<Integer> parents,
      boolean deferred,
      boolean wasEmpty,
      List<TableDdl.Step> afterLoad,
      List<Checkpoint> marks,
      boolean fromMarks) {

    /** The same for a table that has been created again. */
    public Table createdAgain(List<TableDdl.Step> steps) {
      return new Table(
          name,
          target,
          memo,
          firstSlice,
          slices,
          wave,
          columns,
          forms,
          zones,
          rowsEstimated,
          parents,
          deferred,
          true,
          steps,
          marks,
          fromMarks);
    }

    public int endSlice() {
      return firstSlice + slices;
    }
  }

  /** The spellings that do not explain themselves as text. */
  public enum Form {
    TEXT,
    BOOLEAN,
    BINARY,
    BITS,
    INSTANT,
    SPELLED;

    public static Form of(ValueType type) {
      if (type instanceof ValueType.Spelled) {
        return SPELLED;
      }
      if (type instanceof ValueType.Bool) {
        return BOOLEAN;
      }
      if (type instanceof ValueType.Binary) {
        return BINARY;
      }
      if (type instanceof ValueType.Bits) {
        return BITS;
      }
      return type instanceof ValueType.Timestamp timestamp && timestamp.zoned() ? INSTANT : TEXT;
    }
  }

  public int slices() {
    return tables.isEmpty() ? 0 : tables.get(tables.size() - 1).endSlice();
  }

  /** What stands for a slice's number in the rejects that a table's deferred rows give. */
  public int settlingSlice(int table) {
    return slices() + table;
  }

  /** Whether the rejects of a slice are a table's. */
  public boolean holds(int table, int slice) {
    return slice == settlingSlice(table)
        || (slice >= tables.get(table).firstSlice && slice < tables.get(table).endSlice());
  }

  public List<String> names() {
    return tables.stream().map(Table::name).toList();
  }

  public long rowsEstimated() {
    return tables.stream().mapToLong(Table::rowsEstimated).sum();
  }

  /** Whether each slice waits for the one before it. */
  public boolean loadsInOrder() {
    return limit == Split.Limit.FileOrder;
  }

  public boolean hasWaves() {
    return loadsInOrder() || (!tables.isEmpty() && tables.get(tables.size() - 1).wave > 0);
  }

  /** The first slice that must wait for a slice which is not done. */
  public int endOfWave(int slice) {
    if (loadsInOrder()) {
      return slice + 1;
    }
    return endOf(
        tables.stream().filter(table -> slice < table.endSlice()).findFirst().orElseThrow().wave);
  }

  /** The first slice after a wave. */
  public int endOf(int wave) {
    return tables.stream()
        .filter(table -> table.wave == wave)
        .mapToInt(Table::endSlice)
        .max()
        .orElseThrow();
  }
}
