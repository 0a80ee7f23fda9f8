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
import java.util.regex.Pattern;

/** Checks a document for what a server that stores JSON parsed would silently lose. */
final class JsonConverter implements Converter {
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

  private final ValueType.JsonStorage storage;
  private final Losses losses;

  JsonConverter(ValueType.JsonStorage storage, Losses losses) {
    this.storage = storage;
    this.losses = losses;
  }

  @Override
  public boolean convert(byte[] data, int from, int to, Bytes out) throws BadValue {
    String given = RowText.text(data, from, to);
    String document = given;
    if (storage == ValueType.JsonStorage.EXACT_NUMBERS && given.contains("\\u0000")) {
      document = ESCAPE.matcher(given).replaceAll(escape -> escape.group(1) == null ? "$0" : "");
    }
    boolean stripped = document.length() < given.length();
    if (stripped) {
      losses.nulCharacter();
      RowText.appendEscaped(out, document);
    }
    if (!keepsNumbers(document)) {
      losses.rounding();
    }
    return stripped;
  }

  private boolean keepsNumbers(String document) throws BadValue {
    boolean kept = true;
    try (JsonParser parser = JSON.createParser(document)) {
      int roots = 0;
      for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
        if (storage == ValueType.JsonStorage.BINARY_NUMBERS && token.isNumeric()) {
          kept &= fitsBinaryNumber(parser);
        }
        if (parser.getParsingContext().inRoot()) {
          roots++;
        }
      }
      if (roots == 1) {
        return kept;
      }
    } catch (IOException | NumberFormatException e) {
      throw BadValue.invalid("JSON, or it repeats a key, of which the column would keep only one");
    }
    throw BadValue.invalid("one JSON document");
  }

  private static boolean fitsBinaryNumber(JsonParser parser) throws IOException {
    if (parser.currentToken() == JsonToken.VALUE_NUMBER_INT) {
      BigInteger value = parser.getBigIntegerValue();
      if (value.bitLength() <= (value.signum() < 0 ? 63 : 64)) {
        return true;
      }
    }
    return NumberConverters.readsBack(
        new BigDecimal(parser.getText()), Double.parseDouble(parser.getText()));
  }
}
