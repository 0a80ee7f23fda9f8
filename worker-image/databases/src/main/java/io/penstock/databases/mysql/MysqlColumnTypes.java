package io.penstock.databases.mysql;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.penstock.databases.dialect.NewDefinition;
import io.penstock.databases.dialect.Syntax;
import io.penstock.engine.schema.TableDefinition;
import io.penstock.engine.value.Column;
import io.penstock.engine.value.ValueType;
import io.penstock.engine.value.ValueType.Binary;
import io.penstock.engine.value.ValueType.Bits;
import io.penstock.engine.value.ValueType.Bool;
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
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Chooses types that hold every value of a source, within InnoDB's limits on keys and rows. */
final class MysqlColumnTypes {
  private static final int KEY_BYTES = 3072;
  private static final int OTHER_KEY_PART_BYTES = 32;
  private static final int ROW_BYTES = 60_000;
  private static final int PAGE_BYTES = 8000;
  private static final int LONGEST_KEPT_IN_PAGE = 255;
  private static final int POINTER_BYTES = 22;
  private static final int BYTES_A_CHARACTER = 4;
  private static final Pattern SIZED = Pattern.compile("(?:var)?(char|binary)\\((\\d+)\\).*");
  private static final Map<Integer, String> INTEGERS =
      new TreeMap<>(Map.of(8, "tinyint", 16, "smallint", 32, "int", 64, "bigint"));

  private final Syntax syntax;
  private final NewDefinition table;
  private final boolean mariaDb;
  private final BiConsumer<String, String> omit;
  private final Map<String, String> types = new HashMap<>();
  private long rowBytes;
  private long pageBytes;

  /** {@code omit} takes a kind of omission and a column. */
  MysqlColumnTypes(
      Syntax syntax, NewDefinition table, boolean mariaDb, BiConsumer<String, String> omit) {
    this.syntax = syntax;
    this.table = table;
    this.mariaDb = mariaDb;
    this.omit = omit;
    table
        .columns()
        .forEach(
            column ->
                types.put(column.name(), table.chosenType(column).orElseGet(() -> type(column))));
  }

  boolean fromThisFamily() {
    return Set.of(Mysql.MYSQL, Mysql.MARIADB).contains(table.definition().product());
  }

  String of(String column) {
    return requireNonNull(types.get(column));
  }

  /**
   * A foreign key's integer must have the very type of its parent's, which holds all the values
   * that it can have.
   */
  void follow(String column, Column parent) {
    if (parent.type() instanceof Int
        && of(column).matches("\\w*int( unsigned)?")
        && !table.chosenTypes().containsKey(column)) {
      types.put(column, typeFor(parent));
    }
  }

  /** How much of a column's values an index of so many columns can hold; 0 for all. */
  int prefix(String column, int columns) {
    int prefix = KEY_BYTES / columns / BYTES_A_CHARACTER;
    return keyBytes(of(column)) > (long) prefix * BYTES_A_CHARACTER ? prefix : 0;
  }

  /** A key holds no unbounded column, so longer values than it can take will be dirty. */
  void fitIntoKey(List<String> key) {
    if (fits(key)) {
      return;
    }
    List<String> wide =
        key.stream().filter(name -> keyBytes(of(name)) > KEY_BYTES / key.size()).toList();
    long room =
        (KEY_BYTES
                - key.stream()
                    .filter(name -> !wide.contains(name))
                    .mapToLong(name -> keyBytes(of(name)))
                    .sum())
            / wide.size();
    for (String name : wide) {
      String type =
          of(name).matches(".*(blob|binary).*")
              ? "varbinary(" + room + ")"
              : "varchar(" + room / BYTES_A_CHARACTER + ")";
      types.put(name, type);
      omit.accept("key values that are longer than " + type, name);
    }
  }

  /** A key that a server of this family had is left as it is, unless it was of prefixes. */
  boolean fits(List<String> key) {
    long bytes = key.stream().mapToLong(name -> keyBytes(of(name))).sum();
    return bytes <= KEY_BYTES || (fromThisFamily() && bytes < Integer.MAX_VALUE);
  }

  private String type(Column column) {
    boolean sameProduct =
        table.definition().product().equals(mariaDb ? Mysql.MARIADB : Mysql.MYSQL);
    Optional<String> declared =
        table
            .declared(column)
            .map(TableDefinition.Declared::type)
            .filter(type -> !type.isEmpty())
            .filter(
                type ->
                    sameProduct
                        || (fromThisFamily()
                            && !(column.type() instanceof Uuid || column.type() instanceof Opaque)
                            && !type.matches("json|vector.*")));
    if (declared.isPresent()) {
      return declared.get();
    }
    String type = typeFor(column);
    long bytes = keyBytes(type);
    // Short values never leave the row's page.
    boolean fillsPage =
        bytes <= LONGEST_KEPT_IN_PAGE
            && pageBytes + bytes > PAGE_BYTES - POINTER_BYTES * table.columns().size()
            && !table.isUnique(column);
    pageBytes += type.startsWith("var") && bytes <= LONGEST_KEPT_IN_PAGE && !fillsPage ? bytes : 0;
    if (type.startsWith("var")
        && (rowBytes + bytes > ROW_BYTES || (fillsPage && bytes > POINTER_BYTES))) {
      return type.startsWith("varchar") ? "longtext" : "longblob";
    }
    rowBytes += Math.min(bytes, type.startsWith("var") ? bytes : OTHER_KEY_PART_BYTES);
    return type;
  }

  private static long keyBytes(String type) {
    Matcher sized = SIZED.matcher(type);
    if (sized.matches()) {
      return Long.parseLong(sized.group(2))
          * (sized.group(1).equals("char") ? BYTES_A_CHARACTER : 1);
    }
    return type.matches("\\w*(text|blob)|json") ? Integer.MAX_VALUE : OTHER_KEY_PART_BYTES;
  }

  private String typeFor(Column column) {
    ValueType type = column.type();
    if (type instanceof Int range) {
      boolean unsigned = range.min().signum() == 0;
      int bits = Math.max(range.min().bitLength(), range.max().bitLength()) + (unsigned ? 0 : 1);
      return INTEGERS.entrySet().stream()
          .filter(each -> each.getKey() >= bits)
          .map(each -> each.getValue() + (unsigned ? " unsigned" : ""))
          .findFirst()
          .orElse(range.digits() <= 65 ? "decimal(" + range.digits() + ")" : "longtext");
    }
    if (type instanceof Decimal decimal) {
      int scale = Math.max(0, decimal.scale());
      int digits = Math.max(0, decimal.precision() - decimal.scale()) + scale;
      if (decimal.precision() == 0) {
        omit.accept("numbers with over 35 digits before the point or 30 after it", column.name());
        return "decimal(65,30)";
      }
      return digits <= 65 && scale <= 30 ? "decimal(" + digits + "," + scale + ")" : "longtext";
    }
    if (type instanceof Floating floating) {
      return floating.single() ? "float" : "double";
    }
    if (type instanceof Text text && text.maxCharacters() <= KEY_BYTES / BYTES_A_CHARACTER) {
      return "varchar(" + text.maxCharacters() + ")";
    }
    if (type instanceof Choice choice && !choice.many() && !choice.labels().isEmpty()) {
      // An ENUM drops a label's trailing spaces, and is stored in a character set of three bytes.
      boolean fit =
          !table.load().recurs()
              && !choice.mayHaveLostLabels()
              && choice.labels().stream()
                  .allMatch(
                      label ->
                          label.equals(label.stripTrailing())
                              && !label.isEmpty()
                              && label
                                  .chars()
                                  .noneMatch(each -> Character.isSurrogate((char) each)));
      if (!fit) {
        omit.accept("the limits of enums", column.name());
      }
      return fit
          ? choice.labels().stream().map(syntax::textLiteral).collect(joining(", ", "enum(", ")"))
          : "varchar(255)";
    }
    if (type instanceof Binary binary) {
      return binary.maxBytes() <= KEY_BYTES ? "varbinary(" + binary.maxBytes() + ")" : "longblob";
    }
    if (type instanceof Bits bits && bits.fixed() && bits.width() <= Long.SIZE) {
      return "bit(" + bits.width() + ")";
    }
    // TIMESTAMP ends in 2038.
    if (type instanceof Timestamp timestamp) {
      return "datetime(" + Math.min(6, timestamp.precision()) + ")";
    }
    if (type instanceof Time time && !time.zoned()) {
      return "time(" + Math.min(6, time.precision()) + ")";
    }
    // MySQL's own JSON would turn long numbers into doubles.
    if (type instanceof Json json && (mariaDb || json.storage() == JsonStorage.BINARY_NUMBERS)) {
      return "json";
    }
    return Map.<Class<?>, String>of(
            Bool.class, "boolean", Year.class, "year", Date.class, "date", Uuid.class, "char(36)")
        .getOrDefault(type.getClass(), "longtext");
  }
}
