package io.penstock.databases.clickhouse;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Shows an {@link HttpSession} as the little of JDBC that the pool and its sessions use: statements
 * without parameters, and results of text.
 */
final class JdbcView {
  private JdbcView() {}

  static Connection of(HttpSession session) {
    return view(
        Connection.class,
        (name, arguments) ->
            switch (name) {
              case "unwrap" -> session;
              case "createStatement" -> statement(session);
              case "close", "abort" -> {
                session.close();
                yield null;
              }
              case "isClosed" -> session.isClosed();
              case "isValid" -> !session.isClosed();
              case "getNetworkTimeout" -> session.timeoutMillis;
              case "setNetworkTimeout" -> {
                session.timeoutMillis = (int) arguments[1];
                yield null;
              }
              case "getAutoCommit" -> true;
              case "isReadOnly" -> false;
              case "getTransactionIsolation" -> Connection.TRANSACTION_NONE;
              case "clearWarnings" -> null;
              default -> throw new SQLFeatureNotSupportedException(name);
            });
  }

  static HttpSession sessionOf(Connection view) throws SQLException {
    return view.unwrap(HttpSession.class);
  }

  private static Statement statement(HttpSession session) {
    return view(
        Statement.class,
        (name, arguments) ->
            switch (name) {
              case "executeQuery" -> result(session.query((String) arguments[0]).all().iterator());
              case "execute" -> {
                session.query((String) arguments[0]).all();
                yield false;
              }
              case "getLargeUpdateCount" -> 0L;
              case "getUpdateCount" -> -1;
              case "setEscapeProcessing", "close" -> null;
              default -> throw new SQLFeatureNotSupportedException(name);
            });
  }

  private static ResultSet result(Iterator<List<@Nullable String>> rows) {
    List<@Nullable String> row = new ArrayList<>();
    return view(
        ResultSet.class,
        (name, arguments) ->
            switch (name) {
              case "next" -> {
                row.clear();
                yield rows.hasNext() && row.addAll(rows.next());
              }
              case "getString" -> row.get((int) arguments[0] - 1);
              case "getLong" -> Long.parseLong(requireNonNull(row.get((int) arguments[0] - 1)));
              case "getBoolean" -> "1".equals(row.get((int) arguments[0] - 1));
              case "close" -> null;
              default -> throw new SQLFeatureNotSupportedException(name);
            });
  }

  @FunctionalInterface
  private interface Methods {
    @Nullable Object call(String name, Object[] arguments) throws SQLException;
  }

  private static <T> T view(Class<T> type, Methods methods) {
    return type.cast(
        Proxy.newProxyInstance(
            JdbcView.class.getClassLoader(),
            new Class<?>[] {type},
            (proxy, method, arguments) ->
                method.getName().equals("toString")
                    ? "ClickHouse"
                    : methods.call(method.getName(), arguments)));
  }
}
