package io.penstock.hbase;

import io.penstock.engine.Failure;
import io.penstock.engine.Names;
import io.penstock.engine.value.Column;
import io.penstock.engine.value.ValueType;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellBuilderFactory;
import org.apache.hadoop.hbase.CellBuilderType;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/** What one value of the engine's rows is in a row of HBase. */
sealed interface Field {
  String ROW_KEY = "rowkey";
  ValueType BYTES = new ValueType.Binary(ValueType.UNLIMITED, false, false);

  /** The columns of a job that names none. */
  List<Column> WHOLE_ROW =
      List.of(
          new Column(ROW_KEY, BYTES, "row key", false),
          new Column("cells", BYTES, "HBase cells", false));

  /** Null where a row lacks it. */
  byte @Nullable [] of(Result row);

  /** The field that a user names, in a table with some families. */
  static Field named(String name, TableDescriptor table) {
    if (name.equalsIgnoreCase(ROW_KEY)) {
      return new Key();
    }
    if (!name.contains(":")) {
      throw Failure.mismatch(
          "\""
              + name
              + "\" is no cell of "
              + table.getTableName()
              + "; in spec.columns, write rowkey for the row key and family:qualifier for a cell");
    }
    String family =
        Names.find(
            "family",
            StringUtils.substringBefore(name, ':'),
            table.getColumnFamilyNames().stream().map(Bytes::toString).toList(),
            "the table " + table.getTableName());
    return new Latest(family, StringUtils.substringAfter(name, ':'));
  }

  record Key() implements Field {
    @Override
    public byte[] of(Result row) {
      return row.getRow();
    }
  }

  /** The latest version of a cell. */
  record Latest(String family, String qualifier) implements Field {
    byte[] familyBytes() {
      return Bytes.toBytes(family);
    }

    byte[] qualifierBytes() {
      return Bytes.toBytes(qualifier);
    }

    @Override
    public byte @Nullable [] of(Result row) {
      return row.getValue(familyBytes(), qualifierBytes());
    }
  }

  record Constant(String value) implements Field {
    @Override
    public byte[] of(Result row) {
      return Bytes.toBytes(value);
    }
  }

  /**
   * Every version of every cell: its timestamp, and then its family, qualifier and value, each
   * after its length.
   */
  record AllCells() implements Field {
    @Override
    public byte[] of(Result row) {
      ByteBuffer all =
          ByteBuffer.allocate(
              Stream.of(row.rawCells())
                  .mapToInt(
                      cell ->
                          Long.BYTES
                              + 3 * Integer.BYTES
                              + cell.getFamilyLength()
                              + cell.getQualifierLength()
                              + cell.getValueLength())
                  .sum());
      for (Cell cell : row.rawCells()) {
        all.putLong(cell.getTimestamp());
        all.putInt(cell.getFamilyLength())
            .put(cell.getFamilyArray(), cell.getFamilyOffset(), cell.getFamilyLength());
        all.putInt(cell.getQualifierLength())
            .put(cell.getQualifierArray(), cell.getQualifierOffset(), cell.getQualifierLength());
        all.putInt(cell.getValueLength())
            .put(cell.getValueArray(), cell.getValueOffset(), cell.getValueLength());
      }
      return all.array();
    }

    static List<Cell> parse(byte[] key, byte[] cells) {
      List<Cell> all = new ArrayList<>();
      for (ByteBuffer in = ByteBuffer.wrap(cells); in.hasRemaining(); ) {
        all.add(
            CellBuilderFactory.create(CellBuilderType.SHALLOW_COPY)
                .setType(Cell.Type.Put)
                .setRow(key)
                .setTimestamp(in.getLong())
                .setFamily(next(in))
                .setQualifier(next(in))
                .setValue(next(in))
                .build());
      }
      return all;
    }

    private static byte[] next(ByteBuffer in) {
      byte[] part = new byte[in.getInt()];
      in.get(part);
      return part;
    }
  }
}
