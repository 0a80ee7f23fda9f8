package io.penstock.databases.postgres;

import io.penstock.databases.dialect.Syntax;
import io.penstock.databases.session.Session;
import io.penstock.databases.session.SqlConsumer;
import io.penstock.engine.value.Column;
import java.sql.SQLException;
import java.util.List;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;
import org.postgresql.copy.CopyOut;

/** Opens COPY in either direction. The options follow the statement's last word. */
final class CopyStatements {
  private CopyStatements() {}

  static CopyOut out(Session session, String query, String options) throws SQLException {
    return session.call(
        connection ->
            connection
                .unwrap(PGConnection.class)
                .getCopyAPI()
                .copyOut("COPY (" + query + ") TO STDOUT" + options));
  }

  /** Returns how many rows the table took. */
  static long in(
      Session session,
      Syntax syntax,
      String table,
      List<Column> columns,
      String options,
      SqlConsumer<CopyIn> send)
      throws SQLException {
    String sql =
        "COPY "
            + table
            + " ("
            + syntax.quoteAll(columns.stream().map(Column::name).toList())
            + ") FROM STDIN"
            + options;
    return session.call(
        connection -> {
          CopyIn copy = connection.unwrap(PGConnection.class).getCopyAPI().copyIn(sql);
          send.accept(copy);
          return copy.endCopy();
        });
  }
}
