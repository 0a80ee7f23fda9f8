package io.penstock.engine.plan;

import static java.util.Objects.requireNonNull;

import io.penstock.engine.Failure;
import io.penstock.engine.schema.TargetSchema;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Puts parents before their children. */
public final class LoadOrder {
  private LoadOrder() {}

  /** Each table's wave, by its name: one more than its latest parent's among them. */
  public static Map<String, Integer> waves(List<TargetSchema> tables) {
    Map<String, Set<String>> waiting = new TreeMap<>();
    tables.forEach(table -> waiting.put(table.name(), new TreeSet<>(table.parents())));
    for (TargetSchema table : tables) {
      Set<String> parents = requireNonNull(waiting.get(table.name()));
      parents.removeIf(parent -> parent.equals(table.name()) || !waiting.containsKey(parent));
    }
    Map<String, Integer> waves = new HashMap<>();
    for (int wave = 0; !waiting.isEmpty(); wave++) {
      List<String> ready =
          waiting.entrySet().stream()
              .filter(entry -> waves.keySet().containsAll(entry.getValue()))
              .map(Map.Entry::getKey)
              .toList();
      if (ready.isEmpty()) {
        throw refuseCycle(waiting);
      }
      for (String name : ready) {
        waves.put(name, wave);
        waiting.remove(name);
      }
    }
    return waves;
  }

  private static Failure refuseCycle(Map<String, Set<String>> waiting) {
    List<String> path = new ArrayList<>();
    String table = waiting.keySet().iterator().next();
    while (!path.contains(table)) {
      path.add(table);
      table =
          requireNonNull(waiting.get(table)).stream()
              .filter(waiting::containsKey)
              .findFirst()
              .orElseThrow();
    }
    List<String> cycle = List.copyOf(path.subList(path.indexOf(table), path.size()));
    return Failure.mismatch(
            String.format(
                "the destination's foreign keys form a cycle (%s -> %s), so no order loads these"
                    + " tables; drop one of those keys in preSql and add it again in postSql",
                String.join(" -> ", cycle), table))
        .inTables(cycle);
  }
}
