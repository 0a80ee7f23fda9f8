package io.penstock.engine.rows;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Looks at eight bytes at a time. A match is the top bit of each byte that matches. */
public final class ByteSearch {
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long ONES = 0x0101010101010101L;
  private static final long LOW_BITS = 0x7F7F7F7F7F7F7F7FL;

  private ByteSearch() {}

  /**
   * The first byte from an index on that is below a small value or equal to another, or else the
   * end.
   */
  public static int find(byte[] data, int from, int to, int below, int equal) {
    long pattern = equal * ONES;
    long bias = (0x80 - below) * ONES;
    int index = from;
    for (; index <= to - Long.BYTES; index += Long.BYTES) {
      long word = (long) LONGS.get(data, index);
      long different = word ^ pattern;
      long notBelow = ((word & LOW_BITS) + bias) | word;
      long notEqual = ((different & LOW_BITS) + LOW_BITS) | different;
      long matches = ~((notBelow & notEqual) | LOW_BITS);
      if (matches != 0) {
        return index + (Long.numberOfTrailingZeros(matches) >>> 3);
      }
    }
    while (index < to && data[index] != equal && (data[index] & 0xFF) >= below) {
      index++;
    }
    return index;
  }

  /** The first byte from an index on that is no ASCII, or else the end. */
  public static int findNonAscii(byte[] data, int from, int to) {
    int index = from;
    while (index <= to - Long.BYTES && ((long) LONGS.get(data, index) & ~LOW_BITS) == 0) {
      index += Long.BYTES;
    }
    while (index < to && data[index] >= 0) {
      index++;
    }
    return index;
  }
}
