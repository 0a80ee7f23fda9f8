package io.penstock.databases.write;

import com.fasterxml.jackson.databind.JsonNode;
import io.penstock.databases.session.Session;
import io.penstock.engine.ledger.format.LedgerJson;
import io.penstock.engine.rejects.Reject;
import io.penstock.engine.rejects.Rejects;
import io.penstock.engine.spi.RejectStore;
import io.penstock.engine.value.Cause;
import io.penstock.engine.value.Refusal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes {@code penstock_rejects}. A row's values are a JSON object of texts, by
 * destination column.
 */
final class RejectRows {
  static final String COLUMNS =
      "slice_number, reject_number, state, column_name, cause, detail, row_data";

  private RejectRows() {}

  static void save(
      Session session,
      LedgerTables tables,
      String runId,
      int slice,
      List<String> columns,
      Rejects rejects,
      RejectStore.State state)
      throws SQLException {
    try (Inserts rows = new Inserts(session, tables.rejects() + " (run_id, " + COLUMNS + ")")) {
      long number = 0;
      for (Reject reject : rejects.all()) {
        Refusal refusal = reject.refusal();
        rows.add(
            runId,
            slice,
            ++number,
            state.name(),
            refusal.column(),
            refusal.cause().name(),
            reject.storedDetail(),
            LedgerJson.write(reject.valuesBy(columns)));
      }
    }
  }

  static RejectStore.Saved read(ResultSet row, List<String> columns) throws SQLException {
    JsonNode data = LedgerJson.read(row.getString("row_data"), JsonNode.class);
    List<@Nullable String> values = new ArrayList<>();
    columns.forEach(column -> values.add(data.path(column).textValue()));
    Refusal refusal =
        new Refusal(
            row.getString("column_name"),
            Cause.valueOf(row.getString("cause")),
            row.getString("detail"));
    return new RejectStore.Saved(
        new RejectId(row.getInt("slice_number"), row.getLong("reject_number")).toString(),
        RejectStore.State.valueOf(row.getString("state")),
        new Reject(refusal, values));
  }

  /** Spelled with letters, so that a spreadsheet takes it for neither a number nor a date. */
  record RejectId(int slice, long number) {
    private static final Pattern SPELLING = Pattern.compile("s(\\d{1,9})r(\\d{1,18})");

    static Optional<RejectId> parse(String text) {
      Matcher parts = SPELLING.matcher(text);
      return parts.matches()
          ? Optional.of(
              new RejectId(Integer.parseInt(parts.group(1)), Long.parseLong(parts.group(2))))
          : Optional.empty();
    }

    String condition() {
      return "slice_number = " + slice + " AND reject_number = " + number;
    }

    @Override
    public String toString() {
      return "s" + slice + "r" + number;
    }
  }
}
