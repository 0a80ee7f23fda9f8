package io.penstock.databases.session;

import java.sql.SQLException;

/** A function that talks to a database. */
@FunctionalInterface
public interface SqlFunction<A, T> {
  T apply(A argument) throws SQLException;
}
