package io.penstock.databases.dialect;

import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The triggers and rules that writing to a table sets off.
 *
 * @param hidden whether it may have triggers that the login cannot see
 */
public record Hooks(List<Hook> all, boolean hidden) {
  public enum Event {
    INSERT,
    UPDATE,
    DELETE
  }

  public enum Kind {
    /** It sees each row first, and may change it, drop it or put it elsewhere. */
    BEFORE_ROW,
    /** It may go back to the rows with statements of its own. */
    REVISITING,
    /** It cannot touch its own table. */
    OBSERVING,
    RULE,
    INSTEAD_RULE;

    public boolean isRule() {
      return this == RULE || this == INSTEAD_RULE;
    }
  }

  /** The switch is null where the login cannot turn it off. */
  public record Hook(String name, Kind kind, Set<Event> events, @Nullable Switch toggle) {}

  /** Statements that take effect for one transaction alone, as long as it runs both. */
  public record Switch(String off, String on) {}

  /** Those that some events set off. */
  public Hooks on(Set<Event> events) {
    return new Hooks(
        all.stream().filter(hook -> !Collections.disjoint(hook.events, events)).toList(), hidden);
  }

  public List<String> names(Predicate<Kind> kinds) {
    return all.stream().filter(hook -> kinds.test(hook.kind)).map(Hook::name).distinct().toList();
  }
}
