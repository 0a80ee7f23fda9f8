package io.penstock.databases.postgres;

import static java.util.Map.entry;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.penstock.databases.ddl.ExpressionParser;
import io.penstock.databases.ddl.Lexer;
import io.penstock.databases.dialect.ColumnInfo;
import io.penstock.databases.dialect.Syntax;
import io.penstock.databases.dialect.TableInfo;
import io.penstock.databases.session.Session;
import io.penstock.engine.schema.Expression.Operator;
import io.penstock.engine.schema.Omission;
import io.penstock.engine.schema.TableDefinition;
import io.penstock.engine.schema.TableDefinition.Check;
import io.penstock.engine.schema.TableDefinition.Counter;
import io.penstock.engine.schema.TableDefinition.Declared;
import io.penstock.engine.schema.TableDefinition.ForeignKey;
import io.penstock.engine.schema.TableDefinition.Formula;
import io.penstock.engine.schema.TableDefinition.Index;
import io.penstock.engine.schema.TableDefinition.Name;
import io.penstock.engine.schema.TableDefinition.Trait;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.Strings;

/** Reads all that a table has besides its rows, and the same of its partitions. */
final class PostgresDefinitions {
  private static final Map<String, Operator> FUNCTIONS =
      Map.ofEntries(
          entry("now", Operator.NOW),
          entry("current_timestamp", Operator.NOW),
          entry("localtimestamp", Operator.NOW),
          entry("statement_timestamp", Operator.NOW),
          entry("transaction_timestamp", Operator.NOW),
          entry("clock_timestamp", Operator.NOW),
          entry("current_date", Operator.TODAY),
          entry("gen_random_uuid", Operator.NEW_UUID),
          entry("public.gen_random_uuid", Operator.NEW_UUID),
          entry("public.uuid_generate_v4", Operator.NEW_UUID),
          entry("abs", Operator.ABS),
          entry("coalesce", Operator.COALESCE),
          entry("length", Operator.CHARACTERS),
          entry("char_length", Operator.CHARACTERS),
          entry("character_length", Operator.CHARACTERS));

  /** The table and its partitions. What a partition has from its parent is left to the server. */
  private static final String TREE =
      """
      WITH root AS (SELECT ?::regclass AS oid),
      t AS (SELECT c.*, nspname, c.oid = root.oid AS top, level FROM root, LATERAL (SELECT root.oid, 0 UNION SELECT relid, level FROM pg_partition_tree(root.oid)) tree (relid, level)
        JOIN pg_class c ON c.oid = relid JOIN pg_namespace n ON n.oid = relnamespace)
      """;

  private static final String COLUMNS =
      """
      SELECT attname, format_type(atttypid, atttypmod),
        CASE WHEN attcollation <> y.typcollation THEN format(' COLLATE %s.%I', collnamespace::regnamespace, collname) ELSE '' END,
        coalesce(collisdeterministic, false) AND coalesce(nullif(y.typbasetype, 0), atttypid) IN ('text'::regtype, 'varchar'::regtype),
        pg_get_expr(adbin, adrelid), pg_get_expr(y.typdefaultbin, 0), attgenerated, attidentity,
        NOT attislocal AND NOT relispartition, coalesce(col_description(attrelid, attnum), '')
      FROM pg_attribute JOIN pg_class c ON c.oid = attrelid JOIN pg_type y ON y.oid = atttypid
        LEFT JOIN pg_collation l ON l.oid = attcollation LEFT JOIN pg_attrdef ON (adrelid, adnum) = (attrelid, attnum)
      WHERE attrelid = ?::regclass AND attnum > 0 AND NOT attisdropped
      """;

  private static final String INDEXES =
      TREE
          + """
          SELECT nspname, t.relname, c.relname, CASE WHEN indisprimary THEN 'PRIMARY' WHEN indisunique THEN 'UNIQUE' ELSE 'PLAIN' END,
            CASE WHEN contype = 'x' THEN 'EXCLUDE' WHEN amname IN ('btree', 'hash', 'brin') THEN '' ELSE amname END,
            ARRAY(SELECT pg_get_indexdef(c.oid, n, false) FROM generate_series(1, indnkeyatts) n),
            ARRAY(SELECT (indoption[n - 1] & 1)::text FROM generate_series(1, indnkeyatts) n), pg_get_expr(indpred, indrelid),
            coalesce(condeferred, false), pg_get_constraintdef(k.oid),
            substr(pg_get_indexdef(c.oid), 1 + length(format('CREATE %sINDEX %I ON %s%s ', CASE WHEN indisunique THEN 'UNIQUE ' END, c.relname,
              CASE WHEN c.relkind = 'I' THEN 'ONLY ' END, indrelid::regclass))),
            (SELECT string_agg(format(' /* %s.%I */', opcnamespace::regnamespace, opcname), '') FROM pg_opclass o
              WHERE o.oid = ANY (indclass) AND opcdefault AND opcnamespace <> 'pg_catalog'::regnamespace AND opcintype < 10000)
          FROM t JOIN pg_index ON indrelid = t.oid JOIN pg_class c ON c.oid = indexrelid JOIN pg_am m ON m.oid = c.relam
            LEFT JOIN pg_constraint k ON conindid = c.oid AND conrelid = t.oid AND contype IN ('p', 'u', 'x')
          WHERE indisvalid AND (top OR NOT c.relispartition) ORDER BY NOT indisprimary, c.relname
          """;

  private static final String CHECKS =
      TREE
          + """
          SELECT nspname, relname, conname::text, pg_get_expr(conbin, conrelid) || CASE WHEN connoinherit THEN ' NO INHERIT' ELSE '' END, convalidated,
            CASE WHEN conislocal OR relispartition THEN 'NO' ELSE 'BY_PARENT' END, NULL
          FROM t JOIN pg_constraint ON conrelid = t.oid WHERE contype = 'c' AND (top OR conislocal)
          UNION ALL SELECT nspname, relname, attname || '_' || conname, pg_get_expr(conbin, 0), convalidated, 'BY_TYPE', attname
          FROM t JOIN pg_attribute ON attrelid = t.oid JOIN pg_constraint ON contypid = atttypid WHERE top AND contype = 'c' AND NOT attisdropped
          ORDER BY 3
          """;

  private static final String FOREIGN_KEYS =
      TREE
          + "SELECT t.nspname, t.relname, conname, "
          + PostgresKeys.names("conrelid", "conkey")
          + ", n.nspname, p.relname, "
          + PostgresKeys.names("confrelid", "confkey")
          + """
          , regexp_replace(coalesce(substring(pg_get_constraintdef(k.oid) FROM '\\)( (?:MATCH FULL|ON UPDATE|ON DELETE|DEFERRABLE).*)$'), ''), ' NOT VALID$', ''),
            condeferred, convalidated
          FROM t JOIN pg_constraint k ON conrelid = t.oid JOIN pg_class p ON p.oid = confrelid JOIN pg_namespace n ON n.oid = p.relnamespace
          WHERE contype = 'f' AND NOT EXISTS (SELECT FROM pg_constraint whole JOIN t ON t.oid = whole.conrelid WHERE whole.oid = k.conparentid)
          ORDER BY conname
          """;

  /** With no place, a row names something that is never carried. */
  private static final String TRAITS =
      TREE
          + """
          SELECT place, kind, sql FROM t, LATERAL (
            SELECT 'PREFIX', 'unlogged tables', 'UNLOGGED ' WHERE top AND relpersistence = 'u'
            UNION ALL SELECT 'OPTIONS', 'storage options', ' WITH (' || array_to_string(reloptions, ', ') || ')' WHERE top AND reloptions IS NOT NULL
            UNION ALL SELECT 'PARTITIONING', 'partitions', ' PARTITION BY ' || pg_get_partkeydef(t.oid) WHERE top AND relkind = 'p'
            UNION ALL (SELECT 'PARENT', 'inheritance', n.nspname || '.' || p.relname FROM pg_inherits JOIN pg_class p ON p.oid = inhparent
              JOIN pg_namespace n ON n.oid = p.relnamespace WHERE inhrelid = t.oid AND NOT t.relispartition ORDER BY inhseqno)
            UNION ALL SELECT 'PARTITION', 'partitions', concat('CREATE ', CASE relpersistence WHEN 'u' THEN 'UNLOGGED ' END, 'TABLE ', t.oid::regclass,
                ' PARTITION OF ', inhparent::regclass, ' ', pg_get_expr(relpartbound, t.oid), ' PARTITION BY ' || pg_get_partkeydef(t.oid),
                ' WITH (' || array_to_string(reloptions, ', ') || ')')
              FROM pg_inherits WHERE inhrelid = t.oid AND NOT top
            UNION ALL SELECT 'AFTER_LOAD', 'comments', format('COMMENT ON %s IS %L', object, description) FROM (
                SELECT 'TABLE ' || t.oid::regclass, obj_description(t.oid, 'pg_class') WHERE NOT top
                UNION ALL SELECT 'INDEX ' || indexrelid::regclass, obj_description(indexrelid, 'pg_class') FROM pg_index WHERE indrelid = t.oid
                UNION ALL SELECT format('CONSTRAINT %I ON %s', conname, t.oid::regclass), obj_description(oid, 'pg_constraint') FROM pg_constraint WHERE conrelid = t.oid
              ) remarks (object, description) WHERE description IS NOT NULL
            UNION ALL SELECT 'AFTER_LOAD', 'table settings', format('ALTER TABLE ONLY %s %s', t.oid::regclass, setting) FROM (
                SELECT 'REPLICA IDENTITY ' || CASE relreplident WHEN 'f' THEN 'FULL' WHEN 'n' THEN 'NOTHING' END
                UNION ALL SELECT 'REPLICA IDENTITY USING INDEX ' || quote_ident(relname) FROM pg_index JOIN pg_class c ON c.oid = indexrelid WHERE indrelid = t.oid AND indisreplident
                UNION ALL SELECT 'CLUSTER ON ' || quote_ident(relname) FROM pg_index JOIN pg_class c ON c.oid = indexrelid WHERE indrelid = t.oid AND indisclustered
                UNION ALL SELECT 'ALTER ' || quote_ident(attname) || ' SET ' || what FROM pg_attribute a JOIN pg_type y ON y.oid = atttypid, LATERAL (VALUES
                  (CASE WHEN attstattarget >= 0 THEN 'STATISTICS ' || attstattarget END), ('(' || array_to_string(attoptions, ', ') || ')'),
                  ('STORAGE ' || CASE nullif(attstorage, typstorage) WHEN 'p' THEN 'PLAIN' WHEN 'e' THEN 'EXTERNAL' WHEN 'm' THEN 'MAIN' WHEN 'x' THEN 'EXTENDED' END),
                  ('COMPRESSION ' || CASE to_jsonb(a) ->> 'attcompression' WHEN 'p' THEN 'pglz' WHEN 'l' THEN 'lz4' END)) own (what)
                  WHERE attrelid = t.oid AND attnum > 0 AND NOT attisdropped
              ) settings (setting) WHERE setting IS NOT NULL
            UNION ALL SELECT 'AFTER_LOAD', 'statistics objects', overlay(pg_get_statisticsobjdef(oid) PLACING 'CREATE STATISTICS IF NOT EXISTS' FROM 1 FOR 17)
              FROM pg_statistic_ext WHERE stxrelid = t.oid
            UNION ALL SELECT NULL, 'triggers', tgname FROM pg_trigger WHERE tgrelid = t.oid AND NOT tgisinternal
            UNION ALL SELECT NULL, 'rules', rulename FROM pg_rewrite WHERE ev_class = t.oid AND ev_type <> '1'
            UNION ALL SELECT NULL, 'row security policies', polname FROM pg_policy WHERE polrelid = t.oid
            UNION ALL SELECT NULL, 'invalid indexes', relname FROM pg_index JOIN pg_class c ON c.oid = indexrelid WHERE indrelid = t.oid AND NOT indisvalid
          ) traits (place, kind, sql) ORDER BY level, relname
          """;

  private final Session session;
  private final TableInfo table;
  private final String quoted;
  private final Name name;
  private final Set<String> columns;
  private final PostgresObjects objects;
  private final List<Omission> leftOut = new ArrayList<>();

  private PostgresDefinitions(Session session, Syntax syntax, TableInfo table) {
    this.session = session;
    this.table = table;
    this.quoted = syntax.quote(table.name());
    this.name = new Name(table.name().schema(), table.name().name());
    this.columns = Set.copyOf(table.columnNames());
    this.objects = new PostgresObjects(session);
  }

  /** With no search path, the server prints the schema of each object that is not built in. */
  static TableDefinition of(Session session, Syntax syntax, TableInfo table) throws SQLException {
    return session.transaction(
        () -> {
          String path =
              session
                  .strings(
                      "SELECT current_setting('search_path'), set_config('search_path', '', true)")
                  .get(0);
          TableDefinition definition = new PostgresDefinitions(session, syntax, table).read();
          session.strings("SELECT set_config('search_path', ?, true)", path);
          return definition;
        });
  }

  /** What a schema has besides tables and what they need. */
  static List<Omission> besideTables(Session session, String schema) throws SQLException {
    return session.list(
        """
        SELECT kind, name FROM pg_namespace n, LATERAL (
          SELECT tableoid, oid, CASE relkind WHEN 'v' THEN 'views' WHEN 'm' THEN 'materialized views' WHEN 'f' THEN 'foreign tables' ELSE 'sequences' END, relname
          FROM pg_class c WHERE relnamespace = n.oid AND (relkind IN ('v', 'm', 'f') OR relkind = 'S' AND NOT EXISTS (
            SELECT FROM pg_depend WHERE (classid, refobjid) = ('pg_attrdef'::regclass, c.oid) OR (objid, deptype) = (c.oid, 'i')))
          UNION ALL SELECT tableoid, oid, 'routines', proname FROM pg_proc WHERE pronamespace = n.oid) others (catalog, oid, kind, name)
        WHERE nspname = ? AND NOT EXISTS (SELECT FROM pg_depend WHERE (classid, objid) = (catalog, others.oid) AND deptype IN ('e', 'i'))
        """,
        row -> new Omission(row.getString(1), row.getString(2)),
        schema);
  }

  private TableDefinition read() throws SQLException {
    Map<String, Declared> declared = new HashMap<>();
    session.forEach(COLUMNS, row -> declared.put(row.getString(1), column(row)), quoted);
    List<Index> indexes = session.list(INDEXES, this::index, quoted);
    List<Check> checks = session.list(CHECKS, this::check, quoted);
    List<ForeignKey> foreignKeys =
        session.list(FOREIGN_KEYS, PostgresDefinitions::foreignKey, quoted);
    List<Trait> traits = new ArrayList<>();
    session.forEach(
        TRAITS,
        row -> {
          if (row.getString(1) == null) {
            leftOut.add(new Omission(row.getString(2), name.name() + "." + row.getString(3)));
          } else {
            traits.add(
                new Trait(
                    Trait.Place.valueOf(row.getString(1)), row.getString(2), row.getString(3)));
          }
        },
        quoted);

    List<String> sql = new ArrayList<>();
    declared
        .values()
        .forEach(
            column ->
                sql.add(
                    column.type()
                        + column.sql()
                        + Stream.of(column.initial(), column.formula())
                            .filter(Objects::nonNull)
                            .map(each -> " " + each.sql())
                            .collect(joining())));
    indexes.forEach(index -> sql.add(index.sql()));
    checks.forEach(check -> sql.add(check.condition().sql()));
    traits.stream()
        .filter(trait -> trait.place() == Trait.Place.PARTITIONING)
        .forEach(trait -> sql.add(trait.sql()));
    return new TableDefinition(
        PostgresCatalog.PRODUCT,
        session.call(connection -> connection.getMetaData().getDatabaseMajorVersion()),
        name,
        Map.of(),
        Map.of(),
        declared,
        indexes,
        checks,
        foreignKeys,
        table.comment(),
        traits,
        objects.namedIn(sql, name),
        leftOut);
  }

  /** A domain's default counts as the column's only in another product, so it has no SQL. */
  private Declared column(ResultSet row) throws SQLException {
    ColumnInfo column = table.column(row.getString(1));
    Formula own = row.getString(5) == null ? null : formula(row.getString(5));
    Formula initial =
        own == null && row.getString(6) != null
            ? new Formula("", formula(row.getString(6)).meaning())
            : own;
    String storage = Map.of("s", " STORED", "v", " VIRTUAL").get(row.getString(7));
    Counter counter = null;
    if (column.sequence() != null) {
      PostgresObjects.Sequence sequence = objects.sequence(column.sequence());
      counter =
          new Counter(
              sequence.next(),
              row.getString(8).isEmpty()
                  ? ""
                  : " GENERATED "
                      + (row.getString(8).equals("a") ? "ALWAYS" : "BY DEFAULT")
                      + " AS IDENTITY ("
                      + sequence.options()
                      + ")");
    }
    return new Declared(
        row.getString(2),
        column.collation(),
        row.getBoolean(4),
        row.getString(3),
        storage == null ? initial : null,
        storage == null || own == null
            ? null
            : new Formula("(" + own.sql() + ")" + storage, own.meaning()),
        counter,
        false,
        row.getBoolean(9),
        row.getString(10));
  }

  /**
   * An operator class that is not printed, being its type's default, may still need an extension. A
   * comment names it.
   */
  private Index index(ResultSet row) throws SQLException {
    List<String> values = PostgresKeys.texts(row, 6);
    List<String> descending = PostgresKeys.texts(row, 7);
    boolean constraint = row.getString(10) != null;
    String sql = row.getString(constraint ? 10 : 11) + requireNonNullElse(row.getString(12), "");
    List<Index.Part> parts =
        IntStream.range(0, values.size())
            .mapToObj(
                part ->
                    new Index.Part(
                        formula(values.get(part)).meaning(), 0, descending.get(part).equals("1")))
            .toList();
    boolean nullsCollide =
        sql.contains("NULLS NOT DISTINCT")
            && parts.stream()
                .flatMap(part -> part.value().columns())
                .anyMatch(column -> table.column(column).column().nullable());
    return new Index(
        relation(row),
        row.getString(3),
        Index.Kind.valueOf(row.getString(4)),
        row.getString(5),
        parts,
        row.getString(8) == null ? null : formula(row.getString(8)).meaning(),
        nullsCollide ? "NULLS NOT DISTINCT" : row.getBoolean(9) ? "deferred checking" : "",
        constraint,
        sql);
  }

  private Check check(ResultSet row) throws SQLException {
    String ofDomain = row.getString(7);
    String condition = Strings.CS.removeEnd(row.getString(4), " NO INHERIT");
    Formula read =
        ofDomain == null
            ? formula(condition)
            : ExpressionParser.read(
                condition, Lexer.STANDARD, FUNCTIONS, Map.of("VALUE", ofDomain)::get);
    return new Check(
        relation(row),
        row.getString(3),
        new Formula(
            "(" + condition + ")" + row.getString(4).substring(condition.length()), read.meaning()),
        row.getBoolean(5),
        Check.Implied.valueOf(row.getString(6)));
  }

  /** A key that may be deferred, and is not by default, loses only that elsewhere. */
  private static ForeignKey foreignKey(ResultSet row) throws SQLException {
    List<String> own = PostgresKeys.texts(row, 4);
    String clauses = row.getString(8);
    return new ForeignKey(
        relation(row),
        row.getString(3),
        own,
        new Name(row.getString(5), row.getString(6)),
        PostgresKeys.texts(row, 7),
        clauses,
        !row.getBoolean(9)
            && !clauses.matches(".*(SET DEFAULT|\\().*")
            && (own.size() == 1 || !clauses.contains("MATCH FULL")),
        row.getBoolean(10),
        null);
  }

  private Formula formula(String sql) {
    return ExpressionParser.read(
        sql, Lexer.STANDARD, FUNCTIONS, word -> columns.contains(word) ? word : null);
  }

  private static Name relation(ResultSet row) throws SQLException {
    return new Name(row.getString(1), row.getString(2));
  }
}
