package io.penstock.databases.destination;

import static java.util.stream.Collectors.joining;

import io.penstock.databases.jdbc.Errors;
import io.penstock.databases.jdbc.Pool;
import io.penstock.databases.jdbc.Session;
import io.penstock.databases.jdbc.Syntax;
import io.penstock.engine.connector.Knots;
import io.penstock.engine.connector.RowWriter;
import io.penstock.engine.rows.Batch;
import io.penstock.engine.value.Cause;
import io.penstock.engine.value.Column;
import io.penstock.engine.value.Refusal;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Sets references row by row, by the table's key. Such rows are few. */
record TableKnots(Pool pool, Session session, WritePlan plan, TableWriter writer, List<Integer> key)
    implements Knots {
  private static final String DOING = "writing rows that refer to each other";

  /** None unless a unique key is among the copied columns. */
  static Optional<Knots> of(Pool pool, Session session, WritePlan plan, TableWriter writer) {
    return Stream.concat(Stream.of(plan.conflictKey()), plan.otherUniqueKeys().stream())
        .filter(
            key ->
                !key.isEmpty()
                    && key.stream().noneMatch(column -> plan.columns().get(column).nullable()))
        .findFirst()
        .map(key -> new TableKnots(pool, session, plan, writer, key));
  }

  @Override
  public void begin() {
    execute("SAVEPOINT penstock_knots");
  }

  @Override
  public void undo() {
    execute("ROLLBACK TO SAVEPOINT penstock_knots");
  }

  @Override
  public RowWriter updater(List<Integer> columns) {
    return (batch, from, to, exceptions) -> {
      execute("SAVEPOINT penstock_links");
      try {
        for (int row = from; row < to; row++) {
          String sql =
              "UPDATE "
                  + pool.dialect().syntax().quote(plan.table().name())
                  + " SET "
                  + equalities(columns, batch, row, ", ")
                  + " WHERE "
                  + equalities(key, batch, row, " AND ");
          if (session.patiently(() -> session.call(connection -> update(connection, sql))) != 1) {
            return refused();
          }
        }
        return null;
      } catch (SQLException e) {
        if (pool.dialect().errors().complaint(e, plan.names()) == null
            && pool.dialect().errors().kindOf(e) != Errors.Kind.PERMISSION) {
          throw pool.failure(DOING, e);
        }
        return refused();
      }
    };
  }

  /** Not a prepared statement, which would take a question mark in a value for a parameter. */
  private static int update(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.setEscapeProcessing(false);
      return statement.executeUpdate(sql);
    }
  }

  private Refusal refused() {
    execute("ROLLBACK TO SAVEPOINT penstock_links");
    return Refusal.inOwnWords(null, Cause.ForeignKey, "its reference cannot be set");
  }

  private String equalities(List<Integer> columns, Batch batch, int row, String between) {
    Syntax syntax = pool.dialect().syntax();
    return columns.stream()
        .map(
            index -> {
              Column column = plan.columns().get(index);
              String value = batch.value(row, index);
              return syntax.quote(column.name())
                  + " = "
                  + (value == null ? "NULL" : syntax.keyLiteral(value, column.type()));
            })
        .collect(joining(between));
  }

  private void execute(String sql) {
    try {
      session.execute(sql);
      writer.forgetSavepoint();
    } catch (SQLException e) {
      throw pool.failure(DOING, e);
    }
  }
}
