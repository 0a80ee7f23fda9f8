package io.penstock.databases.source;

import io.penstock.databases.jdbc.Bulk;
import io.penstock.databases.jdbc.Pool;
import io.penstock.databases.jdbc.Session;
import io.penstock.engine.connector.RowReader;
import io.penstock.engine.rows.Batch;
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

  private final Pool pool;
  private final Session session;
  private final Bulk.Cursor cursor;
  private boolean ended;

  private SliceReader(Pool pool, Session session, Bulk.Cursor cursor) {
    this.pool = pool;
    this.session = session;
    this.cursor = cursor;
  }

  static SliceReader open(Pool pool, String query, List<Column> columns, Opener opener)
      throws SQLException {
    Session session = pool.borrow();
    try {
      session.expectRows();
      return new SliceReader(pool, session, opener.open(session, query, columns));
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
      throw pool.failure(DOING, e);
    }
  }

  @Override
  public void close() {
    if (!ended) {
      session.abort();
    }
    session.close();
  }
}
