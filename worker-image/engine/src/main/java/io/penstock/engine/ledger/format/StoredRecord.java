package io.penstock.engine.ledger.format;

import static io.penstock.engine.Json.list;
import static io.penstock.engine.Json.object;
import static io.penstock.engine.Json.optional;
import static io.penstock.engine.Json.text;
import static io.penstock.engine.Json.texts;
import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.databind.JsonNode;
import io.penstock.engine.Failure;
import io.penstock.engine.Json;
import io.penstock.engine.run.Attempt;
import io.penstock.engine.run.Committed;
import io.penstock.engine.run.RunRecord;
import io.penstock.job.Counts;
import io.penstock.job.Reason;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.TreeSet;

/** A run's record. Format 1 spread it over columns or file names, which each store migrates. */
public final class StoredRecord {
  public static final int FORMAT = 2;

  private StoredRecord() {}

  public static void checkFormat(int format) {
    if (format > FORMAT) {
      throw Failure.permanent(
          Reason.LedgerUnavailable,
          "this run's ledger has format " + format + ", from a newer Penstock; upgrade");
    }
  }

  public static String write(RunRecord run) {
    RunRecord.Verdict failure = run.failure();
    RunRecord.Result result = run.result();
    RunRecord.Snapshot snapshot = run.snapshot();
    Map<Integer, Object> carried = new TreeMap<>();
    run.carried().forEach((table, counts) -> carried.put(table, of(counts)));
    return Json.write(
        object(
            "format",
            FORMAT,
            "key",
            run.key(),
            "attempts",
            run.attempts().stream()
                .map(each -> List.of(each.owner(), each.number(), each.tag()))
                .toList(),
            "steps",
            run.steps(),
            "stepStarted",
            run.stepStarted(),
            "failure",
            failure == null
                ? null
                : object(
                    "reason",
                    failure.reason().name(),
                    "message",
                    failure.message(),
                    "dirty",
                    failure.dirty()),
            "result",
            result == null
                ? null
                : object("finishedBy", result.finishedBy(), "rowsRemain", result.rowsRemain()),
            "committed",
            of(run.committed()),
            "carried",
            carried,
            "started",
            Objects.toString(run.times().start(), null),
            "latest",
            Objects.toString(run.times().latest(), null),
            "ending",
            Objects.toString(run.times().ending(), null),
            "snapshot",
            snapshot == null
                ? null
                : object(
                    "attempt",
                    snapshot.attempt(),
                    "datastore",
                    snapshot.datastore(),
                    "token",
                    snapshot.token(),
                    "state",
                    snapshot.state(),
                    "time",
                    snapshot.time(),
                    "note",
                    snapshot.note(),
                    "position",
                    snapshot.position())));
  }

  public static RunRecord read(JsonNode run) {
    checkFormat(run.required("format").asInt());
    return new RunRecord(
        text(run, "key"),
        list(
            run,
            "attempts",
            each ->
                new Attempt(
                    each.required(0).asText(),
                    each.required(1).asInt(),
                    each.required(2).asText())),
        new TreeSet<>(texts(run, "steps")),
        optional(run, "stepStarted", JsonNode::asText),
        optional(
            run,
            "failure",
            failure ->
                new RunRecord.Verdict(
                    Reason.valueOf(text(failure, "reason")),
                    text(failure, "message"),
                    failure.required("dirty").asLong())),
        optional(
            run,
            "result",
            result ->
                new RunRecord.Result(
                    text(result, "finishedBy"), result.required("rowsRemain").asBoolean())),
        committed(run.required("committed")),
        run.required("carried")
            .propertyStream()
            .collect(
                toMap(
                    table -> Integer.valueOf(table.getKey()),
                    table -> committed(table.getValue()))),
        optional(
            run,
            "snapshot",
            each ->
                new RunRecord.Snapshot(
                    text(each, "attempt"),
                    text(each, "datastore"),
                    text(each, "token"),
                    text(each, "state"),
                    text(each, "time"),
                    text(each, "note"),
                    each.path("position").asText())),
        new RunRecord.Times(
            optional(run, "started", time -> Instant.parse(time.asText())),
            optional(run, "latest", time -> Instant.parse(time.asText())),
            optional(run, "ending", reason -> Reason.valueOf(reason.asText()))));
  }

  /** The slices, and then the counts. */
  public static List<Long> of(Committed done) {
    Counts counts = done.counts();
    return List.of(
        (long) done.slices(),
        counts.written(),
        counts.dirty(),
        counts.skipped(),
        counts.bytes(),
        counts.zeroDates(),
        counts.nulCharacters(),
        counts.excessPrecision(),
        counts.unchanged(),
        counts.deferred(),
        counts.deleted());
  }

  public static Committed committed(List<Long> at) {
    return new Committed(
        at.get(0).intValue(),
        new Counts(
            at.get(1),
            at.get(2),
            at.get(3),
            at.get(4),
            at.get(5),
            at.get(6),
            at.get(7),
            at.get(8),
            at.get(9),
            at.get(10)));
  }

  static Committed committed(JsonNode numbers) {
    return committed(numbers.valueStream().map(JsonNode::asLong).toList());
  }
}
