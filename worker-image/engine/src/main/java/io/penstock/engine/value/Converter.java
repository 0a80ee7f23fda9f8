package io.penstock.engine.value;

import io.penstock.engine.rows.Bytes;

/** Takes one column's values, none of them NULL, to a destination type. One thread uses it. */
@FunctionalInterface
interface Converter {
  /** Every value of the source type provably fits as it is. */
  Converter NONE = (data, from, to, out) -> false;

  /**
   * Returns false if the value crosses as it is, or true after writing its new form to {@code out}.
   */
  boolean convert(byte[] data, int from, int to, Bytes out) throws BadValue;

  /** A converter that only respells values, and so rejects none. */
  @FunctionalInterface
  interface Respelling extends Converter {}

  default Converter then(Converter next) {
    if (this == NONE || next == NONE) {
      return this == NONE ? next : this;
    }
    Bytes between = new Bytes();
    return (data, from, to, out) -> {
      if (!convert(data, from, to, between)) {
        return next.convert(data, from, to, out);
      }
      try {
        if (!next.convert(between.array(), 0, between.length(), out)) {
          out.append(between.array(), 0, between.length());
        }
        return true;
      } finally {
        between.clear();
      }
    };
  }
}
