package io.penstock.databases.write;

import io.penstock.databases.dialect.Hooks;
import io.penstock.databases.session.Session;
import java.sql.SQLException;
import java.util.LinkedHashSet;
import java.util.Set;

/**
 * The triggers that one transaction has switched off. It switches them on again before it commits,
 * so no other session ever sees them off, and foreign keys are enforced throughout.
 */
final class SkippedTriggers {
  private final Session session;
  private final Set<Hooks.Switch> off = new LinkedHashSet<>();

  SkippedTriggers(Session session) {
    this.session = session;
  }

  /** It waits for the table's other writers, and holds them up until the transaction ends. */
  void skip(TriggerPolicy policy) throws SQLException {
    for (Hooks.Switch each : policy.switches()) {
      if (off.add(each)) {
        session.patiently(() -> session.execute(each.off()));
      }
    }
  }

  void restore() throws SQLException {
    for (Hooks.Switch each : off) {
      session.execute(each.on());
    }
    off.clear();
  }
}
