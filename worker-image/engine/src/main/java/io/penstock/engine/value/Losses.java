package io.penstock.engine.value;

import io.penstock.job.ValueRules;

/** Allows or refuses lossy changes, and counts those of the row in hand. One for each thread. */
final class Losses {
  /** The three counts share a long, 21 bits each, so that a batch can keep them by row. */
  private static final int FIELD_BITS = 21;

  private final ValueRules rules;
  private long packed;

  Losses(ValueRules rules) {
    this.rules = rules;
  }

  ValueRules rules() {
    return rules;
  }

  void zeroDate() throws BadValue {
    allow(
        rules.zeroDatesToNull(),
        0,
        Cause.ZeroDate,
        "the column cannot hold a zero date; conversions.zeroDates: SetNull writes NULL");
  }

  void nulCharacter() throws BadValue {
    allow(
        rules.stripNul(),
        1,
        Cause.NulCharacter,
        "the column cannot hold a NUL character; conversions.nulCharacters: Strip removes it");
  }

  void rounding() throws BadValue {
    allow(
        rules.round(),
        2,
        Cause.ExcessPrecision,
        "the value has more digits than the column keeps; conversions.excessPrecision: Round rounds"
            + " it");
  }

  /** The counts since the last call. */
  long take() {
    long counts = packed;
    packed = 0;
    return counts;
  }

  static long unpack(long counts, int field) {
    return (counts >>> (field * FIELD_BITS)) & ((1L << FIELD_BITS) - 1);
  }

  private void allow(boolean allowed, int field, Cause cause, String detail) throws BadValue {
    if (!allowed) {
      throw new BadValue(cause, detail);
    }
    packed += 1L << (field * FIELD_BITS);
  }
}
