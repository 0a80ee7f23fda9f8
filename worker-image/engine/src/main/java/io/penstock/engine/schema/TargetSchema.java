package io.penstock.engine.schema;

import io.penstock.engine.value.Column;
import java.util.List;
import java.util.Set;

/**
 * A table that a job writes.
 *
 * @param generated the columns that the server computes
 * @param required the columns that allow no NULL and have no default
 * @param parents the full names of the tables whose rows must be there before its own are written
 * @param ignoresNewColumns whether source columns that it lacks are left out
 * @param order the columns that take the source's by position; none if they pair by name
 */
public record TargetSchema(
    String name,
    String address,
    List<Column> columns,
    Set<String> generated,
    Set<String> required,
    Set<String> parents,
    boolean ignoresNewColumns,
    List<String> order) {
  /** That of a table which is not there yet. */
  public static TargetSchema toCreate(String name) {
    return new TargetSchema(name, "", List.of(), Set.of(), Set.of(), Set.of(), false, List.of());
  }

  public boolean refersToItself() {
    return parents.contains(name);
  }
}
