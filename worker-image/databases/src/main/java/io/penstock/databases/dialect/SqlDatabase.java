package io.penstock.databases.dialect;

import static java.util.Objects.requireNonNull;

import io.penstock.databases.session.Pool;
import io.penstock.databases.session.Role;
import io.penstock.databases.session.Server;
import io.penstock.databases.session.Session;
import io.penstock.databases.session.Snapshots;
import io.penstock.databases.session.SqlFunction;
import io.penstock.engine.run.WorkerContext;
import io.penstock.engine.spi.RowReader;
import io.penstock.engine.value.Column;
import io.penstock.job.Location;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One end's connections, and the dialect that they speak. */
public final class SqlDatabase extends Pool {
  private final Dialect dialect;

  public SqlDatabase(
      Dialect dialect,
      Location.Database location,
      Role role,
      WorkerContext context,
      @Nullable Semaphore shared) {
    super(dialect.sessions(), dialect.errors(), new Server(location, role, context), shared);
    this.dialect = dialect;
  }

  public Dialect dialect() {
    return dialect;
  }

  public Syntax syntax() {
    return dialect.syntax();
  }

  public Catalog catalog() {
    return dialect.catalog();
  }

  public Bulk bulk() {
    return dialect.bulk();
  }

  public boolean hasJoins() {
    return dialect.joins() != null;
  }

  public Dialect.Joins joins() {
    return requireNonNull(dialect.joins());
  }

  public Snapshots snapshots() {
    return requireNonNull(dialect.snapshots());
  }

  /**
   * The rows that a condition selects, locked until the transaction ends. Where no query locks
   * them, writing a column of theirs does.
   */
  public <T> List<T> selectForUpdate(
      Session session,
      String columns,
      String table,
      String column,
      String condition,
      SqlFunction<ResultSet, T> read,
      Object... parameters)
      throws SQLException {
    String query = "SELECT " + columns + " FROM " + table + " WHERE " + condition;
    if (hasLocks()) {
      return session.list(syntax().lock(query), read, parameters);
    }
    session.outwaitConflicts(
        () ->
            session.update(
                "UPDATE " + table + " SET " + column + " = " + column + " WHERE " + condition,
                parameters));
    return session.list(query, read, parameters);
  }

  @Override
  protected void useLocks(Session session) throws SQLException {
    super.useLocks(session);
    session.execute(syntax().lockFirstFree("SELECT 1"));
  }

  /** Where a table is. Its name says its database only where a schema is one. */
  public String addressOf(String qualifiedTable) {
    Location.Database location = server().location();
    return location.address().toString().toLowerCase(Locale.ROOT)
        + "/"
        + (syntax().schemasAreDatabases() ? "" : location.database() + ".")
        + qualifiedTable;
  }

  public boolean hasRows(Session session, String query, Object... parameters) throws SQLException {
    return !session.list(syntax().limit(query, 1), row -> true, parameters).isEmpty();
  }

  /**
   * Has a query's rows read to their end, as one exchange, so that no heartbeat comes between them.
   */
  public void readRows(
      String doing, String query, List<Column> columns, Consumer<RowReader> visit) {
    readRows(doing, query, columns, false, visit);
  }

  public void readRows(
      String doing, String query, List<Column> columns, boolean binary, Consumer<RowReader> visit) {
    run(
        doing,
        session ->
            session.call(
                connection -> {
                  try {
                    Bulk.Cursor cursor =
                        binary
                            ? bulk().binary().orElseThrow().read(session, query, columns)
                            : bulk().read(session, query, columns);
                    visit.accept(
                        batch -> {
                          try {
                            return cursor.appendRow(batch);
                          } catch (SQLException e) {
                            throw failure(doing, e);
                          }
                        });
                    return true;
                  } catch (RuntimeException e) {
                    session.abort();
                    throw e;
                  }
                }));
  }
}
