package io.penstock.engine.value;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import io.penstock.engine.rows.Bytes;
import io.penstock.engine.rows.RowText;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Optional;
import java.util.regex.Pattern;

/** Checks a document for what a server that stores JSON parsed would silently lose. */
record JsonConverter(ValueType.JsonStorage storage, Losses losses) implements Converter {
  static final JsonFactory JSON =
      JsonFactory.builder()
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .disable(JsonFactory.Feature.CHARSET_DETECTION)
          .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNestingDepth(10_000)
                  .maxNumberLength(150_000)
                  .maxNameLength(Integer.MAX_VALUE)
                  .maxStringLength(Integer.MAX_VALUE)
                  .build())
          .build();

  /** Any escape, so that an escaped backslash before "u0000" is not taken for a NUL. */
  private static final Pattern ESCAPE = Pattern.compile("(\\\\u0000)|\\\\.");

  @Override
  public boolean convert(byte[] data, int from, int to, Bytes out) throws BadValue {
    String given = RowText.text(data, from, to);
    String document = given;
    if (storage == ValueType.JsonStorage.EXACT_NUMBERS && given.contains("\\u0000")) {
      document = ESCAPE.matcher(given).replaceAll(escape -> escape.group(1) == null ? "$0" : "");
    }
    if (document.length() < given.length()) {
      losses.nulCharacter();
    }
    document = checked(document);
    boolean changed = !document.equals(given);
    if (changed) {
      RowText.appendEscaped(out, document);
    }
    return changed;
  }

  /** Returns the document with its numbers spelled so that the server reads them right. */
  private String checked(String document) throws BadValue {
    StringBuilder respelled = new StringBuilder();
    int copied = 0;
    int roots = 0;
    boolean kept = true;
    try (JsonParser parser = JSON.createParser(document)) {
      for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
        if (storage == ValueType.JsonStorage.BINARY_NUMBERS
            && token.isNumeric()
            && !isLong(parser)) {
          String text = parser.getText();
          BigDecimal number = new BigDecimal(text);
          double value = Double.parseDouble(text);
          kept &= NumberConverters.readsBack(number, value);
          if (Double.isFinite(value) && !RoughDoubles.isSafe(number)) {
            Optional<String> spelling = RoughDoubles.spell(value);
            int start = (int) parser.currentTokenLocation().getCharOffset();
            respelled.append(document, copied, start).append(spelling.orElse(text));
            copied = start + text.length();
            kept &= spelling.isPresent();
          }
        }
        roots += parser.getParsingContext().inRoot() ? 1 : 0;
      }
    } catch (IOException | NumberFormatException e) {
      throw BadValue.invalid("JSON, or it repeats a key, of which the column would keep only one");
    }
    if (roots != 1) {
      throw BadValue.invalid("one JSON document");
    }
    if (!kept) {
      losses.rounding();
    }
    return copied == 0
        ? document
        : respelled.append(document, copied, document.length()).toString();
  }

  /** Whether it is kept as an integer of 64 bits, with or without a sign. */
  private static boolean isLong(JsonParser parser) throws IOException {
    if (parser.currentToken() != JsonToken.VALUE_NUMBER_INT) {
      return false;
    }
    BigInteger value = parser.getBigIntegerValue();
    return value.bitLength() <= (value.signum() < 0 ? 63 : 64);
  }
}
