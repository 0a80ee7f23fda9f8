package io.penstock.databases.mysql;

import com.mysql.cj.ServerVersion;
import com.mysql.cj.jdbc.JdbcConnection;
import io.penstock.databases.session.Sessions.UnsuitableServer;
import java.sql.Connection;
import java.sql.SQLException;

/** A server's product and version. */
record MysqlVersion(boolean mariaDb, ServerVersion number) {
  /** Some MariaDB versions put a MySQL version before their own. */
  static MysqlVersion parse(String text) {
    return new MysqlVersion(
        text.contains("MariaDB"), ServerVersion.parseVersion(text.replaceFirst("^5\\.5\\.5-", "")));
  }

  boolean isAtLeast(String version) {
    return number.meetsMinimum(ServerVersion.parseVersion(version));
  }

  /** Older servers lack generated columns in their catalogs. */
  void check() throws UnsuitableServer {
    String lowest = mariaDb ? "10.3.10" : "5.7.8";
    if (!isAtLeast(lowest)) {
      throw UnsuitableServer.tooOld(
          (mariaDb ? "MariaDB " : "MySQL ")
              + number.getMajor()
              + "."
              + number.getMinor()
              + "."
              + number.getSubminor(),
          lowest);
    }
  }

  static MysqlVersion of(Connection connection) throws SQLException {
    return parse(connection.unwrap(JdbcConnection.class).getServerVersion().toString());
  }

  /** Before that, MySQL takes a check without keeping it, and no expression as a default. */
  boolean keepsExpressions() {
    return mariaDb || isAtLeast("8.0.16");
  }
}
