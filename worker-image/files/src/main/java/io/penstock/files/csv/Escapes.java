package io.penstock.files.csv;

import java.io.IOException;
import java.io.Reader;
import org.apache.commons.io.input.ProxyReader;

/**
 * Text in which an escape character makes the next one data. The parser knows only quotes, so each
 * escaped character that it would act on passes it as a noncharacter.
 */
final class Escapes extends ProxyReader {
  private static final char FIRST_STAND_IN = '\uFDD0';
  private static final String LETTERS = "0bfnrtvZ";
  private static final String CONTROLS = "\0\b\f\n\r\t\u000b\u001a";

  private final char escape;
  private final String markup;
  private boolean escaped;

  Escapes(Reader in, CsvFormat format) {
    super(in);
    this.escape = format.csv().escape().charAt(0);
    this.markup = "\r\n" + format.quoteCharacter() + format.csv().delimiter().charAt(0);
  }

  @Override
  public int read(char[] buffer, int offset, int length) throws IOException {
    int count = super.read(buffer, offset, length);
    for (int index = offset; index < offset + count; index++) {
      if (escaped && markup.indexOf(buffer[index]) >= 0) {
        buffer[index] = (char) (FIRST_STAND_IN + markup.indexOf(buffer[index]));
      }
      escaped = !escaped && buffer[index] == escape;
    }
    return count;
  }

  boolean isNull(char[] chars, int from, int to) {
    return to - from == 2 && chars[from] == escape && chars[from + 1] == 'N';
  }

  /** Puts a field's own characters in its place, and returns where they end. */
  int undo(char[] chars, int from, int to) {
    int end = from;
    for (int index = from; index < to; index++) {
      char next = chars[index];
      if (next == escape && index + 1 < to) {
        next = chars[++index];
        int standIn = next - FIRST_STAND_IN;
        next =
            standIn >= 0 && standIn < markup.length()
                ? markup.charAt(standIn)
                : LETTERS.indexOf(next) >= 0 ? CONTROLS.charAt(LETTERS.indexOf(next)) : next;
      }
      chars[end++] = next;
    }
    return end;
  }
}
