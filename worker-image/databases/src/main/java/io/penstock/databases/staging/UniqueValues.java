package io.penstock.databases.staging;

import static java.util.stream.Collectors.joining;

import io.penstock.databases.destination.WritePlan;
import io.penstock.databases.dialect.Changes;
import io.penstock.databases.dialect.Merges;
import io.penstock.databases.dialect.SqlDatabase;
import io.penstock.databases.dialect.Syntax;
import io.penstock.databases.dialect.TableName;
import io.penstock.databases.session.Session;
import io.penstock.job.Digests;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/**
 * Frees the unique values that a Mirror moves from one row to another. A server checks each row as
 * it changes it, so the order matters, and a swap has no order that works.
 */
record UniqueValues(SqlDatabase database, Session session, WritePlan plan, TableName staging) {

  /** A longer chain of rows is inserted anew, if it can be. */
  private static final int MOST_ROUNDS = 20;

  /**
   * Updates the rows that give a value up, as far as their own new values are free. The others are
   * to be deleted and inserted anew, if an addition is returned. Both leave the staging table.
   */
  Optional<Changes.Addition> free() throws SQLException {
    if (plan.otherUniqueKeys().isEmpty()
        || !plan.changesRows()
        || !database.hasRows(session, "SELECT 1" + givers())) {
      return Optional.empty();
    }
    boolean mayReinsert = database.joins().merges().canReinsert(session, plan.table().name());
    int rounds = 0;
    while ((rounds < MOST_ROUNDS || !mayReinsert) && updateThoseThatCan()) {
      rounds++;
    }
    if (!mayReinsert || !database.hasRows(session, "SELECT 1" + givers())) {
      return Optional.empty();
    }
    TableName rest = copyOf(givers());
    unstage(rest);
    return Optional.of(
        new Changes.Addition(
            plan.table(),
            rest,
            plan.table().storedColumns(),
            Changes.Kind.REINSERT,
            key(),
            List.of(),
            plan.table().foreignKeys()));
  }

  /** Returns false if none could. */
  private boolean updateThoseThatCan() throws SQLException {
    Syntax syntax = database.syntax();
    String free =
        givers()
            + plan.otherUniqueKeys().stream()
                .map(
                    unique ->
                        " AND NOT " + heldByAnother(syntax.ownRows(plan.table()), unique, "s"))
                .collect(joining());
    long rows = session.number("SELECT count(*)" + free);
    if (rows == 0) {
      return false;
    }
    TableName some = copyOf(free);
    Merges.Update update =
        new Merges.Update(
            syntax.quote(plan.table().name()),
            syntax.quote(some),
            plan.names(),
            key(),
            List.of(),
            rows,
            false);
    // It may be refused for a parent that is deferred too.
    if (session.unlessRefused(() -> database.joins().merges().update(session, update)).isEmpty()) {
      return false;
    }
    unstage(some);
    return true;
  }

  /**
   * The FROM and WHERE of the staged rows, s, whose present rows, t, hold a value that another
   * staged row wants.
   */
  private String givers() {
    Syntax syntax = database.syntax();
    return " FROM "
        + syntax.quote(staging)
        + " s JOIN "
        + syntax.ownRows(plan.table())
        + " t ON "
        + plan.sameKey(database.joins().syntax(), "t", "s")
        + plan.otherUniqueKeys().stream()
            .map(unique -> heldByAnother(syntax.quote(staging), unique, "t"))
            .collect(joining(" OR ", " WHERE (", ")"));
  }

  private String heldByAnother(String table, List<Integer> unique, String row) {
    Syntax syntax = database.syntax();
    return "EXISTS (SELECT 1 FROM "
        + table
        + " o WHERE "
        + syntax.equal("o", plan.names(unique), row, plan.names(unique))
        + " AND ("
        + syntax.equal("o", key(), row, key())
        + ") IS NOT TRUE)";
  }

  /** The columns that are not copied keep their present values. */
  private TableName copyOf(String rows) throws SQLException {
    Syntax syntax = database.syntax();
    TableName copy =
        database
            .joins()
            .temporary()
            .createTemporaryLike(session, "penstock_u" + Digests.of(staging.name()), plan.table());
    List<String> columns = plan.table().storedColumns();
    session.execute(
        syntax.insertInto(syntax.quote(copy), columns)
            + columns.stream()
                .map(column -> (plan.names().contains(column) ? "s." : "t.") + syntax.quote(column))
                .collect(joining(", ", " SELECT ", rows)));
    return copy;
  }

  private void unstage(TableName rows) throws SQLException {
    String name = database.syntax().quote(staging);
    session.execute(
        "DELETE FROM " + name + " WHERE " + database.syntax().hasMatch(name, key(), rows));
  }

  private List<String> key() {
    return plan.names(plan.conflictKey());
  }
}
