package io.penstock.databases.postgres;

import io.penstock.engine.value.Column;
import io.penstock.engine.value.ValueType;
import io.penstock.engine.value.ValueType.Binary;
import io.penstock.engine.value.ValueType.Bits;
import io.penstock.engine.value.ValueType.Bool;
import io.penstock.engine.value.ValueType.Date;
import io.penstock.engine.value.ValueType.Decimal;
import io.penstock.engine.value.ValueType.Floating;
import io.penstock.engine.value.ValueType.Int;
import io.penstock.engine.value.ValueType.Interval;
import io.penstock.engine.value.ValueType.Json;
import io.penstock.engine.value.ValueType.JsonStorage;
import io.penstock.engine.value.ValueType.Nested;
import io.penstock.engine.value.ValueType.Opaque;
import io.penstock.engine.value.ValueType.Shape;
import io.penstock.engine.value.ValueType.Text;
import io.penstock.engine.value.ValueType.Time;
import io.penstock.engine.value.ValueType.Timestamp;
import io.penstock.engine.value.ValueType.Uuid;
import io.penstock.engine.value.ValueType.Year;
import java.util.Map;
import java.util.TreeMap;

/** Chooses types that hold every value of a source. */
final class PostgresColumnTypes {
  private static final int LONGEST_VARCHAR = 10_485_760;
  private static final Map<Integer, String> INTEGERS =
      new TreeMap<>(Map.of(16, "smallint", 32, "integer", 64, "bigint"));

  private PostgresColumnTypes() {}

  static boolean isInteger(String type) {
    return INTEGERS.containsValue(type);
  }

  /** MariaDB's JSON is text, which only json keeps as it is. */
  static String typeFor(Column column) {
    return column.declaredType().equals("json") && column.type() instanceof Text
        ? "json"
        : typeFor(column.type());
  }

  private static String typeFor(ValueType type) {
    if (type instanceof Int range) {
      int bits = Math.max(range.min().bitLength(), range.max().bitLength()) + 1;
      return INTEGERS.entrySet().stream()
          .filter(each -> each.getKey() >= bits)
          .map(Map.Entry::getValue)
          .findFirst()
          .orElse("numeric(" + range.digits() + ")");
    }
    if (type instanceof Decimal decimal) {
      return decimal.precision() == 0
              || decimal.scale() < 0
              || decimal.scale() > decimal.precision()
          ? "numeric"
          : "numeric(" + decimal.precision() + "," + decimal.scale() + ")";
    }
    if (type instanceof Floating floating) {
      return floating.single() ? "real" : "double precision";
    }
    if (type instanceof Text text
        && text.maxCharacters() > 0
        && text.maxCharacters() <= LONGEST_VARCHAR) {
      return "varchar(" + text.maxCharacters() + ")";
    }
    if (type instanceof Bits bits) {
      return bits.fixed() ? "bit(" + bits.width() + ")" : "varbit";
    }
    if (type instanceof Timestamp timestamp) {
      return (timestamp.zoned() ? "timestamptz(" : "timestamp(")
          + Math.min(6, timestamp.precision())
          + ")";
    }
    if (type instanceof Time time) {
      String ofDay = time.zoned() ? "timetz(" : "time(";
      return (time.elapsed() ? "interval(" : ofDay) + Math.min(6, time.precision()) + ")";
    }
    if (type instanceof Json json) {
      return json.storage() == JsonStorage.VERBATIM ? "json" : "jsonb";
    }
    if (type instanceof Nested nested
        && nested.shape() == Shape.ARRAY
        && nested.delimiter() == ',') {
      return typeFor(nested.parts().get(0)).replace("[]", "") + "[]";
    }
    if (type instanceof Opaque opaque && opaque.family().equals("inet")) {
      return "inet";
    }
    return Map.<Class<?>, String>of(
            Bool.class,
            "boolean",
            Year.class,
            "smallint",
            Binary.class,
            "bytea",
            Date.class,
            "date",
            Interval.class,
            "interval",
            Uuid.class,
            "uuid")
        .getOrDefault(type.getClass(), "text");
  }
}
