package io.penstock.databases.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.penstock.databases.dialect.Catalog;
import io.penstock.databases.dialect.ColumnInfo;
import io.penstock.databases.dialect.NewDefinition;
import io.penstock.databases.dialect.Schema;
import io.penstock.databases.dialect.Syntax;
import io.penstock.databases.dialect.TableInfo;
import io.penstock.databases.dialect.TableName;
import io.penstock.databases.dialect.TemporaryTables;
import io.penstock.databases.session.Session;
import io.penstock.engine.schema.TableDdl;
import io.penstock.engine.value.Column;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Staging tables, temporary tables and sequences. */
record PostgresSchema(Syntax syntax, Catalog catalog) implements Schema, TemporaryTables {
  /**
   * A table's foreign keys to some others, made to give way, and that a row fits one of its
   * partitions.
   */
  private static final String CONSTRAINTS_THAT_LIKE_MISSES =
      """
      WITH model AS (SELECT ?::regclass AS oid)
      SELECT regexp_replace(pg_get_constraintdef(k.oid), '\\)( MATCH FULL)?( ON (UPDATE|DELETE) .*| DEFERRABLE.*| NOT VALID)?$', ')\\1')
        || ' ON UPDATE CASCADE ON DELETE CASCADE'
      FROM pg_constraint k, model
      WHERE contype = 'f' AND conrelid = model.oid AND confrelid = ANY (?::text[]::regclass[]) AND conparentid = 0
      UNION ALL SELECT 'CONSTRAINT has_a_partition CHECK (' || coalesce(string_agg('(' || coalesce(pg_get_partition_constraintdef(relid), 'true')
        || coalesce((SELECT string_agg(' AND ' || pg_get_expr(conbin, conrelid) || ' IS NOT FALSE', '') FROM pg_constraint
          WHERE conrelid = relid AND contype = 'c' AND conislocal), '') || ')', ' OR ') FILTER (WHERE isleaf), 'false') || ')'
      FROM model, pg_partition_tree(model.oid) HAVING count(*) > 0
      """;

  @Override
  public TableDdl ddl(Session session, NewDefinition table) throws SQLException {
    return new PostgresDdl(session, syntax, table).ddl();
  }

  @Override
  public void createLike(
      Session session, TableName staging, TableInfo table, Set<TableName> parents)
      throws SQLException {
    String model = syntax.quote(table.name());
    String name = syntax.quote(staging);
    boolean published = !catalog.publicationsOfNewTables(session, staging.schema()).isEmpty();
    session.inTransaction(
        same -> {
          session.execute(
              "CREATE "
                  + (published || table.storage() == TableInfo.Storage.UNLOGGED ? "UNLOGGED " : "")
                  + "TABLE "
                  + name
                  + " (LIKE "
                  + model
                  + " INCLUDING ALL EXCLUDING COMMENTS EXCLUDING STATISTICS)");
          makePrivate(session, staging);
          for (String constraint :
              session.strings(
                  CONSTRAINTS_THAT_LIKE_MISSES,
                  model,
                  parents.stream().map(syntax::quote).toArray(String[]::new))) {
            session.execute("ALTER TABLE " + name + " ADD " + constraint);
          }
        });
  }

  @Override
  public TableName createTemporaryLike(Session session, String name, TableInfo table)
      throws SQLException {
    TableName temp = new TableName("pg_temp", name);
    session.execute(
        "%s; CREATE TEMPORARY TABLE %s (LIKE %s INCLUDING ALL EXCLUDING COMMENTS EXCLUDING STATISTICS) ON COMMIT DROP"
            .formatted(syntax.dropTable(temp), syntax.quote(temp), syntax.quote(table.name())));
    return temp;
  }

  @Override
  public TableName createTemporaryKeys(Session session, TableInfo table, List<String> columns)
      throws SQLException {
    TableName temp = new TableName("pg_temp", "penstock_keys");
    session.execute(
        "%s; CREATE TABLE %2$s AS SELECT %3$s FROM %4$s WITH NO DATA; CREATE INDEX ON %2$s (%3$s)"
            .formatted(
                syntax.dropTable(temp),
                syntax.quote(temp),
                syntax.quoteAll(columns),
                syntax.quote(table.name())));
    return temp;
  }

  @Override
  public void makePrivate(Session session, TableName table) throws SQLException {
    for (String grantee :
        session.strings(
            "SELECT DISTINCT CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END FROM"
                + " pg_class, aclexplode(relacl) WHERE oid = ?::regclass AND grantee <> relowner",
            syntax.quote(table))) {
      session.execute("REVOKE ALL ON " + syntax.quote(table) + " FROM " + grantee);
    }
  }

  @Override
  public boolean rollsBackChanges() {
    return true;
  }

  /** The table is kept and emptied, since making one for every batch would bloat the catalog. */
  @Override
  public String emptyTempTable(
      Session session, TableName table, @Nullable String rowNumber, List<String> columns)
      throws SQLException {
    String select =
        "SELECT "
            + (rowNumber == null ? "" : "0 AS " + rowNumber + ", ")
            + syntax.quoteAll(columns)
            + " FROM "
            + syntax.quote(table);
    String temp =
        "pg_temp." + syntax.quote("penstock_" + UUID.nameUUIDFromBytes(select.getBytes(UTF_8)));
    session.execute(
        "CREATE TABLE IF NOT EXISTS " + temp + " AS " + select + " WITH NO DATA; TRUNCATE " + temp);
    return temp;
  }

  @Override
  public void advanceSequence(Session session, TableName table, ColumnInfo column)
      throws SQLException {
    String sequence = requireNonNull(column.sequence());
    session.execute(
        """
        SELECT setval(s.seqrelid, least(greatest(loaded.edge, s.seqmin), s.seqmax)::bigint)
        FROM pg_sequence s, %1$s now,
          LATERAL (SELECT CASE WHEN s.seqincrement > 0 THEN max(%2$s) ELSE min(%2$s) END::numeric AS edge FROM %3$s) loaded
        WHERE s.seqrelid = %4$s::regclass AND (loaded.edge - now.last_value) * sign(s.seqincrement) >= 0
        """
            .formatted(
                sequence,
                syntax.quote(column.name()),
                syntax.quote(table),
                syntax.textLiteral(sequence)));
  }

  @Override
  public TableDdl alteration(
      Session session, NewDefinition table, List<Column> added, Map<ColumnInfo, Column> retyped)
      throws SQLException {
    return new PostgresDdl(session, syntax, table).alteration(added, retyped);
  }

  /** A partition's constraints have its name in front. */
  @Override
  public Set<String> partsOf(Session session, TableName table) throws SQLException {
    return Set.copyOf(
        session.strings(
            """
            WITH t AS (SELECT ?::regclass AS oid, true AS top UNION SELECT relid, level = 0 FROM pg_partition_tree(?::regclass))
            SELECT relname::text FROM t JOIN pg_index ON indrelid = t.oid JOIN pg_class c ON c.oid = indexrelid
            UNION SELECT CASE WHEN top THEN '' ELSE relname || '.' END || conname FROM t JOIN pg_constraint ON conrelid = t.oid JOIN pg_class c ON c.oid = t.oid
            """,
            syntax.quote(table),
            syntax.quote(table)));
  }

  /**
   * Whoever holds its lock is most likely the server's own vacuum, which would have to be
   * cancelled.
   */
  @Override
  public String analyze(TableName table) {
    return "ANALYZE (SKIP_LOCKED) " + syntax.quote(table);
  }

  /**
   * The definition leaves out a comment, a tablespace and clustering. An expression may refuse a
   * row.
   */
  @Override
  public List<PlainIndex> plainIndexes(Session session, TableName table) throws SQLException {
    return session.list(
        """
        SELECT relname, pg_get_indexdef(indexrelid) FROM pg_index JOIN pg_class c ON c.oid = indexrelid
        WHERE indrelid = ?::regclass AND relkind = 'i' AND NOT relispartition AND indisvalid
          AND NOT (indisunique OR indisexclusion OR indisclustered) AND indexprs IS NULL AND indpred IS NULL
          AND reltablespace = 0 AND obj_description(c.oid, 'pg_class') IS NULL
          AND NOT EXISTS (SELECT FROM pg_depend WHERE classid = 'pg_class'::regclass AND objid = c.oid AND deptype IN ('e', 'x'))
        ORDER BY c.oid
        """,
        row -> new PlainIndex(row.getString(1), row.getString(2)),
        syntax.quote(table));
  }

  /** Owning the table is enough to drop an index, and not to make one. */
  @Override
  public void drop(Session session, TableName table, PlainIndex index) throws SQLException {
    String drop = "DROP INDEX " + syntax.quote(new TableName(table.schema(), index.name()));
    session.executeAll(List.of("SET LOCAL lock_timeout = '1s'", drop, index.creation(), drop));
  }
}
