package io.penstock.engine.rows;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CharsetEncoder;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.function.IntFunction;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Keeps bytes that are not UTF-8 inside a string, each as half a surrogate pair, which no text
 * holds. Only dirty rows have any.
 */
public final class Undecodable {
  private static final int BASE = 0xDC00;
  private static final Pattern HALF_A_PAIR = Pattern.compile("\\p{Cs}");

  private Undecodable() {}

  public static boolean isUtf8(byte[] bytes, int from, int to) {
    int ascii = ByteSearch.findNonAscii(bytes, from, to);
    return ascii == to
        || !UTF_8
            .newDecoder()
            .decode(
                ByteBuffer.wrap(bytes, ascii, to - ascii), CharBuffer.allocate(to - ascii), true)
            .isError();
  }

  static String decode(byte[] bytes) {
    CharsetDecoder decoder = UTF_8.newDecoder();
    ByteBuffer in = ByteBuffer.wrap(bytes);
    CharBuffer out = CharBuffer.allocate(bytes.length);
    while (decoder.decode(in, out, true).isError()) {
      out.put((char) (BASE | (in.get() & 0xFF)));
    }
    return out.flip().toString();
  }

  static byte[] encode(String text) {
    return encode(text, half -> new byte[] {(byte) half});
  }

  /**
   * For a text that holds such halves itself, as a JSON escape can make it: each takes three bytes.
   */
  static byte[] encodeHalves(String text) {
    return encode(
        text,
        half ->
            new byte[] {
              (byte) 0xED, (byte) (0x80 | (half >> 6 & 0x3F)), (byte) (0x80 | (half & 0x3F))
            });
  }

  /** With each such byte as {@code \xHH}. */
  public static String spell(String text) {
    return HALF_A_PAIR.matcher(text).replaceAll(half -> Matcher.quoteReplacement(spell(half)));
  }

  /** Whether a text still holds one of another's bytes, as {@link #spell} wrote it. */
  public static boolean remainIn(String corrected, String original) {
    return HALF_A_PAIR
        .matcher(original)
        .results()
        .map(Undecodable::spell)
        .distinct()
        .anyMatch(corrected::contains);
  }

  private static String spell(MatchResult half) {
    return "\\x" + HexFormat.of().withUpperCase().toHexDigits((byte) half.group().charAt(0));
  }

  private static byte[] encode(String text, IntFunction<byte[]> ofHalf) {
    CharsetEncoder encoder = UTF_8.newEncoder();
    CharBuffer in = CharBuffer.wrap(text);
    ByteBuffer out = ByteBuffer.allocate(3 * text.length());
    while (encoder.encode(in, out, true).isError()) {
      out.put(ofHalf.apply(in.get()));
    }
    return Arrays.copyOf(out.array(), out.position());
  }
}
