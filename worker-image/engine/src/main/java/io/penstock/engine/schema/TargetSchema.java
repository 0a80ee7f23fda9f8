package io.penstock.engine.schema;

import static java.util.stream.Collectors.toSet;

import io.penstock.engine.run.RunPlan;
import io.penstock.engine.value.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A table that a job writes.
 *
 * @param generated the columns that the server computes
 * @param required the columns that allow no NULL and have no default
 * @param swapped whether its rows take the place of the old ones only at the end
 * @param ignoresNewColumns whether source columns that it lacks are left out
 * @param order the columns that take the source's by position; none if they pair by name
 */
public record TargetSchema(
    String name,
    String address,
    List<Column> columns,
    Set<String> generated,
    Set<String> required,
    List<ForeignKey> foreignKeys,
    boolean swapped,
    boolean ignoresNewColumns,
    List<String> order) {
  /** That of a table which is not there yet. */
  public static TargetSchema toCreate(String name) {
    return new TargetSchema(
        name, "", List.of(), Set.of(), Set.of(), List.of(), false, false, List.of());
  }

  /**
   * The tables whose rows must be there before its own are written, which may include itself. A
   * swap takes all tables at once.
   */
  public Set<String> parents() {
    return swapped ? Set.of() : foreignKeys.stream().map(ForeignKey::parent).collect(toSet());
  }

  public boolean refersToItself() {
    return parents().contains(name);
  }

  /** A destination table's foreign key, by names. The parent's is its full one. */
  public record ForeignKey(List<String> columns, String parent, List<String> parentColumns) {
    /** Its parts that are copied in both tables, if any are. */
    public Optional<RunPlan.Reference> among(
        List<String> copied, int table, List<String> copiedOfParent) {
      List<Integer> own = new ArrayList<>();
      List<Integer> key = new ArrayList<>();
      for (int part = 0; part < columns.size(); part++) {
        if (copied.contains(columns.get(part))
            && copiedOfParent.contains(parentColumns.get(part))) {
          own.add(copied.indexOf(columns.get(part)));
          key.add(copiedOfParent.indexOf(parentColumns.get(part)));
        }
      }
      return own.isEmpty() ? Optional.empty() : Optional.of(new RunPlan.Reference(own, table, key));
    }
  }
}
