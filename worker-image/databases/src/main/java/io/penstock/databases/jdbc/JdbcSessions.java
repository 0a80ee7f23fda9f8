package io.penstock.databases.jdbc;

import static java.util.Objects.requireNonNull;

import io.penstock.databases.session.Role;
import io.penstock.databases.session.Server;
import io.penstock.databases.session.Session;
import io.penstock.databases.session.Sessions;
import io.penstock.databases.session.SqlSupplier;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.Properties;
import java.util.Set;

/**
 * Sessions and transactions by JDBC's own calls. They carry no tag, so nobody can end another's.
 */
public class JdbcSessions implements Sessions {
  @Override
  public final SqlSupplier<Connection> connector(Server server, Path folder) throws IOException {
    Properties properties = new Properties();
    if (server.location().login() != null) {
      properties.setProperty("user", server.username());
      properties.setProperty("password", server.password());
    }
    String url = prepare(server, folder, properties);
    return () -> LenientConnection.around(requireNonNull(driver(url).connect(url, properties)));
  }

  /** Sets the driver's other properties, and returns the URL. */
  protected String prepare(Server server, Path folder, Properties properties) throws IOException {
    return requireNonNull(server.location().url());
  }

  protected Driver driver(String url) throws SQLException {
    return Drivers.of(url);
  }

  @Override
  public Pinned pin(Connection connection, Server server) throws SQLException {
    if (connection.getAutoCommit()) {
      if (connection
          .getMetaData()
          .supportsTransactionIsolationLevel(Connection.TRANSACTION_READ_COMMITTED)) {
        connection.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
      }
      connection.setReadOnly(server.role() == Role.SOURCE);
    }
    if (server.role() == Role.DESTINATION
        && !(connection.getMetaData().supportsTransactions()
            && connection.getMetaData().supportsSavepoints())) {
      throw new UnsuitableServer(
          "its driver offers no transactions with savepoints, so a crash could leave rows twice;"
              + " write files, and load those with the database's own tool");
    }
    return new Pinned(0, false);
  }

  @Override
  public Set<String> identity(Session session, Server server) {
    return Set.of(server.location().address() + "/" + server.location().database());
  }

  @Override
  public boolean isInTransaction(Connection connection) throws SQLException {
    return !connection.getAutoCommit();
  }

  @Override
  public void begin(Connection connection) throws SQLException {
    connection.setAutoCommit(false);
  }

  @Override
  public void commit(Connection connection) throws SQLException {
    connection.commit();
    end(connection);
  }

  @Override
  public void rollBack(Connection connection) throws SQLException {
    connection.rollback();
    end(connection);
  }

  @Override
  public void savepoint(Connection connection, String name, boolean exists) throws SQLException {
    LenientConnection.of(connection).savepoints.put(name, connection.setSavepoint());
  }

  @Override
  public void rollBackTo(Connection connection, String savepoint) throws SQLException {
    connection.rollback(requireNonNull(LenientConnection.of(connection).savepoints.get(savepoint)));
  }

  private static void end(Connection connection) throws SQLException {
    LenientConnection.of(connection).savepoints.clear();
    connection.setAutoCommit(true);
  }
}
