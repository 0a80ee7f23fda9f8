package io.penstock.databases.read;

import static java.util.Objects.requireNonNullElse;

import io.penstock.databases.dialect.ColumnInfo;
import io.penstock.databases.dialect.Syntax;
import io.penstock.engine.Failure;
import io.penstock.engine.slice.Checkpoint;
import io.penstock.engine.slice.Slice.MarkRange;
import io.penstock.engine.spi.JobState;
import io.penstock.engine.value.ValueType;
import io.penstock.job.Input;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Bounds an incremental table's rows: from its mark, less the lookback, up to its highest value
 * when the run is planned.
 *
 * @param ownColumn in place of the job's, which may then be of the other kind
 */
record MarkRanges(Input.Incremental job, @Nullable String ownColumn, ZoneId zone) {
  private static final Duration USUAL_LOOKBACK = Duration.ofMinutes(5);

  /** A range, unless all rows are read, and the mark that holds after it. */
  record Planned(@Nullable MarkRange range, List<Checkpoint> marks) {
    static final Planned EVERYTHING = new Planned(null, List.of());

    boolean isFromMark() {
      return range != null && range.isFromMark();
    }
  }

  ColumnInfo columnOf(SourceQuery query) {
    ColumnInfo column =
        query.column("incremental column", requireNonNullElse(ownColumn, job.column()));
    boolean time = isTime(column);
    String name =
        "the incremental column " + column.name() + " (" + column.column().declaredType() + ")";
    if (!time
        && !(column.type() instanceof ValueType.Int
            || column.type() instanceof ValueType.Decimal)) {
      throw Failure.mismatch(name + " must be a date, a timestamp, an integer or a decimal");
    }
    if (ownColumn == null && job.lookback() != null && lookback(time).isEmpty()) {
      throw Failure.mismatch(
          name
              + (time
                  ? " is a time, so lookback needs a unit, as in 5m"
                  : " is a number, so lookback must be a number too"));
    }
    return column;
  }

  Planned plan(Part part, String target, @Nullable JobState state, boolean alreadyCopied) {
    if (job.backfill()) {
      return Planned.EVERYTHING;
    }
    SourceQuery query = part.query();
    ColumnInfo column = columnOf(query);
    String id = Checkpoint.id(part.datastore(), query.name(), column.name(), target);
    String mark = state == null ? null : state.recall(List.of(id)).get(id);
    if (alreadyCopied) {
      return mark == null
          ? Planned.EVERYTHING
          : new Planned(
              new MarkRange(column.name(), MarkRange.Start.ANY_VALUE, "", mark), List.of());
    }
    MarkScale scale = scaleOf(query, column);
    String highest = part.highest(column, null);
    // A mark never moves back, though the rows at the top may be deleted.
    Optional<String> next =
        Stream.concat(
                Stream.ofNullable(mark),
                scale.markOf(highest, limit -> part.highest(column, limit)).stream())
            .max(scale);
    MarkRange.Start start = scale.mayRepeat() ? MarkRange.Start.AT : MarkRange.Start.PAST;
    return new Planned(
        mark == null
            ? new MarkRange(column.name(), MarkRange.Start.FIRST_RUN, "", highest)
            : new MarkRange(column.name(), start, scale.lookBack(mark), highest),
        next.map(value -> new Checkpoint(id, query.name(), column.name(), value)).stream()
            .toList());
  }

  private MarkScale scaleOf(SourceQuery query, ColumnInfo column) {
    if (isTime(column)) {

      boolean zoned = column.type() instanceof ValueType.Timestamp timestamp && timestamp.zoned();
      return new MarkScale.TimeScale(
          column.type() instanceof ValueType.Date,
          lookback(true)
              .map(seconds -> Duration.ofSeconds(seconds.longValue()))
              .orElse(USUAL_LOOKBACK),
          zoned ? ZoneOffset.UTC : zone,
          Instant.now());
    }
    boolean unique =
        query.storedTable().stream()
            .flatMap(table -> table.indexes().stream())
            .anyMatch(index -> index.unique() && index.columns().equals(List.of(column.name())));
    return new MarkScale.NumberScale(
        column.type(), lookback(false).orElse(BigDecimal.ZERO), unique);
  }

  /** The job's, if it is of the column's kind. Zero is of both. */
  private Optional<BigDecimal> lookback(boolean ofTime) {
    return Optional.ofNullable(job.lookback())
        .filter(each -> each.inSeconds() == ofTime || each.amount().signum() == 0)
        .map(Input.Lookback::amount);
  }

  private static boolean isTime(ColumnInfo column) {
    return column.type() instanceof ValueType.Date || column.type() instanceof ValueType.Timestamp;
  }

  static String condition(MarkRange range, Syntax syntax, SourceQuery query) {
    String lower = range.lower();
    String upper = range.upper();
    ColumnInfo info = query.column("incremental column", range.column());
    String name = syntax.quote(info.name());
    String upTo = upper.isEmpty() ? "1 = 0" : name + " <= " + syntax.keyLiteral(upper, info.type());
    return switch (range.start()) {
      case FIRST_RUN -> "(" + upTo + " OR " + syntax.isNull(name) + ")";
      case ANY_VALUE -> upTo;
      case AT -> name + " >= " + syntax.keyLiteral(lower, info.type()) + " AND " + upTo;
      case PAST -> name + " > " + syntax.keyLiteral(lower, info.type()) + " AND " + upTo;
    };
  }
}
