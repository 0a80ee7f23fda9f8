package io.penstock.engine.value;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.io.NumberInput;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.TextNode;
import io.penstock.engine.rows.ByteSearch;
import io.penstock.engine.rows.Bytes;
import io.penstock.engine.rows.RowText;
import io.penstock.engine.value.ValueType.Bits;
import io.penstock.engine.value.ValueType.Bool;
import io.penstock.engine.value.ValueType.Choice;
import io.penstock.engine.value.ValueType.Date;
import io.penstock.engine.value.ValueType.Decimal;
import io.penstock.engine.value.ValueType.Floating;
import io.penstock.engine.value.ValueType.Int;
import io.penstock.engine.value.ValueType.Interval;
import io.penstock.engine.value.ValueType.Json;
import io.penstock.engine.value.ValueType.JsonStorage;
import io.penstock.engine.value.ValueType.Nested;
import io.penstock.engine.value.ValueType.Opaque;
import io.penstock.engine.value.ValueType.Text;
import io.penstock.engine.value.ValueType.Time;
import io.penstock.engine.value.ValueType.Timestamp;
import io.penstock.engine.value.ValueType.Year;
import io.penstock.job.ValueRules;
import java.math.BigDecimal;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Spells equal values of one type alike, whichever server or file printed them. One thread uses it.
 */
public final class NormalForm {
  private static final ObjectMapper JSON =
      JsonMapper.builder(JsonConverter.JSON.copy())
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .build();

  private final Converter converter;

  /** The form of the values that a pair's destination column holds. */
  public NormalForm(ColumnPair pair) {
    this.converter = isKnown(pair) ? converterOf(storedType(pair)) : (data, from, to, out) -> true;
  }

  /** Only the server knows how it prints a value that it has parsed into a type of its own. */
  public static boolean isKnown(ColumnPair pair) {
    ValueType type = storedType(pair);
    return !(type instanceof Nested || type instanceof Opaque) || type.equals(pair.source().type());
  }

  private static ValueType storedType(ColumnPair pair) {
    return pair.target().type() instanceof ValueType.Spelled
        ? pair.source().type()
        : pair.target().type();
  }

  /** Appends a value that is not NULL. One that is not of the type is appended as it is. */
  public void append(byte[] data, int from, int to, Bytes out) {
    int before = out.length();
    boolean respelled;
    try {
      respelled = converter.convert(data, from, to, out);
    } catch (BadValue | NumberFormatException e) {
      out.truncate(before);
      respelled = false;
    }
    if (!respelled) {
      out.append(data, from, to);
    }
  }

  private static Converter converterOf(ValueType type) {
    if (type instanceof Int
        || type instanceof Decimal
        || type instanceof Year
        || (type instanceof Bits bits && bits.numeric())) {
      return NormalForm::withoutIdleZeros;
    }
    if (type instanceof Floating floating) {
      return ofText(
          text ->
              Long.toHexString(
                  Double.doubleToLongBits(
                      0.0
                          + (floating.single()
                              ? (double) NumberInput.parseFloat(text, true)
                              : NumberInput.parseDouble(text, true)))));
    }
    if (type instanceof Date || type instanceof Timestamp) {
      DateTimeFields fields = new DateTimeFields();
      return (data, from, to, out) -> {
        fields.parse(data, from, to);
        fields.write(out, true);
        return true;
      };
    }
    if (type instanceof Time || type instanceof Interval) {
      ValueType widest =
          type instanceof Time time
              ? new Time(9, time.zoned(), true)
              : new Interval(9, ChronoUnit.SECONDS);
      return DurationConverter.between(ValueType.ANY_TEXT, widest, new Losses(ValueRules.EXACT))
          .then(
              ofText(
                  text ->
                      text.replaceFirst("Z$", "+00")
                          .replaceFirst("(?<=\\d)([+-]\\d\\d):00$", "$1")));
    }
    if (type instanceof Choice choice && choice.many()) {
      return ofText(text -> Stream.of(text.split(",", -1)).sorted().collect(joining(",")));
    }
    if (type instanceof Json json && json.storage() != JsonStorage.VERBATIM) {
      return ofText(text -> document(text, json.storage() == JsonStorage.BINARY_NUMBERS));
    }
    if (type instanceof Bool) {
      return ofText(text -> text.startsWith("t") ? "t" : "f");
    }
    return type instanceof Text ? TextConverters.render(type) : Converter.NONE;
  }

  private static Converter ofText(UnaryOperator<String> respell) {
    return (data, from, to, out) -> {
      RowText.appendEscaped(out, respell.apply(RowText.text(data, from, to)));
      return true;
    };
  }

  private static boolean withoutIdleZeros(byte[] data, int from, int to, Bytes out) {
    boolean negative = from < to && data[from] == '-';
    int start = negative ? from + 1 : from;
    int end = to;
    while (start < end && data[start] == '0') {
      start++;
    }
    if (ByteSearch.find(data, start, end, 0, '.') < end) {
      while (data[end - 1] == '0') {
        end--;
      }
      end -= data[end - 1] == '.' ? 1 : 0;
    }
    out.append(negative && start < end ? '-' : '+');
    out.append(data, start, end);
    return true;
  }

  private static String document(String text, boolean binaryNumbers) {
    try {
      StringBuilder out = new StringBuilder();
      write(JSON.readTree(text), binaryNumbers, out);
      return out.toString();
    } catch (JsonProcessingException | StackOverflowError e) {
      return text;
    }
  }

  private static void write(JsonNode node, boolean binaryNumbers, StringBuilder out) {
    if (node.isNumber()) {
      boolean asDouble =
          binaryNumbers && !(node.isIntegralNumber() && node.bigIntegerValue().bitLength() <= 64);
      out.append(
          (asDouble ? new BigDecimal(node.doubleValue()) : node.decimalValue())
              .stripTrailingZeros());
    } else if (node.isObject()) {
      out.append('{');
      node.propertyStream()
          .sorted(Map.Entry.comparingByKey())
          .forEach(
              field ->
                  write(
                      field.getValue(),
                      binaryNumbers,
                      out.append(TextNode.valueOf(field.getKey()))));
      out.append('}');
    } else if (node.isArray()) {
      out.append('[');
      node.forEach(element -> write(element, binaryNumbers, out));
      out.append(']');
    } else {
      out.append(node);
    }
    out.append(',');
  }
}
