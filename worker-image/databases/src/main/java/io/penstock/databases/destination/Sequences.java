package io.penstock.databases.destination;

import io.penstock.databases.jdbc.ColumnInfo;
import io.penstock.databases.jdbc.Dialect;
import io.penstock.databases.jdbc.Session;
import io.penstock.databases.jdbc.TableInfo;
import java.sql.SQLException;
import java.util.List;

/** Moves sequences past loaded keys, so that the application's next insert does not collide. */
final class Sequences {
  private Sequences() {}

  static void advance(Session session, Dialect dialect, TableInfo table, List<String> loadedColumns)
      throws SQLException {
    for (ColumnInfo column : table.columns()) {
      if (column.sequence() != null && loadedColumns.contains(column.name())) {
        session.patiently(
            () -> {
              dialect.schema().advanceSequence(session, table.name(), column);
              return true;
            });
      }
    }
  }
}
