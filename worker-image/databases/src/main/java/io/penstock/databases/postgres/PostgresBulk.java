package io.penstock.databases.postgres;

import static java.util.stream.Collectors.joining;

import io.penstock.databases.dialect.Bulk;
import io.penstock.databases.dialect.Syntax;
import io.penstock.databases.dialect.TableInfo;
import io.penstock.databases.session.Session;
import io.penstock.databases.session.SqlConsumer;
import io.penstock.engine.rows.Batch;
import io.penstock.engine.value.Column;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;
import org.postgresql.copy.CopyOut;

/** COPY, in both directions. */
record PostgresBulk(Syntax syntax) implements Bulk {

  @Override
  public Cursor read(Session session, String query, List<Column> columns) throws SQLException {
    return new CopyCursor(copyOut(session, query, ""), columns);
  }

  @Override
  public long load(Session session, Into into, Batch rows, int from, int to) throws SQLException {
    int start = rows.start(from, 0);
    return copyIn(
        session,
        syntax,
        into.table(),
        into.columns(),
        "",
        copy -> copy.writeToCopy(rows.text().array(), start, rows.start(to, 0) - start));
  }

  @Override
  public Optional<Binary> binary() {
    return Optional.of(new BinaryCopy(syntax));
  }

  @Override
  public boolean updateAddsMissingRows() {
    return true;
  }

  /**
   * Unlike a join, this always goes through the key's index, whatever the statistics say. Values
   * are compared by their bytes, so that 1.0 and 1.00 differ, and types with no equality work.
   */
  @Override
  public Updated update(Session session, Update update) throws SQLException {
    List<String> assigned =
        Stream.concat(update.changed().stream(), update.reset().stream()).toList();
    String sql =
        insert(update.table() + " AS t", update.columns(), update.temp())
            + " ON CONFLICT ("
            + syntax.quoteAll(update.key())
            + ") DO UPDATE SET "
            + Stream.concat(
                    update.changed().stream()
                        .map(syntax::quote)
                        .map(name -> name + " = excluded." + name),
                    update.reset().stream().map(name -> syntax.quote(name) + " = DEFAULT"))
                .collect(joining(", "));
    if (!update.mayDropRows()) {
      return new Updated(
          update.rows(),
          update.rows() - session.execute(sql + " WHERE " + differ(assigned, "excluded")));
    }
    // The server counts neither an unchanged row nor a dropped one, so the unchanged are taken out
    // first.
    long unchanged =
        !update.reset().isEmpty()
            ? 0
            : session.execute(
                "DELETE FROM "
                    + update.temp()
                    + " s WHERE NOT (SELECT "
                    + differ(assigned, "s")
                    + " FROM "
                    + update.table()
                    + " t WHERE "
                    + syntax.equal("t", update.key(), "s", update.key())
                    + " LIMIT 1)");
    return new Updated(unchanged + session.execute(sql), unchanged);
  }

  private String differ(List<String> columns, String other) {
    return Stream.of("t", other)
        .map(
            table ->
                columns.stream()
                    .map(name -> table + "." + syntax.quote(name))
                    .collect(joining(", ", "ROW(", ")")))
        .collect(joining(", ", "record_image_ne(", ")"));
  }

  /** Foreign keys are checked when the statement ends. */
  @Override
  public long insertFrom(Session session, TableInfo table, List<String> columns, String from)
      throws SQLException {
    return session.execute(insert(syntax.quote(table.name()), columns, from));
  }

  /**
   * As one statement, so that foreign keys to the table are checked only when its rows are back.
   */
  @Override
  public long replaceRows(
      Session session, TableInfo table, String where, List<String> columns, String from)
      throws SQLException {
    String name = syntax.quote(table.name());
    return session.execute(
        "WITH gone AS (DELETE FROM "
            + syntax.ownRows(table)
            + where
            + " RETURNING 1) "
            + insert(name, columns, from)
            + " WHERE (SELECT count(*) FROM gone) >= 0");
  }

  /** Past 64 of them, every snapshot on the server must look them up on disk. */
  @Override
  public boolean savepointsAreCostly() {
    return true;
  }

  private String insert(String table, List<String> columns, String from) {
    String list = syntax.quoteAll(columns);
    return "INSERT INTO "
        + table
        + " ("
        + list
        + ") OVERRIDING SYSTEM VALUE SELECT "
        + list
        + " FROM "
        + from;
  }

  static CopyOut copyOut(Session session, String query, String options) throws SQLException {
    return session.call(
        connection ->
            connection
                .unwrap(PGConnection.class)
                .getCopyAPI()
                .copyOut("COPY (" + query + ") TO STDOUT" + options));
  }

  /** Returns how many rows the table took. */
  static long copyIn(
      Session session,
      Syntax syntax,
      String table,
      List<Column> columns,
      String options,
      SqlConsumer<CopyIn> send)
      throws SQLException {
    String sql =
        "COPY "
            + table
            + " ("
            + syntax.quoteAll(columns.stream().map(Column::name).toList())
            + ") FROM STDIN"
            + options;
    return session.call(
        connection -> {
          CopyIn copy = connection.unwrap(PGConnection.class).getCopyAPI().copyIn(sql);
          send.accept(copy);
          return copy.endCopy();
        });
  }
}
