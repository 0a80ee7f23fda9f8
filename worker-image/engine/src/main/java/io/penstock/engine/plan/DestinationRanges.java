package io.penstock.engine.plan;

import io.penstock.engine.slice.KeyRange;
import io.penstock.engine.slice.Slice;
import io.penstock.engine.spi.StoredRows;
import io.penstock.engine.value.ColumnPair;
import io.penstock.engine.value.ValueType;
import io.penstock.job.ValueRules;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds where each slice's rows are in their destination. */
public record DestinationRanges(TableCopy copy, StoredRows written, ValueRules rules) {
  private static final Pattern WALL_CLOCK = Pattern.compile("\\d{4}-\\d\\d-\\d\\d[ \\d:.]*");

  /** Some slices, and the range of the destination's own columns in which their rows are. */
  public record Section(List<Slice.Extent> slices, KeyRange range) {}

  /**
   * For each of a table's slices, a range of the destination's own columns; nothing unless all have
   * one.
   */
  public Optional<List<KeyRange>> of(List<Slice.Extent> slices) {
    List<KeyRange> ranges =
        slices.stream()
            .flatMap(slice -> inDestination(slice.range()).stream())
            .filter(range -> slices.size() == 1 || !range.key().isEmpty())
            .filter(range -> written.findsRangesOf(range.key()))
            // Source rows of one unique key have become one row, which must lie in one range.
            .filter(
                range ->
                    written.uniqueKey().isEmpty() || written.uniqueKey().containsAll(range.key()))
            .toList();
    boolean oneTable =
        slices.stream().map(slice -> slice.datastore() + "/" + slice.origin()).distinct().count()
            == 1;
    return Optional.of(ranges).filter(all -> oneTable && all.size() == slices.size());
  }

  /**
   * One section for each slice where its bounds mean the same in the destination, and otherwise one
   * for all.
   */
  public List<Section> sections(List<Slice.Extent> slices) {
    return of(slices)
        .filter(ranges -> !ranges.isEmpty())
        .map(
            ranges ->
                IntStream.range(0, slices.size())
                    .mapToObj(index -> new Section(List.of(slices.get(index)), ranges.get(index)))
                    .toList())
        .orElse(List.of(new Section(slices, KeyRange.EVERYTHING)));
  }

  private Optional<KeyRange> inDestination(KeyRange range) {
    List<String> names = new ArrayList<>();
    for (int part = 0; part < range.key().size(); part++) {
      int index = part;
      List<String> bounds =
          Stream.of(range.from(), range.to())
              .filter(bound -> bound.size() > index)
              .map(bound -> bound.get(index))
              .toList();
      Optional<ColumnPair> pair =
          copy.pairOf(copy.source().origins().get(range.key().get(part)))
              .filter(each -> sortsAlike(each, bounds));
      if (pair.isEmpty()) {
        return Optional.empty();
      }
      names.add(pair.get().target().name());
    }
    return Optional.of(new KeyRange(names, "", range.from(), range.to(), range.nulls()));
  }

  /**
   * Texts and UUIDs sort differently from server to server, and a conversion could move a value
   * across a bound.
   */
  private boolean sortsAlike(ColumnPair pair, List<String> bounds) {
    ValueType from = pair.source().type();
    ValueType to = pair.target().type();
    if (from instanceof ValueType.Int) {
      return to instanceof ValueType.Decimal decimal
          ? decimal.scale() >= 0
          : to instanceof ValueType.Int type
              && bounds.stream()
                  .map(BigInteger::new)
                  .allMatch(
                      bound ->
                          bound.compareTo(type.min()) >= 0 && bound.compareTo(type.max()) <= 0);
    }
    if (from instanceof ValueType.Binary bytes) {
      return bytes.maxBytes() == ValueType.UNLIMITED
          && !bytes.structured()
          && pair.source().declaredType().equals(pair.target().declaredType());
    }
    boolean wallClock =
        (from instanceof ValueType.Date && to instanceof ValueType.Date)
            || (from instanceof ValueType.Timestamp one
                && to instanceof ValueType.Timestamp other
                && !one.zoned()
                && !other.zoned()
                && one.precision() <= other.precision());
    return wallClock
        && !rules.zeroDatesToNull()
        && bounds.stream().allMatch(WALL_CLOCK.asMatchPredicate());
  }
}
