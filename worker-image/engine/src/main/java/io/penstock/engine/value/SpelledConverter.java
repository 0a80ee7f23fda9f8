package io.penstock.engine.value;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import io.penstock.engine.rows.Bytes;
import io.penstock.engine.rows.RowText;
import io.penstock.engine.value.ValueType.Binary;
import io.penstock.engine.value.ValueType.Bits;
import io.penstock.engine.value.ValueType.Choice;
import io.penstock.engine.value.ValueType.Date;
import io.penstock.engine.value.ValueType.Decimal;
import io.penstock.engine.value.ValueType.Floating;
import io.penstock.engine.value.ValueType.Int;
import io.penstock.engine.value.ValueType.Json;
import io.penstock.engine.value.ValueType.Nested;
import io.penstock.engine.value.ValueType.Opaque;
import io.penstock.engine.value.ValueType.Text;
import io.penstock.engine.value.ValueType.Timestamp;
import io.penstock.job.Spelling;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a file's field as the type of the column that it goes to. */
final class SpelledConverter implements Converter {
  private static final Pattern HEX = Pattern.compile("\\\\x(\\p{XDigit}{2})*+");

  private final Converter fromText;
  private final @Nullable Rewording rewording;
  private final String remedy;
  private final Bytes plain = new Bytes();

  private SpelledConverter(Converter fromText, @Nullable Rewording rewording, String remedy) {
    this.fromText = fromText;
    this.rewording = rewording;
    this.remedy = remedy;
  }

  static @Nullable Converter into(ValueType to, Losses losses) {
    if (to instanceof Binary) {
      return ((Converter) SpelledConverter::toBytes)
          .then(
              requireNonNull(
                  Converters.between(new Binary(ValueType.UNLIMITED, false, false), to, losses)));
    }
    if (to instanceof Nested nested) {
      return NestedConverter.between(new ValueType.Spelled(), nested, losses);
    }
    Converter fromText = Converters.between(ValueType.ANY_TEXT, to, losses);
    // Spaces and the empty string are values of these types.
    if (fromText == null
        || to instanceof Text
        || to instanceof Choice
        || to instanceof Opaque
        || to instanceof Bits
        || to instanceof Json) {
      return fromText;
    }
    Spelling spelling = losses.rules().spelling();
    if (to instanceof Date || to instanceof Timestamp) {
      String pattern =
          to instanceof Timestamp && spelling.timestampFormat() != null
              ? spelling.timestampFormat()
              : spelling.dateFormat();
      return new SpelledConverter(
          fromText,
          pattern == null
              ? null
              : Rewording.ofDates(pattern, pattern.equals(spelling.dateFormat())),
          to instanceof Date
              ? "source.files.dateFormat"
              : "source.files.dateFormat or timestampFormat");
    }
    boolean number = to instanceof Int || to instanceof Decimal || to instanceof Floating;
    boolean plainNumbers =
        spelling.decimalSeparator() == '.' && spelling.groupingSeparator() == null;
    return new SpelledConverter(
        fromText,
        number && !plainNumbers ? Rewording.ofNumbers(spelling) : null,
        number ? "source.files.decimalSeparator and groupingSeparator" : "");
  }

  @Override
  public boolean convert(byte[] data, int from, int to, Bytes out) throws BadValue {
    try {
      if (rewording == null
          && from < to
          && data[from] > ' '
          && data[to - 1] > ' '
          && data[from] != '\\'
          && (to - from < 2 || data[to - 2] != '\\')) {
        return fromText.convert(data, from, to, out);
      }
      String field = RowText.text(data, from, to).replaceAll("^\\h++|(?<=\\H)\\h++$", "");
      if (field.isEmpty()) {
        RowText.appendNull(out);
        return true;
      }
      plain.clear();
      RowText.appendEscaped(plain, rewording == null ? field : rewording.plain(field));
      if (!fromText.convert(plain.array(), 0, plain.length(), out)) {
        out.append(plain.array(), 0, plain.length());
      }
      return true;
    } catch (BadValue bad) {
      if (bad.why() != Cause.InvalidValue) {
        throw bad;
      }
      String field = RowText.text(data, from, to);

      throw new BadValue(
          bad.why(),
          bad.getMessage()
              + ": it is written like \""
              + Spelling.shapeOf(field)
              + "\". "
              + advice(field.strip()));
    }
  }

  private String advice(String field) {
    if (field.matches("(?i)#?n/?a|null|none|nil|\\\\N|-+|\\?")) {
      return "If it stands for NULL, set source.files.csv.nullValue";
    }
    if (field.startsWith("#")) {
      return "It is a spreadsheet's error, or a column that was too narrow; mend the cell, and save"
          + " the file again";
    }
    if (remedy.isEmpty() || field.chars().noneMatch(Character::isDigit)) {
      return "If its line is no row, such as a total or a second header, remove that line, or allow"
          + " for it in channel.errorLimit. If it stands for NULL, empty the field";
    }
    return remedy.contains("Separator") && !field.matches("[-+\\d\\h.,'’_]+")
        ? "Save the column as plain numbers, with no currency, unit or brackets, or load it into a"
            + " column of text"
        : "If that is the file's way, set " + remedy + "; in a replay, write it the plain way";
  }

  /** Bytes are written as \x and hex digits. Any other text stands for itself. */
  private static boolean toBytes(byte[] data, int from, int to, Bytes out) throws BadValue {
    byte[] field = RowText.unescape(data, from, to);
    if (field.length < 2 || field[0] != '\\' || field[1] != 'x') {
      RowText.appendBinary(out, field, 0, field.length);
      return true;
    }
    String hex = new String(field, ISO_8859_1);
    if (!HEX.matcher(hex).matches()) {
      throw BadValue.invalid("\\x and pairs of hex digits");
    }
    RowText.appendEscaped(out, hex.toLowerCase(Locale.ROOT));
    return true;
  }
}
