package io.penstock.databases.mysql;

import io.penstock.databases.dialect.Catalog;
import io.penstock.databases.dialect.Dialect;
import io.penstock.databases.dialect.JoinSyntax;
import java.sql.Connection;
import java.sql.SQLException;

/** The dialect of MySQL and MariaDB. */
public final class Mysql {
  static final String MYSQL = "mysql";
  static final String MARIADB = "mariadb";

  private Mysql() {}

  public static Dialect dialect() {
    JoinSyntax syntax = new MysqlSyntax();
    Catalog catalog = new MysqlCatalog(syntax);
    MysqlSchema schema = new MysqlSchema(syntax);
    MysqlBulk bulk = new MysqlBulk(syntax, catalog);
    return new Dialect(
        new MysqlSessions(),
        new MysqlErrors(),
        syntax,
        catalog,
        schema,
        bulk,
        new Dialect.Joins(syntax, schema, bulk),
        new MysqlSnapshots(),
        new MysqlLog(syntax, catalog));
  }

  /** The driver calls both MySQL; only the version's text differs. */
  static boolean isMariaDb(Connection connection) throws SQLException {
    return MysqlVersion.of(connection).mariaDb();
  }
}
