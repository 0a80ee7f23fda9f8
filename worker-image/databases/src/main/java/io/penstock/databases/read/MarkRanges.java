package io.penstock.databases.read;

import static java.util.Objects.requireNonNullElse;

import io.penstock.databases.dialect.ColumnInfo;
import io.penstock.databases.dialect.Syntax;
import io.penstock.engine.Failure;
import io.penstock.engine.Json;
import io.penstock.engine.slice.Checkpoint;
import io.penstock.engine.slice.Slice.MarkRange;
import io.penstock.engine.spi.JobState;
import io.penstock.engine.spi.SourceTable;
import io.penstock.engine.value.ValueType;
import io.penstock.job.Digests;
import io.penstock.job.Input;
import io.penstock.job.Reason;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Bounds an incremental table's rows: from its mark, less the lookback, up to its highest value
 * when the run is planned.
 *
 * @param ownColumn in place of the job's, which may then be of the other kind
 */
record MarkRanges(Input.Incremental job, @Nullable String ownColumn, ZoneId zone) {
  private static final Duration USUAL_LOOKBACK = Duration.ofMinutes(5);

  /** One table's range, unless all its rows are read, and how to find what holds after it. */
  record Planned(@Nullable MarkRange range, Supplier<SourceTable.Marks> marks) {
    Planned(@Nullable MarkRange range) {
      this(range, () -> new SourceTable.Marks(List.of(), List.of()));
    }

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

  /** A mark that is {@code voided} says why. */
  Planned plan(
      Part part,
      String target,
      @Nullable JobState state,
      @Nullable String voided,
      boolean alreadyCopied) {
    if (job.backfill()) {
      return new Planned(null);
    }
    SourceQuery query = part.query();
    ColumnInfo column = columnOf(query);
    String fallback = fallbackOf(query, column);
    Checkpoint unset =
        new Checkpoint(
            Checkpoint.id(part.datastore(), query.name(), column.name(), target),
            query.name(),
            column.name(),
            "");
    Map<String, String> stored =
        state == null ? Map.of() : state.recall(List.of(unset.id(), basisId(unset)));
    MarkBasis basis =
        Optional.ofNullable(stored.get(basisId(unset)))
            .map(json -> Json.read(json, MarkBasis::read))
            .orElse(null);
    String earlier = StringUtils.defaultIfEmpty(stored.get(unset.id()), null);
    Optional<String> why = Optional.ofNullable(voided).or(() -> otherSource(part, basis));
    if (alreadyCopied) {
      return new Planned(
          earlier == null || why.isPresent()
              ? null
              : new MarkRange(column.name(), MarkRange.Start.ANY_VALUE, "", earlier, fallback));
    }
    if (part.database().context().job().appendsByMarks()) {
      for (String cause : why.filter(each -> earlier != null).stream().toList()) {
        throw Failure.permanent(
            Reason.SourceChanged,
            query.name()
                + " would be added again from the start, since "
                + cause
                + "; to go on from the mark, undo that change or set the Datastore's movedFrom, or"
                + " else set a new incremental.stateKey and an empty destination");
      }
      return planOnce(part, column, unset, earlier, why.isPresent() ? null : basis);
    }
    MarkScale scale = scaleOf(query, column, false);
    List<String> top = part.highest(column, fallback, null);
    if (why.isEmpty() && earlier != null && scale.hasGoneBack(top, earlier)) {
      why = Optional.of("its highest " + column.name() + " is below the mark");
    }
    List<String> notes = new ArrayList<>();
    Landmarks before = basis == null || why.isPresent() ? Landmarks.NONE : basis.landmarks();
    Landmarks now = before.now(part, column);
    Optional<String> unchanged =
        before.haveMoved(now) ? before.highestUnchanged(now) : Optional.empty();
    if (before.haveMoved(now) && unchanged.isEmpty()) {
      why = Optional.of("its rows below the mark have changed");
    }
    UnaryOperator<String> back =
        value ->
            unchanged
                .filter(lower -> !value.isEmpty() && scale.compare(lower, value) < 0)
                .orElse(value);
    String mark = why.isPresent() || earlier == null ? null : back.apply(earlier);
    if (mark != null && !mark.equals(earlier)) {
      notes.add(
          query.name()
              + " is read again from "
              + mark
              + ", since rows below its mark have changed");
    }
    why.filter(each -> earlier != null)
        .ifPresent(each -> notes.add(query.name() + " is read from the start, since " + each));
    if (fallback.isEmpty() && part.hasNulls(column, "")) {
      notes.add(
          "each run reads all rows of "
              + query.name()
              + " whose "
              + column.name()
              + " is NULL; source.incremental.fallbackColumn saves that");
    }
    // Runs of format 1 passed over the rows with NULL.
    MarkRange range =
        new MarkRange(
            column.name(),
            mark == null
                ? MarkRange.Start.FIRST_RUN
                : scale.mayRepeat() ? MarkRange.Start.AT : MarkRange.Start.PAST,
            mark == null ? "" : scale.lookBack(mark),
            top.isEmpty() ? "" : top.get(0),
            basis == null ? "" : fallback);
    Optional<String> seen = scale.markOf(top, limit -> part.highest(column, fallback, limit));
    MarkBasis valid =
        why.isPresent() || basis == null
            ? null
            : basis.waitingFor(back.apply(basis.pending()), basis.open(), basis.timed());
    // Reading rows again is harmless only where they update those that are there.
    boolean watches =
        scale instanceof MarkScale.NumberScale numbers
            && numbers.unique()
            && part.database().context().job().destination().mode().updates();
    MarkBasis fresh =
        new MarkBasis(
            part.horizon().server(),
            selectionOf(part),
            seen.orElse(""),
            Set.of(),
            false,
            seen.filter(value -> watches)
                .map(value -> Landmarks.below(part, column, value, top))
                .orElse(Landmarks.NONE));
    return new Planned(
        range, () -> advance(part, unset, scale, Optional.ofNullable(mark), valid, fresh, notes));
  }

  /**
   * The rows from one mark to the next, where none may be read twice. So the next mark is a value
   * that no row can still get.
   */
  private Planned planOnce(
      Part part,
      ColumnInfo column,
      Checkpoint unset,
      @Nullable String earlier,
      @Nullable MarkBasis basis) {
    SourceQuery query = part.query();
    String fallback = fallbackOf(query, column);
    if (part.hasNulls(column, fallback)) {
      throw Failure.mismatch(
          "each run would add the rows of "
              + query.name()
              + " whose "
              + column.name()
              + " is NULL or a zero date; set source.incremental.fallbackColumn to a column that"
              + " they have, or leave them out in source.where");
    }
    MarkScale scale = scaleOf(query, column, job.lookback() != null);
    List<String> top = part.highest(column, fallback, null);
    String closed =
        scale
            .markOf(top, limit -> part.highest(column, fallback, limit))
            .flatMap(seen -> scaleOf(query, column, false).closedUpTo(seen, job.lookback() != null))
            .orElse("");
    MarkBasis fresh =
        new MarkBasis(
            part.horizon().server(), selectionOf(part), closed, Set.of(), false, Landmarks.NONE);
    List<Checkpoint> marks =
        advance(part, unset, scale, Optional.ofNullable(earlier), basis, fresh, List.of())
            .checkpoints();
    String upper = marks.get(0).value();
    List<String> notes = new ArrayList<>();
    if (!top.isEmpty() && earlier != null && scale.hasGoneBack(top, earlier)) {
      notes.add(
          "the highest "
              + column.name()
              + " of "
              + query.name()
              + " is below the mark, and rows up to the mark are not read again");
    } else if (!top.isEmpty() && !top.get(0).equals(upper) && !top.get(0).equals(earlier)) {
      notes.add(
          "the newest rows of "
              + query.name()
              + " wait for a later run, "
              + (closed.isEmpty() || (!upper.isEmpty() && scale.compare(closed, upper) <= 0)
                  ? "since rows may still come among them; source.incremental.lookback says how"
                      + " late"
                  : "behind the source's open transactions; on MySQL the login needs PROCESS to see"
                      + " those"));
    }
    return new Planned(
        new MarkRange(
            column.name(),
            earlier == null ? MarkRange.Start.FIRST_RUN : MarkRange.Start.PAST,
            requireNonNullElse(earlier, ""),
            upper,
            fallback),
        () -> new SourceTable.Marks(marks, notes));
  }

  /** The mark moves to a value only once no transaction can commit a row below it. */
  private SourceTable.Marks advance(
      Part part,
      Checkpoint unset,
      MarkScale scale,
      Optional<String> mark,
      @Nullable MarkBasis basis,
      MarkBasis fresh,
      List<String> notes) {
    Optional<String> seen = Optional.of(fresh.pending()).filter(value -> !value.isEmpty());
    Horizon.Open open = part.horizon().open();
    List<String> safe = new ArrayList<>(mark.stream().toList());
    MarkBasis next = fresh.waitingFor(fresh.pending(), open.names(), !open.known());
    List<String> allNotes = new ArrayList<>(notes);
    if (open.known() ? open.names().isEmpty() : job.lookback() != null) {
      seen.ifPresent(safe::add);
      next = fresh.waitingFor("", Set.of(), false);
    } else {
      if (basis != null && basis.isSettled(open)) {
        safe.add(basis.pending());
      } else if (basis != null && !basis.pending().isEmpty() && basis.timed() == next.timed()) {
        next = fresh.waitingFor(basis.pending(), basis.open(), basis.timed());
      }
      if (!open.known()) {
        seen.flatMap(value -> scale.earlierBy(value, Horizon.LONGEST_TRANSACTION))
            .ifPresent(safe::add);
      }
      allNotes.add(
          open.known()
              ? "the marks wait for an open transaction of the source, so the next run reads some"
                  + " rows again"
              : "the source does not show its open transactions, so the marks stay an hour behind;"
                  + " on MySQL grant the login PROCESS, or set source.incremental.lookback");
    }
    // A mark never moves back, though the rows at the top may be deleted.
    String highest = safe.stream().max(scale).orElse("");
    return new SourceTable.Marks(
        List.of(
            new Checkpoint(unset.id(), unset.subject(), unset.column(), highest),
            new Checkpoint(basisId(unset), unset.subject(), "", next.write())),
        allNotes);
  }

  private static Optional<String> otherSource(Part part, @Nullable MarkBasis basis) {
    if (basis != null
        && !part.horizon().server().isSameAs(basis.server(), part.database().server().location())) {
      return Optional.of("its mark was made on another server, " + basis.server().address());
    }
    return Optional.of("its mark was made for another database or filter")
        .filter(why -> basis != null && !basis.selection().equals(selectionOf(part)));
  }

  private static String selectionOf(Part part) {
    return Digests.of(
        Json.write(
            Arrays.asList(
                part.database().server().location().database(),
                part.selection().where(),
                part.selection().relation() instanceof Input.Query query ? query.sql() : null)));
  }

  private static String basisId(Checkpoint mark) {
    return Digests.of(mark.id() + " basis");
  }

  private String fallbackOf(SourceQuery query, ColumnInfo column) {
    if (job.fallbackColumn() == null || ownColumn != null) {
      return "";
    }
    ColumnInfo fallback = query.column("fallbackColumn", job.fallbackColumn());
    if (!fallback.type().equals(column.type())) {
      throw Failure.mismatch(
          String.format(
              "fallbackColumn %s (%s) must have the type of the incremental column %s (%s)",
              fallback.name(),
              fallback.column().declaredType(),
              column.name(),
              column.column().declaredType()));
    }
    return fallback.name();
  }

  private MarkScale scaleOf(SourceQuery query, ColumnInfo column, boolean trustsZone) {
    if (isTime(column)) {

      boolean zoned = column.type() instanceof ValueType.Timestamp timestamp && timestamp.zoned();
      return new MarkScale.TimeScale(
          column.type() instanceof ValueType.Date,
          lookback(true)
              .map(seconds -> Duration.ofSeconds(seconds.longValue()))
              .orElse(USUAL_LOOKBACK),
          zoned ? ZoneOffset.UTC : zone,
          trustsZone || zoned || !zone.normalized().equals(ZoneOffset.UTC),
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

  /**
   * A snapshot bounds the rows by itself, and its children need the parents that have changed since
   * the plan.
   */
  static String condition(MarkRange range, Syntax syntax, SourceQuery query, boolean inSnapshot) {
    ColumnInfo column = query.column("incremental column", range.column());
    String name = syntax.quote(column.name());
    boolean open = inSnapshot && range.start() != MarkRange.Start.ANY_VALUE;
    String within = within(range, open, syntax, name, column.type());
    if (!syntax.mayBeUnset(column.column())) {
      return within;
    }
    String fallback = syntax.quote(range.fallback());
    return "("
        + within
        + " OR "
        + syntax.isUnset(name, column.type())
        + (range.fallback().isEmpty()
            ? ""
            : " AND ("
                + within(range, open, syntax, fallback, column.type())
                + " OR "
                + syntax.isUnset(fallback, column.type())
                + ")")
        + ")";
  }

  private static String within(
      MarkRange range, boolean open, Syntax syntax, String name, ValueType type) {
    String planned =
        range.upper().isEmpty() ? "1 = 0" : name + " <= " + syntax.keyLiteral(range.upper(), type);
    String upTo = open ? name + " IS NOT NULL" : planned;
    return switch (range.start()) {
      case FIRST_RUN, ANY_VALUE -> upTo;
      case AT -> name + " >= " + syntax.keyLiteral(range.lower(), type) + " AND " + upTo;
      case PAST -> name + " > " + syntax.keyLiteral(range.lower(), type) + " AND " + upTo;
    };
  }
}
