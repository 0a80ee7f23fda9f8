package io.penstock.databases.mysql;

import io.penstock.databases.jdbc.Bulk;
import io.penstock.databases.jdbc.Session;
import io.penstock.engine.connector.RowReader;
import io.penstock.engine.rows.Batch;
import io.penstock.engine.rows.Bytes;
import io.penstock.engine.rows.RowText;
import io.penstock.engine.value.Column;
import io.penstock.engine.value.ValueType;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** Streams a result row by row, taking each value as the bytes that the server sent. */
final class StreamingCursor implements Bulk.Cursor {
  private final Statement statement;
  private final ResultSet rows;
  private final ValueType[] types;

  StreamingCursor(Connection connection, String query, List<Column> columns) throws SQLException {
    this.types = columns.stream().map(Column::type).toArray(ValueType[]::new);
    this.statement = Session.plainStatement(connection);
    statement.setFetchSize(Integer.MIN_VALUE);
    this.rows = statement.executeQuery(query);
  }

  @Override
  public long appendRow(Batch batch) throws SQLException {
    if (!rows.next()) {
      statement.close();
      return RowReader.END;
    }
    Bytes text = batch.text();
    long bytes = 0;
    for (int index = 0; index < types.length; index++) {
      byte[] value = rows.getBytes(index + 1);
      if (value == null) {
        RowText.appendNull(text);
      } else {
        bytes += value.length;
        if (types[index] instanceof ValueType.Binary) {
          RowText.appendBinary(text, value, 0, value.length);
        } else if (types[index] instanceof ValueType.Bits bits) {
          for (int bit = (int) bits.width() - 1; bit >= 0; bit--) {
            int place = value.length - 1 - bit / 8;
            text.append('0' + (place < 0 ? 0 : (value[place] >> (bit % 8)) & 1));
          }
        } else {
          RowText.appendEscaped(text, value, 0, value.length);
        }
      }
      batch.endValue();
    }
    return bytes;
  }
}
