package io.penstock.databases.mysql;

import com.mysql.cj.NativeSession;
import com.mysql.cj.exceptions.CJException;
import com.mysql.cj.jdbc.JdbcConnection;
import com.mysql.cj.jdbc.exceptions.SQLExceptionsMapping;
import com.mysql.cj.protocol.a.NativeConstants.IntegerDataType;
import com.mysql.cj.protocol.a.NativeMessageBuilder;
import com.mysql.cj.protocol.a.NativePacketPayload;
import com.mysql.cj.protocol.a.NativeProtocol;
import io.penstock.databases.dialect.Bulk;
import io.penstock.databases.session.Session;
import io.penstock.engine.rows.Batch;
import io.penstock.engine.rows.Bytes;
import io.penstock.engine.rows.RowText;
import io.penstock.engine.spi.RowReader;
import io.penstock.engine.value.Column;
import io.penstock.engine.value.ValueType;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;

/**
 * Streams a result from the driver's packets straight into batches. Its ResultSet would take a lock
 * and make an array for every value, which costs more than all the rest of a copy.
 */
final class StreamingCursor implements Bulk.Cursor {
  private static final int NULL_VALUE = 251;

  /** A GROUP_CONCAT was cut, or a result too large for a packet became NULL. */
  private static final Set<Integer> CHANGED_A_VALUE = Set.of(1260, 1301);

  private final Session session;
  private final NativeProtocol protocol;
  private final ValueType[] types;

  StreamingCursor(Session session, Connection connection, String query, List<Column> columns)
      throws SQLException {
    NativeSession driver = (NativeSession) connection.unwrap(JdbcConnection.class).getSession();
    this.session = session;
    this.protocol = driver.getProtocol();
    this.types = columns.stream().map(Column::type).toArray(ValueType[]::new);
    try {
      NativePacketPayload request =
          new NativeMessageBuilder(driver.getServerSession().supportsQueryAttributes())
              .buildComQuery(null, driver, query, null, "UTF-8");
      NativePacketPayload reply = protocol.sendCommand(request, false, 0);
      reply.setPosition(0);
      if (reply.readInteger(IntegerDataType.INT_LENENC) != types.length) {
        throw new SQLException("the server answered with other columns than it was asked for");
      }
      for (int packets = types.length + (driver.getServerSession().isEOFDeprecated() ? 0 : 1);
          packets > 0;
          packets--) {
        protocol.checkErrorMessage();
      }
    } catch (CJException e) {
      throw SQLExceptionsMapping.translateException(e);
    }
  }

  @Override
  public long appendRow(Batch batch) throws SQLException {
    try {
      // This reads the next packet into a reused buffer, and throws if it is an error.
      NativePacketPayload packet = protocol.checkErrorMessage();
      if (packet.isResultSetOKPacket()) {
        packet.setPosition(0);
        protocol.readServerStatusForResultSets(packet, true);
        checkWarnings();
        return RowReader.END;
      }
      long bytes = append(packet.getByteBuffer(), batch);
      protocol.reclaimLargeReusablePacket();
      return bytes;
    } catch (CJException e) {
      throw SQLExceptionsMapping.translateException(e);
    }
  }

  /** Each value is its length, in one byte or after a marker in 2, 3 or 8, and then its text. */
  private long append(byte[] row, Batch batch) {
    Bytes text = batch.text();

    long bytes = 0;
    int position = 0;
    for (ValueType type : types) {
      int length = row[position++] & 0xFF;
      if (length == NULL_VALUE) {
        RowText.appendNull(text);
      } else {
        if (length > NULL_VALUE) {
          int width =
              switch (length) {
                case 252 -> 2;
                case 253 -> 3;
                default -> 8;
              };
          length = 0;
          for (int place = Math.min(width, Integer.BYTES) - 1; place >= 0; place--) {
            length = length << 8 | (row[position + place] & 0xFF);
          }
          position += width;
        }
        appendValue(type, row, position, position + length, text);
        position += length;
        bytes += length;
      }
      batch.endValue();
    }
    return bytes;
  }

  private static void appendValue(ValueType type, byte[] row, int from, int to, Bytes text) {
    if (type instanceof ValueType.Int
        || type instanceof ValueType.Decimal
        || type instanceof ValueType.Floating
        || type instanceof ValueType.Timestamp
        || type instanceof ValueType.Date) {
      text.append(row, from, to);
    } else if (type instanceof ValueType.Binary) {
      RowText.appendBinary(text, row, from, to);
    } else if (type instanceof ValueType.Bits bits) {
      for (int bit = (int) bits.width() - 1; bit >= 0; bit--) {
        int place = to - 1 - bit / 8;
        text.append('0' + (place < from ? 0 : (row[place] >> (bit % 8)) & 1));
      }
    } else {
      RowText.appendEscaped(text, row, from, to);
    }
  }

  private void checkWarnings() throws SQLException {
    if (protocol.getWarningCount() > 0
        && session.list("SHOW WARNINGS", row -> row.getInt("Code")).stream()
            .anyMatch(CHANGED_A_VALUE::contains)) {
      throw new SQLException(
          "the server cut a computed value short, because it is larger than max_allowed_packet;"
              + " raise that");
    }
  }
}
