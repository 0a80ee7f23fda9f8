package io.penstock.databases.session;

import io.penstock.engine.schema.Remarks;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/** Opens, pins, locks and ends a database's sessions. */
public interface Sessions {

  /**
   * Returns a way to connect. Any files that it needs go into the folder, which is private and
   * empty.
   */
  SqlSupplier<Connection> connector(Server server, Path folder) throws IOException;

  /** The same for a connection that reads the server's log. */
  default SqlSupplier<Connection> logConnector(Server server, Path folder) throws IOException {
    return connector(server, folder);
  }

  /**
   * Tags the session and sets all that results depend on, whatever the server's defaults.
   *
   * @throws UnsuitableServer if the server is too old
   */
  Pinned pin(Connection connection, Server server) throws SQLException;

  /**
   * A session as it was pinned.
   *
   * @param pooled whether a pooler may lend it to others between transactions. Then nothing is left
   *     in it, and only a transaction that starts with {@link Sessions#beginPinned} has the
   *     settings.
   */
  record Pinned(long id, boolean pooled) {}

  /** Starts a read-only transaction that has the settings for as long as it lasts. */
  default void beginPinned(Connection connection, Server server) throws SQLException {}

  /** Whether a transaction is open. A user's statement may have ended it. */
  boolean isInTransaction(Connection connection) throws SQLException;

  /** What a user should know of any job that uses the product. */
  default List<String> notes() {
    return List.of();
  }

  /** What in the server's settings bears on a destination's writes. */
  default Remarks remarksOnWriting(Session session) throws SQLException {
    return Remarks.NONE;
  }

  /** Whether one of the login's sessions is known to carry a mark. */
  default boolean exist(Session session, String mark) throws SQLException {
    return false;
  }

  default boolean isReadOnly(Session session) throws SQLException {
    return false;
  }

  /** Names for the server, of which one at least outlasts a failover or a new address. */
  default Set<String> identity(Session session, Server server) throws SQLException {
    return Set.of(server.location().address().toString());
  }

  /**
   * Names for the other transactions that are open and may write to the database; nothing if the
   * server will not tell.
   */
  default Optional<Set<String>> openTransactions(Session session) throws SQLException {
    return Optional.empty();
  }

  /**
   * Ends the login's other sessions that carry one of the marks; if ids are given, only those among
   * them.
   */
  default void end(Session session, List<String> marks, List<Long> ids) throws SQLException {}

  /** Ends marked sessions that wait for a silent client, where no timeout of the server does. */
  default void endStalled(Session session, String mark, Duration timeout) throws SQLException {}

  /** Takes a named lock, which outlives transactions, if it is free. */
  default boolean tryLock(Session session, UUID name) throws SQLException {
    throw new SQLFeatureNotSupportedException();
  }

  default void unlock(Session session, UUID name) throws SQLException {}

  /** Starts a transaction in which each statement checks all constraints. */
  void begin(Connection connection) throws SQLException;

  default void commit(Connection connection) throws SQLException {
    execute(connection, "COMMIT");
  }

  default void rollBack(Connection connection) throws SQLException {
    execute(connection, "ROLLBACK");
  }

  default void savepoint(Connection connection, String name, boolean exists) throws SQLException {
    execute(connection, (exists ? "RELEASE SAVEPOINT " + name + "; " : "") + "SAVEPOINT " + name);
  }

  default void rollBackTo(Connection connection, String savepoint) throws SQLException {
    execute(connection, "ROLLBACK TO SAVEPOINT " + savepoint);
  }

  static void execute(Connection connection, String sql) throws SQLException {
    try (Statement statement = Session.plainStatement(connection)) {
      statement.execute(sql);
    }
  }

  /** A server that answers, and that Penstock cannot work with. The message names the remedy. */
  final class UnsuitableServer extends SQLException {
    private static final long serialVersionUID = 1L;

    public UnsuitableServer(String message) {
      super(message);
    }

    public static UnsuitableServer tooOld(String found, String lowest) {
      return new UnsuitableServer(
          "the server is " + found + ", which is too old; upgrade it to " + lowest + " or later");
    }
  }
}
