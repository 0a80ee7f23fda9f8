package io.penstock.files.format;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.dynatrace.hash4j.hashing.HashStream64;
import com.dynatrace.hash4j.hashing.Hashing;
import io.penstock.engine.rows.ByteSearch;
import io.penstock.engine.slice.Slice;
import io.penstock.files.store.StoredFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.commons.lang3.ArrayUtils;

/**
 * Cuts plain text at line breaks that are outside quotes. It reads all of the file, and leaves it
 * whole if its bytes or its quotes are in any doubt, so that its reader then fails before a row is
 * committed.
 */
public final class LineCutter {
  private static final int CHUNK_BYTES = 1 << 20;
  private static final String SIGNS = "\r\n\t \"',;|";

  /** A reader would take U+FEFF, which begins with this, for a byte-order mark. */
  private static final byte MARK_START = (byte) 0xEF;

  /**
   * How a file's lines are written.
   *
   * @param head how many come before its records
   * @param quote empty if it has none
   * @param opening what a span must begin with
   */
  public record Lines(Charset encoding, long head, String delimiter, String quote, String opening) {
    /** In other encodings, a byte below 128 may be part of a character. */
    boolean showInTheBytes() {
      String signs = SIGNS + delimiter + quote;
      return (encoding.equals(UTF_8)
              || (encoding.canEncode() && encoding.newEncoder().maxBytesPerChar() == 1))
          && (quote.isEmpty() || delimiter.length() == 1)
          && new String(signs.getBytes(encoding), US_ASCII).equals(signs);
    }
  }

  private final Lines lines;
  private final Format.Cuts cuts;
  private final byte quote;
  private final byte[] opening;
  private final CharsetDecoder decoder;
  private final byte[] chunk = new byte[CHUNK_BYTES];
  private final ByteBuffer encoded = ByteBuffer.wrap(chunk);
  private final CharBuffer decoded = CharBuffer.allocate(CHUNK_BYTES);
  private final HashStream64 digest = Hashing.xxh3_64().hashStream();
  private final List<Slice.Span> spans = new ArrayList<>();

  /** Where the chunk begins in the file, and how much of it is in the digest. */
  private long offset;

  private int digested;
  private long head;
  private long headDigest;

  /** Counted from the first record's, so it is negative in the head. */
  private long line;

  private boolean quoted;
  private long spanFrom;
  private long spanFirst;

  private LineCutter(Lines lines, Format.Cuts cuts) {
    this.lines = lines;
    this.cuts = cuts;
    this.quote = (byte) (lines.quote.isEmpty() ? '\n' : lines.quote.charAt(0));
    this.opening = lines.opening.getBytes(US_ASCII);
    this.decoder = lines.encoding.newDecoder();
    this.line = -lines.head;
  }

  public static List<Slice.Span> cut(StoredFile file, Lines lines, Format.Cuts cuts)
      throws IOException {
    file.seek(0);
    return lines.showInTheBytes() ? new LineCutter(lines, cuts).scan(file) : List.of();
  }

  /**
   * Each chunk but the last is taken up to its last line feed, so no sign is parted from its
   * neighbours.
   */
  private List<Slice.Span> scan(StoredFile file) throws IOException {
    int kept = 0;
    for (boolean last = false; !last; ) {
      int length = kept + file.readNBytes(chunk, kept, chunk.length - kept);
      last = length < chunk.length;
      int end = last ? length : ArrayUtils.lastIndexOf(chunk, (byte) '\n') + 1;
      if ((end == 0 && !last) || !isText(end) || !followLines(end)) {
        return List.of();
      }
      digestUpTo(end);
      kept = length - end;
      System.arraycopy(chunk, end, chunk, 0, kept);
      offset += end;
      digested = 0;
    }
    endSpan(0);
    return quoted || line < 0 ? List.of() : spans;
  }

  private boolean isText(int end) {
    for (int from = ByteSearch.findNonAscii(chunk, 0, end); from < end; ) {
      int to = from;
      while (to < end && chunk[to] < 0) {
        to++;
      }
      if (decoder
          .reset()
          .decode(encoded.limit(to).position(from), decoded.clear(), true)
          .isError()) {
        return false;
      }
      from = ByteSearch.findNonAscii(chunk, to, end);
    }
    return true;
  }

  /** Returns false at a quote that neither opens nor closes a field. */
  private boolean followLines(int end) {
    beginLine(0, end);
    for (int at = nextSign(0, end); at < end; at = nextSign(at + 1, end)) {
      byte sign = chunk[at];
      if (sign == '\n' || (sign == '\r' && (at + 1 == end || chunk[at + 1] != '\n'))) {
        if (++line == 0) {
          endHead(at + 1);
        }
        beginLine(at + 1, end);
      } else if (sign == quote && line >= 0) {
        int outside = quoted ? at + 1 : at - 1;
        if (outside >= 0 && outside < end && !mayTouchAQuote(chunk[outside])) {
          return false;
        }
        quoted = !quoted;
      }
    }
    return true;
  }

  private int nextSign(int from, int end) {
    return ByteSearch.find(chunk, from, end, '\r' + 1, quote);
  }

  private boolean mayTouchAQuote(byte next) {
    return next == lines.delimiter.charAt(0) || next == quote || next == '\n' || next == '\r';
  }

  private void endHead(int at) {
    digestUpTo(at);
    head = offset + at;
    headDigest = digest.getAsLong();
    spanFrom = head;
    digest.reset();
  }

  private void beginLine(int at, int end) {
    if (!quoted
        && line > spanFirst
        && at + opening.length < end
        && chunk[at] != MARK_START
        && chunk[at] != '\n'
        && cuts.isAt(offset + at - spanFrom, line)
        && Arrays.equals(chunk, at, at + opening.length, opening, 0, opening.length)) {
      endSpan(at);
    }
  }

  private void endSpan(int at) {
    digestUpTo(at);
    spans.add(
        new Slice.Span(
            head,
            spanFrom,
            offset + at,
            spanFirst,
            line,
            Long.toHexString(digest.putLong(headDigest).getAsLong()),
            ""));
    spanFrom = offset + at;
    spanFirst = line;
    digest.reset();
  }

  private void digestUpTo(int at) {
    digest.putBytes(chunk, digested, at - digested);
    digested = at;
  }
}
