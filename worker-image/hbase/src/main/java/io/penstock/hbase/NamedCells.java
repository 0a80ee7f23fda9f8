package io.penstock.hbase;

import io.penstock.engine.rows.Batch;
import io.penstock.engine.rows.RowText;
import io.penstock.engine.value.Column;
import io.penstock.engine.value.ValueType;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellBuilderFactory;
import org.apache.hadoop.hbase.CellBuilderType;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.client.CheckAndMutate;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Row;
import org.apache.hadoop.hbase.client.RowMutations;

/**
 * Writes each value of a row to the cell that its column names. A NULL is a cell that is not there.
 */
record NamedCells(List<Column> columns, List<Field> fields) {
  /**
   * A row whose cells another has written is a duplicate.
   *
   * @param tries the timestamps of all tries at this slice
   * @param keysAreDistinct whether no other slice can bring the same key
   */
  WriteRules inserting(long timestamp, Supplier<Set<Long>> tries, boolean keysAreDistinct) {
    return new Common() {
      @Override
      public BiFunction<List<Cell>, Result, WriteRules.Step> nextRound() {
        Set<Long> known = tries.get();
        return (cells, stored) -> {
          if (stored.isEmpty()) {
            Cell first = cells.get(0);
            Put put = put(cells, timestamp);
            return new WriteRules.Step(
                keysAreDistinct
                    ? put
                    : CheckAndMutate.newBuilder(put.getRow())
                        .ifNotExists(CellUtil.cloneFamily(first), CellUtil.cloneQualifier(first))
                        .build(put),
                null);
          }
          if (!timestampsOf(stored).allMatch(each -> each != timestamp && known.contains(each))) {
            return new WriteRules.Step(null, WriteRules.DUPLICATE);
          }
          // A superseded worker's try may be the earlier or the later one.
          if (timestampsOf(stored).anyMatch(each -> each > timestamp)) {
            return new WriteRules.Step(
                null, areVisible(cells, stored) ? null : WriteRules.INVISIBLE);
          }
          return new WriteRules.Step(replacing(cells, stored.listCells(), timestamp), null);
        };
      }

      @Override
      public boolean isOwn(Result stored) {
        return tries.get().containsAll(timestampsOf(stored).toList());
      }
    };
  }

  /** An equal row is left alone, so that writing it again adds no version. */
  WriteRules upserting(LongSupplier clock) {
    return new Common() {
      @Override
      public BiFunction<List<Cell>, Result, WriteRules.Step> nextRound() {
        long timestamp = clock.getAsLong();
        return (cells, stored) -> {
          if (areVisible(cells, stored)) {
            return new WriteRules.Step(null, null);
          }
          if (timestampsOf(stored).anyMatch(each -> each > timestamp)) {
            return new WriteRules.Step(null, WriteRules.INVISIBLE);
          }
          return new WriteRules.Step(
              replacing(
                  cells,
                  cellsIn(stored)
                      .filter(
                          old ->
                              cells.stream().noneMatch(cell -> CellUtil.matchingColumn(cell, old)))
                      .toList(),
                  timestamp),
              null);
        };
      }
    };
  }

  private abstract class Common implements WriteRules {
    private final int keyIndex = fields.indexOf(new Field.Key());

    @Override
    public byte[] keyOf(Batch batch, int row) {
      return bytesOf(batch, row, keyIndex);
    }

    @Override
    public List<Cell> cellsOf(Batch batch, int row, byte[] key) {
      List<Cell> cells = new ArrayList<>();
      for (int index = 0; index < fields.size(); index++) {
        if (fields.get(index) instanceof Field.Latest cell && !batch.isNull(row, index)) {
          cells.add(
              CellBuilderFactory.create(CellBuilderType.SHALLOW_COPY)
                  .setType(Cell.Type.Put)
                  .setRow(key)
                  .setFamily(cell.familyBytes())
                  .setQualifier(cell.qualifierBytes())
                  .setValue(bytesOf(batch, row, index))
                  .build());
        }
      }
      return cells;
    }

    @Override
    public Get get(byte[] key) {
      Get get = new Get(key);
      for (Field field : fields) {
        if (field instanceof Field.Latest cell) {
          get.addColumn(cell.familyBytes(), cell.qualifierBytes());
        }
      }
      return get;
    }

    @Override
    public boolean looksFirst() {
      return true;
    }

    @Override
    public boolean areVisible(List<Cell> cells, Result stored) {
      return stored.size() == cells.size()
          && cells.stream()
              .allMatch(
                  cell -> {
                    Cell found =
                        stored.getColumnLatestCell(
                            CellUtil.cloneFamily(cell), CellUtil.cloneQualifier(cell));
                    return found != null && CellUtil.matchingValue(cell, found);
                  });
    }

    private byte[] bytesOf(Batch batch, int row, int index) {
      byte[] data = batch.text().array();
      return columns.get(index).type() instanceof ValueType.Binary
          ? RowText.binary(data, batch.start(row, index), batch.end(row, index))
          : RowText.unescape(data, batch.start(row, index), batch.end(row, index));
    }
  }

  private static Stream<Cell> cellsIn(Result row) {
    return row.isEmpty() ? Stream.empty() : Stream.of(row.rawCells());
  }

  private static Stream<Long> timestampsOf(Result row) {
    return cellsIn(row).map(Cell::getTimestamp);
  }

  private static Put put(List<Cell> cells, long timestamp) {
    Put put = new Put(CellUtil.cloneRow(cells.get(0)), timestamp);
    cells.forEach(
        cell ->
            put.addColumn(
                CellUtil.cloneFamily(cell),
                CellUtil.cloneQualifier(cell),
                CellUtil.cloneValue(cell)));
    return put;
  }

  /** Deletes some old cells and writes the new ones, as one change. */
  private static Row replacing(List<Cell> cells, List<Cell> old, long timestamp) {
    Put put = put(cells, timestamp);
    Delete delete = new Delete(put.getRow());
    old.forEach(
        cell ->
            delete.addColumns(
                CellUtil.cloneFamily(cell), CellUtil.cloneQualifier(cell), cell.getTimestamp()));
    return old.isEmpty() ? put : Uncheck.get(() -> RowMutations.of(List.of(delete, put)));
  }
}
