package io.penstock.databases.postgres;

import io.penstock.databases.dialect.Catalog;
import io.penstock.databases.session.Session;
import java.sql.SQLException;

/** Finds what a table has besides columns and plain indexes. */
final class PostgresDefinitions {
  private PostgresDefinitions() {}

  static Catalog.OtherDefinitions of(Session session, String quotedTable) throws SQLException {
    return new Catalog.OtherDefinitions(
        PostgresCatalog.PRODUCT,
        session.strings(
            """
            WITH t AS (SELECT ?::regclass AS oid)
            SELECT CASE contype WHEN 'f' THEN 'foreign key ' WHEN 'c' THEN 'check ' ELSE 'constraint ' END || conname
              FROM pg_constraint, t WHERE conrelid = t.oid AND contype IN ('f', 'c', 'x') AND conparentid = 0
            UNION ALL SELECT CASE WHEN attgenerated = '' THEN 'the default of ' ELSE 'the formula of ' END || attname
              FROM pg_attrdef JOIN pg_attribute ON attrelid = adrelid AND attnum = adnum, t
              WHERE adrelid = t.oid AND CASE WHEN attgenerated = '' THEN pg_get_expr(adbin, 0) NOT LIKE 'nextval(%' ELSE true END
            UNION ALL SELECT 'trigger ' || tgname FROM pg_trigger, t WHERE tgrelid = t.oid AND NOT tgisinternal
            UNION ALL SELECT 'partitioning' FROM pg_partitioned_table, t WHERE partrelid = t.oid
            """,
            quotedTable),
        session.strings(
            "SELECT relname FROM pg_index JOIN pg_class c ON c.oid = indexrelid WHERE indrelid ="
                + " ?::regclass",
            quotedTable));
  }
}
