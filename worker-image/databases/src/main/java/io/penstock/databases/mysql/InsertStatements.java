package io.penstock.databases.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.penstock.engine.rows.Batch;
import io.penstock.engine.rows.Bytes;
import io.penstock.engine.rows.RowText;
import io.penstock.engine.value.Column;
import io.penstock.engine.value.ValueType;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.sql.SQLException;
import java.util.List;

/** Spells rows as multi-row INSERTs. The canonical escapes mean the same inside a MySQL literal. */
final class InsertStatements {
  /** Well below the smallest max_allowed_packet that a supported server has by default. */
  private static final int STATEMENT_BYTES = 2 << 20;

  private final String start;
  private final byte[] prefixes;
  private final Batch rows;
  private final int end;
  private int row;

  InsertStatements(String start, List<Column> columns, Batch rows, int from, int to) {
    this.start = start;
    this.rows = rows;
    this.row = from;
    this.end = to;
    this.prefixes = new byte[columns.size()];
    for (int index = 0; index < prefixes.length; index++) {
      ValueType type = columns.get(index).type();
      if (type instanceof ValueType.Binary) {
        prefixes[index] = 'x';
      } else if (type instanceof ValueType.Bits) {
        prefixes[index] = 'b';
      }
    }
  }

  boolean hasNext() {
    return row < end;
  }

  String next() throws SQLException {
    Bytes sql = new Bytes();
    sql.reserve(Math.min(STATEMENT_BYTES, rows.start(end, 0) - rows.start(row, 0)) * 5 / 4);
    sql.append(start);
    do {
      for (int column = 0; column < prefixes.length; column++) {
        sql.append(column == 0 ? '(' : ',');
        appendValue(sql, column);
      }
      sql.append(')');
      sql.append(',');
    } while (++row < end
        && sql.length() + rows.start(row + 1, 0) - rows.start(row, 0) < STATEMENT_BYTES);
    try {
      return UTF_8
          .newDecoder()
          .decode(ByteBuffer.wrap(sql.array(), 0, sql.length() - 1))
          .toString();
    } catch (CharacterCodingException e) {
      throw new SQLException("a text is not valid UTF-8", MysqlErrors.WARNING_STATE, e);
    }
  }

  private void appendValue(Bytes sql, int column) {
    if (rows.isNull(row, column)) {
      sql.append("NULL");
      return;
    }
    byte[] data = rows.text().array();
    int from = rows.start(row, column) + (prefixes[column] == 'x' ? RowText.BINARY_PREFIX : 0);
    int to = rows.end(row, column);
    if (prefixes[column] != 0) {
      sql.append(prefixes[column]);
    }
    sql.append('\'');
    for (int index = from; index < to; index++) {
      if (data[index] == '\'') {
        sql.append(data, from, index + 1);
        from = index;
      }
    }
    sql.append(data, from, to);
    sql.append('\'');
  }
}
