package io.penstock.databases;

import io.penstock.databases.jdbc.Dialect;
import io.penstock.databases.mysql.Mysql;
import io.penstock.databases.postgres.Postgres;
import io.penstock.databases.source.JdbcSource;
import io.penstock.engine.connector.Attempt;
import io.penstock.engine.connector.Feed;
import io.penstock.engine.connector.Memories;
import io.penstock.job.TlsMode;
import io.penstock.testing.Database;
import io.penstock.testing.ServerAddress;
import java.time.Duration;
import java.util.List;

/** Connectors for scratch databases, with settings that no manifest can reach. */
final class Ends {

  private Ends() {}

  static Server server(Database database, int port) {
    ServerAddress address = database.server();
    return new Server(
        "test",
        address.host(),
        port,
        database.name(),
        address.user(),
        address.password(),
        TlsMode.Disable,
        null,
        0);
  }

  static Dialect dialect(Database database) {
    return database.isPostgres() ? Postgres.dialect() : Mysql.dialect();
  }

  static Attempt attempt(Database database) {
    return new Attempt(database.name(), 1);
  }

  static SessionSettings sessions(Database database, int connections, Duration stall) {
    return new SessionSettings(attempt(database).tag(), "test", connections, stall);
  }

  static JdbcSource source(
      Database database, Server server, String where, SessionSettings sessions) {
    return new JdbcSource(
        dialect(database),
        List.of(server),
        Extraction.of(new Selection(null, "a", null, where, null, List.of()), "b"),
        sessions);
  }

  static Feed feed(JdbcSource source) {
    return source.discover(Memories.NONE, false).feeds().get(0);
  }
}
