package io.penstock.databases.jdbc;

import io.penstock.databases.session.Role;
import io.penstock.engine.Failure;
import io.penstock.engine.value.Column;
import io.penstock.engine.value.ValueType;
import java.sql.Types;

/** What a driver's types hold, and which of them holds a source's values. */
public class JdbcTypes {
  /** Larger lengths stand for none. */
  private static final int LONGEST = 1_000_000;

  /** Every product has a VARCHAR and a key of this length. */
  private static final int LONGEST_SIZED = 2000;

  private static final int UNSIZED_KEY = 200;
  private static final int FLOAT_BITS = 24;

  /** A column as a result describes it. */
  public record Described(int code, String name, int precision, int scale, boolean signed) {
    String declared() {
      return name
          + (precision > 0 && precision < LONGEST
              ? "(" + precision + (scale > 0 ? "," + scale : "") + ")"
              : "");
    }
  }

  protected final Vendor vendor;

  public JdbcTypes(Vendor vendor) {
    this.vendor = vendor;
  }

  static void checkKnown(Column column) {
    if (column.type() instanceof ValueType.Opaque) {
      throw Failure.mismatch(
          String.format(
              "column \"%s\" has the type %s, which Penstock does not know; leave it out of"
                  + " spec.columns, or in a source cast it with an expression",
              column.name(), column.declaredType()));
    }
  }

  /**
   * A source is taken to hold all that its types might, and a destination no more than they must.
   */
  public ValueType typeOf(Described column, Role role) {
    long length =
        column.precision > 0 && column.precision < LONGEST ? column.precision : ValueType.UNLIMITED;
    int digits = column.scale > 0 ? column.scale : vendor.secondDigits();
    ValueType.Calendar calendar = calendarOf(role);
    if (column.name.equalsIgnoreCase("UUID")) {
      return new ValueType.Uuid();
    }
    return switch (column.code) {
      case Types.BOOLEAN -> new ValueType.Bool();
      case Types.BIT ->
          column.precision <= 1 ? new ValueType.Bool() : new ValueType.Opaque(column.name);
      case Types.TINYINT -> ValueType.Int.of(Byte.SIZE, !column.signed);
      case Types.SMALLINT -> ValueType.Int.of(Short.SIZE, !column.signed);
      case Types.INTEGER -> ValueType.Int.of(Integer.SIZE, !column.signed);
      case Types.BIGINT -> ValueType.Int.of(Long.SIZE, !column.signed);
      case Types.NUMERIC, Types.DECIMAL ->
          column.precision <= 0
                  || column.precision > vendor.mostDigits()
                  || column.scale < -column.precision
                  || column.name.contains("FLOAT")
              ? new ValueType.Decimal(0, 0, false)
              : new ValueType.Decimal(column.precision, column.scale, false);
      case Types.REAL, Types.FLOAT, Types.DOUBLE ->
          new ValueType.Floating(
              column.code == Types.REAL
                  || (column.code == Types.FLOAT && column.precision <= FLOAT_BITS),
              -1,
              true);
      case Types.CHAR, Types.NCHAR -> text(length, true, role);
      case Types.VARCHAR, Types.NVARCHAR -> text(length, false, role);
      case Types.LONGVARCHAR, Types.LONGNVARCHAR, Types.CLOB, Types.NCLOB ->
          text(ValueType.UNLIMITED, false, role);
      case Types.BINARY, Types.VARBINARY ->
          new ValueType.Binary(
              length, column.code == Types.BINARY && length != ValueType.UNLIMITED, false);
      case Types.LONGVARBINARY, Types.BLOB ->
          new ValueType.Binary(ValueType.UNLIMITED, false, false);
      case Types.DATE -> new ValueType.Date(calendar);
      case Types.TIME -> new ValueType.Time(digits, false, false);
      case Types.TIMESTAMP, Types.TIMESTAMP_WITH_TIMEZONE ->
          new ValueType.Timestamp(digits, column.code != Types.TIMESTAMP, calendar);
      default -> new ValueType.Opaque(column.name);
    };
  }

  /** The type to create for some values. Those that it cannot hold will be dirty. */
  public String nameFor(ValueType type, boolean inAKey) {
    if (type instanceof ValueType.Bool) {
      return vendor.type("BOOLEAN");
    }
    if (type instanceof ValueType.Int range) {
      int bits = Math.max(range.min().bitLength(), range.max().bitLength());
      return bits < Long.SIZE
          ? vendor.type(bits < Short.SIZE ? "SMALLINT" : bits < Integer.SIZE ? "INTEGER" : "BIGINT")
          : nameFor(new ValueType.Decimal(range.digits(), 0, false), inAKey);
    }
    if (type instanceof ValueType.Decimal decimal) {
      int scale = Math.max(0, decimal.scale());
      int digits = Math.max(0, decimal.precision() - decimal.scale()) + scale;
      int most = Math.min(vendor.mostDigits(), 65);
      return decimal.precision() == 0
          ? "DECIMAL(" + most + "," + most / 3 + ")"
          : "DECIMAL("
              + Math.min(digits, vendor.mostDigits())
              + ","
              + Math.min(scale, vendor.mostDigits())
              + ")";
    }
    if (type instanceof ValueType.Floating floating) {
      return vendor.type(floating.single() ? "REAL" : "DOUBLE PRECISION");
    }
    if (type instanceof ValueType.Binary bytes) {
      return sized("VARBINARY(%d)", "BLOB", bytes.maxBytes(), inAKey);
    }
    if (type instanceof ValueType.Date) {
      return vendor.type("DATE");
    }
    if (type instanceof ValueType.Year) {
      return vendor.type("SMALLINT");
    }
    if (type instanceof ValueType.Time time && !time.zoned() && !time.elapsed()) {
      return vendor.type("TIME(%d)", Math.min(time.precision(), vendor.secondDigits()));
    }
    if (type instanceof ValueType.Timestamp time) {
      String zoned = "TIMESTAMP(%d) WITH TIME ZONE";
      return vendor.type(
          time.zoned() && vendor.typeNames().containsKey(zoned) ? zoned : "TIMESTAMP(%d)",
          Math.min(time.precision(), vendor.secondDigits()));
    }
    if (type instanceof ValueType.Uuid) {
      return vendor.type("CHAR(36)");
    }
    long characters =
        type instanceof ValueType.Text text
            ? text.maxCharacters()
            : type instanceof ValueType.Choice choice && !choice.many()
                ? UNSIZED_KEY
                : ValueType.UNLIMITED;
    return sized(
        "VARCHAR(%d)",
        "CLOB",
        characters <= LONGEST_SIZED && vendor.has(Vendor.Trait.COUNTS_UTF_16) && !inAKey
            ? 2 * characters
            : characters,
        inAKey);
  }

  protected static ValueType.Calendar calendarOf(Role role) {
    return role == Role.SOURCE ? ValueType.Calendar.PROLEPTIC : ValueType.Calendar.COMMON_ERA;
  }

  private String sized(String bounded, String unbounded, long length, boolean inAKey) {
    return length <= LONGEST_SIZED
        ? vendor.type(bounded, Math.max(1, length))
        : inAKey ? vendor.type(bounded, UNSIZED_KEY) : vendor.type(unbounded);
  }

  /** A Java string may hold half a character. */
  private static ValueType text(long length, boolean padded, Role role) {
    return new ValueType.Text(
        length,
        ValueType.UNLIMITED,
        padded,
        true,
        role == Role.SOURCE ? ValueType.Encoding.UNCHECKED : ValueType.Encoding.UNICODE);
  }
}
