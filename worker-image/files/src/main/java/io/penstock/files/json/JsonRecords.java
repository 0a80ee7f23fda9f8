package io.penstock.files.json;

import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import io.penstock.engine.value.Cause;
import io.penstock.files.format.Field;
import io.penstock.files.format.Format;
import io.penstock.files.format.RecordBuffer;
import io.penstock.files.format.TextInput;
import io.penstock.files.format.Wanted;
import java.io.EOFException;
import java.io.IOException;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * Reads each line by itself, so that a bad one is one dirty row. A nested value becomes its JSON
 * text, and so does any value of a field that is wanted as JSON.
 */
final class JsonRecords implements Format.Records {
  private static final int MOST_KEYS = 16_384;
  private static final int IGNORED = -1;
  private static final int UNKNOWN = -2;
  private static final String WRAPPER_START = "{\"" + JsonLinesFormat.DOCUMENT + "\":";

  private final TextInput input;
  private final JsonTexts lines;
  private final Wanted wanted;
  private final RecordBuffer record;
  private final Map<String, Integer> fieldByKey = new LinkedHashMap<>();
  private final BitSet seen = new BitSet();
  private final Map<String, String> spellings = new HashMap<>();
  private final Set<String> toldApartByCase = new HashSet<>();

  /** A key may be wanted twice, as JSON and as text. */
  private final int[] nextOfItsName;

  private boolean sampling;
  private long line;

  JsonRecords(TextInput input, Wanted wanted, RecordBuffer record) throws IOException {
    this.input = input;
    this.lines = new JsonTexts(input);
    this.wanted = wanted;
    this.record = record;
    List<String> names = wanted.names();
    this.nextOfItsName =
        IntStream.range(0, names.size())
            .map(
                field ->
                    names.lastIndexOf(names.get(field)) > field
                        ? names.lastIndexOf(names.get(field))
                        : -1)
            .toArray();
  }

  /** Keys that differ only in letter case are one, unless a record has both. */
  List<String> keys(int atATime, Predicate<List<String>> enough) throws IOException {
    sampling = true;
    long read = 0;
    boolean more = true;
    while (more && next()) {
      more = ++read % atATime != 0 || !enough.test(List.copyOf(fieldByKey.keySet()));
    }
    if (read > 0 && fieldByKey.isEmpty()) {
      throw new IOException(
          "none of its first lines is a JSON object with keys; the file must have one on each line,"
              + " or one array of them");
    }
    Set<String> taken = new HashSet<>();
    return fieldByKey.keySet().stream()
        .filter(key -> taken.add(fold(key)) || toldApartByCase.contains(fold(key)))
        .toList();
  }

  @Override
  public boolean next() throws IOException {
    String text;
    do {
      record.begin(++line);
      input.beginRecord();
      text = lines.next();
      if (text == null) {
        return false;
      }
    } while (text.isBlank());
    try (JsonParser parser = JsonLinesFormat.LENIENT.createParser(text)) {
      readObject(parser, text);
    } catch (JsonProcessingException e) {
      if (input.endedAbruptly() && text.stripLeading().startsWith("{")) {
        throw new EOFException("it ends in the middle of a record");
      }
      record.refuse(
          null,
          Cause.BadRecord,
          "the line is not one JSON object"
              + (e.getLocation() == null
                  ? ""
                  : ", from character " + e.getLocation().getColumnNr() + " on"));
    }
    return true;
  }

  @Override
  public String unit() {
    return lines.areLines() ? "line" : "record";
  }

  @Override
  public void close() throws IOException {
    lines.close();
  }

  private void readObject(JsonParser parser, String text) throws IOException {
    if (parser.nextToken() != JsonToken.START_OBJECT) {
      throw new JsonParseException(parser, "no object");
    }
    seen.clear();
    spellings.clear();
    for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
      if (sampling && !key.equals(spellings.merge(fold(key), key, (first, later) -> first))) {
        toldApartByCase.add(fold(key));
      }
      int field = fieldOf(key);
      JsonToken value = parser.nextToken();
      int start = (int) parser.currentTokenLocation().getCharOffset();
      parser.skipChildren();
      if (field == UNKNOWN) {
        record.refuse(
            null,
            Cause.BadRecord,
            "it has a key for which the destination has no column; list the wanted ones in"
                + " spec.columns, or set destination.addNewColumns or ignoreNewColumns");
      } else if (field != IGNORED) {
        if (seen.get(field)) {
          record.refuse(
              wanted.fields().get(field).name(), Cause.BadRecord, "the key is there twice");
        }
        seen.set(field);
        for (int same = field;
            value != JsonToken.VALUE_NULL && same >= 0;
            same = nextOfItsName[same]) {
          copy(parser, value, text, start, same);
        }
      }
    }
    if (parser.nextToken() != null) {
      throw new JsonParseException(parser, "more than one value");
    }
  }

  private void copy(JsonParser parser, JsonToken value, String line, int start, int field)
      throws IOException {
    if (value.isStructStart()
        || (value == JsonToken.VALUE_STRING
            && wanted.fields().get(field).kind() == Field.Kind.JSON)) {
      parser.finishToken();
      record.set(
          field, unwrapped(line.substring(start, (int) parser.currentLocation().getCharOffset())));
    } else {
      record.set(
          field,
          parser.getTextCharacters(),
          parser.getTextOffset(),
          parser.getTextOffset() + parser.getTextLength());
    }
  }

  private static String unwrapped(String json) throws IOException {
    if (!json.startsWith(WRAPPER_START)) {
      return json;
    }
    try (JsonParser parser = JsonLinesFormat.JSON.createParser(json)) {
      parser.nextToken();
      parser.nextToken();
      String document = parser.nextTextValue();
      return document != null && parser.nextToken() == JsonToken.END_OBJECT ? document : json;
    }
  }

  private static String fold(String key) {
    return Wanted.trim(key).toLowerCase(Locale.ROOT);
  }

  private int fieldOf(String key) throws IOException {
    Integer field = fieldByKey.get(key);
    if (field == null) {
      if (fieldByKey.size() == MOST_KEYS) {
        throw new IOException("its records have more than " + MOST_KEYS + " different keys");
      }
      List<String> names = wanted.names().stream().distinct().toList();
      int found = Wanted.find(key, names);
      int unwanted = wanted.allows(key) ? IGNORED : UNKNOWN;
      field = found >= 0 ? wanted.names().indexOf(names.get(found)) : unwanted;
      fieldByKey.put(key, field);
    }
    return field;
  }
}
