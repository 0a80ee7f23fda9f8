package io.penstock.databases.mysql;

import static java.util.stream.Collectors.joining;

import io.penstock.databases.dialect.Catalog;
import io.penstock.databases.dialect.Hooks;
import io.penstock.databases.dialect.Syntax;
import io.penstock.databases.dialect.TableInfo;
import io.penstock.databases.dialect.TableName;
import io.penstock.databases.session.Errors;
import io.penstock.databases.session.Session;
import io.penstock.engine.Failure;
import io.penstock.job.Reason;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.UUID;

/**
 * The foreign keys to a table that the catalog hides, since the login has no right on their own
 * tables. A deletion would cascade through such a key, or with the checks off leave its rows
 * without a parent.
 */
record HiddenKeys(Session session, Syntax syntax, Catalog catalog, TableInfo table) {
  static final String RIGHT_TO_SEE = "REFERENCES on *.*";

  /** No grant on a pattern of names is to match its schema. */
  private static final TableName NO_SUCH_TABLE =
      new TableName(UUID.randomUUID().toString(), "penstock_probe");

  /** Fails if there may be any. */
  void ruleOut() throws SQLException {
    if (mayExist()) {
      throw refusal();
    }
  }

  /** Fails if there may be any, and a row of the table meets a condition. */
  void ruleOutFor(String condition) throws SQLException {
    if (mayReach(condition)) {
      throw refusal();
    }
  }

  boolean mayReach(String condition) throws SQLException {
    return mayExist()
        && session.isTrue(syntax.limit("SELECT TRUE FROM " + name() + " WHERE " + condition, 1));
  }

  /** Whether only {@link #RIGHT_TO_SEE} can rule them out. It writes nothing. */
  boolean needTheRight() throws SQLException {
    return !areImpossible() && !suitsATrial();
  }

  private boolean mayExist() throws SQLException {
    if (areImpossible()) {
      return false;
    }
    for (List<String> key : suitsATrial() ? uniqueKeys() : List.<List<String>>of()) {
      if (replacesInPlace(key)) {
        return false;
      }
    }
    return true;
  }

  /** A key needs an index. Only a login with a global right is told that any table is missing. */
  private boolean areImpossible() throws SQLException {
    try {
      if (!table.indexes().isEmpty()) {
        session.execute("SHOW CREATE TABLE " + syntax.quote(NO_SUCH_TABLE));
      }
      return true;
    } catch (SQLException e) {
      return switch (new MysqlErrors().kindOf(e)) {
        case MISSING -> true;
        case PERMISSION -> false;
        default -> throw e;
      };
    }
  }

  private boolean suitsATrial() throws SQLException {
    return !uniqueKeys().isEmpty()
        && catalog.referencesTo(session, table.name()).isEmpty()
        && catalog.hooks(session, table.name()).on(Set.of(Hooks.Event.DELETE)).all().isEmpty();
  }

  private List<List<String>> uniqueKeys() {
    return table.indexes().stream()
        .filter(TableInfo.Index::unique)
        .map(TableInfo.Index::columns)
        .toList();
  }

  /**
   * REPLACE updates the row that clashes on the table's last unique key in place, unless the table
   * has a DELETE trigger or a foreign key refers to it.
   */
  private boolean replacesInPlace(List<String> key) throws SQLException {
    String row = trialRow(key);
    try {
      long before = rowsDeleted();
      long clashes = tried("REPLACE" + row) - 1;
      long deleted = rowsDeleted() - before;
      // A row that stays as it is counts as no clash, and so does one whose key a trigger changes.
      return clashes == 0 ? deleted == 0 && tried("INSERT IGNORE" + row) == 0 : deleted < clashes;
    } catch (SQLException e) {
      Errors.Kind kind = new MysqlErrors().kindOf(e);
      if (kind == Errors.Kind.CONNECTION_LOST || kind == Errors.Kind.CONFLICT) {
        throw e;
      }
      return false;
    }
  }

  /** Runs a statement and undoes it. One that fails has undone itself. */
  private long tried(String statement) throws SQLException {
    session.execute("SAVEPOINT penstock_trial");
    long rows = LinkedRows.unchecked(session, () -> session.execute(statement));
    session.execute("ROLLBACK TO SAVEPOINT penstock_trial");
    return rows;
  }

  /** The row has the key of one row. Where there are other keys, it has those of a second row. */
  private String trialRow(List<String> key) {
    String columns = syntax.quoteAll(table.storedColumns());
    String rows =
        "SELECT " + columns + " FROM " + name() + " WHERE " + syntax.noneNull(name(), key);
    return " INTO %s (%s) SELECT %s FROM (%s) one, (%s) other ORDER BY %s LIMIT 1"
        .formatted(
            name(),
            columns,
            table.storedColumns().stream()
                .map(column -> (key.contains(column) ? "one." : "other.") + syntax.quote(column))
                .collect(joining(", ")),
            syntax.limit(rows, 1),
            syntax.limit(rows, Math.min(2, uniqueKeys().size())),
            syntax.equal("one", key, "other", key));
  }

  private long rowsDeleted() throws SQLException {
    return session.list("SHOW SESSION STATUS LIKE 'Handler_delete'", row -> row.getLong(2)).get(0);
  }

  private Failure refusal() {
    return Failure.permanent(
        Reason.PermissionDenied,
        String.format(
            "the login cannot see whether a foreign key of any other table refers to %s, so the job"
                + " deletes no rows there; grant the login %s, which shows it all foreign"
                + " keys, and retry",
            table.name(), RIGHT_TO_SEE));
  }

  private String name() {
    return syntax.quote(table.name());
  }
}
