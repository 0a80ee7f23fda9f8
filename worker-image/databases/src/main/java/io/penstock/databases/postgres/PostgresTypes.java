package io.penstock.databases.postgres;

import static java.util.Objects.requireNonNullElse;

import io.penstock.databases.session.Session;
import io.penstock.engine.value.ValueType;
import io.penstock.engine.value.ValueType.Binary;
import io.penstock.engine.value.ValueType.Bits;
import io.penstock.engine.value.ValueType.Bool;
import io.penstock.engine.value.ValueType.Calendar;
import io.penstock.engine.value.ValueType.Choice;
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
import java.sql.SQLException;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Describes PostgreSQL's types, through domains and into arrays, ranges and records. */
record PostgresTypes(Session session) {

  /** A type's name if it is built in, else NULL; {@code t} is its row of pg_type. */
  static final String BUILT_IN_NAME =
      "CASE WHEN t.typnamespace = 'pg_catalog'::regnamespace THEN t.typname::text END";

  private static final int HEADER = 4;

  private record Kind(
      String name,
      @Nullable String builtIn,
      String kind,
      String category,
      long base,
      int baseModifier,
      long element,
      String delimiter,
      long relation) {}

  ValueType of(long oid, @Nullable String builtInName, int modifier) throws SQLException {
    ValueType known = builtIn(builtInName, modifier);
    return known == null ? lookUp(oid, modifier, false) : known;
  }

  /**
   * It is read through a cast, since its own text has a currency sign. No other decimal lacks NaN.
   */
  static boolean isMoney(ValueType type) {
    return type instanceof Decimal decimal && !decimal.special();
  }

  private ValueType lookUp(long oid, int modifier, boolean nested) throws SQLException {
    Kind type =
        session
            .list(
                "SELECT t.typname, "
                    + BUILT_IN_NAME
                    + ", t.typtype, t.typcategory, t.typbasetype, t.typtypmod, t.typelem,"
                    + " t.typdelim, t.typrelid FROM pg_type t WHERE t.oid = ?",
                row ->
                    new Kind(
                        row.getString(1),
                        row.getString(2),
                        row.getString(3),
                        row.getString(4),
                        row.getLong(5),
                        row.getInt(6),
                        row.getLong(7),
                        row.getString(8),
                        row.getLong(9)),
                oid)
            .get(0);
    ValueType known = builtIn(type.builtIn, modifier);
    if (known != null) {
      return known;
    }
    if ("money".equals(type.builtIn) && !nested) {
      return new Decimal(
          19, session.list("SELECT scale(1::money::numeric)", row -> row.getInt(1)).get(0), false);
    }
    return switch (type.kind) {
      case "d" -> lookUp(type.base, type.baseModifier, nested);
      case "e" ->
          new Choice(
              session.strings(
                  "SELECT enumlabel FROM pg_enum WHERE enumtypid = ? ORDER BY enumsortorder", oid),
              false);
      case "r" ->
          nested(Shape.RANGE, "SELECT rngsubtype, -1 FROM pg_range WHERE rngtypid = ?", oid);
      case "m" ->
          nested(
              Shape.MULTIRANGE, "SELECT rngsubtype, -1 FROM pg_range WHERE rngmultitypid = ?", oid);
      case "c" ->
          nested(
              Shape.RECORD,
              "SELECT atttypid, atttypmod FROM pg_attribute WHERE attrelid = ? AND attnum > 0 AND"
                  + " NOT attisdropped ORDER BY attnum",
              type.relation);
      default -> {
        if (type.category.equals("A") && type.element != 0 && type.name.startsWith("_")) {
          yield new Nested(
              Shape.ARRAY, List.of(lookUp(type.element, modifier, true)), type.delimiter.charAt(0));
        }
        yield type.category.equals("S") && type.builtIn == null
            ? text(ValueType.UNLIMITED, false)
            : new Opaque(type.name);
      }
    };
  }

  private ValueType nested(Shape shape, String partsQuery, long oid) throws SQLException {
    List<ValueType> parts = new ArrayList<>();
    for (long[] part :
        session.list(partsQuery, row -> new long[] {row.getLong(1), row.getLong(2)}, oid)) {
      parts.add(lookUp(part[0], (int) part[1], true));
    }
    return new Nested(shape, parts, ',');
  }

  private static @Nullable ValueType builtIn(@Nullable String name, int modifier) {
    int precision = modifier < 0 ? 6 : modifier;
    long length = modifier < 0 ? ValueType.UNLIMITED : modifier - HEADER;
    return switch (requireNonNullElse(name, "")) {
      case "bool" -> new Bool();
      case "int2" -> Int.of(16, false);
      case "int4" -> Int.of(32, false);
      case "int8" -> Int.of(64, false);
      case "oid" -> Int.of(32, true);
      // The scale is a signed number of 11 bits.
      case "numeric" ->
          modifier < 0
              ? new Decimal(0, 0, true)
              : new Decimal((int) length >> 16, (int) length << 21 >> 21, true);

      case "float4", "float8" -> new Floating("float4".equals(name), -1, true);
      case "text" -> text(ValueType.UNLIMITED, false);
      case "varchar" -> text(length, false);
      case "bpchar" -> text(length, true);
      case "name" -> new Text(63, 63, false, false);
      case "char" -> new Text(1, 1, false, false);
      case "bytea" -> new Binary(ValueType.UNLIMITED, false, false);
      case "bit", "varbit" ->
          new Bits(
              modifier < 0 ? ValueType.UNLIMITED : modifier,
              "bit".equals(name) && modifier >= 0,
              false);
      case "date" -> new Date(Calendar.PROLEPTIC);
      case "timestamp", "timestamptz" ->
          new Timestamp(precision, "timestamptz".equals(name), Calendar.PROLEPTIC);
      case "time", "timetz" -> new Time(precision, "timetz".equals(name), false);
      case "interval" -> interval(modifier);
      case "json" -> new Json(JsonStorage.VERBATIM);
      case "jsonb" -> new Json(JsonStorage.EXACT_NUMBERS);
      case "uuid" -> new Uuid();
      case "inet", "cidr" -> new Opaque("inet");
      default -> null;
    };
  }

  private static Text text(long characters, boolean padded) {
    return new Text(characters, ValueType.UNLIMITED, padded, false);
  }

  /**
   * The modifier's upper half has a bit for each field that is kept, and its lower half the
   * precision.
   */
  private static Interval interval(int modifier) {
    int fields = modifier >> 16;
    int precision = Math.min(6, modifier & 0xFFFF);
    int[] bits = {12, 11, 10, 3, 1};
    ChronoUnit[] units = {
      ChronoUnit.SECONDS, ChronoUnit.MINUTES, ChronoUnit.HOURS, ChronoUnit.DAYS, ChronoUnit.MONTHS
    };
    for (int index = 0; index < bits.length; index++) {
      if ((fields & 1 << bits[index]) != 0) {
        return new Interval(precision, units[index]);
      }
    }
    return new Interval(precision, ChronoUnit.YEARS);
  }
}
