package io.penstock.files.parquet;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import io.penstock.engine.value.Cause;
import io.penstock.files.format.Field;
import io.penstock.files.format.RecordBuffer;
import java.io.IOException;
import java.io.StringWriter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.Type;

/**
 * Writes a list, map or struct as JSON. It knows the list layouts of older writers, as Parquet's
 * specification gives them.
 */
final class NestedValues {
  private static final int DEEPEST = 100;
  private static final JsonFactory JSON = new JsonFactory();

  private final WrittenCalendar calendar;
  private final Map<Type, ParquetValues> leaves = new HashMap<>();
  private final RecordBuffer leaf = new RecordBuffer(List.of(""));
  private boolean isText = true;

  NestedValues(WrittenCalendar calendar) {
    this.calendar = calendar;
  }

  static boolean isNested(Type type) {
    return !type.isPrimitive() || type.isRepetition(Type.Repetition.REPEATED);
  }

  /** A variant's bytes are a format of their own. */
  static boolean canRead(Type type, int depth) {
    return type.isPrimitive()
        || (depth < DEEPEST
            && !(type.getLogicalTypeAnnotation()
                instanceof LogicalTypeAnnotation.VariantLogicalTypeAnnotation)
            && type.asGroupType().getFields().stream().allMatch(part -> canRead(part, depth + 1)));
  }

  /** Puts one of a row's columns into a field of a record, unless it is NULL. */
  void copy(Group row, int column, RecordBuffer record, int field) throws IOException {
    Type type = row.getType().getType(column);
    if (row.getFieldRepetitionCount(column) > 0 || type.isRepetition(Type.Repetition.REPEATED)) {
      StringWriter text = new StringWriter();
      isText = true;
      try (JsonGenerator json = JSON.createGenerator(text)) {
        field(row, column, json);
      }
      record.set(field, text.toString());
      if (!isText) {
        record.refuse(
            type.getName(), Cause.InvalidValue, "a string inside the value is not Unicode text");
      }
    }
  }

  private void field(Group group, int field, JsonGenerator json) throws IOException {
    if (group.getType().getType(field).isRepetition(Type.Repetition.REPEATED)) {
      items(group, field, false, json);
    } else if (group.getFieldRepetitionCount(field) == 0) {
      json.writeNull();
    } else {
      value(group, field, 0, json);
    }
  }

  /** In the usual layout each item is {@code wrapped} in a group of its own. */
  private void items(Group group, int field, boolean wrapped, JsonGenerator json)
      throws IOException {
    json.writeStartArray();
    for (int index = 0; index < group.getFieldRepetitionCount(field); index++) {
      if (wrapped) {
        field(group.getGroup(field, index), 0, json);
      } else {
        value(group, field, index, json);
      }
    }
    json.writeEndArray();
  }

  private void value(Group parent, int field, int index, JsonGenerator json) throws IOException {
    Type type = parent.getType().getType(field);
    if (type.isPrimitive()) {
      primitive(type, new Cell.InGroup(parent, field, index), json);
      return;
    }
    Group group = parent.getGroup(field, index);
    GroupType parts = type.asGroupType();
    LogicalTypeAnnotation logical = type.getLogicalTypeAnnotation();
    Type entry = parts.getType(0);
    boolean repeats = parts.getFieldCount() == 1 && entry.isRepetition(Type.Repetition.REPEATED);
    if (repeats && logical instanceof LogicalTypeAnnotation.ListLogicalTypeAnnotation) {
      items(
          group,
          0,
          !entry.isPrimitive()
              && entry.asGroupType().getFieldCount() == 1
              && !entry.asGroupType().getType(0).isRepetition(Type.Repetition.REPEATED)
              && !entry.getName().equals("array")
              && !entry.getName().equals(type.getName() + "_tuple"),
          json);
    } else if (repeats
        && !entry.isPrimitive()
        && (logical instanceof LogicalTypeAnnotation.MapLogicalTypeAnnotation
            || logical instanceof LogicalTypeAnnotation.MapKeyValueTypeAnnotation)) {
      map(group, entry.asGroupType(), json);
    } else {
      json.writeStartObject();
      for (int part = 0; part < parts.getFieldCount(); part++) {
        json.writeFieldName(parts.getFieldName(part));
        field(group, part, json);
      }
      json.writeEndObject();
    }
  }

  /** One whose keys are no plain values is a list of its entries. */
  private void map(Group group, GroupType entry, JsonGenerator json) throws IOException {
    if (entry.getFieldCount() != 2 || !entry.getType(0).isPrimitive()) {
      items(group, 0, entry.getFieldCount() == 1, json);
      return;
    }
    json.writeStartObject();
    for (int index = 0; index < group.getFieldRepetitionCount(0); index++) {
      Group pair = group.getGroup(0, index);
      json.writeFieldName(text(entry.getType(0), new Cell.InGroup(pair, 0, 0)));
      field(pair, 1, json);
    }
    json.writeEndObject();
  }

  private void primitive(Type type, Cell cell, JsonGenerator json) throws IOException {
    String text = text(type, cell);
    switch (valuesOf(type).field().kind()) {
      case BOOLEAN, JSON, INTEGER, UNSIGNED, DECIMAL -> json.writeRawValue(text);
      case FLOAT, DOUBLE ->
          json.writeRawValue(
              Character.isDigit(text.charAt(text.length() - 1)) ? text : '"' + text + '"');
      default -> json.writeString(text);
    }
  }

  private String text(Type type, Cell cell) {
    if (valuesOf(type).field().kind() == Field.Kind.BOOLEAN) {
      return String.valueOf(cell.getBoolean());
    }
    leaf.begin(0);
    valuesOf(type).copier().copy(cell, leaf, 0);
    isText &= leaf.problem() == null;
    return requireNonNull(leaf.get(0));
  }

  private ParquetValues valuesOf(Type type) {
    return leaves.computeIfAbsent(type, same -> ParquetValues.of(type, calendar));
  }
}
