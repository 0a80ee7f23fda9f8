package io.penstock.engine.run;

import io.penstock.engine.Failure;
import io.penstock.engine.Reason;
import io.penstock.engine.connector.Destination;
import io.penstock.engine.connector.Ledger;
import io.penstock.engine.connector.RunPlan;
import io.penstock.engine.connector.Source;
import io.penstock.engine.plan.ColumnMatching;
import io.penstock.engine.plan.Split;
import io.penstock.engine.plan.TargetTable;
import io.penstock.engine.value.ColumnPair;
import io.penstock.engine.value.ValueRules;
import java.util.List;

/** Checks both ends and plans a run, or checks that an earlier plan still holds. */
final class Preparation {
  private final RunSettings settings;
  private final Source source;
  private final Destination destination;
  private final Watchdog watchdog;

  Preparation(RunSettings settings, Source source, Destination destination, Watchdog watchdog) {
    this.settings = settings;
    this.source = source;
    this.destination = destination;
    this.watchdog = watchdog;
  }

  /** Plans the run. The caller holds its lock. */
  List<ColumnPair> plan(Ledger ledger) {
    watchdog.watch(source::describe);
    // A job that cannot work must fail before its preSql empties the table.
    List<ColumnPair> checked = destination.mayChangeBeforeCopy() ? null : columns();
    ledger.beforeCopy();
    List<ColumnPair> columns = checked == null ? columns() : checked;
    TargetTable table = destination.describe();
    Split split =
        watchdog.watch(
            () ->
                source.split(
                    settings.rates().sizing(settings.threads().requested()),
                    table.name(),
                    table.refersToItself()));
    List<RunPlan.Form> forms =
        columns.stream().map(pair -> Replay.formOf(pair.source().type())).toList();
    ledger.storePlan(
        new RunPlan(
            settings.fingerprint(),
            names(columns),
            forms,
            zones(columns),
            split.rowsEstimated(),
            split.limit()),
        split.slices());
    return columns;
  }

  void checkUnchanged(RunPlan plan) {
    if (!plan.fingerprint().equals(settings.fingerprint())) {
      throw specChanged("what the job copies");
    }
  }

  /** The columns of a run that was planned elsewhere. */
  List<ColumnPair> resume(RunPlan plan) {
    List<ColumnPair> columns = columns();
    if (!names(columns).equals(plan.columns())) {
      throw Failure.mismatch(
          "the run was planned for the columns "
              + plan.columns()
              + " and the tables now give "
              + names(columns)
              + "; restore the columns, or set a new runKey");
    }
    if (!plan.zones().isEmpty()
        && !zones(columns).isEmpty()
        && !plan.zones().equals(zones(columns))) {
      throw specChanged("the time zone of its values");
    }
    return columns;
  }

  private List<ColumnPair> columns() {
    return watchdog.watch(
        () -> {
          List<ColumnPair> columns =
              ColumnMatching.match(source.describe(), destination.describe());
          destination.check(columns);
          List<String> missing = destination.missingPrivileges(columns);
          if (!missing.isEmpty()) {
            throw Failure.permanent(
                Reason.PermissionDenied,
                "the destination's login needs to be granted " + String.join(", and ", missing));
          }
          return columns;
        });
  }

  private String zones(List<ColumnPair> columns) {
    ValueRules rules = settings.rules();
    return columns.stream().anyMatch(ColumnPair::crossesZones)
        ? rules.sourceZone().normalized() + " " + rules.destinationZone().normalized()
        : "";
  }

  private static List<String> names(List<ColumnPair> columns) {
    return columns.stream().map(pair -> pair.target().name()).toList();
  }

  private static Failure specChanged(String what) {
    return Failure.permanent(
        Reason.SpecChanged,
        what
            + " has changed since this run was planned; undo the edit to carry on, or set a new"
            + " runKey to start a new run");
  }
}
