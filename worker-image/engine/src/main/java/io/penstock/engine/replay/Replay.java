package io.penstock.engine.replay;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.penstock.engine.compare.RowDigest;
import io.penstock.engine.compare.RowDigester;
import io.penstock.engine.copy.Bisection;
import io.penstock.engine.copy.Loaded;
import io.penstock.engine.ledger.Ledger;
import io.penstock.engine.plan.ColumnMatching;
import io.penstock.engine.rejects.Reject;
import io.penstock.engine.rejects.SavedReject;
import io.penstock.engine.rows.Batch;
import io.penstock.engine.rows.Bytes;
import io.penstock.engine.rows.Undecodable;
import io.penstock.engine.run.RunPlan;
import io.penstock.engine.run.WorkerContext;
import io.penstock.engine.runtime.WorkerRuntime;
import io.penstock.engine.schema.SourceSchema;
import io.penstock.engine.spi.Destination;
import io.penstock.engine.spi.LateRejects;
import io.penstock.engine.spi.RejectStore;
import io.penstock.engine.spi.RowWriter;
import io.penstock.engine.spi.TableWriter;
import io.penstock.engine.value.Cause;
import io.penstock.engine.value.Column;
import io.penstock.engine.value.ColumnPair;
import io.penstock.engine.value.Refusal;
import io.penstock.engine.value.RowMapper;
import io.penstock.engine.value.ValueType;
import io.penstock.engine.value.ValueType.Calendar;
import io.penstock.job.Counts;
import io.penstock.job.ValueRules;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.function.ObjLongConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Loads corrected rejects through the same checks and mode as the run, each at most once. */
public final class Replay implements LateRejects {
  private static final int ROWS_AT_A_TIME = 500;

  /** A corrected row, with its values in the order of the plan's columns. */
  public record Correction(long line, String id, List<@Nullable String> values) {}

  /** What became of the corrections. */
  public record Result(long loaded, long loadedBefore, long refused) {}

  private final RunPlan.Table plan;
  private final IntPredicate ownSlices;
  private final WorkerRuntime runtime;
  private final RowMapper mapper;
  private final RowDigester digester;
  private final List<ColumnPair> columns;
  private final ObjLongConsumer<String> onRefusal;
  private final Set<String> seen = new HashSet<>();

  /** The line of each correction that has not been refused. */
  private final Map<String, Long> lineById = new LinkedHashMap<>();

  /** The ids of the written corrections, by their rows' digests. */
  private final Map<Long, Deque<String>> idsByDigest = new HashMap<>();

  private long skipped;
  private long loadedBefore;
  private long refused;

  private Replay(
      WorkerContext context,
      Destination destination,
      RunPlan run,
      int index,
      ObjLongConsumer<String> onRefusal) {
    this.plan = run.tables().get(index);
    List<Column> typed =
        IntStream.range(0, plan.columns().size())
            .mapToObj(
                column ->
                    new Column(
                        plan.columns().get(column),
                        loosestType(plan.forms().get(column)),
                        "text",
                        true))
            .toList();
    SourceSchema corrections =
        new SourceSchema(
            "the corrected rows",
            Set.of(),
            typed,
            Map.of(),
            Set.of(),
            Set.of(),
            true,
            false,
            false,
            List.of());
    this.columns =
        ColumnMatching.match(corrections, destination.table(plan.name()).describe(corrections));
    this.ownSlices = slice -> run.holds(index, slice);
    this.runtime = new WorkerRuntime(context, destination);
    this.mapper = new RowMapper(columns, context.job().rules(), new Bytes());
    this.digester =
        new RowDigester(
            columns, IntStream.range(0, columns.size()).boxed().toList(), 0, ValueRules.EXACT);
    this.onRefusal = onRefusal;
  }

  /**
   * Loads the corrections in one transaction. Those that are still bad are reported, with their
   * line, and stay rejects.
   */
  public static Result load(
      WorkerContext context,
      Destination destination,
      Ledger ledger,
      int table,
      Iterator<Correction> corrections,
      ObjLongConsumer<String> onRefusal) {
    Replay replay = new Replay(context, destination, ledger.plan(), table, onRefusal);
    ledger.amend(
        table,
        () -> {
          try (TableWriter writer = destination.table(replay.plan.name()).amend(replay.columns)) {
            List<Correction> some = new ArrayList<>();
            while (corrections.hasNext()) {
              some.add(corrections.next());
              if (some.size() == ROWS_AT_A_TIME || !corrections.hasNext()) {
                replay.load(some, ledger.rejects(), writer);
                some.clear();
              }
            }
            replay.skipped += writer.settle(replay).skipped();
            writer.prepare();
            ledger.rejects().markReplayed(replay.ids(replay.lineById.keySet().stream()));
            long replayed = replay.lineById.size();
            return Counts.ofRows(replayed - replay.skipped, -replayed, replay.skipped);
          }
        });
    return new Result(replay.lineById.size(), replay.loadedBefore, replay.refused);
  }

  private List<SavedReject.Id> ids(Stream<String> spelled) {
    return spelled
        .flatMap(id -> SavedReject.Id.parse(id).stream())
        .filter(id -> ownSlices.test(id.slice()))
        .toList();
  }

  /** People typed these values, so no type may promise enough for a check to be skipped. */
  private static ValueType loosestType(RunPlan.Form form) {
    return switch (form) {
      case TEXT -> ValueType.ANY_TEXT;
      case SPELLED -> new ValueType.Spelled();
      case BOOLEAN -> new ValueType.Bool();
      case BINARY -> new ValueType.Binary(ValueType.UNLIMITED, false, false);
      case BITS -> new ValueType.Bits(ValueType.UNLIMITED, false, true);
      case INSTANT -> new ValueType.Timestamp(9, true, Calendar.PROLEPTIC);
    };
  }

  private void load(List<Correction> corrections, RejectStore rejects, TableWriter writer) {
    Map<String, SavedReject> saved =
        rejects.find(ids(corrections.stream().map(Correction::id)), plan.columns()).stream()
            .collect(Collectors.toMap(each -> each.id().toString(), each -> each));
    Batch batch = new Batch(columns.size());
    List<String> ids = new ArrayList<>();
    for (Correction correction : corrections) {
      SavedReject original = saved.get(correction.id());
      if (!seen.add(correction.id())) {
        refuse(correction, "an earlier line has the same id");
      } else if (original == null) {
        refuse(correction, "this run has no reject with that id for this table");
      } else if (original.state() == SavedReject.State.Replayed) {
        loadedBefore++;
      } else if (original.state() == SavedReject.State.RolledBack) {
        refuse(
            correction,
            "its slice was rolled back and is read again on resume; mend the row in the source, or"
                + " raise channel.errorLimit and finish the run first");
      } else if (append(correction, original.reject(), batch)) {
        ids.add(correction.id());
        lineById.put(correction.id(), correction.line());
      }
    }
    write(batch, ids, writer);
  }

  private void write(Batch batch, List<String> ids, TableWriter writer) {
    RowMapper.Converted converted = mapper.convert(batch, Map.of());
    RowWriter.Written written =
        Bisection.write(runtime.watched(writer), converted.rows(), Long.MAX_VALUE);
    List<RowDigest> digests = new ArrayList<>();
    digester.ofDestination(converted.rows(), 0, digests::add);
    for (int row = 0; row < digests.size(); row++) {
      if (!written.rejected().containsKey(row) && !written.skipped().get(row)) {
        idsByDigest
            .computeIfAbsent(digests.get(row).values(), digest -> new ArrayDeque<>())
            .add(ids.get(mapper.origin(row)));
      }
    }
    Loaded loaded = Loaded.of(mapper, converted, written);
    loaded.rejected().forEach((row, refusal) -> refuse(ids.get(row), refusal));
    skipped += loaded.counts().skipped();
  }

  @Override
  public void add(Batch rows, Refusal refusal) {
    digester.ofDestination(
        rows, 0, row -> refuse(requireNonNull(idsByDigest.get(row.values())).remove(), refusal));
  }

  @Override
  public boolean areTooMany() {
    return false;
  }

  /** What is printed of a record or of bytes that could not be read would pass for a good row. */
  private Optional<String> unmended(Correction correction, Reject original) {
    boolean edited = false;
    for (int index = 0; index < columns.size(); index++) {
      String name = plan.columns().get(index);
      String before = requireNonNullElse(original.values().get(index), "");
      String now = requireNonNullElse(correction.values().get(index), "");
      boolean atFault =
          name.equals(original.refusal().column())
              && original.refusal().cause() == Cause.InvalidValue;
      // Format 1 saved U+FFFD in place of such bytes.
      if (Undecodable.remainIn(now, before)
          || (atFault && before.contains("\uFFFD") && now.contains("\uFFFD"))) {
        return Optional.of(
            "column "
                + name
                + " still holds bytes that are no text; write the characters that they stand for");
      }
      edited |= !now.equals(before);
    }
    return edited || original.refusal().cause() != Cause.BadRecord
        ? Optional.empty()
        : Optional.of(
            "it is as it was printed, and its record could not be read whole; correct it from the"
                + " file");
  }

  private boolean append(Correction correction, Reject original, Batch batch) {
    Optional<String> unmended = unmended(correction, original);
    if (unmended.isPresent()) {
      refuse(correction, unmended.get());
      return false;
    }
    for (int index = 0; index < columns.size(); index++) {
      String name = plan.columns().get(index);
      String value = correction.values().get(index);
      // A spreadsheet saves "" as an empty cell. That is taken for NULL only in the column that was
      // at fault.
      if (value == null
          && "".equals(original.values().get(index))
          && !name.equals(original.refusal().column())) {
        value = "";
      }
      String spelling =
          switch (plan.forms().get(index)) {
            case BOOLEAN -> "[tf]";
            case BINARY -> "\\\\x(\\p{XDigit}{2})*+";
            case BITS -> "[01]*";
            case TEXT, INSTANT, SPELLED -> null;
          };
      if (value != null && spelling != null && !value.matches(spelling)) {
        batch.dropUnfinishedRow();
        refuse(
            correction,
            "column "
                + name
                + " must be written as it was printed: t or f, \\x and hex digits, or 0s and 1s");
        return false;
      }
      batch.add(value);
    }
    return true;
  }

  private void refuse(Correction correction, String why) {
    refused++;
    onRefusal.accept(why, correction.line());
  }

  private void refuse(String id, Refusal refusal) {
    refused++;
    onRefusal.accept(refusal.summary(), requireNonNull(lineById.remove(id)));
  }
}
