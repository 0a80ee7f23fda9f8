package io.penstock.databases.source;

import static java.util.Objects.requireNonNullElse;

import io.penstock.databases.Extraction;
import io.penstock.databases.jdbc.ColumnInfo;
import io.penstock.databases.jdbc.Dialect;
import io.penstock.databases.jdbc.Syntax;
import io.penstock.engine.Failure;
import io.penstock.engine.connector.Memories;
import io.penstock.engine.connector.Memory;
import io.penstock.engine.connector.RowReader;
import io.penstock.engine.rows.Batch;
import io.penstock.engine.value.ValueType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.time.zone.ZoneOffsetTransition;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Bounds an incremental table's rows: from its mark, less the lookback, up to its highest value
 * when the run is planned.
 *
 * @param ownColumn in place of the job's, which may then be of the other kind
 */
record Windows(Extraction.Incremental job, @Nullable String ownColumn) {
  private static final Duration USUAL_LOOKBACK = Duration.ofMinutes(5);
  private static final Pattern TIME =
      Pattern.compile("(\\d{4}-\\d\\d-\\d\\d)(?: (\\d\\d:\\d\\d:\\d\\d(?:\\.\\d+)?)(?:\\+00)?)?");

  /** How a window begins. Slices store these names. */
  private enum Start {
    FIRST_RUN,
    ANY_VALUE,
    AT,
    PAST
  }

  /**
   * The extent is the column, the {@link Start}, the lower bound and the upper; an empty bound
   * stands for no value.
   */
  record Planned(List<String> extent, List<Memory> marks) {
    static final Planned EVERYTHING = new Planned(List.of(), List.of());

    boolean isFromMark() {
      return !extent.isEmpty() && !extent.get(2).isEmpty();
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
    if (ownColumn == null
        && (time
            ? job.lookbackAmount() != null && job.lookbackAmount().signum() > 0
            : job.lookbackTime() != null && !job.lookbackTime().isZero())) {
      throw Failure.mismatch(
          name
              + (time
                  ? " is a time, so lookback needs a unit, as in 5m"
                  : " is a number, so lookback must be a number too"));
    }
    return column;
  }

  Planned plan(Part part, String target, Memories memories, boolean alreadyCopied) {
    if (job.backfill()) {
      return Planned.EVERYTHING;
    }
    SourceQuery query = part.query();
    ColumnInfo column = columnOf(query);
    String id = Memory.id(part.datastore(), query.name(), column.name(), target);
    String mark = memories.recall(List.of(id)).get(id);
    if (alreadyCopied) {
      return mark == null
          ? Planned.EVERYTHING
          : new Planned(List.of(column.name(), Start.ANY_VALUE.name(), "", mark), List.of());
    }
    String highest = highest(part, column, List.of());
    String next =
        later(
            column,
            mark,
            isTime(column)
                ? latestPast(part, column, highest)
                : highest.matches("[-\\d.]+") ? highest : "");
    BigDecimal amount = requireNonNullElse(job.lookbackAmount(), BigDecimal.ZERO);
    Start start =
        mark == null
            ? Start.FIRST_RUN
            : isTime(column) || amount.signum() > 0 || !isUnique(query, column)
                ? Start.AT
                : Start.PAST;
    String lower =
        mark == null
            ? ""
            : isTime(column)
                ? lookBack(column, mark)
                : lookBack(column, new BigDecimal(mark).subtract(amount));
    return new Planned(
        List.of(column.name(), start.name(), lower, highest),
        next.isEmpty() ? List.of() : List.of(new Memory(id, query.name(), column.name(), next)));
  }

  static String condition(Syntax syntax, SourceQuery query, List<String> extent) {
    ColumnInfo column = query.column("incremental column", extent.get(0));
    String name = syntax.quote(column.name());
    String upTo =
        extent.get(3).isEmpty()
            ? "1 = 0"
            : name + " <= " + syntax.keyLiteral(extent.get(3), column.type());
    return switch (Start.valueOf(extent.get(1))) {
      case FIRST_RUN -> "(" + upTo + " OR " + syntax.isNull(name) + ")";
      case ANY_VALUE -> upTo;
      case AT -> name + " >= " + syntax.keyLiteral(extent.get(2), column.type()) + " AND " + upTo;
      case PAST -> name + " > " + syntax.keyLiteral(extent.get(2), column.type()) + " AND " + upTo;
    };
  }

  /**
   * A row that is dated in the future must not take the mark there, or all rows until then would be
   * missed.
   */
  private String latestPast(Part part, ColumnInfo column, String highest) {
    LocalDateTime now =
        LocalDateTime.now(isZoned(column) ? ZoneOffset.UTC : job.zone())
            .truncatedTo(ChronoUnit.MICROS);
    if (highest.isEmpty() || time(highest).filter(time -> !time.isAfter(now)).isPresent()) {
      return highest;
    }
    Syntax syntax = part.pool().dialect().syntax();
    String latest =
        highest(
            part,
            column,
            List.of(
                syntax.quote(column.name())
                    + " <= "
                    + syntax.keyLiteral(spell(column, now), column.type())));
    return time(latest).isPresent() ? latest : "";
  }

  private String lookBack(ColumnInfo column, String mark) {
    LocalDateTime time = time(mark).orElseThrow();
    Duration lookback =
        job.lookbackTime() != null
            ? job.lookbackTime()
            : job.lookbackAmount() != null && job.lookbackAmount().signum() == 0
                ? Duration.ZERO
                : USUAL_LOOKBACK;
    // In the hour that the clocks repeat, later rows have earlier times.
    ZoneOffsetTransition change =
        isZoned(column) ? null : job.zone().getRules().getTransition(time);
    LocalDateTime byTheClock =
        (change != null && change.isOverlap() ? change.getDateTimeAfter() : time).minus(lookback);
    // Across the hour that they skip, rows just before have much earlier times.
    LocalDateTime elapsed =
        isZoned(column) ? byTheClock : time.atZone(job.zone()).minus(lookback).toLocalDateTime();
    return spell(column, elapsed.isBefore(byTheClock) ? elapsed : byTheClock);
  }

  /** Otherwise more rows may yet get the mark's own value. */
  private static boolean isUnique(SourceQuery query, ColumnInfo column) {
    return query.storedTable().stream()
        .flatMap(table -> table.indexes().stream())
        .anyMatch(index -> index.unique() && index.columns().equals(List.of(column.name())));
  }

  private static String lookBack(ColumnInfo column, BigDecimal bound) {
    return column.type() instanceof ValueType.Int range
        ? bound.setScale(0, RoundingMode.FLOOR).toBigInteger().max(range.min()).toString()
        : bound.toPlainString();
  }

  /** A mark never moves back, though the rows at the top may be deleted. */
  private static String later(ColumnInfo column, @Nullable String mark, String candidate) {
    if (mark == null || candidate.isEmpty()) {
      return requireNonNullElse(mark, candidate);
    }
    int order =
        isTime(column)
            ? time(candidate).orElseThrow().compareTo(time(mark).orElseThrow())
            : new BigDecimal(candidate).compareTo(new BigDecimal(mark));
    return order > 0 ? candidate : mark;
  }

  private static String highest(Part part, ColumnInfo column, List<String> conditions) {
    Dialect dialect = part.pool().dialect();
    String sql =
        part.query()
            .filtered(
                dialect
                    .syntax()
                    .forReading(
                        "max(" + dialect.syntax().quote(column.name()) + ")", column.column()),
                "",
                conditions);
    Batch row = new Batch(1);
    try (RowReader reader =
        part.pool()
            .with(
                "finding the incremental bound",
                session ->
                    SliceReader.open(
                        part.pool(),
                        sql,
                        (same, query) ->
                            dialect.bulk().read(same, query, List.of(column.column()))))) {
      reader.appendRow(row);
      reader.appendRow(row);
    }
    return requireNonNullElse(row.value(0, 0), "");
  }

  private static Optional<LocalDateTime> time(String text) {
    Matcher parts = TIME.matcher(text);
    try {
      return parts.matches()
          ? Optional.of(
              LocalDateTime.parse(
                  parts.group(1) + "T" + requireNonNullElse(parts.group(2), "00:00")))
          : Optional.empty();
    } catch (DateTimeParseException zeroDate) {
      return Optional.empty();
    }
  }

  private static String spell(ColumnInfo column, LocalDateTime time) {
    return column.type() instanceof ValueType.Date
        ? time.toLocalDate().toString()
        : DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time).replace('T', ' ');
  }

  private static boolean isTime(ColumnInfo column) {
    return column.type() instanceof ValueType.Date || column.type() instanceof ValueType.Timestamp;
  }

  private static boolean isZoned(ColumnInfo column) {
    return column.type() instanceof ValueType.Timestamp timestamp && timestamp.zoned();
  }
}
