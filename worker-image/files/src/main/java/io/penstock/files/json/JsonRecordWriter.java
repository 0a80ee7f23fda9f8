package io.penstock.files.json;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import io.penstock.engine.rows.Batch;
import io.penstock.engine.value.Column;
import io.penstock.engine.value.ValueType;
import io.penstock.files.format.Format;
import io.penstock.files.format.JsonText;
import io.penstock.files.format.TextOutput;
import java.io.IOException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** Writes numbers, booleans and JSON documents as such. All else is a string. */
final class JsonRecordWriter implements Format.RecordWriter {
  private static final Pattern JSON_NUMBER =
      Pattern.compile("-?(0|[1-9]\\d*+)(\\.\\d++)?([eE][+-]?\\d++)?");

  private final TextOutput out;
  private final JsonGenerator json;
  private final List<Column> columns;
  private final Matcher number = JSON_NUMBER.matcher("");

  JsonRecordWriter(TextOutput out, List<Column> columns) throws IOException {
    this.out = out;
    this.json = JsonLinesFormat.JSON.createGenerator(out).setRootValueSeparator(null);
    this.columns = columns;
  }

  @Override
  public void write(Batch rows, int row) throws IOException {
    json.writeStartObject();
    for (int index = 0; index < columns.size(); index++) {
      ValueType type = columns.get(index).type();
      String value = rows.value(row, index);
      json.writeFieldName(columns.get(index).name());
      if (value == null) {
        json.writeNull();
      } else if (columns.get(index).holdsJson()) {
        writeDocument(value, type instanceof ValueType.Json);
      } else if (type instanceof ValueType.Bool) {
        json.writeBoolean(value.equals("true"));
      } else if (isNumber(type) && number.reset(value).matches()) {
        json.writeNumber(value);
      } else {
        json.writeString(value);
      }
    }
    json.writeEndObject();
    json.writeRaw('\n');
  }

  @Override
  public long bytes() {
    return out.bytes();
  }

  @Override
  public void close() throws IOException {
    json.close();
  }

  private void writeDocument(String text, boolean valid) throws IOException {
    boolean standsAsItIs =
        !text.equals("null")
            && text.strip().length() == text.length()
            && !StringUtils.containsAny(text, '\r', '\n')
            && !text.contains(JsonLinesFormat.DOCUMENT)
            && !JsonText.escapesHalfAPair(text)
            && (valid || isValid(text));
    if (standsAsItIs) {
      json.writeRawValue(text);
    } else {
      json.writeStartObject();
      json.writeStringField(JsonLinesFormat.DOCUMENT, text);
      json.writeEndObject();
    }
  }

  private static boolean isValid(String text) throws IOException {
    try (JsonParser parser = JsonLinesFormat.JSON.createParser(text)) {
      return parser.nextToken() != null && parser.skipChildren().nextToken() == null;
    } catch (JsonProcessingException e) {
      return false;
    }
  }

  private static boolean isNumber(ValueType type) {
    return type instanceof ValueType.Int
        || type instanceof ValueType.Decimal
        || type instanceof ValueType.Floating
        || type instanceof ValueType.Year;
  }
}
