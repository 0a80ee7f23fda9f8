package io.penstock.files.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.penstock.files.store.StoredFile;
import io.penstock.job.Compression;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.LineNumberReader;
import java.io.PushbackReader;
import java.io.Reader;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CodingErrorAction;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.jspecify.annotations.Nullable;

/**
 * A file's characters, without a byte-order mark. It bounds the length of a record, and knows how
 * the file ended.
 */
public final class TextInput extends Reader {
  private static final char BYTE_ORDER_MARK = '\uFEFF';

  /** What a parser may have read past its record. */
  private static final int READ_AHEAD = 1 << 20;

  private final PushbackReader in;
  private final StoredFile file;
  private final Compression wrapping;
  private final Charset encoding;
  private final int longestRecord = RecordBuffer.longestRecord();
  private long inRecord;
  private char last = '\n';
  private boolean ended;

  /**
   * With no compression, the file's name says. In place of UTF-8, a byte-order mark may say UTF-16.
   */
  public TextInput(StoredFile file, @Nullable Compression compression, Charset encoding)
      throws IOException {
    this.file = file;
    this.wrapping = wrappingOf(file, compression);
    if (file.size() == 0 && wrapping != Compression.NONE) {
      throw new EOFException("it is empty, which no compressed file is");
    }

    BOMInputStream bytes =
        BOMInputStream.builder()
            .setInputStream(Codecs.unwrap(wrapping, file))
            .setInclude(true)
            .setByteOrderMarks(ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
            .get();
    this.encoding =
        encoding.equals(UTF_8) && bytes.hasBOM()
            ? Charset.forName(bytes.getBOMCharsetName())
            : encoding;
    this.in = new PushbackReader(new InputStreamReader(bytes, this.encoding.newDecoder()));
    char[] start = new char[1];
    int first = decode(start, 0, 1) < 0 ? -1 : start[0];
    if (first >= 0 && first != BYTE_ORDER_MARK) {
      in.unread(first);
    }
  }

  public static boolean isPlain(StoredFile file, @Nullable Compression compression) {
    return wrappingOf(file, compression) == Compression.NONE;
  }

  private static Compression wrappingOf(StoredFile file, @Nullable Compression compression) {
    return compression == null ? Compression.ofName(file.path()) : compression;
  }

  public void beginRecord() {
    inRecord = 0;
  }

  /** Whether the file has ended in the middle of a line. */
  public boolean endedAbruptly() {
    return ended && last != '\n' && last != '\r';
  }

  @Override
  public int read(char[] buffer, int offset, int length) throws IOException {
    int count = decode(buffer, offset, Math.min(length, READ_AHEAD));
    ended = count < 0;
    if (count > 0) {
      last = buffer[offset + count - 1];
      inRecord += count;
    }
    if (inRecord > longestRecord) {
      throw new IOException(
          "a record is longer than "
              + (longestRecord >> 20)
              + " million characters, a 12th of the heap; look for an unclosed quote, or raise"
              + " spec.worker.memory");
    }
    return count;
  }

  @Override
  public void close() throws IOException {
    in.close();
  }

  /**
   * In the wrong encoding some rows still decode, as other characters, so one bad byte condemns
   * all.
   */
  private int decode(char[] buffer, int offset, int length) throws IOException {
    try {
      return in.read(buffer, offset, length);
    } catch (CharacterCodingException e) {
      throw new IOException(
          "line "
              + firstUndecodableLine()
              + " has bytes that are no "
              + encoding
              + " text; set source.files.csv.encoding, such as UTF-16, windows-1252 or GBK, or save"
              + " the file as UTF-8",
          e);
    }
  }

  /** The decoder reads ahead and does not say where it stopped, so the file is read again. */
  private int firstUndecodableLine() throws IOException {
    file.seek(0);
    CharsetDecoder marking =
        encoding
            .newDecoder()
            .onMalformedInput(CodingErrorAction.REPLACE)
            .onUnmappableCharacter(CodingErrorAction.REPLACE)
            .replaceWith(String.valueOf(Character.MAX_LOW_SURROGATE));
    try (LineNumberReader text =
        new LineNumberReader(new InputStreamReader(Codecs.unwrap(wrapping, file), marking))) {
      int before = 0;
      for (int next = text.read();
          next >= 0
              && (next != Character.MAX_LOW_SURROGATE || Character.isHighSurrogate((char) before));
          next = text.read()) {
        before = next;
      }
      return text.getLineNumber() + 1;
    }
  }
}
