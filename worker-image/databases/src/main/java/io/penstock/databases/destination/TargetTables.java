package io.penstock.databases.destination;

import io.penstock.databases.Target;
import io.penstock.databases.jdbc.Pool;
import io.penstock.databases.jdbc.TableInfo;
import io.penstock.databases.jdbc.TableName;
import io.penstock.engine.Failure;
import io.penstock.engine.Reason;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds the destination's table and its ledger, once. */
final class TargetTables {
  private static final String DOING = "reading the catalog";

  private final Pool pool;
  private final Target target;
  private @Nullable List<String> searchPath;
  private @Nullable TableInfo table;

  TargetTables(Pool pool, Target target) {
    this.pool = pool;
    this.target = target;
  }

  synchronized TableInfo target() {
    if (table == null) {
      List<String> path = searchPath();
      table =
          pool.with(
              DOING,
              session ->
                  pool.dialect()
                      .catalog()
                      .find(
                          session,
                          path,
                          target.schema(),
                          target.table(),
                          "the destination, " + pool.server()));
    }
    return table;
  }

  /** The table, unless it is gone. */
  Optional<TableInfo> targetIfThere() {
    try {
      return Optional.of(target());
    } catch (Failure e) {
      if (e.reason() != Reason.SchemaMismatch) {
        throw e;
      }
      return Optional.empty();
    }
  }

  Optional<TableInfo> lookUp(TableName name) {
    return pool.with(DOING, session -> pool.dialect().catalog().table(session, name));
  }

  /** To be called after a user's SQL, which may have changed the table. */
  synchronized void forget() {
    table = null;
  }

  LedgerTables ledger() {
    String schema = target.ledgerSchema();
    List<String> path = searchPath();
    if (schema == null && path.isEmpty()) {
      throw Failure.permanent(
          Reason.LedgerUnavailable,
          "the login of "
              + pool.server()
              + " has no default schema for the ledger; set ledgerSchema in the Datastore");
    }
    return new LedgerTables(pool.dialect(), schema == null ? path.get(0) : schema);
  }

  /** Read before any user's SQL can change it. */
  private synchronized List<String> searchPath() {
    if (searchPath == null) {
      searchPath = pool.with(DOING, pool.dialect().catalog()::searchPath);
    }
    return searchPath;
  }
}
