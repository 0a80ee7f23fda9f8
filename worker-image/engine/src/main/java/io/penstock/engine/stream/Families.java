package io.penstock.engine.stream;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import io.penstock.engine.plan.LoadOrder;
import io.penstock.engine.plan.Reach;
import io.penstock.engine.run.StreamState;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;

/** The tables that the destination's foreign keys tie together, and the writer that each gets. */
final class Families {
  private static final int MOST_NAMED = 3;

  private final List<Fit> fits;
  private final Map<String, List<Fit>> byTable = new HashMap<>();
  private final List<List<Fit>> all = new ArrayList<>();
  private final Map<String, Integer> numbers = new HashMap<>();

  /** A trigger may touch any table, so those that have one are one family. */
  Families(List<Fit> fits) {
    this.fits = fits;
    Map<String, Set<String>> ties = new HashMap<>();
    BiConsumer<String, String> tie =
        (one, other) -> {
          ties.computeIfAbsent(one, name -> new HashSet<>()).add(other);
          ties.computeIfAbsent(other, name -> new HashSet<>()).add(one);
        };
    Map<String, Fit> named = fits.stream().collect(toMap(fit -> fit.copy().name(), fit -> fit));
    List<String> triggered =
        fits.stream()
            .filter(fit -> fit.rules().hasTriggers())
            .map(fit -> fit.copy().name())
            .toList();
    triggered.forEach(name -> tie.accept(name, triggered.get(0)));
    fits.forEach(
        fit ->
            fit.copy().target().parents().stream()
                .filter(named::containsKey)
                .forEach(parent -> tie.accept(fit.copy().name(), parent)));
    for (Fit fit : fits) {
      if (!byTable.containsKey(fit.copy().name())) {
        List<Fit> family =
            Reach.from(
                    Set.of(fit.copy().name()), name -> ties.getOrDefault(name, Set.of()).stream())
                .stream()
                .map(name -> requireNonNull(named.get(name)))
                .toList();
        for (Fit each : family) {
          byTable.put(each.copy().name(), family);
          numbers.put(each.copy().name(), all.size());
        }
        all.add(family);
      }
    }
  }

  List<Fit> of(Fit table) {
    return requireNonNull(byTable.get(table.copy().name()));
  }

  int laneOf(Fit table, int writers) {
    return table.tie().isEmpty()
        ? StreamState.Member.SPREAD
        : requireNonNull(numbers.get(table.copy().name())) % writers;
  }

  /** Each table's place, by its full name. */
  Map<String, StreamTable.Place> places() {
    Map<String, LoadOrder.Place> waves =
        LoadOrder.of(fits.stream().map(fit -> fit.copy().target()).toList(), true);
    List<StreamTable.Order> orders = all.stream().map(Families::orderOf).toList();
    return numbers.entrySet().stream()
        .collect(
            toMap(
                Map.Entry::getKey,
                each ->
                    new StreamTable.Place(
                        each.getValue(),
                        requireNonNull(waves.get(each.getKey())).wave(),
                        orders.get(each.getValue()))));
  }

  /** Which tables several writers cannot share, in words. */
  String note() {
    List<String> tied =
        fits.stream()
            .filter(fit -> !fit.copy().awaitsDdl())
            .flatMap(
                fit -> fit.tie().map(why -> fit.copy().from().name() + " (" + why + ")").stream())
            .toList();
    return tied.isEmpty()
        ? ""
        : "one writer takes all changes of "
            + tied.stream().limit(MOST_NAMED).collect(joining(", "))
            + (tied.size() > MOST_NAMED
                ? " and " + (tied.size() - MOST_NAMED) + " more tables"
                : "");
  }

  private static StreamTable.Order orderOf(List<Fit> family) {
    if (family.stream().anyMatch(fit -> fit.rules().hasTriggers())) {
      return StreamTable.Order.TRIGGERS;
    }
    return family.stream().anyMatch(fit -> !fit.rules().cascades().isEmpty())
        ? StreamTable.Order.CASCADES
        : StreamTable.Order.ANY;
  }
}
