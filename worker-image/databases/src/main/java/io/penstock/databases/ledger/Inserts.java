package io.penstock.databases.ledger;

import io.penstock.databases.dialect.Syntax;
import io.penstock.databases.session.Session;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Adds ledger rows many to a statement. Closing it sends the rest. */
final class Inserts implements AutoCloseable {
  private static final int MOST_ROWS = 500;
  private static final int MOST_CHARACTERS = 500_000;

  private final Session session;
  private final String into;
  private final Syntax syntax;
  private final List<@Nullable Object[]> rows = new ArrayList<>();
  private long characters;

  /** {@code into} is a table with its column list. */
  Inserts(Session session, Syntax syntax, String into) {
    this.syntax = syntax;
    this.session = session;
    this.into = into;
  }

  void add(@Nullable Object... values) throws SQLException {
    rows.add(values);
    for (Object value : values) {
      characters += value instanceof String text ? text.length() : 0;
    }
    if (rows.size() == MOST_ROWS || characters > MOST_CHARACTERS) {
      close();
    }
  }

  @Override
  public void close() throws SQLException {
    if (rows.isEmpty()) {
      return;
    }
    List<@Nullable Object[]> all = new ArrayList<>(rows);
    rows.clear();
    characters = 0;
    String start = "INSERT INTO " + into + " VALUES ";
    String row = "(" + String.join(", ", Collections.nCopies(all.get(0).length, "?")) + ")";
    if (syntax.insertsManyRows()) {
      session.update(
          start + String.join(", ", Collections.nCopies(all.size(), row)),
          all.stream().flatMap(Arrays::stream).toArray());
    } else {
      session.updateEach(start + row, all);
    }
  }
}
