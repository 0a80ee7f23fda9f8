package io.penstock.engine.value;

import io.penstock.engine.value.ValueType.Binary;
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
import io.penstock.engine.value.ValueType.Uuid;
import io.penstock.engine.value.ValueType.Year;
import org.jspecify.annotations.Nullable;

/** Picks the converter for a pair of types, once for each column. */
final class Converters {
  private Converters() {}

  /** Returns null where no value could cross. */
  static @Nullable Converter between(ValueType from, ValueType to, Losses losses) {
    if (to instanceof ValueType.Spelled) {
      return from instanceof Binary ? Converter.NONE : TextConverters.render(from);
    }
    if (from instanceof ValueType.Spelled) {
      return SpelledConverter.into(to, losses);
    }
    if (to instanceof Json json) {
      return toJson(from, json, losses);
    }
    if (from.equals(to)) {
      return Converter.NONE;
    }
    if (to instanceof Text text) {
      return TextConverters.toText(from, text, losses);
    }
    if (to instanceof Choice choice) {
      return TextConverters.render(from).then(TextConverters.toChoice(from, choice));
    }
    if (to instanceof Binary binary) {
      return BinaryConverters.toBinary(from, binary);
    }
    if (isText(from) && TextConverters.render(from) != Converter.NONE) {
      Converter parse = between(ValueType.ANY_TEXT, to, losses);
      return parse == null ? null : TextConverters.render(from).then(parse);
    }
    if (to instanceof Bits bits) {
      return BinaryConverters.toBits(from, bits);
    }
    if (to instanceof Uuid) {
      return BinaryConverters.toUuid(from);
    }
    if (to instanceof Date || to instanceof Timestamp) {
      return isText(from) || from instanceof Date || from instanceof Timestamp
          ? DateTimeConverter.between(from, to, losses)
          : null;
    }
    if (to instanceof Time || to instanceof Interval) {
      return isText(from) || from instanceof Time || from instanceof Interval
          ? DurationConverter.between(from, to, losses)
          : null;
    }
    if (to instanceof Nested nested) {
      return NestedConverter.between(from, nested, losses);
    }
    if (to instanceof Opaque) {
      return isText(from) ? Converter.NONE : null;
    }
    return isText(from) || isNumber(from) ? NumberConverters.between(from, to, losses) : null;
  }

  /** Whether the type's values are read as text, whatever they then turn out to be. */
  static boolean isText(ValueType type) {
    return type instanceof Text || type instanceof Choice || type instanceof Json;
  }

  static boolean isNumber(ValueType type) {
    return type instanceof Int
        || type instanceof Decimal
        || type instanceof Floating
        || type instanceof Year
        || type instanceof Bool
        || type instanceof Bits;
  }

  private static @Nullable Converter toJson(ValueType from, Json to, Losses losses) {
    if (from instanceof Bits || !(isText(from) || isNumber(from) || from instanceof Binary)) {
      return null;
    }
    // MySQL prints exact decimals that it holds inside a document, but reads them back as doubles.
    if (from.equals(to) && to.storage() != JsonStorage.BINARY_NUMBERS) {
      return Converter.NONE;
    }
    Converter text =
        TextConverters.toText(
            from, new Text(ValueType.UNLIMITED, ValueType.UNLIMITED, false, false), losses);
    return to.storage() == JsonStorage.VERBATIM
        ? text
        : text.then(new JsonConverter(to.storage(), losses));
  }
}
