package io.penstock.engine.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.penstock.engine.rows.ByteSearch;
import io.penstock.engine.rows.Bytes;
import io.penstock.engine.rows.RowText;
import io.penstock.engine.rows.Undecodable;
import io.penstock.engine.value.ValueType.Binary;
import io.penstock.engine.value.ValueType.Bool;
import io.penstock.engine.value.ValueType.Choice;
import io.penstock.engine.value.ValueType.Floating;
import io.penstock.engine.value.ValueType.Text;
import io.penstock.engine.value.ValueType.Timestamp;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.HashMap;
import java.util.Map;

/** Converters into text and labels. */
final class TextConverters {
  private TextConverters() {}

  /** Spells a value as a person would expect to read it in a text column. */
  static Converter render(ValueType from) {
    if (from instanceof Bool) {
      return (Converter.Respelling)
          (data, start, end, out) -> {
            out.append(data[start] == 't' ? "true" : "false");
            return true;
          };
    }
    if (from instanceof Floating floating && floating.single()) {
      return (Converter.Respelling)
          (data, start, end, out) -> {
            float value = Float.parseFloat(RowText.text(data, start, end));
            String shortest = NumberConverters.shortest(value);
            out.append(
                shortest.endsWith(".0") ? shortest.substring(0, shortest.length() - 2) : shortest);
            return true;
          };
    }
    if (from instanceof Timestamp timestamp
        && timestamp.zoned()
        && timestamp.calendar() != ValueType.Calendar.PROLEPTIC) {
      return (Converter.Respelling)
          (data, start, end, out) -> {
            out.append(data, start, end);
            out.append("+00");
            return true;
          };
    }
    if (from instanceof Text text && text.padded()) {
      return (Converter.Respelling) TextConverters::dropPadding;
    }
    return from instanceof Binary ? TextConverters::decode : Converter.NONE;
  }

  static Converter toText(ValueType from, Text to, Losses losses) {
    Converter converter = render(from);
    Text known = from instanceof Text text ? text : ValueType.ANY_TEXT;
    if (!to.holdsNul() && (from instanceof Binary || (from instanceof Text && known.holdsNul()))) {
      converter =
          converter.then((data, start, end, out) -> stripNul(data, start, end, out, losses));
    }
    if (to.padded() && !known.padded()) {
      converter = converter.then(TextConverters::refuseTrailingSpaces);
    }
    long mostCharacters = Math.min(known.maxCharacters(), known.maxBytes());
    long mostBytes =
        mostCharacters > Integer.MAX_VALUE
            ? known.maxBytes()
            : Math.min(known.maxBytes(), 4 * mostCharacters);
    if (mostCharacters > to.maxCharacters() || mostBytes > to.maxBytes()) {
      converter = converter.then((data, start, end, out) -> checkLength(data, start, end, to));
    }
    return converter;
  }

  /** Servers match labels in any letter case, take numbers for positions, and reorder sets. */
  static Converter toChoice(ValueType from, Choice to) {
    Map<String, Integer> positions = new HashMap<>();
    to.labels().forEach(label -> positions.put(label, positions.size()));
    boolean unordered = from instanceof Choice choice && choice.many();
    return (data, start, end, out) -> {
      String value = RowText.text(data, start, end);
      if (to.many() && value.isEmpty()) {
        return false;
      }
      int previous = -1;
      for (String label : to.many() ? value.split(",", -1) : new String[] {value}) {
        Integer position = positions.get(label);
        if (position == null || (position <= previous && !unordered)) {
          throw BadValue.invalid(
              to.many()
                  ? "a list of the column's labels, in their order"
                  : "one of the column's labels");
        }
        previous = position;
      }
      return false;
    };
  }

  static boolean refuseUndefined(byte[] data, int from, int to, Bytes out) throws BadValue {
    if (!Undecodable.isUtf8(data, from, to)) {
      throw BadValue.invalid("text in its own character set");
    }
    return false;
  }

  private static boolean dropPadding(byte[] data, int from, int to, Bytes out) {
    int end = to;
    while (end > from && data[end - 1] == ' ') {
      end--;
    }
    if (end < to) {
      out.append(data, from, end);
    }
    return end < to;
  }

  private static boolean decode(byte[] data, int from, int to, Bytes out) throws BadValue {
    byte[] value = RowText.binary(data, from, to);
    try {
      UTF_8.newDecoder().decode(ByteBuffer.wrap(value));
    } catch (CharacterCodingException e) {
      throw BadValue.invalid("UTF-8 text");
    }
    RowText.appendEscaped(out, value, 0, value.length);
    return true;
  }

  private static boolean stripNul(byte[] data, int from, int to, Bytes out, Losses losses)
      throws BadValue {
    int copied = from;
    for (int index = ByteSearch.find(data, from, to, 0, 0);
        index < to;
        index = ByteSearch.find(data, copied, to, 0, 0)) {
      if (copied == from) {
        losses.nulCharacter();
      }
      out.append(data, copied, index);
      copied = index + 1;
    }
    if (copied > from) {
      out.append(data, copied, to);
    }
    return copied > from;
  }

  private static boolean refuseTrailingSpaces(byte[] data, int from, int to, Bytes out)
      throws BadValue {
    if (to > from && data[to - 1] == ' ') {
      throw new BadValue(
          Cause.TrailingSpaces, "a CHAR column would drop the value's trailing spaces");
    }
    return false;
  }

  private static boolean checkLength(byte[] data, int from, int to, Text type) throws BadValue {
    if (to - from <= Math.min(type.maxCharacters(), type.maxBytes())) {
      return false;
    }
    int characters = 0;
    int bytes = 0;
    for (int index = from; index < to; index += data[index] == '\\' ? 2 : 1) {
      bytes++;
      if ((data[index] & 0xC0) != 0x80) {
        characters++;
      }
    }
    if (characters > type.maxCharacters()) {
      throw new BadValue(
          Cause.TooLong,
          "the value has "
              + characters
              + " characters and the column holds "
              + type.maxCharacters());
    }
    BinaryConverters.checkSize(bytes, type.maxBytes());
    return false;
  }
}
