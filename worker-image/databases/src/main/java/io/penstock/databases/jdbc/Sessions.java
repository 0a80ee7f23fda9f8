package io.penstock.databases.jdbc;

import io.penstock.databases.Server;
import io.penstock.databases.SessionSettings;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.UUID;

/** Opens, pins, locks and ends a database's sessions. */
public interface Sessions {

  /**
   * Returns a way to connect. Any files that it needs go into the folder, which is private and
   * empty.
   */
  SqlSupplier<Connection> connector(Server server, Role role, Path folder) throws IOException;

  /**
   * Tags the session and sets all that results depend on, whatever the server's defaults. Returns
   * its id.
   */
  long pin(Connection connection, Role role, SessionSettings settings) throws SQLException;

  /**
   * Ends the login's other sessions that carry one of the marks; if ids are given, only those among
   * them.
   */
  void end(Session session, List<String> marks, List<Long> ids) throws SQLException;

  /** Ends marked sessions that wait for a silent client, where no timeout of the server does. */
  void endStalled(Session session, String mark, Duration timeout) throws SQLException;

  /** Takes a named lock, which outlives transactions, if it is free. */
  boolean tryLock(Session session, UUID name) throws SQLException;

  void unlock(Session session, UUID name) throws SQLException;
}
