package io.penstock.databases.read;

import io.penstock.databases.dialect.Bulk;
import io.penstock.databases.dialect.SqlDatabase;
import io.penstock.databases.session.Session;
import io.penstock.engine.rows.Batch;
import io.penstock.engine.spi.RowReader;
import io.penstock.engine.value.Column;
import java.sql.SQLException;
import java.util.List;

/** A streaming query that holds its thread's session until it is closed. */
final class SliceReader implements RowReader {
  static final String DOING = "reading rows";

  @FunctionalInterface
  interface Opener {
    Bulk.Cursor open(Session session, String query, List<Column> columns) throws SQLException;
  }

  private final SqlDatabase database;
  private final Session session;
  private final Bulk.Cursor cursor;
  private boolean ended;

  private SliceReader(SqlDatabase database, Session session, Bulk.Cursor cursor) {
    this.database = database;
    this.session = session;
    this.cursor = cursor;
  }

  static SliceReader open(SqlDatabase database, String query, List<Column> columns, Opener opener)
      throws SQLException {
    Session session = database.borrow();
    try {
      session.expectRows();
      return new SliceReader(database, session, opener.open(session, query, columns));
    } catch (SQLException | RuntimeException | Error e) {
      session.abort();
      session.close();
      throw e;
    }
  }

  @Override
  public long appendRow(Batch batch) {
    try {
      long bytes = cursor.appendRow(batch);
      ended = bytes == END;
      return bytes;
    } catch (SQLException e) {
      throw database.failure(DOING, e);
    }
  }

  @Override
  public boolean holdsASnapshot() {
    return session.isInSnapshot();
  }

  @Override
  public void close() {
    if (!ended) {
      session.abort();
    }
    session.close();
  }
}
