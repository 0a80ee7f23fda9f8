package io.penstock.databases.ledger;

import static java.util.Objects.requireNonNull;

import io.penstock.databases.dialect.SqlDatabase;
import io.penstock.engine.slice.Checkpoint;
import io.penstock.engine.spi.JobState;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One job's rows of {@code penstock_state}. With no id, there are none. */
record StateRows(SqlDatabase database, String table, @Nullable String id) implements JobState {
  private static final int IDS_A_QUERY = 500;
  private static final String THIS_ONE = " WHERE state_id = ? AND item_id = ?";

  @Override
  public Map<String, String> recall(List<String> ids) {
    Map<String, String> values = new HashMap<>();
    for (int first = 0; id != null && first < ids.size(); first += IDS_A_QUERY) {
      List<String> some = ids.subList(first, Math.min(ids.size(), first + IDS_A_QUERY));
      database.run(
          SqlLedger.READING,
          session ->
              session.forEach(
                  "SELECT item_id, mark FROM "
                      + table
                      + " WHERE state_id = ? AND item_id IN ("
                      + String.join(", ", Collections.nCopies(some.size(), "?"))
                      + ")",
                  row -> values.put(row.getString(1), SqlLedger.text(row, 2)),
                  Stream.concat(Stream.of(id), some.stream()).toArray()));
    }
    return values;
  }

  @Override
  public boolean exists() {
    return id != null
        && database.with(
            SqlLedger.READING,
            session ->
                database.hasRows(
                    session, "SELECT 1 FROM " + table + " WHERE state_id = ?", requireNonNull(id)));
  }

  @Override
  public boolean remember(String run, Checkpoint checkpoint) {
    return database.with(
        SqlLedger.WRITING,
        session -> {
          List<Boolean> storedByAnother =
              database.selectForUpdate(
                  session,
                  "mark, run_id",
                  table,
                  "run_id",
                  "state_id = ? AND item_id = ?",
                  row ->
                      SqlLedger.text(row, 1).equals(checkpoint.value())
                          && !row.getString(2).equals(run),
                  requireNonNull(id),
                  checkpoint.id());
          if (storedByAnother.isEmpty()) {
            SqlLedger.insert(
                database,
                "another run has just loaded " + checkpoint.subject(),
                same ->
                    same.update(
                        "INSERT INTO "
                            + table
                            + " (state_id, item_id, subject, column_name, mark, run_id) VALUES (?,"
                            + " ?, ?, ?, ?, ?)",
                        id,
                        checkpoint.id(),
                        checkpoint.subject(),
                        checkpoint.column(),
                        checkpoint.value(),
                        run));
          } else if (!storedByAnother.get(0)) {
            session.update(
                "UPDATE " + table + " SET mark = ?, run_id = ?" + THIS_ONE,
                checkpoint.value(),
                run,
                id,
                checkpoint.id());
          }
          return !storedByAnother.contains(true);
        });
  }

  @Override
  public void forget(Checkpoint checkpoint) {
    database.run(
        SqlLedger.WRITING,
        session -> session.update("DELETE FROM " + table + THIS_ONE, id, checkpoint.id()));
  }

  @Override
  public List<Checkpoint> all() {
    return id == null
        ? List.of()
        : database.with(
            SqlLedger.READING,
            session ->
                session.list(
                    "SELECT item_id, subject, column_name, mark FROM "
                        + table
                        + " WHERE state_id = ?",
                    row ->
                        new Checkpoint(
                            row.getString(1),
                            SqlLedger.text(row, 2),
                            SqlLedger.text(row, 3),
                            SqlLedger.text(row, 4)),
                    requireNonNull(id)));
  }

  @Override
  public void takeOver(String token) {
    database.run(
        SqlLedger.WRITING,
        session ->
            session.update("UPDATE " + table + " SET run_id = ? WHERE state_id = ?", token, id));
  }

  @Override
  public boolean advance(String token, Checkpoint checkpoint) {
    return database.with(
            SqlLedger.WRITING,
            session ->
                session.update(
                    "UPDATE " + table + " SET mark = ?" + THIS_ONE + " AND run_id = ?",
                    checkpoint.value(),
                    id,
                    checkpoint.id(),
                    token))
        == 1;
  }
}
