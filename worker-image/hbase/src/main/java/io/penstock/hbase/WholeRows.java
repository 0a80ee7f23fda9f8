package io.penstock.hbase;

import io.penstock.engine.rows.Batch;
import io.penstock.engine.rows.RowText;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import org.apache.commons.io.function.Uncheck;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellComparator;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.TableDescriptor;

/**
 * Writes another table's cells with their own timestamps, which changes nothing if it is done
 * again.
 *
 * @param refusesOthers whether a row that has other cells is a duplicate
 */
record WholeRows(TableDescriptor table, boolean refusesOthers) implements WriteRules {
  /** A cell that the source still had may expire on its way. */
  private static final long TRANSIT_MILLIS = TimeUnit.MINUTES.toMillis(10);

  /** How far a server's clock may be ahead. */
  private static final long CLOCK_SKEW_MILLIS = TimeUnit.SECONDS.toMillis(30);

  @Override
  public byte[] keyOf(Batch batch, int row) {
    return bytesOf(batch, row, 0);
  }

  @Override
  public List<Cell> cellsOf(Batch batch, int row, byte[] key) {
    return Field.AllCells.parse(key, bytesOf(batch, row, 1));
  }

  @Override
  public Get get(byte[] key) {
    return new Get(key).readAllVersions();
  }

  @Override
  public boolean looksFirst() {
    return refusesOthers;
  }

  @Override
  public BiFunction<List<Cell>, Result, WriteRules.Step> nextRound() {
    return (cells, stored) -> {
      if (!stored.isEmpty() && !missing(stored.listCells(), cells.toArray(Cell[]::new)).isEmpty()) {
        return new WriteRules.Step(null, WriteRules.DUPLICATE);
      }
      Put put = new Put(CellUtil.cloneRow(cells.get(0)));
      cells.forEach(cell -> Uncheck.apply(put::add, cell));
      return new WriteRules.Step(put, null);
    };
  }

  @Override
  public boolean areVisible(List<Cell> cells, Result stored) {
    return missing(cells, stored.isEmpty() ? new Cell[0] : stored.rawCells()).stream()
        .allMatch(this::hasJustExpired);
  }

  private boolean hasJustExpired(Cell cell) {
    long ago =
        System.currentTimeMillis()
            - cell.getTimestamp()
            - TimeUnit.SECONDS.toMillis(
                table.getColumnFamily(CellUtil.cloneFamily(cell)).getTimeToLive());
    return ago > -CLOCK_SKEW_MILLIS && ago < TRANSIT_MILLIS;
  }

  /** Those of some cells that are not among others, which are in HBase's order. */
  private static List<Cell> missing(List<Cell> cells, Cell[] among) {
    return cells.stream()
        .filter(
            cell -> {
              int found = Arrays.binarySearch(among, cell, CellComparator.getInstance());
              return found < 0 || !CellUtil.matchingValue(cell, among[found]);
            })
        .toList();
  }

  private static byte[] bytesOf(Batch batch, int row, int index) {
    return RowText.binary(batch.text().array(), batch.start(row, index), batch.end(row, index));
  }
}
