package io.penstock.cli.jdbc;

import io.penstock.databases.jdbc.Drivers;
import io.penstock.databases.session.SqlFunction;
import io.penstock.testing.harness.End;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.StringJoiner;

/**
 * The tables of one login. It drops those of earlier tests when it is made, since some servers
 * allow no scratch database.
 */
class JdbcEnd implements End {
  private final String url;
  private final String user;
  private final String password;
  private final String spec;
  private int places;

  JdbcEnd(String url, String user, String password, String spec) {
    this.url = url;
    this.user = user;
    this.password = password;
    this.spec = spec;
    with(
        connection -> {
          List<String> tables = new ArrayList<>();
          try (ResultSet rows =
              connection
                  .getMetaData()
                  .getTables(
                      connection.getCatalog(),
                      connection.getSchema(),
                      "%",
                      new String[] {"TABLE"})) {
            while (rows.next()) {
              tables.add(rows.getString("TABLE_NAME"));
            }
          }
          // The tests' children have later names than their parents.
          tables.stream()
              .filter(table -> table.matches("(?i)[abpq]\\d*|penstock_.*"))
              .sorted(Comparator.reverseOrder())
              .forEach(table -> execute("DROP TABLE \"" + table + "\""));
          return null;
        });
  }

  JdbcEnd(String url, String user, String password) {
    this(url, user, password, "jdbc: {url: '" + url + "', %s}");
  }

  @Override
  public String manifest(String datastore) {
    return
"""
{apiVersion: v1, kind: Secret, metadata: {name: %1$s-login}, stringData: {username: "%2$s", password: "%3$s"}}
---
{apiVersion: penstock.io/v1alpha1, kind: Datastore, metadata: {name: %1$s}, spec: {%4$s}}
---
"""
        .formatted(
            datastore,
            user,
            password,
            spec.formatted("credentials: {secretName: " + datastore + "-login}"));
  }

  @Override
  public String[] asSource(List<String> rows) {
    execute("CREATE TABLE a (id int NOT NULL PRIMARY KEY, v varchar(20))");
    execute(
        rows.stream()
            .map(row -> "INSERT INTO a VALUES (" + row.replace("|", ", '") + "')")
            .toArray(String[]::new));
    return new String[0];
  }

  @Override
  public String[] asDestination() {
    execute("CREATE TABLE b" + ++places + " (id int, v varchar(20))");
    return new String[] {"destination.table: b" + places};
  }

  @Override
  public List<String> rows() {
    return rows("SELECT id, v FROM b" + places);
  }

  @Override
  public boolean outlivesFrozenWorkers() {
    return false;
  }

  void execute(String... statements) {
    with(
        connection -> {
          try (Statement statement = connection.createStatement()) {
            for (String sql : statements) {
              statement.execute(sql);
            }
            return null;
          }
        });
  }

  List<String> rows(String query) {
    return with(
        connection -> {
          try (Statement statement = connection.createStatement();
              ResultSet result = statement.executeQuery(query)) {
            List<String> rows = new ArrayList<>();
            while (result.next()) {
              StringJoiner row = new StringJoiner("|");
              for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
                row.add(result.getString(column));
              }
              rows.add(row.toString());
            }
            return rows;
          }
        });
  }

  private <T> T with(SqlFunction<Connection, T> work) {
    Properties login = new Properties();
    login.putAll(Map.of("user", user, "password", password));
    try (Connection connection =
        (url.startsWith("jdbc:sqlserver") ? DriverManager.getDriver(url) : Drivers.of(url))
            .connect(url, login)) {
      return work.apply(connection);
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }
}
