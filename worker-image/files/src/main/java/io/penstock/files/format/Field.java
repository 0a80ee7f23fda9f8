package io.penstock.files.format;

import io.penstock.engine.value.ValueType;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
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

  public Field named(String other) {
    return new Field(other, kind, precision, scale);
  }

  /**
   * The field that holds the values of both, if they are of one family. An untyped one has only
   * NULLs.
   */
  public Optional<Field> widenedBy(Field other) {
    if (other.kind == Kind.UNTYPED || named(other.name).equals(other)) {
      return Optional.of(this);
    }
    Set<Kind> both = EnumSet.of(kind, other.kind);
    if (kind == Kind.UNTYPED) {
      return Optional.of(other.named(name));
    }
    if (EnumSet.of(Kind.FLOAT, Kind.DOUBLE).containsAll(both)) {
      return Optional.of(new Field(name, Kind.DOUBLE, 0, 0));
    }
    if (EnumSet.of(Kind.INTEGER, Kind.UNSIGNED, Kind.DECIMAL, Kind.FLOAT, Kind.DOUBLE)
        .containsAll(both)) {
      int fraction = Math.max(scale, other.scale);
      return Optional.of(
          Math.min(wholeDigits(), other.wholeDigits()) < 0
              ? new Field(name, Kind.DECIMAL, 0, 0)
              : new Field(
                  name,
                  Kind.DECIMAL,
                  Math.max(wholeDigits(), other.wholeDigits()) + fraction,
                  fraction));
    }
    return Optional.of(
            new Field(
                name,
                both.size() == 1 ? kind : Kind.TIMESTAMP,
                Math.max(precision, other.precision),
                0))
        .filter(wide -> both.size() == 1 || both.equals(EnumSet.of(Kind.DATE, Kind.TIMESTAMP)));
  }

  /** -1 where there is no limit. */
  private int wholeDigits() {
    return switch (kind) {
      case INTEGER, UNSIGNED -> 20;
      case DECIMAL -> precision == 0 ? -1 : precision - scale;
      default -> -1;
    };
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
