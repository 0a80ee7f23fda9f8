package io.penstock.databases.session;

import java.sql.SQLException;

/** An action that talks to a database. */
@FunctionalInterface
public interface SqlConsumer<A> {
  void accept(A argument) throws SQLException;
}
