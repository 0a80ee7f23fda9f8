package io.penstock.cli;

import static java.util.stream.Collectors.joining;

import io.penstock.api.resolve.Wire;
import io.penstock.engine.plan.TableCopy;
import io.penstock.engine.value.Column;
import io.penstock.engine.value.ValueType;
import io.penstock.job.Job;
import io.penstock.job.Output;
import io.penstock.job.Product;
import io.penstock.job.Selected;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The {@code spec.columns} that would give a table for text files its narrowest types. */
final class TypedColumns {
  private TypedColumns() {}

  /** None if all columns are text at best. */
  static List<String> of(Job job, TableCopy copy) {
    Map<String, ValueType> types = copy.from().narrowestTypes();
    if (types.values().stream().allMatch(ValueType.ANY_TEXT::equals)
        || !(job.destination() instanceof Output.Tables target)) {
      return List.of();
    }
    List<String> lines = new ArrayList<>(List.of("columns:"));
    for (int place = 0; place < copy.source().columns().size(); place++) {
      Column column = copy.source().columns().get(place);
      Map<String, Object> entry = new LinkedHashMap<>(Map.of("name", column.name()));
      Selected listed = job.source().columns().isEmpty() ? null : job.source().columns().get(place);
      if (listed instanceof Selected.Constant constant) {
        entry.put("value", constant.value());
      } else {
        Optional.ofNullable(
                listed instanceof Selected.Copied copied
                    ? copied.from()
                    : copy.source().origins().entrySet().stream()
                        .filter(
                            origin ->
                                origin.getValue().equals(column.name())
                                    && !origin.getKey().equals(column.name()))
                        .map(Map.Entry::getKey)
                        .findFirst()
                        .orElse(null))
            .ifPresent(from -> entry.put("from", from));
      }
      target
          .creation()
          .typeOf(copy.from().name(), column.name(), column.declaredType())
          .or(
              () ->
                  nameOf(
                      types.getOrDefault(column.name(), ValueType.ANY_TEXT),
                      target.location().product()))
          .ifPresent(type -> entry.put("type", type));
      lines.add(
          entry.entrySet().stream()
              .map(field -> field.getKey() + ": " + Wire.write(field.getValue()))
              .collect(joining(", ", "  - {", "}")));
    }
    return lines;
  }

  private static Optional<String> nameOf(ValueType type, Product product) {
    if (type instanceof ValueType.Int range) {
      return Optional.of(
          range.max().bitLength() < Short.SIZE
              ? "smallint"
              : range.max().bitLength() < Integer.SIZE ? "integer" : "bigint");
    }
    if (type instanceof ValueType.Decimal decimal) {
      return Optional.of("numeric(" + decimal.precision() + "," + decimal.scale() + ")");
    }
    if (type instanceof ValueType.Timestamp time) {
      return Optional.of(
          product == Product.MYSQL ? "datetime(6)" : time.zoned() ? "timestamptz" : "timestamp");
    }
    return Optional.ofNullable(
        type instanceof ValueType.Bool
            ? "boolean"
            : type instanceof ValueType.Date ? "date" : null);
  }
}
