package io.penstock.databases.destination;

import io.penstock.databases.dialect.Hooks;
import io.penstock.databases.dialect.Syntax;
import io.penstock.databases.dialect.TableInfo;
import io.penstock.engine.Failure;
import io.penstock.engine.schema.Remarks;
import io.penstock.job.Mode;
import io.penstock.job.Output;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** What a job does about the triggers and rules that its mode sets off in one table. */
public record TriggerPolicy(Output.Tables target, TableInfo table, Hooks hooks) {
  static TriggerPolicy of(Output.Tables target, TableInfo table, Hooks all) {
    Set<Hooks.Event> events =
        switch (target.has(Output.Option.APPLY_CHANGES) ? Mode.Mirror : target.mode()) {
          case Insert, Ignore -> Set.of(Hooks.Event.INSERT);
          case Upsert, Replace -> Set.of(Hooks.Event.INSERT, Hooks.Event.UPDATE);
          case Mirror -> Set.of(Hooks.Event.values());
          case Overwrite -> Set.of(Hooks.Event.INSERT, Hooks.Event.DELETE);
        };
    return new TriggerPolicy(target, table, all.on(events));
  }

  /** That of a table which Penstock has just made. */
  static TriggerPolicy none(Output.Tables target, TableInfo table) {
    return new TriggerPolicy(target, table, new Hooks(List.of(), false));
  }

  /** Whether written rows are read back, to see that they are as they were sent. */
  public boolean checksValues() {
    return !skips()
        && !target.has(Output.Option.TRUST_TRIGGERS)
        && (hooks.hidden() || !changing().isEmpty());
  }

  /**
   * Whether a trigger may put rows into the tables that inherit from this one. Among many tables,
   * those get their own rows.
   */
  public boolean routesRows() {
    return table.hasHeirs()
        && !skips()
        && !target.takesManyTables()
        && !hooks.on(Set.of(Hooks.Event.INSERT)).names(Hooks.Kind.BEFORE_ROW::equals).isEmpty();
  }

  /** Where the job's rows are. */
  public String relation(Syntax syntax) {
    return routesRows() && target.mode() == Mode.Insert
        ? syntax.quote(table.name())
        : syntax.ownRows(table);
  }

  public boolean fires() {
    return !skips() && !hooks.all().isEmpty();
  }

  List<Hooks.Switch> switches() {
    return skips()
        ? hooks.all().stream().map(Hooks.Hook::toggle).filter(Objects::nonNull).toList()
        : List.of();
  }

  public Remarks remarks() {
    List<String> notes = new ArrayList<>();
    if (!triggers().isEmpty() || hooks.hidden()) {
      String effect = skips() ? "skipped, which loads one slice at a time" : "fired";
      notes.add(
          (hooks.hidden()
                  ? "any triggers, which the login may not see, are "
                  : "the triggers " + String.join(", ", triggers()) + " are ")
              + (checksValues()
                  ? "fired, and rows are read back to see that no value changed;"
                      + " destination.triggers: Fire saves that"
                  : effect));
    }
    return new Remarks(
        Stream.of(unskippable(), ruleInTheWay(), routingInTheWay())
            .flatMap(Optional::stream)
            .toList(),
        notes);
  }

  public Failure changedAValue() {
    return Failure.mismatch(
        suspects()
            + " changed or removed a copied row, so those rows were rolled back. Set"
            + " destination.triggers to Fire if that is meant, or on PostgreSQL to Skip; then"
            + " retry");
  }

  Failure tooLargeToCheck() {
    return Failure.mismatch(
        (hooks.all().isEmpty() && !hooks.hidden() ? "the server of " + table.name() : suspects())
            + " may change copied values, and the table is too large to check without a unique key"
            + " among the copied columns. Add one, or set destination.triggers to Fire;"
            + " then retry");
  }

  private String suspects() {
    return (changing().isEmpty() ? "a trigger" : "the trigger " + String.join(" or ", changing()))
        + " of "
        + table.name();
  }

  private Optional<String> unskippable() {
    boolean stuck =
        hooks.hidden()
            || hooks.all().stream()
                .anyMatch(hook -> !hook.kind().isRule() && hook.toggle() == null);
    return when(
        skips() && stuck,
        "the triggers of "
            + table.name()
            + " cannot be skipped, since only a PostgreSQL table's owner can do that; drop them in"
            + " preSql and create them again in postSql, or set destination.triggers to Fire");
  }

  /** COPY passes every rule by, and the other modes' statements allow none. */
  private Optional<String> ruleInTheWay() {
    boolean copies =
        (target.mode() == Mode.Insert || target.mode() == Mode.Ignore)
            && !target.has(Output.Option.APPLY_CHANGES);
    List<String> rules =
        hooks.names(
            kind ->
                copies
                    ? kind == Hooks.Kind.INSTEAD_RULE && !target.takesManyTables()
                    : kind.isRule());
    return when(
        !rules.isEmpty(),
        "mode "
            + target.mode()
            + " cannot follow the rule "
            + String.join(" or ", rules)
            + " of "
            + table.name()
            + "; copy into the table that the rule writes to, or drop the rule in preSql and create"
            + " it again in postSql");
  }

  private Optional<String> routingInTheWay() {
    return when(
        routesRows() && (target.mode() != Mode.Insert || target.has(Output.Option.APPLY_CHANGES)),
        "a trigger of "
            + table.name()
            + " may put rows into the tables that inherit from it, where mode "
            + target.mode()
            + " would not find them again; use Insert, copy each table to its own with"
            + " source.tables, or set destination.triggers to Skip");
  }

  private boolean skips() {
    return target.has(Output.Option.SKIP_TRIGGERS);
  }

  private List<String> triggers() {
    return hooks.names(kind -> !kind.isRule());
  }

  private List<String> changing() {
    return hooks
        .on(Set.of(Hooks.Event.INSERT, Hooks.Event.UPDATE))
        .names(kind -> kind == Hooks.Kind.BEFORE_ROW || kind == Hooks.Kind.REVISITING);
  }

  private static Optional<String> when(boolean holds, String words) {
    return holds ? Optional.of(words) : Optional.empty();
  }
}
