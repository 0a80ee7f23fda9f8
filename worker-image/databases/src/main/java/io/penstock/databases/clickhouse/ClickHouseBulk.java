package io.penstock.databases.clickhouse;

import io.penstock.databases.dialect.Bulk;
import io.penstock.databases.dialect.Syntax;
import io.penstock.databases.session.Session;
import io.penstock.engine.rows.Batch;
import io.penstock.engine.value.Column;
import io.penstock.engine.value.ValueType;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.UUID;

/**
 * Moves rows as tab-separated text. The server turns the few values that it spells otherwise into
 * its own.
 */
record ClickHouseBulk(Syntax syntax) implements Bulk {
  @Override
  public Cursor read(Session session, String query, List<Column> columns) throws SQLException {
    return session.call(connection -> JdbcView.sessionOf(connection).query(query));
  }

  @Override
  public long load(Session session, Into into, Batch rows, int from, int to) throws SQLException {
    send(session, insert(into), rows, from, to);
    return (long) to - from;
  }

  static void send(Session session, String insert, Batch rows, int from, int to)
      throws SQLException {
    HttpSession.Insertion insertion = begin(session, insert);
    insertion.send(rows.text().array(), rows.start(from, 0), rows.start(to, 0));
    insertion.endWithoutAResult();
  }

  /** Without a token of its own, a block that equals an earlier one may be dropped. */
  static HttpSession.Insertion begin(Session session, String insert) throws SQLException {
    return session.call(
        connection ->
            JdbcView.sessionOf(connection)
                .begin(
                    insert + " FORMAT TabSeparated",
                    Map.of(
                        "insert_deduplication_token",
                        UUID.randomUUID().toString(),
                        "wait_end_of_query",
                        "1")));
  }

  String insert(Into into) {
    return syntax.insertInto(into.table(), into.columns().stream().map(Column::name).toList())
        + " "
        + sent(into.columns());
  }

  /** A query for the rows that follow a statement, with the columns p0, p1 and so on. */
  String sent(List<Column> columns) {
    StringJoiner values = new StringJoiner(", ");
    StringJoiner structure = new StringJoiner(", ");
    for (int index = 0; index < columns.size(); index++) {
      Column column = columns.get(index);
      ValueType type = column.type();
      String name = "c" + index;
      values.add(converted(name, type) + " AS p" + index);
      String base = type instanceof ValueType.Floating ? "String" : ClickHouseTypes.nameFor(type);
      structure.add(name + " " + (column.nullable() ? "Nullable(" + base + ")" : base));
    }
    return "SELECT " + values + " FROM input(" + syntax.textLiteral(structure.toString()) + ")";
  }

  private String converted(String field, ValueType type) {
    if (type instanceof ValueType.Binary) {
      return "unhex(substring(" + field + ", 3))";
    }
    // No cast makes a map of a text, but one makes an array of maps.
    if (type instanceof ValueType.Opaque own && own.family().startsWith("Map(")) {
      return "CAST(concat('[', "
          + field
          + ", ']'), "
          + syntax.textLiteral("Array(" + own.family() + ")")
          + ")[1]";
    }
    // A cast reads a float exactly, where the format may not.
    return type instanceof ValueType.Floating
        ? "to" + ClickHouseTypes.nameFor(type) + "(" + field + ")"
        : field;
  }
}
