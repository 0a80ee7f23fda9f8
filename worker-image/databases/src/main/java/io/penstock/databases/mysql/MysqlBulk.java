package io.penstock.databases.mysql;

import static java.util.stream.Collectors.joining;

import com.mysql.cj.NativeSession;
import com.mysql.cj.conf.PropertyKey;
import com.mysql.cj.conf.RuntimeProperty;
import com.mysql.cj.jdbc.JdbcConnection;
import com.mysql.cj.jdbc.JdbcStatement;
import com.mysql.cj.jdbc.StatementImpl;
import com.mysql.cj.protocol.a.NativeProtocol;
import io.penstock.databases.dialect.Bulk;
import io.penstock.databases.dialect.Catalog;
import io.penstock.databases.dialect.Changes;
import io.penstock.databases.dialect.Merges;
import io.penstock.databases.dialect.Syntax;
import io.penstock.databases.dialect.TableInfo;
import io.penstock.databases.session.Errors;
import io.penstock.databases.session.Session;
import io.penstock.engine.rows.Batch;
import io.penstock.engine.value.Column;
import io.penstock.engine.value.ValueType;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Streaming reads, and LOAD DATA or, where the server has that off, multi-row INSERT. */
final class MysqlBulk implements Bulk, Merges {
  /** Deprecations, binary log notes, and a trigger's SELECT that found nothing. */
  private static final Set<Integer> NOT_ABOUT_ROWS = Set.of(1196, 1287, 1329, 1592, 1681);

  /** The server has it off, or ProxySQL stands before it. */
  private static final Set<Integer> LOCAL_INFILE_OFF = Set.of(1047, 1148, 3948, 4166);

  /** The server leaves an unchanged row alone by itself, and counts those only in words. */
  private static final Pattern CHANGED = Pattern.compile("Changed: (\\d+)");

  private record Counted(long rows, String words) {}

  private static final Pattern ROUNDED =
      Pattern.compile("(?s)Data truncated for column '(.*)' at row \\d+");

  private record Warning(boolean note, int code, String message) {
    /** A generated column rounds its result, and is in no statement. */
    boolean isOfAFormula(String sql) {
      Matcher column = ROUNDED.matcher(message);
      return note
          && column.matches()
          && !sql.contains("`" + column.group(1).replace("`", "``") + "`");
    }
  }

  private final Syntax syntax;
  private final Catalog catalog;
  private volatile boolean localInfileOff;

  MysqlBulk(Syntax syntax, Catalog catalog) {
    this.syntax = syntax;
    this.catalog = catalog;
  }

  @Override
  public Cursor read(Session session, String query, List<Column> columns) throws SQLException {
    return session.call(connection -> new StreamingCursor(session, connection, query, columns));
  }

  @Override
  public long load(Session session, Into into, Batch rows, int from, int to) throws SQLException {
    if (!localInfileOff) {
      try {
        return loadData(session, into, rows, from, to);
      } catch (SQLException e) {
        if (!LOCAL_INFILE_OFF.contains(e.getErrorCode())) {
          throw e;
        }
        localInfileOff = true;
      }
    }
    InsertStatements statements =
        new InsertStatements(
            "INSERT INTO "
                + into.table()
                + " ("
                + syntax.quoteAll(into.columns().stream().map(Column::name).toList())
                + ") VALUES ",
            into.columns(),
            rows,
            from,
            to);
    long stored = 0;
    while (statements.hasNext()) {
      stored += strictly(session, statements.next(), null);
    }
    return stored;
  }

  /**
   * ON DUPLICATE KEY UPDATE would match any unique index, and so could change another key's row.
   */
  @Override
  public Updated update(Session session, Update update) throws SQLException {
    String sameKey = syntax.equal("t", update.key(), "s", update.key());
    String assignments =
        Stream.concat(
                update.changed().stream()
                    .map(syntax::quote)
                    .map(name -> "t." + name + " = s." + name),
                update.reset().stream().map(name -> "t." + syntax.quote(name) + " = DEFAULT"))
            .collect(joining(", "));
    Counted counted =
        counting(
            session,
            "UPDATE "
                + update.temp()
                + " s STRAIGHT_JOIN "
                + update.table()
                + " t ON "
                + sameKey
                + " SET "
                + assignments,
            null);
    Matcher changed = CHANGED.matcher(counted.words);
    return new Updated(
        counted.rows, changed.find() ? counted.rows - Long.parseLong(changed.group(1)) : 0);
  }

  @Override
  public Changes.Applied apply(Session session, Changes changes) throws SQLException {
    return new LinkedRows(session, syntax, catalog, this, changes).apply();
  }

  private long loadData(Session session, Into into, Batch rows, int from, int to)
      throws SQLException {
    List<String> fields = new ArrayList<>();
    List<String> assignments = new ArrayList<>();
    boolean assigns =
        into.columns().stream()
            .map(Column::type)
            .anyMatch(type -> type instanceof ValueType.Binary || type instanceof ValueType.Bits);
    for (Column column : into.columns()) {
      String name = syntax.quote(column.name());
      String variable = "@v" + fields.size();
      if (column.type() instanceof ValueType.Binary) {
        assignments.add(name + " = UNHEX(SUBSTRING(" + variable + ", 3))");
      } else if (column.type() instanceof ValueType.Bits) {
        assignments.add(name + " = CAST(CONV(" + variable + ", 2, 10) AS UNSIGNED)");
      } else if (assigns && into.numbered().contains(column.name())) {
        // After a SET clause that leaves this column out, MariaDB takes its 0 for no value.
        assignments.add(name + " = " + variable);
      } else {
        variable = name;
      }
      fields.add(variable);
    }
    String sql =
        "LOAD DATA LOCAL INFILE 'rows' INTO TABLE "
            + into.table()
            + " CHARACTER SET utf8mb4 FIELDS TERMINATED BY '\\t' ESCAPED BY '\\\\' LINES TERMINATED"
            + " BY '\\n"
            + "' ("
            + String.join(", ", fields)
            + ")"
            + (assignments.isEmpty() ? "" : " SET " + String.join(", ", assignments));
    int start = rows.start(from, 0);
    return strictly(
        session,
        sql,
        new ByteArrayInputStream(rows.text().array(), start, rows.start(to, 0) - start));
  }

  /**
   * Runs a statement and throws its first warning: LOAD DATA LOCAL only warns of what it cuts or
   * drops.
   */
  static long strictly(Session session, String sql, @Nullable InputStream upload)
      throws SQLException {
    return counting(session, sql, upload).rows;
  }

  private static Counted counting(Session session, String sql, @Nullable InputStream upload)
      throws SQLException {
    return session.call(
        connection -> {
          JdbcConnection driver = connection.unwrap(JdbcConnection.class);
          // The server gets our stream, and only while we are waiting to send it.
          RuntimeProperty<Boolean> uploads =
              driver.getPropertySet().getBooleanProperty(PropertyKey.allowLoadLocalInfile);
          Counted count;
          try (Statement statement = Session.plainStatement(connection)) {
            statement.unwrap(JdbcStatement.class).setLocalInfileInputStream(upload);
            uploads.setValue(upload != null);
            long rows = statement.executeLargeUpdate(sql);
            count =
                new Counted(
                    rows,
                    String.valueOf(
                        statement
                            .unwrap(StatementImpl.class)
                            .getResultSetInternal()
                            .getServerInfo()));
          } finally {
            uploads.setValue(false);
          }
          NativeProtocol protocol = ((NativeSession) driver.getSession()).getProtocol();
          if (protocol.getWarningCount() > 0) {
            throwWarning(session, sql, protocol.getWarningCount());
          }
          return count;
        });
  }

  private static void throwWarning(Session session, String sql, int count) throws SQLException {
    List<Warning> warnings =
        session.list(
            "SHOW WARNINGS",
            row ->
                new Warning(
                    row.getString("Level").equals("Note"),
                    row.getInt("Code"),
                    row.getString("Message")));
    // A note may only prepare the warning that names the column.
    Optional<Warning> first =
        warnings.stream()
            .filter(warning -> !NOT_ABOUT_ROWS.contains(warning.code) && !warning.isOfAFormula(sql))
            .min(Comparator.comparing(Warning::note));
    if (first.isPresent()) {
      throw new SQLException(first.get().message, MysqlErrors.WARNING_STATE, first.get().code);
    }
    if (warnings.size() < count) {
      listMoreWarnings(session);
      throw new SQLException(
          "the server gave more warnings than it lists", MysqlErrors.WARNING_STATE);
    }
  }

  /** Some versions do not let every login, whose rows then go in smaller batches. */
  private static void listMoreWarnings(Session session) throws SQLException {
    try {
      session.execute("SET max_error_count = 65535");
    } catch (SQLException e) {
      if (new MysqlErrors().kindOf(e) != Errors.Kind.PERMISSION) {
        throw e;
      }
    }
  }

  /** With the checks off, no key that the login cannot see cascades. */
  @Override
  public long delete(Session session, String rows) throws SQLException {
    return LinkedRows.unchecked(session, () -> Bulk.super.delete(session, rows));
  }

  @Override
  public void deferKeys(Session session, List<TableInfo> tables, Runnable work)
      throws SQLException {
    LinkedRows.unchecked(
        session,
        () -> {
          work.run();
          return true;
        });
    new LinkedRows(session, syntax, catalog, this, new Changes(List.of(), List.of()))
        .checkAll(tables);
  }

  @Override
  public void ruleOutHiddenKeys(Session session, TableInfo table) throws SQLException {
    new HiddenKeys(session, syntax, catalog, table).ruleOut();
  }
}
