package io.penstock.engine.schema;

import io.penstock.engine.run.RunPlan;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A destination table's foreign key, by names. The parent's is its full one. */
public record ForeignKey(List<String> columns, String parent, List<String> parentColumns) {
  /** Its parts that are copied in both tables, if any are. */
  public Optional<RunPlan.Reference> among(
      List<String> copied, int table, List<String> copiedOfParent) {
    List<Integer> own = new ArrayList<>();
    List<Integer> key = new ArrayList<>();
    for (int part = 0; part < columns.size(); part++) {
      if (copied.contains(columns.get(part)) && copiedOfParent.contains(parentColumns.get(part))) {
        own.add(copied.indexOf(columns.get(part)));
        key.add(copiedOfParent.indexOf(parentColumns.get(part)));
      }
    }
    return own.isEmpty() ? Optional.empty() : Optional.of(new RunPlan.Reference(own, table, key));
  }
}
