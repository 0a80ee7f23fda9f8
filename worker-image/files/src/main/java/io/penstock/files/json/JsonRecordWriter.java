package io.penstock.files.json;

import com.fasterxml.jackson.core.JsonGenerator;
import io.penstock.engine.rows.Batch;
import io.penstock.engine.value.Column;
import io.penstock.engine.value.Refusal;
import io.penstock.engine.value.ValueType;
import io.penstock.files.format.Format;
import java.io.IOException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Writes numbers and booleans as such. All else is a string, JSON too, whose own null is not SQL's.
 */
final class JsonRecordWriter implements Format.RecordWriter {
  private static final Pattern JSON_NUMBER =
      Pattern.compile("-?(0|[1-9]\\d*+)(\\.\\d++)?([eE][+-]?\\d++)?");

  private final JsonGenerator json;
  private final List<Column> columns;
  private final Matcher number = JSON_NUMBER.matcher("");

  JsonRecordWriter(JsonGenerator json, List<Column> columns) {
    this.json = json.setRootValueSeparator(null);
    this.columns = columns;
  }

  @Override
  public @Nullable Refusal write(Batch rows, int row) throws IOException {
    json.writeStartObject();
    for (int index = 0; index < columns.size(); index++) {
      ValueType type = columns.get(index).type();
      String value = rows.value(row, index);
      json.writeFieldName(columns.get(index).name());
      if (value == null) {
        json.writeNull();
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
    return null;
  }

  @Override
  public void close() throws IOException {
    json.close();
  }

  private static boolean isNumber(ValueType type) {
    return type instanceof ValueType.Int
        || type instanceof ValueType.Decimal
        || type instanceof ValueType.Floating
        || type instanceof ValueType.Year;
  }
}
