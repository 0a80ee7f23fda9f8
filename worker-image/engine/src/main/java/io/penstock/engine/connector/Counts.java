package io.penstock.engine.connector;

import io.penstock.engine.value.Conversions;

/** Rows and bytes. Rows read are always written + dirty + skipped. */
public record Counts(long written, long dirty, long skipped, long bytes, Conversions conversions) {
  public static final Counts ZERO = new Counts(0, 0, 0, 0, Conversions.NONE);

  public static Counts ofWritten(long rows) {
    return new Counts(rows, 0, 0, 0, Conversions.NONE);
  }

  public static Counts ofDirty(long rows) {
    return new Counts(0, rows, 0, 0, Conversions.NONE);
  }

  public static Counts ofBytes(long bytes) {
    return new Counts(0, 0, 0, bytes, Conversions.NONE);
  }

  public long read() {
    return written + dirty + skipped;
  }

  public Counts plus(Counts other) {
    return new Counts(
        written + other.written,
        dirty + other.dirty,
        skipped + other.skipped,
        bytes + other.bytes,
        conversions.plus(other.conversions));
  }
}
