package io.penstock.engine.stream;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.penstock.engine.Failure;
import io.penstock.engine.plan.TableCopy;
import io.penstock.engine.schema.Cascade;
import io.penstock.engine.schema.ChangeRules;
import io.penstock.engine.schema.TableDdl;
import io.penstock.engine.spi.ChangeSource;
import io.penstock.job.Selected;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * How a source's log meets a destination table.
 *
 * @param key the places of the copied columns that find a row, in their order; none if it takes
 *     them all
 */
record Fit(TableCopy copy, ChangeRules rules, List<Integer> key) {
  /**
   * Fails unless the log has all that the table needs. {@code targets} has each source table's
   * destination, by their full names.
   */
  static Fit of(
      TableCopy copy,
      ChangeSource.Coverage log,
      List<Selected> selected,
      Map<String, String> targets) {
    ChangeRules rules =
        copy.awaitsDdl()
            ? new ChangeRules(List.of(), List.of(), List.of(), false, false, true, false)
            : copy.to().changeRules(copy.columns());
    for (String absent : log.absent()) {
      if (copy.awaitsDdl()
          ? requireNonNull(copy.ddl()).generated().stream().noneMatch(absent::equalsIgnoreCase)
          : copy.pairOf(absent).isPresent()) {
        throw Failure.mismatch(
            "the source's log lacks the generated column \""
                + absent
                + "\"; make it a generated column of "
                + copy.name()
                + " too, or leave it out of spec.columns");
      }
    }
    log.cascades().forEach(cascade -> checkCascade(copy, cascade, rules, targets));
    if (copy.awaitsDdl()) {
      return new Fit(copy, rules, List.of());
    }
    List<String> known =
        Stream.concat(
                log.identity().stream(),
                selected.stream().filter(Selected.Constant.class::isInstance).map(Selected::name))
            .flatMap(name -> copy.pairOf(name).stream())
            .map(pair -> pair.target().name())
            .toList();
    Optional<List<String>> key = rules.keys().stream().filter(known::containsAll).findFirst();
    if (key.isEmpty() && !known.containsAll(copy.columnNames())) {
      throw Failure.mismatch(
          String.format(
              "the source's log finds a row by %s, and %s has no unique key among those columns;"
                  + " copy them and add that key, or run ALTER TABLE %s REPLICA IDENTITY FULL in"
                  + " the source",
              log.identity(), copy.name(), copy.source().name()));
    }
    return new Fit(
        copy,
        rules,
        key.orElse(List.of()).stream().map(copy.columnNames()::indexOf).sorted().toList());
  }

  /** Why all its rows need the same writer, if they do. */
  Optional<String> tie() {
    if (rules.hasTriggers()) {
      return Optional.of("triggers");
    }
    if (rules.isReferredTo() || !copy.target().parents().isEmpty()) {
      return Optional.of("foreign keys");
    }
    if (key.isEmpty()) {
      return Optional.of("no key");
    }
    return Optional.of("a second unique key, or a key that has several spellings")
        .filter(
            why ->
                !Set.copyOf(rules.spreadingKey())
                    .equals(key.stream().map(copy.columnNames()::get).collect(toSet())));
  }

  private static void checkCascade(
      TableCopy copy, Cascade cascade, ChangeRules rules, Map<String, String> targets) {
    String start = "the source's log lacks the rows that " + cascade.describe() + " changes; ";
    String parent = targets.get(cascade.parent());
    if (parent == null) {
      throw Failure.mismatch(
          start
              + "copy "
              + cascade.parent()
              + " in the same job, and give the destination the same key");
    }
    Cascade needed =
        new Cascade(
            cascade.columns().stream()
                .map(name -> copy.pairOf(name).map(pair -> pair.target().name()).orElse(name))
                .toList(),
            parent,
            cascade.onDelete(),
            cascade.onUpdate());
    // Once the load has added its foreign keys, they are checked like any others.
    boolean toCome =
        copy.ddl() != null
            && copy.ddl().afterLoad().stream()
                .anyMatch(
                    step ->
                        step.stage() == TableDdl.Stage.CONSTRAINTS
                            && step.sql().contains(" FOREIGN KEY "));
    if (!toCome && !rules.cascades().contains(needed)) {
      throw Failure.mismatch(
          start
              + (copy.mustBeCreated()
                  ? "create " + copy.name() + " and its parent"
                  : "alter " + copy.name())
              + " yourself, with "
              + needed.describe());
    }
  }
}
