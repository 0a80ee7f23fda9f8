package io.penstock.databases.ledger;

import io.penstock.databases.dialect.SqlDatabase;
import io.penstock.databases.session.Errors;
import io.penstock.databases.session.Session;
import io.penstock.engine.slice.Slice;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/**
 * Claims slices on a server without SKIP LOCKED. A claim is a negative number in a slice's {@code
 * done}, which names an attempt and one of its workers. It lasts as long as that attempt.
 */
final class MarkedClaims {
  private static final int WORKER_BITS = 8;

  /** More than a job's threads can hold. */
  private static final int LOOK_AHEAD = 300;

  private final SqlDatabase database;
  private final Supplier<LedgerTables> tables;
  private final int own;
  private final Set<Integer> held = ConcurrentHashMap.newKeySet();

  MarkedClaims(SqlDatabase database, Supplier<LedgerTables> tables) {
    this.database = database;
    this.tables = tables;
    this.own =
        Integer.MIN_VALUE
            | (database.context().attempt().tag().hashCode() << WORKER_BITS)
            | database.context().threads().worker();
  }

  /** Takes the first free slice before some end, and starts its transaction. */
  Optional<Slice> beginWithNext(Session session, String run, int end) throws SQLException {
    String slices = tables.get().table("slices");
    for (List<Integer> row :
        session.list(
            database
                .syntax()
                .limit(
                    "SELECT slice_number, done FROM "
                        + slices
                        + " WHERE run_id = ? AND done <> 1 AND slice_number < ? ORDER BY"
                        + " slice_number",
                    LOOK_AHEAD),
            row -> List.of(row.getInt(1), row.getInt(2)),
            run,
            end)) {
      int number = row.get(0);
      int mark = row.get(1);
      boolean ofAPeer = mark != own && mark >> WORKER_BITS == own >> WORKER_BITS;
      if (ofAPeer || !held.add(number)) {
        continue;
      }
      Optional<Slice> taken = Optional.empty();
      try {
        if (replace(session, run, number, mark)) {
          session.begin();
          taken =
              session
                  .list(
                      "SELECT definition, done FROM "
                          + slices
                          + " WHERE run_id = ? AND slice_number = ?",
                      SliceRows::slice,
                      run,
                      number)
                  .stream()
                  .findFirst();
          return taken;
        }
      } finally {
        if (taken.isEmpty()) {
          release(number);
        }
      }
    }
    return Optional.empty();
  }

  /** It stays this worker's, for any of its threads. */
  void release(int slice) {
    held.remove(slice);
  }

  private boolean replace(Session session, String run, int slice, int mark) throws SQLException {
    try {
      return session.update(
              "UPDATE "
                  + tables.get().table("slices")
                  + " SET done = ? WHERE run_id = ? AND slice_number = ? AND done = ? AND EXISTS"
                  + " (SELECT 1 FROM "
                  + tables.get().table("runs")
                  + " r WHERE r.run_id = ? AND r.attempt = ?)",
              own,
              run,
              slice,
              mark,
              run,
              database.context().attempt().tag())
          == 1;
    } catch (SQLException e) {
      if (database.dialect().errors().kindOf(e) != Errors.Kind.CONFLICT) {
        throw e;
      }
      return false;
    }
  }
}
