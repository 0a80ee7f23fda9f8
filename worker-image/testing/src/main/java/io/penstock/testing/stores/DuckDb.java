package io.penstock.testing.stores;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import org.apache.commons.io.function.Uncheck;

/** An independent reader and writer of files, to hold Penstock's against. */
public final class DuckDb {
  private DuckDb() {}

  /**
   * Runs statements, and gives each row of the last as text, with | between values and NULL for
   * none.
   */
  public static List<String> rows(String... statements) {
    Properties offline = new Properties();
    offline.setProperty("autoinstall_known_extensions", "false");
    try (Connection connection = DriverManager.getConnection("jdbc:duckdb:", offline);
        Statement statement = connection.createStatement()) {
      statement.execute("SET TimeZone = 'UTC'");
      for (int index = 0; index < statements.length - 1; index++) {
        statement.execute(statements[index]);
      }
      List<String> rows = new ArrayList<>();
      try (ResultSet result =
          statement.executeQuery(
              "SELECT concat_ws('|', *COLUMNS(*)) FROM (SELECT coalesce(COLUMNS(*)::varchar,"
                  + " 'NULL') FROM ("
                  + statements[statements.length - 1]
                  + "))")) {
        while (result.next()) {
          rows.add(result.getString(1));
        }
      }
      return rows;
    } catch (SQLException e) {
      throw new IllegalStateException(e.getMessage(), e);
    }
  }

  /** The file that a query's rows make, under options such as {@code FORMAT parquet}. */
  public static byte[] file(String query, String options) {
    return Uncheck.get(
        () -> {
          Path file = Files.createTempFile("penstock-test", null);
          try {
            rows("COPY (" + query + ") TO '" + file + "' (" + options + ")", "SELECT 1");
            return Files.readAllBytes(file);
          } finally {
            Files.delete(file);
          }
        });
  }
}
