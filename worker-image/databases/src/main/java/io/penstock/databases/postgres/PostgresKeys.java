package io.penstock.databases.postgres;

import io.penstock.databases.dialect.TableInfo;
import io.penstock.databases.dialect.TableName;
import io.penstock.databases.session.Session;
import io.penstock.engine.schema.Cascade;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads a table's indexes and constraints. */
final class PostgresKeys {
  private PostgresKeys() {}

  /**
   * An index under another collation than its columns' serves neither their ranges nor their
   * equality.
   */
  static List<TableInfo.Index> indexes(Session session, long oid) throws SQLException {
    return session.list(
        """
        SELECT c.relname,
          ARRAY(SELECT a.attname::text FROM generate_series(0, i.indnkeyatts - 1) place
            JOIN pg_attribute a ON a.attrelid = i.indrelid AND a.attnum = i.indkey[place] ORDER BY place),
          i.indisprimary, i.indisunique, i.indimmediate
        FROM pg_index i JOIN pg_class c ON c.oid = i.indexrelid JOIN pg_am m ON m.oid = c.relam
        WHERE i.indrelid = ? AND i.indisvalid AND i.indpred IS NULL AND i.indexprs IS NULL AND m.amname = 'btree'
          AND NOT EXISTS (SELECT FROM generate_series(0, i.indnkeyatts - 1) place
            JOIN pg_attribute a ON a.attrelid = i.indrelid AND a.attnum = i.indkey[place]
              AND a.attcollation <> i.indcollation[place])
        ORDER BY i.indisprimary DESC, c.relname
        """,
        row ->
            new TableInfo.Index(
                row.getString(1),
                texts(row, 2),
                row.getBoolean(3),
                row.getBoolean(4),
                row.getBoolean(5)),
        oid);
  }

  /**
   * A partition's own keys count as its table's, and a key to a partition as one to its table too.
   */
  static List<TableInfo.ForeignKey> foreignKeys(Session session, long oid) throws SQLException {
    return session
        .list(
            "SELECT "
                + names("k.conrelid", "k.conkey")
                + ", n.nspname, p.relname, "
                + names("k.confrelid", "k.confkey")
                + ", k.conrelid = ?::oid AND p.oid = k.confrelid AND NOT EXISTS (SELECT FROM"
                + " pg_constraint whole WHERE whole.oid = k.conparentid AND whole.confrelid <>"
                + " k.confrelid) FROM pg_constraint k JOIN pg_class p ON p.oid IN (k.confrelid,"
                + " pg_partition_root(k.confrelid)) JOIN pg_namespace n ON n.oid = p.relnamespace"
                + " WHERE k.contype = 'f' AND k.conrelid IN (SELECT ?::oid UNION SELECT relid FROM"
                + " pg_partition_tree(?::oid)) ORDER BY k.conname",
            row ->
                new TableInfo.ForeignKey(
                    texts(row, 1),
                    new TableName(row.getString(2), row.getString(3)),
                    texts(row, 4),
                    row.getBoolean(5)),
            oid,
            oid,
            oid)
        .stream()
        .distinct()
        .toList();
  }

  static List<Cascade> cascades(Session session, String quotedTable) throws SQLException {
    Map<String, String> rules = Map.of("c", "CASCADE", "n", "SET NULL", "d", "SET DEFAULT");
    return session.list(
        "SELECT "
            + names("k.conrelid", "k.conkey")
            + ", n.nspname || '.' || p.relname, confdeltype, confupdtype FROM pg_constraint k JOIN"
            + " pg_class p ON p.oid = confrelid JOIN pg_namespace n ON n.oid = p.relnamespace WHERE"
            + " contype = 'f' AND conrelid = ?::regclass AND NOT (confdeltype IN ('a', 'r') AND"
            + " confupdtype IN ('a', 'r'))",
        row ->
            new Cascade(
                texts(row, 1),
                row.getString(2),
                rules.getOrDefault(row.getString(3), ""),
                rules.getOrDefault(row.getString(4), "")),
        quotedTable);
  }

  /** A partition's constraints have names of their own. */
  static Map<String, List<String>> constraintColumns(Session session, String quotedTable)
      throws SQLException {
    Map<String, List<String>> columns = new HashMap<>();
    session.forEach(
        """
        WITH tables AS (SELECT ?::regclass AS oid UNION SELECT relid FROM pg_partition_tree(?::regclass))
        SELECT named.name, %s
        FROM (SELECT conname, conrelid, conkey FROM pg_constraint
          UNION ALL SELECT c.relname, i.indrelid, i.indkey::int2[] || ARRAY(SELECT refobjsubid::int2 FROM pg_depend
            WHERE i.indexprs IS NOT NULL AND classid = 'pg_class'::regclass AND objid = c.oid AND refobjsubid <> ALL (i.indkey::int2[]))
          FROM pg_index i JOIN pg_class c ON c.oid = i.indexrelid
        ) named (name, relation, keys)
        WHERE named.relation IN (SELECT oid FROM tables)
        """
            .formatted(names("named.relation", "named.keys")),
        row -> columns.putIfAbsent(row.getString(1), texts(row, 2)),
        quotedTable,
        quotedTable);
    return columns;
  }

  /** An expression for the names of a relation's columns with some numbers, in their order. */
  static String names(String relation, String numbers) {
    return "ARRAY(SELECT a.attname::text FROM unnest("
        + numbers
        + ") WITH ORDINALITY listed (number, place) JOIN pg_attribute a ON a.attrelid = "
        + relation
        + " AND a.attnum = listed.number ORDER BY listed.place)";
  }

  static List<String> texts(ResultSet row, int column) throws SQLException {
    return List.of((String[]) row.getArray(column).getArray());
  }
}
