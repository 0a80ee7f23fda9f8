package io.penstock.databases.jdbc;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.fasterxml.jackson.core.io.NumberOutput;
import io.penstock.engine.rows.Bytes;
import io.penstock.engine.rows.RowText;
import io.penstock.engine.rows.TimeText;
import io.penstock.engine.value.DateTimeFields;
import io.penstock.engine.value.ValueType;
import java.math.BigDecimal;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.Locale;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Takes values from a result into the engine's text, and from that into a statement. */
public class JdbcValues {
  private final boolean javaTime;

  public JdbcValues(Vendor vendor) {
    this.javaTime = !vendor.has(Vendor.Trait.LACKS_JAVA_TIME);
  }

  /** In a batch, Derby passes a java.sql time through the JVM's own zone and calendar. */
  boolean survivesBatches(ValueType type) {
    return javaTime || !(type instanceof ValueType.Date || type instanceof ValueType.Timestamp);
  }

  /** Appends a value, and returns its size. */
  int read(ResultSet row, int index, ValueType type, Bytes out) throws SQLException {
    int start = out.length();
    Object value = get(row, index, type);
    if (value == null || row.wasNull()) {
      RowText.appendNull(out);
      return 0;
    }
    if (value instanceof String text) {
      return Math.abs(RowText.appendEscaped(out, text.toCharArray(), 0, text.length()));
    }
    if (value instanceof byte[] bytes) {
      RowText.appendBinary(out, bytes, 0, bytes.length);
      return bytes.length;
    }
    if (value instanceof LocalDateTime time) {
      if (type instanceof ValueType.Timestamp timestamp) {
        TimeText.append(out, time, timestamp.zoned());
      } else if (type instanceof ValueType.Date) {
        TimeText.append(out, time.toLocalDate());
      } else {
        TimeText.append(out, time.toLocalTime());
      }
    }
    return out.length() - start;
  }

  /** A NULL has its type where a driver may insist on one. */
  protected void bind(
      PreparedStatement statement, int index, ValueType type, byte[] data, int from, int to)
      throws SQLException {
    boolean isNull = RowText.isNull(data, from, to);
    if (type instanceof ValueType.Binary) {
      statement.setBytes(index, isNull ? null : RowText.binary(data, from, to));
      return;
    }
    String text = isNull ? null : RowText.text(data, from, to);
    if (type instanceof ValueType.Text || type instanceof ValueType.Uuid) {
      statement.setString(index, text);
    } else if (text == null) {
      statement.setObject(index, null);
    } else if (type instanceof ValueType.Bool) {
      statement.setBoolean(index, text.startsWith("t"));
    } else if (type instanceof ValueType.Int range && range.max().bitLength() < Long.SIZE) {
      statement.setLong(index, Long.parseLong(text));
    } else if (type instanceof ValueType.Int || type instanceof ValueType.Decimal) {
      statement.setBigDecimal(index, new BigDecimal(text));
    } else if (type instanceof ValueType.Floating floating) {
      if (floating.single()) {
        statement.setFloat(index, Float.parseFloat(text));
      } else {
        statement.setDouble(index, Double.parseDouble(text));
      }
    } else {
      bindTime(
          statement, index, type, type instanceof ValueType.Time ? "1970-01-01 " + text : text);
    }
  }

  /** A String, bytes or a LocalDateTime. */
  private @Nullable Object get(ResultSet row, int index, ValueType type) throws SQLException {
    if (type instanceof ValueType.Bool) {
      return row.getBoolean(index) ? "t" : "f";
    }
    if (type instanceof ValueType.Int range && range.max().bitLength() < Long.SIZE) {
      return Long.toString(row.getLong(index));
    }
    if (type instanceof ValueType.Int || type instanceof ValueType.Decimal) {
      return map(row.getBigDecimal(index), BigDecimal::toPlainString);
    }
    if (type instanceof ValueType.Floating floating) {
      return floating.single()
          ? NumberOutput.toString(row.getFloat(index), true)
          : NumberOutput.toString(row.getDouble(index), true);
    }
    if (type instanceof ValueType.Binary) {
      return row.getBytes(index);
    }
    if (type instanceof ValueType.Uuid) {
      return map(row.getString(index), text -> text.toLowerCase(Locale.ROOT));
    }
    return type instanceof ValueType.Text ? row.getString(index) : getTime(row, index, type);
  }

  private @Nullable LocalDateTime getTime(ResultSet row, int index, ValueType type)
      throws SQLException {
    if (!javaTime) {
      return map(
          row.getTimestamp(index, utc()),
          time -> LocalDateTime.ofInstant(time.toInstant(), ZoneOffset.UTC));
    }
    if (type instanceof ValueType.Timestamp time) {
      return time.zoned()
          ? map(
              row.getObject(index, OffsetDateTime.class),
              each -> LocalDateTime.ofInstant(each.toInstant(), ZoneOffset.UTC))
          : row.getObject(index, LocalDateTime.class);
    }
    return type instanceof ValueType.Date
        ? map(row.getObject(index, LocalDate.class), LocalDate::atStartOfDay)
        : map(row.getObject(index, LocalTime.class), LocalDate.EPOCH::atTime);
  }

  private void bindTime(PreparedStatement statement, int index, ValueType type, String text)
      throws SQLException {
    LocalDateTime time = new DateTimeFields().parseReal(text.getBytes(US_ASCII), 0, text.length());
    if (time == null) {
      throw new SQLDataException("the column holds no such date or time", "22008");
    }
    if (!javaTime) {
      statement.setTimestamp(index, Timestamp.from(time.toInstant(ZoneOffset.UTC)), utc());
    } else if (type instanceof ValueType.Timestamp timestamp) {
      statement.setObject(index, timestamp.zoned() ? time.atOffset(ZoneOffset.UTC) : time);
    } else {
      statement.setObject(
          index, type instanceof ValueType.Date ? time.toLocalDate() : time.toLocalTime());
    }
  }

  /** It has no change of the clocks, and no Julian years. */
  private static Calendar utc() {
    return GregorianCalendar.from(Instant.EPOCH.atZone(ZoneOffset.UTC));
  }

  private static <T, R> @Nullable R map(@Nullable T value, Function<T, R> change) {
    return value == null ? null : change.apply(value);
  }
}
