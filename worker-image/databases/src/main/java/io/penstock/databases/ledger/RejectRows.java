package io.penstock.databases.ledger;

import static java.util.stream.Collectors.joining;

import io.penstock.databases.dialect.SqlDatabase;
import io.penstock.engine.Json;
import io.penstock.engine.ledger.format.StoredReject;
import io.penstock.engine.rejects.Reject;
import io.penstock.engine.rejects.RejectSpool;
import io.penstock.engine.rejects.SavedReject;
import io.penstock.engine.spi.RejectStore;
import java.util.List;
import java.util.function.Consumer;

/** One run's rows of {@code penstock_rejects}. */
record RejectRows(SqlDatabase database, String table, String run) implements RejectStore {
  private static final String COLUMNS =
      "slice_number, reject_number, state, column_name, cause, detail, row_data";
  private static final int PAGE_ROWS = 100;

  @Override
  public List<Integer> slices() {
    return database.with(
        SqlLedger.READING,
        session ->
            session.list(
                "SELECT DISTINCT slice_number FROM "
                    + table
                    + " WHERE run_id = ? ORDER BY slice_number",
                row -> row.getInt(1),
                run));
  }

  @Override
  public void save(int slice, RejectSpool rejects, SavedReject.State state) {
    insert(slice, 0, rejects, state);
  }

  @Override
  public void append(int slice, long after, RejectSpool rejects, SavedReject.State state) {
    database.run(
        SqlLedger.WRITING,
        session ->
            session.update(
                "DELETE FROM "
                    + table
                    + " WHERE run_id = ? AND slice_number = ? AND reject_number > ?",
                run,
                slice,
                after));
    insert(slice, after, rejects, state);
  }

  private void insert(int slice, long after, RejectSpool rejects, SavedReject.State state) {
    database.run(
        SqlLedger.WRITING,
        session -> {
          try (Inserts rows =
              new Inserts(session, database.syntax(), table + " (run_id, " + COLUMNS + ")")) {
            long number = after;
            for (Reject reject : rejects.all()) {
              StoredReject stored = StoredReject.of(reject, rejects.columns());
              rows.add(
                  run,
                  slice,
                  ++number,
                  state.name(),
                  stored.column(),
                  stored.cause(),
                  stored.detail(),
                  Json.write(stored.row()));
            }
          }
        });
  }

  @Override
  public void forEach(int slice, List<String> columns, Consumer<SavedReject> action) {
    for (long after = 0; after >= 0; ) {
      List<SavedReject> page =
          select(
              database
                  .syntax()
                  .limit(
                      query("slice_number = " + slice + " AND reject_number > " + after)
                          + " ORDER BY reject_number",
                      PAGE_ROWS),
              columns);
      page.forEach(action);
      after = page.size() < PAGE_ROWS ? -1 : page.get(PAGE_ROWS - 1).id().number();
    }
  }

  @Override
  public void delete(int slice) {
    database.run(
        SqlLedger.WRITING,
        session ->
            session.update(
                "DELETE FROM " + table + " WHERE run_id = ? AND slice_number = ?", run, slice));
  }

  @Override
  public List<SavedReject> find(List<SavedReject.Id> ids, List<String> columns) {
    return select(query(anyOf(ids)), columns);
  }

  @Override
  public void markReplayed(List<SavedReject.Id> ids) {
    for (int first = 0; first < ids.size(); first += PAGE_ROWS) {
      String some = anyOf(ids.subList(first, Math.min(ids.size(), first + PAGE_ROWS)));
      database.run(
          SqlLedger.WRITING,
          session ->
              session.update(
                  "UPDATE " + table + " SET state = ? WHERE run_id = ? AND " + some,
                  SavedReject.State.Replayed.name(),
                  run));
    }
  }

  private String query(String condition) {
    return "SELECT " + COLUMNS + " FROM " + table + " WHERE run_id = ? AND " + condition;
  }

  private List<SavedReject> select(String query, List<String> columns) {
    return database.with(
        "reading rejects",
        session ->
            session.list(
                query,
                row ->
                    new SavedReject(
                        new SavedReject.Id(row.getInt(1), row.getLong(2)),
                        SavedReject.State.valueOf(row.getString(3)),
                        StoredReject.read(
                            row.getString(4),
                            row.getString(5),
                            SqlLedger.text(row, 6),
                            Json.read(row.getString(7), data -> data),
                            columns)),
                run));
  }

  private static String anyOf(List<SavedReject.Id> ids) {
    return ids.stream()
        .map(id -> " OR slice_number = " + id.slice() + " AND reject_number = " + id.number())
        .collect(joining("", "(1 = 0", ")"));
  }
}
