package io.penstock.engine.value;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.penstock.engine.rows.Bytes;
import io.penstock.engine.rows.RowText;
import io.penstock.engine.value.ValueType.Nested;
import io.penstock.engine.value.ValueType.Shape;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Converts each value inside a PostgreSQL array, range or record literal. The server checks the
 * structure.
 */
final class NestedConverter implements Converter {
  private static final Pattern BOUNDS = Pattern.compile("(\\[-?\\d+(:-?\\d+)?]){1,6}=");
  private static final JsonFactory JSON = new JsonFactory();

  private final Nested type;
  private final List<Converter> parts;
  private final String punctuation;
  private final Bytes given = new Bytes();
  private final Bytes converted = new Bytes();

  private NestedConverter(Nested type, List<Converter> parts) {
    this.type = type;
    this.parts = parts;
    this.punctuation =
        type.delimiter()
            + switch (type.shape()) {
              case ARRAY -> "{}";
              case RANGE -> "[]()";
              case MULTIRANGE -> "{}[]()";
              case RECORD -> "()";
            };
  }

  static @Nullable Converter between(ValueType from, Nested to, Losses losses) {
    List<ValueType> sources;
    if (from instanceof Nested nested
        && nested.shape() == to.shape()
        && nested.parts().size() == to.parts().size()
        && nested.delimiter() == to.delimiter()) {
      sources = nested.parts();
    } else if (from instanceof ValueType.Spelled) {
      sources = Collections.nCopies(to.parts().size(), from);
    } else if (Converters.isText(from)) {
      sources = Collections.nCopies(to.parts().size(), ValueType.ANY_TEXT);
    } else {
      return null;
    }
    List<Converter> parts = new ArrayList<>();
    for (int index = 0; index < sources.size(); index++) {
      Converter part = Converters.between(sources.get(index), to.parts().get(index), losses);
      if (part == null) {
        return null;
      }
      parts.add(part);
    }
    return from instanceof Nested && parts.stream().allMatch(part -> part == NONE)
        ? NONE
        : new NestedConverter(to, parts);
  }

  @Override
  public boolean convert(byte[] data, int from, int to, Bytes out) throws BadValue {
    String text = RowText.text(data, from, to).strip();
    String literal =
        type.shape() == Shape.ARRAY && text.startsWith("[") && !BOUNDS.matcher(text).lookingAt()
            ? fromJson(text)
            : text;
    // An array may start with its bounds, as in [0:1]={a,b}.
    int position =
        type.shape() == Shape.ARRAY && literal.startsWith("[") ? literal.indexOf('=') + 1 : 0;
    StringBuilder result = new StringBuilder(literal.substring(0, position));
    int field = 0;
    while (position < literal.length()) {
      char next = literal.charAt(position);
      if (punctuation.indexOf(next) >= 0 || (next == ' ' && type.shape() != Shape.RECORD)) {
        result.append(next);
        position++;
        if (next == ',' && type.shape() == Shape.RECORD && ++field == parts.size()) {
          throw BadValue.invalid("a record of " + parts.size() + " fields");
        }
      } else {
        position = convertPart(literal, position, parts.get(field), result);
      }
    }
    RowText.appendEscaped(out, result.toString());
    return true;
  }

  /**
   * The literal of a JSON array. An object among its items is its text, and so is any item of an
   * array of documents.
   */
  private String fromJson(String json) throws BadValue {
    boolean ofDocuments = type.parts().get(0) instanceof ValueType.Json;
    StringBuilder literal = new StringBuilder();
    try (JsonParser parser = JSON.createParser(json)) {
      for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
        if (token != JsonToken.END_ARRAY
            && !literal.isEmpty()
            && literal.charAt(literal.length() - 1) != '{') {
          literal.append(type.delimiter());
        }
        if (token == JsonToken.END_ARRAY
            || (token == JsonToken.START_ARRAY && (!ofDocuments || literal.isEmpty()))) {
          literal.append(token == JsonToken.END_ARRAY ? '}' : '{');
        } else if (token == JsonToken.VALUE_NULL) {
          literal.append("NULL");
        } else {
          int start = (int) parser.currentTokenLocation().getCharOffset();
          String item = parser.skipChildren().getText();
          boolean asWritten =
              token.isStructStart() || (ofDocuments && token == JsonToken.VALUE_STRING);
          item =
              asWritten
                  ? json.substring(start, (int) parser.currentLocation().getCharOffset())
                  : item;
          literal.append('"').append(item.replace("\\", "\\\\").replace("\"", "\\\"")).append('"');
        }
      }
      return literal.toString();
    } catch (IOException e) {
      throw BadValue.invalid("an array such as {1,2} or [1,2]");
    }
  }

  private int convertPart(String literal, int start, Converter converter, StringBuilder result)
      throws BadValue {
    StringBuilder value = new StringBuilder();
    boolean quoted = false;
    int significant = 0;
    int position = start;
    for (;
        position < literal.length()
            && (quoted || punctuation.indexOf(literal.charAt(position)) < 0);
        position++) {
      char next = literal.charAt(position);
      boolean doubledQuote =
          quoted && type.shape() != Shape.ARRAY && literal.startsWith("\"\"", position);
      if ((next == '\\' || doubledQuote) && position + 1 < literal.length()) {
        value.append(literal.charAt(++position));
      } else if (next == '"') {
        quoted = !quoted;
      } else {
        value.append(next);
      }
      if (quoted || next != ' ' || type.shape() != Shape.ARRAY) {
        significant = value.length();
      }
    }
    if (quoted) {
      throw BadValue.invalid("a literal with all its quotes closed");
    }
    String spelled = literal.substring(start, position);
    if (type.shape() != Shape.RECORD
        && spelled.strip().equalsIgnoreCase(type.shape() == Shape.ARRAY ? "NULL" : "empty")) {
      result.append(spelled);
      return position;
    }
    given.clear();
    converted.clear();
    RowText.appendEscaped(given, value.substring(0, significant));
    if (!converter.convert(given.array(), 0, given.length(), converted)) {
      result.append(spelled);
    } else if (RowText.isNull(converted.array(), 0, converted.length())) {
      result.append(type.shape() == Shape.ARRAY ? "NULL" : "");
    } else {
      String text = RowText.text(converted.array(), 0, converted.length());
      result.append('"').append(text.replace("\\", "\\\\").replace("\"", "\\\"")).append('"');
    }
    return position;
  }
}
