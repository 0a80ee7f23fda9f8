package io.penstock.engine.ledger.format;

import static io.penstock.engine.Json.list;
import static io.penstock.engine.Json.number;
import static io.penstock.engine.Json.object;
import static io.penstock.engine.Json.optional;
import static io.penstock.engine.Json.text;
import static io.penstock.engine.Json.texts;
import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.databind.JsonNode;
import io.penstock.engine.run.Committed;
import io.penstock.engine.run.RunPlan;
import io.penstock.engine.schema.Omission;
import io.penstock.engine.schema.ServerIdentity;
import io.penstock.engine.schema.TableDdl;
import io.penstock.engine.slice.Checkpoint;
import io.penstock.engine.slice.KeyRange;
import io.penstock.engine.slice.Slice;
import io.penstock.engine.slice.Slice.MarkRange;
import io.penstock.engine.slice.Split;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A run's plan and its slices. Format 1 lacks the plan's format and the slices' results. */
public final class StoredPlan {
  private static final int MARK_FIELDS = 4;

  private StoredPlan() {}

  public static Object of(RunPlan plan) {
    return object(
        "fingerprint",
        plan.fingerprint(),
        "format",
        plan.format(),
        "servers",
        plan.servers().entrySet().stream()
            .collect(toMap(Map.Entry::getKey, each -> each.getValue().stored())),
        "limit",
        plan.limit(),
        "note",
        plan.note(),
        "tables",
        plan.tables().stream().map(StoredPlan::of).toList());
  }

  public static RunPlan plan(JsonNode plan) {
    return new RunPlan(
        plan.path("format").asInt(1),
        text(plan, "fingerprint"),
        plan.path("servers")
            .propertyStream()
            .collect(toMap(Map.Entry::getKey, each -> ServerIdentity.read(each.getValue()))),
        list(plan, "tables", StoredPlan::table),
        optional(plan, "limit", limit -> Split.Limit.valueOf(limit.asText())),
        text(plan, "note"));
  }

  /** Its extent is a file's size and version, or else any incremental bounds. */
  public static Object of(Slice slice) {
    String datastore = "";
    List<?> extent = List.of();
    if (slice.extent() instanceof Slice.File file) {
      extent =
          file.jsonAsText()
              ? List.of(file.size(), file.version(), "jsonAsText")
              : List.of(file.size(), file.version());
    } else if (slice.extent() instanceof Slice.Rows rows) {
      MarkRange marks = rows.marks();
      datastore = rows.datastore();
      extent =
          marks == null
              ? extent
              : List.of(
                  marks.column(), marks.start(), marks.lower(), marks.upper(), marks.fallback());
    }
    KeyRange range = slice.extent().range();
    Slice.Result result = slice.result();
    Map<String, @Nullable Object> stored =
        object(
            "number",
            slice.number(),
            "table",
            slice.table(),
            "datastore",
            datastore,
            "origin",
            slice.extent().origin(),
            "range",
            object(
                "key",
                range.key(),
                "order",
                range.order(),
                "from",
                range.from(),
                "to",
                range.to(),
                "nulls",
                range.nulls()),
            "extent",
            extent,
            "loads",
            slice.loads().map(StoredPlan::of).orElse(null),
            "result",
            result == null
                ? null
                : object(
                    "counts",
                    StoredRecord.of(new Committed(1, result.counts())),
                    "digest",
                    result.digest()));
    if (slice.extent() instanceof Slice.File file && file.span() != null) {
      stored.put("span", of(file.span()));
    }
    return stored;
  }

  private static Object of(Slice.Span span) {
    return object(
        "head",
        span.head(),
        "from",
        span.from(),
        "to",
        span.to(),
        "first",
        span.first(),
        "end",
        span.end(),
        "digest",
        span.digest(),
        "settings",
        span.settings());
  }

  private static Slice.Span span(JsonNode span) {
    return new Slice.Span(
        span.required("head").asLong(),
        span.required("from").asLong(),
        span.required("to").asLong(),
        span.required("first").asLong(),
        span.required("end").asLong(),
        text(span, "digest"),
        text(span, "settings"));
  }

  public static Slice slice(JsonNode slice) {
    return new Slice(
        number(slice, "number"),
        number(slice, "table"),
        extent(slice),
        optional(
            slice,
            "result",
            result ->
                new Slice.Result(
                    StoredRecord.committed(result.required("counts")).counts(),
                    result.path("digest").asLong())));
  }

  private static Slice.Extent extent(JsonNode slice) {
    List<String> extent = texts(slice, "extent");
    if (!extent.isEmpty() && extent.size() < MARK_FIELDS) {
      return new Slice.File(
          text(slice, "origin"),
          Long.parseLong(extent.get(0)),
          extent.get(1),
          extent.size() > 2,
          optional(slice, "loads", StoredPlan::checkpoint),
          optional(slice, "span", StoredPlan::span));
    }
    JsonNode range = slice.required("range");
    return new Slice.Rows(
        text(slice, "datastore"),
        text(slice, "origin"),
        new KeyRange(
            texts(range, "key"),
            text(range, "order"),
            texts(range, "from"),
            texts(range, "to"),
            range.required("nulls").asBoolean()),
        extent.isEmpty()
            ? null
            : new MarkRange(
                extent.get(0),
                MarkRange.Start.valueOf(extent.get(1)),
                extent.get(2),
                extent.get(3),
                extent.size() > MARK_FIELDS ? extent.get(MARK_FIELDS) : ""));
  }

  private static Object of(RunPlan.Table table) {
    return object(
        "name",
        table.name(),
        "target",
        table.target(),
        "memo",
        table.memo(),
        "firstSlice",
        table.firstSlice(),
        "slices",
        table.slices(),
        "stage",
        table.wave(),
        "columns",
        table.columns(),
        "forms",
        table.forms(),
        "zones",
        table.zones(),
        "rowsEstimated",
        table.rowsEstimated(),
        "references",
        table.parents().stream().map(parent -> object("table", parent)).toList(),
        "deferred",
        table.deferred(),
        "wasEmpty",
        table.wasEmpty(),
        "afterLoad",
        table.afterLoad().stream().map(StoredPlan::of).toList(),
        "marks",
        table.marks().stream().map(StoredPlan::of).toList(),
        "fromMarks",
        table.fromMarks());
  }

  private static RunPlan.Table table(JsonNode table) {
    return new RunPlan.Table(
        text(table, "name"),
        table.path("target").asText(),
        text(table, "memo"),
        number(table, "firstSlice"),
        number(table, "slices"),
        number(table, "stage"),
        texts(table, "columns"),
        list(table, "forms", form -> RunPlan.Form.valueOf(form.asText())),
        text(table, "zones"),
        table.required("rowsEstimated").asLong(),
        list(table, "references", each -> number(each, "table")),
        table.path("deferred").asBoolean(),
        table.required("wasEmpty").asBoolean(),
        list(table, "afterLoad", StoredPlan::step),
        list(table, "marks", StoredPlan::checkpoint),
        table.required("fromMarks").asBoolean());
  }

  private static Object of(TableDdl.Step step) {
    Omission omission = step.ifRefused();
    return object(
        "stage",
        step.stage(),
        "makes",
        step.makes(),
        "sql",
        step.sql(),
        "ifRefused",
        omission == null ? null : List.of(omission.kind(), omission.name()));
  }

  /** Format 1 has only statements, which share a transaction. */
  private static TableDdl.Step step(JsonNode step) {
    return step.isTextual()
        ? new TableDdl.Step(TableDdl.Stage.LAST, "", step.asText(), null)
        : new TableDdl.Step(
            TableDdl.Stage.valueOf(text(step, "stage")),
            text(step, "makes"),
            text(step, "sql"),
            optional(
                step,
                "ifRefused",
                omission ->
                    new Omission(omission.required(0).asText(), omission.required(1).asText())));
  }

  public static Object of(Checkpoint each) {
    return object(
        "id", each.id(), "subject", each.subject(), "column", each.column(), "value", each.value());
  }

  public static Checkpoint checkpoint(JsonNode each) {
    return new Checkpoint(
        text(each, "id"), text(each, "subject"), text(each, "column"), text(each, "value"));
  }
}
