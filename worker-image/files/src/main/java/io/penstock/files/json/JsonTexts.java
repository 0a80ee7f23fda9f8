package io.penstock.files.json;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import java.io.BufferedReader;
import java.io.Closeable;
import java.io.IOException;
import java.io.Reader;
import java.io.StringWriter;
import java.util.regex.Pattern;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * The texts of a file's records: its lines, or the items of its array, or its objects if each takes
 * several lines.
 */
final class JsonTexts implements Closeable {
  private static final int START_CHARACTERS = 4096;
  private static final Pattern NOT_BY_LINE =
      Pattern.compile("\\s*+(\\[\\s*+[{\\]]|\\{\\h*+\\R\\s*+\")");

  private final BufferedReader lines;
  private final @Nullable JsonParser whole;

  JsonTexts(Reader input) throws IOException {
    this.lines = new BufferedReader(input);
    char[] start = new char[START_CHARACTERS];
    lines.mark(START_CHARACTERS);
    int length = IOUtils.read(lines, start);
    lines.reset();
    this.whole =
        NOT_BY_LINE.matcher(new String(start, 0, length)).lookingAt()
            ? JsonLinesFormat.LENIENT.createParser(lines)
            : null;
  }

  boolean areLines() {
    return whole == null;
  }

  /** Null at the end. */
  @Nullable String next() throws IOException {
    try {
      return whole == null ? lines.readLine() : nextItem(whole);
    } catch (JsonProcessingException e) {
      // The parser's own words may quote a value.
      throw new IOException(
          "its JSON is cut short or broken"
              + (e.getLocation() == null ? "" : " in line " + e.getLocation().getLineNr()));
    }
  }

  @Override
  public void close() throws IOException {
    lines.close();
  }

  /** Numbers keep their spelling. */
  private static @Nullable String nextItem(JsonParser parser) throws IOException {
    JsonToken token = parser.nextToken();
    while (token == JsonToken.END_ARRAY
        || (token == JsonToken.START_ARRAY && parser.getParsingContext().getNestingDepth() == 1)) {
      token = parser.nextToken();
    }
    if (token == null) {
      return null;
    }
    StringWriter text = new StringWriter();
    try (JsonGenerator item = JsonLinesFormat.JSON.createGenerator(text)) {
      do {
        if (token.isNumeric()) {
          item.writeNumber(parser.getText());
        } else {
          item.copyCurrentEvent(parser);
        }
        token = item.getOutputContext().inRoot() ? null : parser.nextToken();
      } while (token != null);
    }
    return text.toString();
  }
}
