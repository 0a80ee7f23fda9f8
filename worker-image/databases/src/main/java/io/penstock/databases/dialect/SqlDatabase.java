package io.penstock.databases.dialect;

import io.penstock.databases.session.Pool;
import io.penstock.databases.session.Role;
import io.penstock.databases.session.Server;
import io.penstock.databases.session.Session;
import io.penstock.engine.run.WorkerContext;
import io.penstock.engine.spi.RowReader;
import io.penstock.engine.value.Column;
import io.penstock.job.Location;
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
