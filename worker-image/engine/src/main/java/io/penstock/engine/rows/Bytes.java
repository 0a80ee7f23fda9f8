package io.penstock.engine.rows;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;

/** A reused, growing byte buffer. */
public final class Bytes {
  private static final byte[] HEX = "0123456789abcdef".getBytes(US_ASCII);

  private final int usualCapacity;
  private final Runnable beforeOutgrowing;
  private byte[] array = new byte[256];
  private int length;

  public Bytes() {
    this(1 << 20, () -> {});
  }

  /**
   * Makes a buffer that gives back what it takes beyond its usual capacity when it is cleared.
   *
   * @param beforeOutgrowing runs before it takes that memory
   */
  public Bytes(int usualCapacity, Runnable beforeOutgrowing) {
    this.usualCapacity = usualCapacity;
    this.beforeOutgrowing = beforeOutgrowing;
  }

  /** The backing array, valid until the next append. */
  public byte[] array() {
    return array;
  }

  public int length() {
    return length;
  }

  public void truncate(int newLength) {
    length = newLength;
  }

  public void clear() {
    length = 0;
    if (array.length > usualCapacity) {
      array = new byte[256];
    }
  }

  public void append(int value) {
    reserve(1);
    array[length++] = (byte) value;
  }

  public void append(byte[] source, int from, int to) {
    reserve(to - from);
    System.arraycopy(source, from, array, length, to - from);
    length += to - from;
  }

  /** Appends text as it is, with no escaping. */
  public void append(String text) {
    byte[] encoded = text.getBytes(UTF_8);
    append(encoded, 0, encoded.length);
  }

  /** Appends a number that is not negative, padded with zeros to at least so many digits. */
  public void appendDigits(long value, int width) {
    int digits = 1;
    for (long rest = value / 10; rest > 0; rest /= 10) {
      digits++;
    }
    digits = Math.max(digits, width);
    reserve(digits);
    long rest = value;
    for (int index = length + digits - 1; index >= length; index--) {
      array[index] = (byte) ('0' + rest % 10);
      rest /= 10;
    }
    length += digits;
  }

  public void appendNumber(long value) {
    if (value == Long.MIN_VALUE) {
      append(Long.toString(value));
      return;
    }
    if (value < 0) {
      append('-');
    }
    appendDigits(Math.abs(value), 1);
  }

  public void appendHex(byte[] source, int from, int to) {
    reserve(2 * (to - from));
    byte[] target = array;
    int position = length;
    for (int index = from; index < to; index++) {
      target[position++] = HEX[(source[index] >> 4) & 15];
      target[position++] = HEX[source[index] & 15];
    }
    length = position;
  }

  /** Makes room for so many more bytes. */
  public void reserve(int more) {
    if (more > array.length - length) {
      grow(Math.addExact(length, more));
    }
  }

  private void grow(int needed) {
    if (needed > usualCapacity) {
      beforeOutgrowing.run();
      array = Arrays.copyOf(array, needed + needed / 16);
    } else {
      array =
          Arrays.copyOf(
              array, (int) Math.min(usualCapacity, Math.max(needed, array.length * 3L / 2)));
    }
  }

  @Override
  public String toString() {
    return new String(array, 0, length, UTF_8);
  }
}
