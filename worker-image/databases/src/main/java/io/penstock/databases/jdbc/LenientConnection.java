package io.penstock.databases.jdbc;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.Savepoint;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Makes up for the optional parts of JDBC that drivers lack, and keeps a transaction's savepoints
 * by name.
 */
final class LenientConnection implements InvocationHandler {
  final Map<String, Savepoint> savepoints = new HashMap<>();
  private final Connection physical;

  private LenientConnection(Connection physical) {
    this.physical = physical;
  }

  static Connection around(Connection physical) {
    return (Connection)
        Proxy.newProxyInstance(
            LenientConnection.class.getClassLoader(),
            new Class<?>[] {Connection.class},
            new LenientConnection(physical));
  }

  static LenientConnection of(Connection wrapped) {
    return (LenientConnection) Proxy.getInvocationHandler(wrapped);
  }

  @Override
  public @Nullable Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
    String name = method.getName();
    if (name.equals("close") || name.equals("abort")) {
      end(name.equals("abort"));
      return null;
    }
    try {
      return method.invoke(physical, arguments);
    } catch (InvocationTargetException e) {
      if (name.endsWith("NetworkTimeout")
          && (e.getCause() instanceof SQLFeatureNotSupportedException
              || e.getCause() instanceof AbstractMethodError)) {
        return 0;
      }
      throw requireNonNull(e.getCause());
    }
  }

  /** Some drivers ignore an abort, and some commit as they close or refuse to close. */
  private void end(boolean atOnce) throws SQLException {
    try (physical) {
      if (atOnce) {
        physical.abort(Runnable::run);
      }
      if (!physical.isClosed() && !physical.getAutoCommit()) {
        physical.rollback();
      }
    }
  }
}
