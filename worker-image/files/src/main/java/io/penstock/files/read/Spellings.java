package io.penstock.files.read;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.penstock.engine.value.Cause;
import io.penstock.engine.value.ValueType;
import io.penstock.files.format.RecordBuffer;
import io.penstock.files.format.Wanted;
import io.penstock.job.Spelling;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Reads one file's dates and numbers as people write them. Where a value has two readings, its
 * whole column in that file decides. The file is read a second time for that, and only then.
 */
final class Spellings implements Consumer<RecordBuffer> {
  private static final Pattern NO_VALUE = Pattern.compile("(?i)n/?a|null|none|nil|-+|\\?");

  /** The column shows no way, or two. */
  private static final String OPEN = "open";

  /** The column shows no way, and nothing else in the file speaks against the plain one. */
  private static final String AS_IT_STANDS = "as it stands";

  /** What a field's column holds. */
  enum Kind {
    NUMBER,
    DATE,
    OTHER;

    static Kind of(ValueType type) {
      if (type instanceof ValueType.Int
          || type instanceof ValueType.Decimal
          || type instanceof ValueType.Floating) {
        return NUMBER;
      }
      return type instanceof ValueType.Date || type instanceof ValueType.Timestamp ? DATE : OTHER;
    }
  }

  /** Visits the file's records anew, for as long as the visitor says. */
  interface Scan {
    void forEach(Predicate<RecordBuffer> visit);
  }

  private final List<String> names;
  private final List<Kind> kinds;
  private final int[] typed;
  private final boolean delimited;
  private final Map<String, String> found;
  private final Scan scan;

  /**
   * {@code found} has what is known of the file, and gets each decision, under its field's name.
   */
  Spellings(
      List<String> names,
      List<Kind> kinds,
      boolean delimited,
      Map<String, String> found,
      Scan scan) {
    this.names = names;
    this.kinds = kinds;
    this.typed =
        IntStream.range(0, kinds.size()).filter(field -> kinds.get(field) != Kind.OTHER).toArray();
    this.delimited = delimited;
    this.found = found;
    this.scan = scan;
  }

  /** A decision in words, unless it is the plain one or none. */
  static Optional<String> describe(String key, String way) {
    return Optional.ofNullable(
            Map.of(
                    "COMMA",
                    "a decimal comma",
                    "DAY_FIRST",
                    "the day first",
                    "MONTH_FIRST",
                    "the month first")
                .get(way))
        .map(words -> words + " in " + key.substring(key.indexOf(' ') + 1));
  }

  @Override
  public void accept(RecordBuffer record) {
    for (int field : typed) {
      boolean number = kinds.get(field) == Kind.NUMBER;
      if (record.isSet(field) && !record.test(field, number ? Numerals::isPlain : Dates::isPlain)) {
        respell(record, field, number);
      }
    }
  }

  /** A value as the engine writes it; empty if it has no reading, or two. */
  String plain(int field, String written) {
    Map<String, String> readings = readings(ascii(written), kinds.get(field) == Kind.NUMBER);
    if (readings.isEmpty() || (readings.size() == 2 && Set.copyOf(readings.values()).size() == 1)) {
      return readings.values().stream().findAny().orElse("");
    }
    return !delimited && kinds.get(field) == Kind.NUMBER
        ? written
        : readings.getOrDefault(wayOf(field), wayOf(field).equals(AS_IT_STANDS) ? written : "");
  }

  /**
   * A value that stays as it is, and is none of its type, becomes dirty later. JSON's own numbers
   * have a point, whatever its strings have.
   */
  private void respell(RecordBuffer record, int field, boolean number) {
    String text = requireNonNull(record.get(field));
    String value = plain(field, text);
    if (!value.isEmpty()) {
      record.replace(field, value);
    } else if (!delimited && NO_VALUE.matcher(text).matches()) {
      record.refuse(
          names.get(field),
          Cause.InvalidValue,
          "the value is text like \""
              + Spelling.shapeOf(text)
              + "\". If it stands for NULL, have the file say null");
    } else if (number && ascii(text).equals(Numerals.POINT.read(ascii(text)))) {
      record.refuse(
          names.get(field),
          Cause.InvalidValue,
          "the point in a number like \""
              + Spelling.shapeOf(text)
              + "\" may stand before its fraction or its thousands; set"
              + " source.files.decimalSeparator and groupingSeparator");
    }
  }

  private String wayOf(int field) {
    if (!found.containsKey(keyOf(field))) {
      decide(field);
    }
    return requireNonNull(found.get(keyOf(field)));
  }

  /** The scan ends early if a decimal point is certain, which nothing later could change. */
  private void decide(int asked) {
    List<Set<String>> certain = kinds.stream().<Set<String>>map(kind -> new HashSet<>()).toList();
    BitSet undotted = new BitSet();
    scan.forEach(
        record -> {
          for (int field : typed) {
            String text =
                record.problem() == null && record.isSet(field)
                    ? ascii(requireNonNull(record.get(field)))
                    : "";
            Map<String, String> readings = readings(text, kinds.get(field) == Kind.NUMBER);
            if (readings.size() == 1) {
              certain.get(field).addAll(readings.keySet());
            } else if (Set.copyOf(readings.values()).size() == 2 && !Dates.isDotted(text)) {
              undotted.set(field);
            }
          }
          return !certain.get(asked).contains(Numerals.POINT.name());
        });
    boolean whole = !certain.get(asked).contains(Numerals.POINT.name());
    Set<String> anywhere = certain.stream().flatMap(Set::stream).collect(toSet());
    // The places that write semicolons between fields are those that write a decimal comma.
    boolean mayGroupWithPoints =
        anywhere.contains(Numerals.COMMA.name())
            || (";".equals(found.get("delimiter")) && !anywhere.contains(Numerals.POINT.name()));
    for (int field : whole ? typed : new int[] {asked}) {
      Set<String> own = certain.get(field);
      String way = own.size() == 1 ? own.iterator().next() : OPEN;
      if (own.contains(Numerals.POINT.name())) {
        way = Numerals.POINT.name();
      } else if (own.isEmpty() && kinds.get(field) == Kind.DATE && !undotted.get(field)) {
        way = Dates.DAY_FIRST.name();
      } else if (own.isEmpty() && kinds.get(field) == Kind.NUMBER && !mayGroupWithPoints) {
        way = AS_IT_STANDS;
      }
      found.putIfAbsent(keyOf(field), way);
    }
  }

  private String keyOf(int field) {
    return kinds.get(field) + " " + names.get(field);
  }

  /** What each way that can read a value makes of it, by the way's name. */
  private static Map<String, String> readings(String text, boolean number) {
    Map<String, String> all = new HashMap<>();
    if (number) {
      Stream.of(Numerals.values())
          .forEach(
              way ->
                  Optional.ofNullable(way.read(text))
                      .ifPresent(value -> all.put(way.name(), value)));
    } else {
      Stream.of(Dates.values())
          .forEach(
              way ->
                  Optional.ofNullable(way.read(text))
                      .ifPresent(value -> all.put(way.name(), value)));
    }
    return all;
  }

  /**
   * Without the spaces around it, and with full-width signs and the minus sign as a keyboard has
   * them.
   */
  private static String ascii(String text) {
    char[] chars = Wanted.trim(text).toCharArray();
    for (int index = 0; index < chars.length; index++) {
      char next = chars[index];
      chars[index] =
          next >= '！' && next <= '～'
              ? (char) (next - '！' + '!')
              : next == '−' ? '-' : Character.isSpaceChar(next) ? ' ' : next;
    }
    return new String(chars);
  }
}
