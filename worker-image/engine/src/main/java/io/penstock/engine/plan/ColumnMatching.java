package io.penstock.engine.plan;

import static java.util.Objects.requireNonNull;

import io.penstock.engine.Failure;
import io.penstock.engine.Names;
import io.penstock.engine.schema.SourceSchema;
import io.penstock.engine.schema.TargetSchema;
import io.penstock.engine.value.Column;
import io.penstock.engine.value.ColumnPair;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Pairs columns by name or position, and refuses a pairing that would lose a column or could move
 * no value.
 */
public final class ColumnMatching {
  private ColumnMatching() {}

  public static List<ColumnPair> match(SourceSchema source, TargetSchema target) {

    Map<String, Column> byName = new LinkedHashMap<>();
    target.columns().forEach(column -> byName.put(column.name(), column));
    String place = "the destination table " + target.name();
    Map<String, ColumnPair> pairs = new LinkedHashMap<>();
    List<String> order = target.order();
    if (!order.isEmpty() && order.size() != source.columns().size()) {
      throw Failure.mismatch(
          String.format(
              "the source has %s columns and destination.columnOrder gives %s for %s; by position,"
                  + " they must be as many",
              source.columns().size(), order.size(), target.name()));
    }
    for (int index = 0; index < source.columns().size(); index++) {
      Column column = source.columns().get(index);
      if (target.ignoresNewColumns()
          && !source.listed()
          && byName.keySet().stream().noneMatch(column.name()::equalsIgnoreCase)) {
        continue;
      }
      String name =
          order.isEmpty()
              ? find(column, byName.keySet(), place, source.listed())
              : Names.find("column", order.get(index), byName.keySet(), place);
      if (target.generated().contains(name)) {
        if (!source.generated().contains(column.name())) {
          throw Failure.mismatch(
              String.format(
                  "column \"%s\" of %s is generated, so the source's values would be lost; list the"
                      + " other columns in spec.columns",
                  name, place));
        }
        continue;
      }
      checkNoneReveals(source, other -> !other.equals(column.name()), place);
      ColumnPair pair = new ColumnPair(column, requireNonNull(byName.get(name)));
      if (!pair.canCross()) {
        throw Failure.mismatch(
            String.format(
                "no value of type %s fits column \"%s\" (%s) of %s; change the column's type, or"
                    + " convert the value with an expression in spec.columns",
                column.declaredType(), name, pair.target().declaredType(), place));
      }
      if (pairs.put(name, pair) != null) {
        throw Failure.mismatch(
            String.format(
                "two source columns go to column \"%s\" of %s; name each one's place in"
                    + " spec.columns",
                name, place));
      }
    }
    List<String> unfilled =
        target.required().stream().filter(name -> !pairs.containsKey(name)).sorted().toList();
    if (!unfilled.isEmpty()) {
      throw Failure.mismatch(
          place
              + " needs a value for "
              + String.join(", ", unfilled)
              + ", which the source lacks; give one in spec.columns, or give the column a default");
    }
    if (pairs.isEmpty()) {
      throw Failure.mismatch("the source has no column that can be written to " + place);
    }
    return List.copyOf(pairs.values());
  }

  private static String find(Column column, Set<String> names, String place, boolean listed) {
    try {
      return Names.find("column", column.name(), names, place);
    } catch (Failure missing) {
      throw listed
          ? missing
          : Failure.mismatch(
              missing.getMessage()
                  + ". Set destination.addNewColumns or ignoreNewColumns, or choose and rename"
                  + " columns with spec.columns");
    }
  }

  /**
   * Fails if a column that the source computes from a masked one is copied, and not {@code spared}.
   */
  public static void checkNoneReveals(SourceSchema source, Predicate<String> spared, String place) {
    source.revealing().stream()
        .filter(spared.negate())
        .findFirst()
        .ifPresent(
            column -> {
              throw Failure.mismatch(
                  String.format(
                      "the source computes column \"%s\" from one that the job masks, and %s does"
                          + " not; give it an expression too",
                      column, place));
            });
  }
}
