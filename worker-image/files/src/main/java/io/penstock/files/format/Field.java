package io.penstock.files.format;

import io.penstock.engine.value.ValueType;
import java.util.Locale;
import java.util.UUID;

/** A field of a file. The names of its kinds are stored in ledgers. */
public record Field(String name, Kind kind, int precision, int scale) {
  public enum Kind {
    UNTYPED,
    TEXT,
    JSON,
    BOOLEAN,
    INTEGER,
    UNSIGNED,
    FLOAT,
    DOUBLE,
    DECIMAL,
    BINARY,
    UUID,
    DATE,
    TIME,
    TIMESTAMP,
    INSTANT,
    /** No field, but the value in a folder's name, as in {@code day=2026-01-31}. */
    FOLDER,
    UNSUPPORTED
  }

  public static Field json(String name) {
    return new Field(name, Kind.JSON, 0, 0);
  }

  public static Field untyped(String name) {
    return new Field(name, Kind.UNTYPED, 0, 0);
  }

  public ValueType type() {
    return switch (kind) {
      case UNTYPED, FOLDER, UNSUPPORTED -> new ValueType.Spelled();
      case TEXT -> ValueType.ANY_TEXT;
      case JSON -> new ValueType.Json(ValueType.JsonStorage.VERBATIM);
      case BOOLEAN -> new ValueType.Bool();
      case INTEGER, UNSIGNED -> ValueType.Int.of(Long.SIZE, kind == Kind.UNSIGNED);
      case FLOAT, DOUBLE -> new ValueType.Floating(kind == Kind.FLOAT, -1, true);
      case DECIMAL -> new ValueType.Decimal(precision, scale, false);
      case BINARY -> new ValueType.Binary(ValueType.UNLIMITED, false, false);
      case UUID -> new ValueType.Uuid();
      case DATE -> new ValueType.Date(ValueType.Calendar.PROLEPTIC);
      case TIME -> new ValueType.Time(precision, false, false);
      case TIMESTAMP, INSTANT ->
          new ValueType.Timestamp(precision, kind == Kind.INSTANT, ValueType.Calendar.PROLEPTIC);
    };
  }

  public String describe() {
    return kind.name().toLowerCase(Locale.ROOT)
        + (precision == 0 ? "" : "(" + precision + (kind == Kind.DECIMAL ? "," + scale : "") + ")");
  }
}
