package io.penstock.engine.value;

import io.penstock.job.ValueRules;
import org.jspecify.annotations.Nullable;

/** A source column and the destination column that it fills. */
public record ColumnPair(Column source, Column target) {

  /** Whether any value of the source's type could arrive unchanged. */
  public boolean canCross() {
    return converter(new Losses(ValueRules.EXACT)) != null;
  }

  /** Whether the types leave room for a value that the engine rejects. */
  public boolean mayReject() {
    Converter converter = converter(new Losses(ValueRules.EXACT));
    return needsNullCheck()
        || !(converter == Converter.NONE || converter instanceof Converter.Respelling);
  }

  public boolean crossesZones() {
    return DateTimeConverter.crossesZones(source.type(), target.type());
  }

  boolean needsNullCheck() {
    return source.nullable() && !target.nullable();
  }

  @Nullable Converter converter(Losses losses) {
    Converter converter = Converters.between(source.type(), target.type(), losses);
    if (converter == null || !(source.type() instanceof ValueType.Text text)) {
      return converter;
    }
    boolean keepsBytes =
        target.type() instanceof ValueType.Binary
            || (target.type() instanceof ValueType.Text other
                && other.encoding() == ValueType.Encoding.UNCHECKED);
    return text.encoding() == ValueType.Encoding.WITH_GAPS
            || (text.encoding() == ValueType.Encoding.UNCHECKED && !keepsBytes)
        ? ((Converter) TextConverters::refuseUndefined).then(converter)
        : converter;
  }
}
