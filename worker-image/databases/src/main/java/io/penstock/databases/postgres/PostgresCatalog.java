package io.penstock.databases.postgres;

import static java.util.stream.Collectors.joining;

import io.penstock.databases.dialect.Catalog;
import io.penstock.databases.dialect.ColumnInfo;
import io.penstock.databases.dialect.Hooks;
import io.penstock.databases.dialect.Syntax;
import io.penstock.databases.dialect.TableInfo;
import io.penstock.databases.dialect.TableName;
import io.penstock.databases.session.Session;
import io.penstock.engine.schema.Cascade;
import io.penstock.engine.schema.Omission;
import io.penstock.engine.schema.TableDefinition;
import io.penstock.engine.value.Column;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads pg_catalog. */
record PostgresCatalog(Syntax syntax) implements Catalog {
  static final String PRODUCT = "postgres";

  private static final Pattern PLAN_ROWS = Pattern.compile(" rows=(\\d+)");
  private static final String READABLE = "c.relkind IN ('r', 'p', 'v', 'm', 'f')";

  private record Relation(
      long oid,
      TableInfo.Storage storage,
      long bytes,
      boolean hasParents,
      String comment,
      boolean hasHeirs) {}

  private record Attribute(
      String name,
      long type,
      @Nullable String builtIn,
      int modifier,
      String declared,
      boolean nullable,
      ColumnInfo.Fill fill,
      String collation,
      @Nullable String sequence) {}

  @Override
  public List<String> searchPath(Session session) throws SQLException {
    return session.strings("SELECT unnest(current_schemas(false))");
  }

  @Override
  public List<String> schemaNames(Session session) throws SQLException {
    return session.strings("SELECT nspname FROM pg_namespace");
  }

  @Override
  public List<String> tableNames(Session session, String schema) throws SQLException {
    return session.strings(
        "SELECT c.relname FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace WHERE"
            + " n.nspname = ? AND "
            + READABLE,
        schema);
  }

  @Override
  public Optional<TableInfo> table(Session session, TableName name) throws SQLException {
    List<Relation> found =
        session.list(
            """
            SELECT c.oid,
              CASE WHEN c.relkind IN ('v', 'f') THEN 'VIRTUAL' WHEN c.relkind = 'm' THEN 'READ_ONLY'
                WHEN c.relpersistence = 'u' THEN 'UNLOGGED' ELSE 'TRANSACTIONAL' END,
              coalesce((SELECT sum(pg_table_size(relid)) FROM pg_partition_tree(c.oid)), pg_table_size(c.oid)),
              c.relkind = 'p' OR EXISTS (SELECT FROM pg_constraint k WHERE k.conrelid = c.oid AND k.contype = 'f'),
              coalesce(obj_description(c.oid, 'pg_class'), ''),
              c.relkind = 'r' AND EXISTS (SELECT FROM pg_inherits WHERE inhparent = c.oid)
            FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
            WHERE n.nspname = ?::text AND c.relname = ?::text AND
            """
                + READABLE,
            row ->
                new Relation(
                    row.getLong(1),
                    TableInfo.Storage.valueOf(row.getString(2)),
                    row.getLong(3),
                    row.getBoolean(4),
                    row.getString(5),
                    row.getBoolean(6)),
            name.schema(),
            name.name());
    if (found.isEmpty()) {
      return Optional.empty();
    }
    Relation relation = found.get(0);
    return Optional.of(
        new TableInfo(
            name,
            relation.storage,
            relation.bytes,
            columns(session, relation),
            PostgresKeys.indexes(session, relation.oid),
            relation.hasParents ? PostgresKeys.foreignKeys(session, relation.oid) : List.of(),
            relation.comment,
            relation.hasHeirs));
  }

  @Override
  public List<BaseTable> baseTables(Session session, String schema) throws SQLException {
    return session.list(
        "SELECT c.relname, c.relkind = 'r' AND c.relhassubclass FROM pg_class c JOIN pg_namespace n"
            + " ON n.oid = c.relnamespace WHERE n.nspname = ? AND c.relkind IN ('r', 'p') AND NOT"
            + " c.relispartition",
        row -> new BaseTable(row.getString(1), row.getBoolean(2)),
        schema);
  }

  @Override
  public TableDefinition definition(Session session, TableInfo table) throws SQLException {
    return PostgresDefinitions.of(session, syntax, table);
  }

  @Override
  public List<Omission> besideTables(Session session, String schema) throws SQLException {
    return PostgresDefinitions.besideTables(session, schema);
  }

  @Override
  public Map<String, String> declaredTypes(Session session, TableName table, List<Column> known)
      throws SQLException {
    Map<String, String> types = new HashMap<>();
    session.forEach(
        "SELECT attname, format_type(atttypid, atttypmod) FROM pg_attribute WHERE attrelid ="
            + " to_regclass(?)",
        row -> types.put(row.getString(1), row.getString(2)),
        syntax.quote(table));
    return types;
  }

  @Override
  public List<ColumnInfo> columnsOf(Session session, String query) throws SQLException {
    List<String> names =
        session.call(
            connection -> {
              try (Statement statement = Session.plainStatement(connection);
                  ResultSet none =
                      statement.executeQuery("SELECT * FROM (" + query + ") q LIMIT 0")) {
                List<String> labels = new ArrayList<>();
                for (int index = 1; index <= none.getMetaData().getColumnCount(); index++) {
                  labels.add(none.getMetaData().getColumnLabel(index));
                }
                return labels;
              }
            });
    String types =
        names.stream()
            .map(name -> "pg_typeof(q." + syntax.quote(name) + ")::oid")
            .collect(joining(", "));
    Iterator<String> name = names.iterator();
    return describe(
        session,
        session.list(
            "SELECT t.oid, "
                + PostgresTypes.BUILT_IN_NAME
                + ", format_type(t.oid, NULL) FROM (SELECT 1) one LEFT JOIN (SELECT * FROM ("
                + query
                + ") q LIMIT 0) q ON true, unnest(ARRAY["
                + types
                + "]) WITH ORDINALITY AS listed (type, place), pg_type t WHERE t.oid = listed.type"
                + " ORDER BY listed.place",
            row ->
                new Attribute(
                    name.next(),
                    row.getLong(1),
                    row.getString(2),
                    -1,
                    row.getString(3),
                    true,
                    ColumnInfo.Fill.DEFAULT,
                    "",
                    null)));
  }

  @Override
  public long estimateRows(Session session, String query) throws SQLException {
    Matcher rows = PLAN_ROWS.matcher(session.strings("EXPLAIN " + query).get(0));
    return rows.find() ? (long) Double.parseDouble(rows.group(1)) : 0;
  }

  @Override
  public Map<String, List<String>> constraintColumns(Session session, TableInfo table)
      throws SQLException {
    return PostgresKeys.constraintColumns(session, syntax.quote(table.name()));
  }

  @Override
  public Hooks hooks(Session session, TableName table) throws SQLException {
    return PostgresHooks.of(session, syntax.quote(table));
  }

  @Override
  public List<String> publicationsOfNewTables(Session session, String schema) throws SQLException {
    boolean ofSchemas =
        session.call(connection -> connection.getMetaData().getDatabaseMajorVersion() >= 15);
    return session.strings(
        "SELECT pubname FROM pg_publication p WHERE puballtables"
            + (ofSchemas
                ? " OR EXISTS (SELECT FROM pg_publication_namespace JOIN pg_namespace n ON n.oid ="
                    + " pnnspid WHERE pnpubid = p.oid AND nspname = "
                    + syntax.textLiteral(schema)
                    + ")"
                : ""));
  }

  @Override
  public List<Reference> referencesTo(Session session, TableName table) throws SQLException {
    return session.list(
        """
        SELECT DISTINCT n.nspname, c.relname,
          CASE k.confdeltype WHEN 'a' THEN 'CHECKED_AT_END' WHEN 'r' THEN 'REFUSED' ELSE 'CHANGES_CHILDREN' END
        FROM pg_constraint k JOIN pg_class c ON c.oid = coalesce(pg_partition_root(k.conrelid), k.conrelid)
        JOIN pg_namespace n ON n.oid = c.relnamespace
        WHERE k.confrelid IN (SELECT ?::regclass UNION SELECT relid FROM pg_partition_tree(?::regclass))
        """,
        row ->
            new Reference(
                new TableName(row.getString(1), row.getString(2)),
                OnDelete.valueOf(row.getString(3))),
        syntax.quote(table),
        syntax.quote(table));
  }

  @Override
  public boolean permitsAdvancing(Session session, String sequence) throws SQLException {
    return session.isTrue(
        "SELECT has_sequence_privilege(?, 'SELECT') AND has_sequence_privilege(?, 'UPDATE')",
        sequence,
        sequence);
  }

  @Override
  public boolean permits(
      Session session, Privilege privilege, TableName table, List<String> columns)
      throws SQLException {
    return switch (privilege) {
      case TEMPORARY ->
          session.isTrue("SELECT has_database_privilege(current_database(), 'TEMPORARY')");
      case CREATE, DROP ->
          session.isTrue(
              "SELECT coalesce((SELECT has_schema_privilege(oid, 'CREATE') FROM pg_namespace WHERE"
                  + " nspname = ?), has_database_privilege(current_database(), 'CREATE'))",
              table.schema());
      case DELETE ->
          session.isTrue(
              "SELECT has_table_privilege(to_regclass(?), 'DELETE') IS NOT FALSE",
              syntax.quote(table));
      case SELECT, INSERT, UPDATE ->
          session.isTrue(
              "SELECT bool_and(has_column_privilege(to_regclass(?), name, ?)) IS NOT FALSE FROM"
                  + " unnest(?::text[]) name",
              syntax.quote(table),
              privilege.name(),
              columns.toArray(String[]::new));
    };
  }

  private static List<ColumnInfo> columns(Session session, Relation relation) throws SQLException {
    return describe(
        session,
        session.list(
            "SELECT a.attname, a.atttypid, "
                + PostgresTypes.BUILT_IN_NAME
                + """
                , a.atttypmod, format_type(a.atttypid, a.atttypmod), a.attnotnull,
                  CASE WHEN a.attgenerated <> '' THEN 'GENERATED' WHEN a.attidentity = 'a' THEN 'ALWAYS_NUMBERED'
                    WHEN s.name IS NOT NULL THEN 'NUMBERED'
                    WHEN a.attnotnull AND NOT a.atthasdef AND t.typdefault IS NULL THEN 'REQUIRED' ELSE 'DEFAULT' END,
                  CASE WHEN a.attcollation = 0 THEN '' ELSE (SELECT collname FROM pg_collation WHERE oid = a.attcollation) END, s.name
                FROM pg_attribute a JOIN pg_type t ON t.oid = a.atttypid
                LEFT JOIN LATERAL (
                  SELECT format('%s.%I', c.relnamespace::regnamespace, c.relname) AS name FROM pg_class c
                  WHERE c.relkind = 'S' AND t.typcategory = 'N' AND (a.atthasdef OR a.attidentity <> '') AND c.oid IN (
                    SELECT d.objid FROM pg_depend d WHERE d.refclassid = 'pg_class'::regclass AND d.refobjid = a.attrelid
                      AND d.refobjsubid = a.attnum AND d.deptype = 'i'
                    UNION ALL SELECT d.refobjid FROM pg_attrdef f JOIN pg_depend d ON d.classid = 'pg_attrdef'::regclass AND d.objid = f.oid
                    WHERE f.adrelid = a.attrelid AND f.adnum = a.attnum AND CASE WHEN a.attgenerated = '' THEN pg_get_expr(f.adbin, 0) LIKE 'nextval(%' END)
                  LIMIT 1) s ON true
                WHERE a.attrelid = ? AND a.attnum > 0 AND NOT a.attisdropped ORDER BY a.attnum
                """,
            row ->
                new Attribute(
                    row.getString(1),
                    row.getLong(2),
                    row.getString(3),
                    row.getInt(4),
                    row.getString(5),
                    !row.getBoolean(6) || relation.storage == TableInfo.Storage.VIRTUAL,
                    ColumnInfo.Fill.valueOf(row.getString(7)),
                    row.getString(8),
                    row.getString(9)),
            relation.oid));
  }

  private static List<ColumnInfo> describe(Session session, List<Attribute> attributes)
      throws SQLException {
    PostgresTypes types = new PostgresTypes(session);
    List<ColumnInfo> columns = new ArrayList<>();
    for (Attribute each : attributes) {
      columns.add(
          new ColumnInfo(
              new Column(
                  each.name,
                  types.of(each.type, each.builtIn, each.modifier),
                  each.declared,
                  each.nullable),
              each.fill,
              each.collation,
              each.sequence));
    }
    return columns;
  }

  @Override
  public boolean heirsHaveRows(Session session, TableName table) throws SQLException {
    return session.isTrue(
        "SELECT true FROM "
            + syntax.quote(table)
            + " WHERE tableoid <> "
            + syntax.textLiteral(syntax.quote(table))
            + "::regclass LIMIT 1");
  }

  @Override
  public long pages(Session session, TableInfo table) throws SQLException {
    return session.number(
        "SELECT coalesce(max(pg_relation_size(oid) / current_setting('block_size')::int), 0) FROM"
            + " pg_class WHERE oid = ?::regclass AND relkind IN ('r', 'm') AND NOT relhassubclass"
            + " AND current_setting('server_version_num')::int >= 140000",
        syntax.quote(table.name()));
  }

  @Override
  public List<Cascade> cascades(Session session, TableName table) throws SQLException {
    return PostgresKeys.cascades(session, syntax.quote(table));
  }
}
