package io.penstock.databases.write;

import io.penstock.databases.session.Session;
import io.penstock.engine.ledger.format.LedgerJson;
import io.penstock.engine.slice.Slice;
import java.sql.SQLException;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Finds a run's free slices. It looks on from the last that this worker took, since stepping over
 * all finished ones at each claim would take a time that grows with their square.
 */
final class FreeSlices {
  /** How far it looks ahead before it searches all. The bound keeps the server on the index. */
  private static final int NEAR = 256;

  private final RunHandle run;
  private final AtomicInteger next = new AtomicInteger();

  /** All slices before this one are done. */
  private final AtomicInteger firstUndone = new AtomicInteger();

  FreeSlices(RunHandle run) {
    this.run = run;
  }

  /** Begins a transaction, and locks one slice of the current wave if any is free. */
  Optional<Slice> lockOne(Session session) throws SQLException {
    int end = Integer.MAX_VALUE;
    if (run.plan().hasWaves()) {
      Optional<Slice> first = find(session, firstUndone.get(), end, "");
      first.ifPresent(slice -> firstUndone.accumulateAndGet(slice.number(), Math::max));
      end = first.map(slice -> run.plan().endOfWave(slice.number())).orElse(0);
    }
    session.begin();
    Optional<Slice> free = find(session, next.get(), end, " FOR UPDATE SKIP LOCKED");
    free.ifPresent(slice -> next.set(slice.number()));
    return free;
  }

  private Optional<Slice> find(Session session, int start, int end, String locking)
      throws SQLException {
    Optional<Slice> near = between(session, start, Math.min(end, start + NEAR), locking);
    return near.isPresent() ? near : between(session, firstUndone.get(), end, locking);
  }

  private Optional<Slice> between(Session session, int from, int to, String locking)
      throws SQLException {
    return session
        .list(
            "SELECT definition FROM "
                + run.tables().slices()
                + " WHERE run_id = ? AND done = 0 AND slice_number >= ? AND slice_number < ? ORDER"
                + " BY slice_number LIMIT 1"
                + locking,
            row -> LedgerJson.read(row.getString(1), Slice.class),
            run.id(),
            from,
            to)
        .stream()
        .findFirst();
  }
}
