package io.penstock.databases.postgres;

import io.penstock.databases.session.Sessions.UnsuitableServer;
import io.penstock.databases.session.SqlSupplier;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashSet;
import java.util.Set;
import java.util.UUID;
import org.postgresql.PGConnection;

/**
 * Connects, unless a pooler would hand the session on to other clients. A destination keeps
 * settings, locks and temporary tables from one transaction to the next.
 */
final class PoolerCheck implements SqlSupplier<Connection> {
  private static final String MARKER = "penstock.session";

  /** A busy pool seldom gives a client the same server session so many times in a row. */
  private static final int LOOKS = 8;

  private final SqlSupplier<Connection> connector;
  private boolean passed;

  PoolerCheck(SqlSupplier<Connection> connector) {
    this.connector = connector;
  }

  /** The session's id as it was given at login. A pooler makes one up. */
  static int announcedId(Connection connection) throws SQLException {
    return connection.unwrap(PGConnection.class).getBackendPID();
  }

  @Override
  public synchronized Connection get() throws SQLException {
    Connection connection = connector.get();
    try {
      if (!passed && !sessionId(connection).equals(String.valueOf(announcedId(connection)))) {
        // A quiet pool gives the next client this session, so a marker shows whether it was reset.
        String marker = UUID.randomUUID().toString();
        refuseIf(sessionChanges(connection));
        ask(connection, "set_config('" + MARKER + "', '" + marker + "', false)");
        connection.close();
        connection = connector.get();
        refuseIf(
            !ask(
                        connection,
                        "CASE WHEN current_setting('"
                            + MARKER
                            + "', true) = '"
                            + marker
                            + "' THEN set_config('"
                            + MARKER
                            + "', '', false) || 'kept' ELSE '' END")
                    .isEmpty()
                || sessionChanges(connection));
      }
      passed = true;
      return connection;
    } catch (SQLException e) {
      connection.close();
      throw e;
    }
  }

  private static boolean sessionChanges(Connection connection) throws SQLException {
    Set<String> ids = new HashSet<>();
    for (int look = 0; look < LOOKS; look++) {
      ids.add(sessionId(connection));
    }
    return ids.size() > 1;
  }

  private static void refuseIf(boolean shared) throws UnsuitableServer {
    if (shared) {
      throw new UnsuitableServer(
          "it is a pooler in transaction mode, and a destination needs sessions of its own; name"
              + " the server itself, or a pool in session mode");
    }
  }

  private static String sessionId(Connection connection) throws SQLException {
    return ask(connection, "pg_backend_pid()");
  }

  private static String ask(Connection connection, String expression) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery("SELECT " + expression)) {
      row.next();
      return row.getString(1);
    }
  }
}
