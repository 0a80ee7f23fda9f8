package io.penstock.databases.mysql;

import com.mysql.cj.result.Field;
import io.penstock.engine.value.ValueType;
import io.penstock.engine.value.ValueType.Binary;
import io.penstock.engine.value.ValueType.Bits;
import io.penstock.engine.value.ValueType.Calendar;
import io.penstock.engine.value.ValueType.Choice;
import io.penstock.engine.value.ValueType.Date;
import io.penstock.engine.value.ValueType.Decimal;
import io.penstock.engine.value.ValueType.Floating;
import io.penstock.engine.value.ValueType.Int;
import io.penstock.engine.value.ValueType.Json;
import io.penstock.engine.value.ValueType.JsonStorage;
import io.penstock.engine.value.ValueType.Opaque;
import io.penstock.engine.value.ValueType.Text;
import io.penstock.engine.value.ValueType.Time;
import io.penstock.engine.value.ValueType.Timestamp;
import io.penstock.engine.value.ValueType.Uuid;
import io.penstock.engine.value.ValueType.Year;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Describes MySQL's and MariaDB's types. */
final class MysqlTypes {

  private static final Pattern LABEL = Pattern.compile("'((?:[^']++|'')*+)'");
  private static final Pattern ESCAPE = Pattern.compile("\\\\(.)");
  private static final int ENUM_OR_SET_FLAGS = 256 | 2048;

  private MysqlTypes() {}

  /** The type in a row of information_schema.COLUMNS. */
  static ValueType of(ResultSet row) throws SQLException {
    String name = row.getString("DATA_TYPE").toLowerCase(Locale.ROOT);
    String declared = row.getString("COLUMN_TYPE");
    boolean unsigned = declared.contains("unsigned");
    long characters = row.getLong("CHARACTER_MAXIMUM_LENGTH");
    int precision = row.getInt("NUMERIC_PRECISION");
    int fraction = row.getInt("DATETIME_PRECISION");
    // In other character sets a byte limit is left to the server, which warns of it.
    boolean utf8 = String.valueOf(row.getString("COLLATION_NAME")).startsWith("utf8");
    ValueType.Encoding encoding =
        !String.valueOf(row.getString("CHARACTER_SET_NAME")).matches("utf.*|ucs2|latin1")
            ? ValueType.Encoding.WITH_GAPS
            : ValueType.Encoding.UNICODE;
    return switch (name) {
      case "tinyint" -> Int.of(8, unsigned);
      case "smallint" -> Int.of(16, unsigned);
      case "mediumint" -> Int.of(24, unsigned);
      case "int" -> Int.of(32, unsigned);
      case "bigint" -> Int.of(64, unsigned);
      case "decimal" -> new Decimal(precision, row.getInt("NUMERIC_SCALE"), false);
      case "float", "double" ->
          new Floating(
              name.equals("float"),
              declared.contains(",") ? row.getInt("NUMERIC_SCALE") : -1,
              false);
      case "bit" -> new Bits(precision, true, true);
      case "char", "varchar" ->
          new Text(characters, ValueType.UNLIMITED, name.equals("char"), true, encoding);
      case "tinytext", "text", "mediumtext" ->
          new Text(
              ValueType.UNLIMITED,
              utf8 ? row.getLong("CHARACTER_OCTET_LENGTH") : ValueType.UNLIMITED,
              false,
              true,
              encoding);
      case "longtext" -> new Text(ValueType.UNLIMITED, ValueType.UNLIMITED, false, true, encoding);
      case "binary", "varbinary", "tinyblob", "blob", "mediumblob" ->
          new Binary(characters, name.equals("binary"), false);
      case "longblob" -> new Binary(ValueType.UNLIMITED, false, false);
      case "enum", "set" -> new Choice(labels(declared), name.equals("set"));
      case "uuid" -> new Uuid();
      case "inet4", "inet6" -> new Opaque("inet");
      default -> sizeless(name, fraction);
    };
  }

  /** The type of a result's column, whose sizes the server only guesses. */
  static ValueType of(Field field) {
    String name = field.getMysqlType().getName().toLowerCase(Locale.ROOT).replace(" unsigned", "");
    if ((field.getFlags() & ENUM_OR_SET_FLAGS) != 0) {
      return new Choice(List.of(), false);
    }
    return switch (name) {
      case "tinyint", "smallint", "mediumint", "int", "bigint", "boolean" ->
          new Int(Int.of(64, false).min(), Int.of(64, true).max());
      case "decimal" -> new Decimal(0, 0, false);
      case "float", "double" -> new Floating(name.equals("float"), -1, false);
      case "bit" -> new Bits(field.getLength(), true, true);
      case "char", "varchar", "tinytext", "text", "mediumtext", "longtext", "null" ->
          ValueType.ANY_TEXT;
      case "binary", "varbinary", "tinyblob", "blob", "mediumblob", "longblob" ->
          new Binary(ValueType.UNLIMITED, false, false);
      default -> sizeless(name, 6);
    };
  }

  private static ValueType sizeless(String name, int fraction) {
    return switch (name) {
      case "year" -> new Year();
      case "date" -> new Date(Calendar.FOUR_DIGIT);
      case "datetime", "timestamp" ->
          new Timestamp(fraction, name.equals("timestamp"), Calendar.FOUR_DIGIT);
      case "time" -> new Time(fraction, false, true);
      case "json" -> new Json(JsonStorage.BINARY_NUMBERS);
      case "geometry",
          "point",
          "linestring",
          "polygon",
          "multipoint",
          "multilinestring",
          "multipolygon",
          "geometrycollection",
          "geomcollection",
          "vector" ->
          new Binary(ValueType.UNLIMITED, false, true);
      default -> new Opaque(name);
    };
  }

  private static List<String> labels(String declared) {
    return LABEL
        .matcher(declared)
        .results()
        .map(
            label ->
                ESCAPE
                    .matcher(label.group(1).replace("''", "'"))
                    .replaceAll(
                        escape ->
                            Matcher.quoteReplacement(
                                switch (escape.group(1)) {
                                  case "n" -> "\n";
                                  case "r" -> "\r";
                                  case "0" -> "\0";
                                  default -> escape.group(1);
                                })))
        .toList();
  }
}
