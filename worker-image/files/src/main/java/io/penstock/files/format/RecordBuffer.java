package io.penstock.files.format;

import io.penstock.engine.rows.Bytes;
import io.penstock.engine.rows.RowText;
import io.penstock.engine.rows.Undecodable;
import io.penstock.engine.value.Cause;
import io.penstock.engine.value.Refusal;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** One record's wanted values, in the engine's canonical text. A value that was not set is NULL. */
public final class RecordBuffer {

  private final Bytes text = new Bytes();
  private final int[] starts;
  private final int[] ends;
  private final List<String> names;
  private long leftOut;
  private long position;
  private long bytes;
  private @Nullable Refusal problem;

  public RecordBuffer(List<String> names) {
    this.names = names;
    this.starts = new int[names.size()];
    this.ends = new int[names.size()];
  }

  /**
   * The most characters or bytes in one record: the engine's largest row, with room for its
   * spelling.
   */
  public static int longestRecord() {
    return (int) Math.min(512 << 20, Runtime.getRuntime().maxMemory() / 12);
  }

  /** So many lines or rows come before those that its format counts. */
  void countAfter(long count) {
    leftOut = count;
  }

  public void begin(long newPosition) {
    position = leftOut + newPosition;
    bytes = 0;
    problem = null;
    text.clear();
    Arrays.fill(starts, -1);
  }

  /** The record's line or number. */
  public long position() {
    return position;
  }

  public long bytes() {
    return bytes;
  }

  public @Nullable Refusal problem() {
    return problem;
  }

  /** Marks the record as bad. The words hold no value, and the first stand. */
  public void refuse(@Nullable String column, Cause cause, String words) {
    problem = problem == null ? Refusal.inOwnWords(column, cause, words) : problem;
  }

  public boolean isSet(int field) {
    return starts[field] >= 0;
  }

  /** Tests a value that is set, in the engine's text, without copying it. */
  public boolean test(int field, BytesPredicate test) {
    return test.test(text.array(), starts[field], ends[field]);
  }

  @FunctionalInterface
  public interface BytesPredicate {
    boolean test(byte[] data, int from, int to);
  }

  public @Nullable String get(int field) {
    return isSet(field) ? RowText.text(text.array(), starts[field], ends[field]) : null;
  }

  /** Gives a value another spelling, which does not count as read. */
  public void replace(int field, String value) {
    long read = bytes;
    set(field, value);
    bytes = read;
  }

  public void set(int field, String value) {
    set(field, value.toCharArray(), 0, value.length());
  }

  public void set(int field, char[] chars, int from, int to) {
    starts[field] = text.length();
    int utf8 = RowText.appendEscaped(text, chars, from, to);
    if (utf8 < 0) {
      refuseAsNoText(field);
    }
    end(field, Math.abs(utf8));
  }

  /** Sets a value whose spelling needs no escapes. */
  public <T> void set(int field, T value, BiConsumer<T, Bytes> spelling) {
    starts[field] = text.length();
    spelling.accept(value, text);
    end(field, text.length() - starts[field]);
  }

  public void setUtf8(int field, byte[] value) {
    starts[field] = text.length();
    RowText.appendEscaped(text, value, 0, value.length);
    if (!Undecodable.isUtf8(value, 0, value.length)) {
      refuseAsNoText(field);
    }
    end(field, value.length);
  }

  public void setBytes(int field, byte[] value) {
    starts[field] = text.length();
    RowText.appendBinary(text, value, 0, value.length);
    end(field, value.length);
  }

  public void appendTo(Bytes out, int field) {
    if (isSet(field)) {
      out.append(text.array(), starts[field], ends[field]);
    } else {
      RowText.appendNull(out);
    }
  }

  private void refuseAsNoText(int field) {
    refuse(names.get(field), Cause.InvalidValue, "the value is not Unicode text");
  }

  private void end(int field, int length) {
    ends[field] = text.length();
    bytes += length;
  }
}
