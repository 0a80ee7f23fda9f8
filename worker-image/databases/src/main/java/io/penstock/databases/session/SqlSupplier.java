package io.penstock.databases.session;

import java.sql.SQLException;

/** A supplier that talks to a database. */
@FunctionalInterface
public interface SqlSupplier<T> {
  T get() throws SQLException;
}
