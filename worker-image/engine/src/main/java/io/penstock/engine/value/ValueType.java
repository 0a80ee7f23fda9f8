package io.penstock.engine.value;

import java.math.BigInteger;
import java.time.temporal.ChronoUnit;
import java.util.List;

/**
 * The values that a column can hold, in terms that no one database owns. Equal types need no check.
 */
public sealed interface ValueType {
  long UNLIMITED = Long.MAX_VALUE;

  /** Any text at all. */
  Text ANY_TEXT = new Text(UNLIMITED, UNLIMITED, false, true);

  /** The same, or bytes that are no text. */
  Text ANY_STRING = new Text(UNLIMITED, UNLIMITED, false, true, Encoding.UNCHECKED);

  /**
   * A field of a file. It has no type of its own, and is read as that of the column at the other
   * end.
   */
  record Spelled() implements ValueType {}

  record Bool() implements ValueType {}

  record Int(BigInteger min, BigInteger max) implements ValueType {
    public static Int of(int bits, boolean unsigned) {
      BigInteger span = BigInteger.ONE.shiftLeft(unsigned ? bits : bits - 1);
      return new Int(unsigned ? BigInteger.ZERO : span.negate(), span.subtract(BigInteger.ONE));
    }

    /** Those of its longest value. */
    public int digits() {
      return max.max(min.negate()).toString().length();
    }
  }

  /** 0, or 1901 to 2155. */
  record Year() implements ValueType {}

  /** With precision 0, any number. {@code special} is NaN and the infinities. */
  record Decimal(int precision, int scale, boolean special) implements ValueType {}

  /** With a scale of 0 or more, values are rounded to it. */
  record Floating(boolean single, int scale, boolean special) implements ValueType {}

  /** Trailing spaces mean nothing in a padded type. */
  record Text(
      long maxCharacters, long maxBytes, boolean padded, boolean holdsNul, Encoding encoding)
      implements ValueType {
    public Text(long maxCharacters, long maxBytes, boolean padded, boolean holdsNul) {
      this(maxCharacters, maxBytes, padded, holdsNul, Encoding.UNICODE);
    }
  }

  /** A structured type, such as a geometry, takes only bytes. */
  record Binary(long maxBytes, boolean fixed, boolean structured) implements ValueType {}

  /** Leading zeros mean nothing in a numeric type. */
  record Bits(long width, boolean fixed, boolean numeric) implements ValueType {}

  record Date(Calendar calendar) implements ValueType {}

  record Timestamp(int precision, boolean zoned, Calendar calendar) implements ValueType {}

  /** From 00:00 to 24:00, or as elapsed time up to 838 hours either way. */
  record Time(int precision, boolean zoned, boolean elapsed) implements ValueType {}

  record Interval(int precision, ChronoUnit smallestUnit) implements ValueType {}

  record Json(JsonStorage storage) implements ValueType {}

  record Uuid() implements ValueType {}

  /** One of the labels, or with {@code many} a comma-separated set of them. */
  record Choice(List<String> labels, boolean many) implements ValueType {
    /** MySQL's catalog has a question mark for each character of four bytes. */
    public boolean mayHaveLostLabels() {
      return labels.stream().anyMatch(label -> label.contains("?"));
    }
  }

  /**
   * A PostgreSQL literal that holds other values: one part type, or for a record one for each
   * field.
   */
  record Nested(Shape shape, List<ValueType> parts, char delimiter) implements ValueType {}

  /** A type that travels as the server's text, and that the server checks. */
  record Opaque(String family) implements ValueType {}

  enum Encoding {
    UNICODE,
    /**
     * A value may hold bytes that are no character. Its reader then gives its own bytes and 0xFF.
     */
    WITH_GAPS,
    /** Any bytes, which are UTF-8 only by custom. */
    UNCHECKED
  }

  enum Calendar {
    /** Real dates, also before Christ and after 9999, and the infinities. */
    PROLEPTIC,
    /** The years 0 to 9999, with zero and impossible dates. */
    FOUR_DIGIT,
    /** Real dates of the years 1 to 9999. */
    COMMON_ERA
  }

  enum JsonStorage {
    VERBATIM,
    /** Parsed: repeated keys are lost and NUL is refused. */
    EXACT_NUMBERS,
    /** Parsed: repeated keys are lost and numbers become 64-bit integers or doubles. */
    BINARY_NUMBERS
  }

  enum Shape {
    ARRAY,
    RANGE,
    MULTIRANGE,
    RECORD
  }
}
