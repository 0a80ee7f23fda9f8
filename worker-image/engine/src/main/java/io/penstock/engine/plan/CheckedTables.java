package io.penstock.engine.plan;

import static java.util.stream.Collectors.toSet;

import io.penstock.engine.Failure;
import io.penstock.engine.schema.TargetSchema;
import io.penstock.engine.slice.SliceSizing;
import io.penstock.engine.slice.Split;
import io.penstock.job.Reason;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A job's tables, checked and in the order of loading: parents before children, and large tables
 * first.
 */
public final class CheckedTables {
  private final List<TableCopy> copies;
  private final Map<String, Integer> waves;
  private final long bytes;

  /** It writes nothing. */
  public CheckedTables(List<TableCopy> checked) {
    Set<String> names = new HashSet<>();
    for (TableCopy copy : checked) {
      if (!names.add(copy.name())) {
        throw Failure.mismatch(
                "two source tables go to "
                    + copy.name()
                    + "; exclude one, or give it another name in source.tables.overrides")
            .inTables(List.of(copy.name()));
      }
    }
    Set<String> read =
        checked.stream().flatMap(copy -> copy.source().addresses().stream()).collect(toSet());
    List<TargetSchema> targets =
        checked.stream().map(TableCopy::target).filter(Objects::nonNull).toList();
    for (TargetSchema target : targets) {
      if (read.contains(target.address())) {
        throw Failure.mismatch(
            "source and destination are the same table, "
                + target.name()
                + "; set destination.table or another datastore");
      }
    }
    this.waves = LoadOrder.waves(targets);
    this.copies =
        checked.stream()
            .sorted(
                Comparator.comparingInt(this::waveOf)
                    .thenComparingLong(copy -> -copy.feed().bytes()))
            .toList();
    this.bytes = checked.stream().mapToLong(copy -> copy.feed().bytes()).sum();
  }

  /**
   * Takes a step for each table. Where there are several, it goes on past a failure so as to name
   * all that fail.
   */
  public static <A, T> List<T> forEach(
      List<A> tables, Function<A, String> name, Function<A, T> step) {
    List<T> results = new ArrayList<>();
    Map<String, Failure> failures = new LinkedHashMap<>();
    for (A table : tables) {
      try {
        results.add(step.apply(table));
      } catch (Failure e) {
        if (tables.size() == 1
            || e.kind() != Failure.Kind.PERMANENT
            || e.reason() == Reason.ConnectionFailed) {
          throw e;
        }
        failures.put(name.apply(table), e);
      }
    }
    if (!failures.isEmpty()) {
      throw Failure.ofTables(failures);
    }
    return results;
  }

  public List<TableCopy> copies() {
    return copies;
  }

  public int waveOf(TableCopy copy) {
    return waves.getOrDefault(copy.name(), 0);
  }

  /** Cuts a table into its share of the slices that keep all threads busy. */
  public Split split(TableCopy copy, SliceSizing sizing, boolean afresh) {
    Split split =
        copy.feed()
            .split(
                sizing.forPart(copy.feed().bytes(), bytes, copies.size()),
                copy.refersToItself(),
                afresh);
    if (copy.refersToItself() && split.slices().size() > 1) {
      throw Failure.mismatch(
          copy.name()
              + " refers to itself, and rows from several shards or files cannot see each other"
              + " while they load; drop that foreign key in preSql and add it again in postSql");
    }
    return split;
  }

  /** What keeps all the splits together to few slices. */
  public static Split.@Nullable Limit limitOf(List<Split> splits) {
    return splits.stream().map(Split::limit).filter(Objects::nonNull).findFirst().orElse(null);
  }
}
