package io.penstock.databases.write;

import io.penstock.databases.dialect.ColumnInfo;
import io.penstock.databases.dialect.Dialect;
import io.penstock.databases.dialect.TableInfo;
import io.penstock.databases.session.Session;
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
