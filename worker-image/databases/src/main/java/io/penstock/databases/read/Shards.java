package io.penstock.databases.read;

import static java.util.stream.Collectors.toSet;

import io.penstock.engine.Failure;
import io.penstock.engine.value.Column;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks that a source table's parts are shards of one table. */
final class Shards {
  private Shards() {}

  /** Returns their addresses. */
  static Set<String> check(List<Part> parts) {
    Map<String, String> datastoreByAddress = new HashMap<>();
    for (Part part : parts) {
      checkSameColumns(parts.get(0), part);
      String other =
          datastoreByAddress.put(part.database().addressOf(part.query().name()), part.datastore());
      if (other != null) {
        throw Failure.mismatch(
            String.format(
                "the Datastores %s and %s both give the shard %s, whose rows would arrive twice;"
                    + " keep one",
                other, part.datastore(), part.query().name()));
      }
    }
    return datastoreByAddress.keySet();
  }

  /** Their columns, each of which may be NULL if it may in any. */
  static List<Column> columns(List<Part> parts) {
    Set<String> nullable =
        parts.stream()
            .flatMap(part -> part.query().columns().stream())
            .filter(Column::nullable)
            .map(Column::name)
            .collect(toSet());
    return parts.get(0).query().columns().stream()
        .map(
            column ->
                new Column(
                    column.name(),
                    column.type(),
                    column.declaredType(),
                    nullable.contains(column.name())))
        .toList();
  }

  private static void checkSameColumns(Part first, Part other) {
    Map<String, Column> ofFirst = first.query().columnsByName();
    Map<String, Column> ofOther = other.query().columnsByName();
    for (String name :
        Stream.concat(ofFirst.keySet().stream(), ofOther.keySet().stream()).sorted().toList()) {
      Column one = ofFirst.get(name);
      Column two = ofOther.get(name);
      if (one == null || two == null || !one.type().equals(two.type())) {
        throw Failure.mismatch(
            String.format(
                "the shards' columns differ: \"%s\" is %s and %s; make them alike, or list the"
                    + " common columns in spec.columns",
                name, describe(one, first), describe(two, other)));
      }
    }
  }

  private static String describe(@Nullable Column column, Part part) {
    return (column == null ? "missing" : column.declaredType())
        + " in "
        + part.query().name()
        + " of Datastore "
        + part.datastore();
  }
}
