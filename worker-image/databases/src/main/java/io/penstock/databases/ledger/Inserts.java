package io.penstock.databases.ledger;

import io.penstock.databases.session.Session;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Adds ledger rows many to a statement. Closing it sends the rest. */
final class Inserts implements AutoCloseable {
  private static final int MOST_ROWS = 500;
  private static final int MOST_CHARACTERS = 500_000;

  private final Session session;
  private final String into;
  private final List<@Nullable Object> parameters = new ArrayList<>();
  private int rows;
  private long characters;

  /** {@code into} is a table with its column list. */
  Inserts(Session session, String into) {
    this.session = session;
    this.into = into;
  }

  void add(@Nullable Object... values) throws SQLException {
    for (Object value : values) {
      parameters.add(value);
      characters += value instanceof String text ? text.length() : 0;
    }
    if (++rows == MOST_ROWS || characters > MOST_CHARACTERS) {
      close();
    }
  }

  @Override
  public void close() throws SQLException {
    if (rows == 0) {
      return;
    }
    String row = "(" + String.join(", ", Collections.nCopies(parameters.size() / rows, "?")) + ")";
    String sql =
        "INSERT INTO " + into + " VALUES " + String.join(", ", Collections.nCopies(rows, row));
    Object[] values = parameters.toArray();
    parameters.clear();
    rows = 0;
    characters = 0;
    session.update(sql, values);
  }
}
