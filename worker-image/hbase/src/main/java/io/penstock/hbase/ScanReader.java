package io.penstock.hbase;

import io.penstock.engine.rows.Batch;
import io.penstock.engine.rows.RowText;
import io.penstock.engine.slice.KeyRange;
import io.penstock.engine.spi.RowReader;
import io.penstock.engine.value.Column;
import io.penstock.engine.value.ValueType;
import java.io.IOException;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.CompareOperator;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.filter.BinaryComparator;
import org.apache.hadoop.hbase.filter.Filter;
import org.apache.hadoop.hbase.filter.FilterList;
import org.apache.hadoop.hbase.filter.FirstKeyOnlyFilter;
import org.apache.hadoop.hbase.filter.QualifierFilter;

/** Reads some fields of a range of a table's rows. */
final class ScanReader implements RowReader {
  private static final int BYTES_A_CALL = 1 << 20;
  private static final String BINARY_PREFIX = "\\x";

  private final Cluster cluster;
  private final TableName table;
  private final List<Column> columns;
  private final List<Field> fields;
  private final ResultScanner scanner;

  /** With {@code everyRow}, it also reads the rows that have none of the cells. */
  ScanReader(
      Cluster cluster,
      TableName table,
      KeyRange range,
      List<Column> columns,
      List<Field> fields,
      boolean everyRow) {
    this.cluster = cluster;
    this.table = table;
    this.columns = columns;
    this.fields = fields;
    // A scan that filled the block cache would push out what the cluster's own users need.
    Scan scan =
        new Scan()
            .setCacheBlocks(false)
            .setMaxResultSize(BYTES_A_CALL)
            .withStartRow(keyOf(range.from()))
            .withStopRow(keyOf(range.to()));
    List<Field.Latest> cells =
        fields.stream()
            .filter(Field.Latest.class::isInstance)
            .map(Field.Latest.class::cast)
            .toList();
    if (fields.contains(new Field.AllCells())) {
      scan.readAllVersions();
    } else if (everyRow || cells.isEmpty()) {
      scan.setFilter(
          new FilterList(
              FilterList.Operator.MUST_PASS_ONE,
              Stream.<Filter>concat(
                      Stream.of(new FirstKeyOnlyFilter()),
                      cells.stream()
                          .map(
                              cell ->
                                  new QualifierFilter(
                                      CompareOperator.EQUAL,
                                      new BinaryComparator(cell.qualifierBytes()))))
                  .toList()));
    } else {
      cells.forEach(cell -> scan.addColumn(cell.familyBytes(), cell.qualifierBytes()));
    }
    this.scanner = cluster.table(table, "reading", each -> each.getScanner(scan));
  }

  /** A row key as the bound of a {@link KeyRange}. */
  static List<String> boundOf(byte[] key) {
    return List.of(BINARY_PREFIX + HexFormat.of().formatHex(key));
  }

  @Override
  public long appendRow(Batch batch) {
    Result row;
    try {
      row = scanner.next();
    } catch (IOException e) {
      throw cluster.failure("reading " + table, e);
    }
    if (row == null) {
      return END;
    }
    long length = 0;
    for (int index = 0; index < fields.size(); index++) {
      byte[] value = fields.get(index).of(row);
      if (value == null) {
        RowText.appendNull(batch.text());
      } else if (columns.get(index).type() instanceof ValueType.Binary) {
        RowText.appendBinary(batch.text(), value, 0, value.length);
      } else {
        RowText.appendEscaped(batch.text(), value, 0, value.length);
      }
      batch.endValue();
      length += value == null ? 0 : value.length;
    }
    return length;
  }

  @Override
  public void close() {
    scanner.close();
  }

  private static byte[] keyOf(List<String> bound) {
    return bound.isEmpty()
        ? new byte[0]
        : HexFormat.of().parseHex(bound.get(0).substring(BINARY_PREFIX.length()));
  }
}
