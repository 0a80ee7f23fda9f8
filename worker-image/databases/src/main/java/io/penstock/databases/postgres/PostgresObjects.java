package io.penstock.databases.postgres;

import io.penstock.databases.ddl.Lexer;
import io.penstock.databases.session.Session;
import io.penstock.engine.schema.TableDefinition.Dependency;
import io.penstock.engine.schema.TableDefinition.Name;
import io.penstock.job.Digests;
import java.math.BigInteger;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Looks up the types, sequences and the like that a table's SQL names. */
record PostgresObjects(Session session) {
  /** A sequence may have a type of its name, and a type functions. */
  private static final String BY_NAME =
      """
      WITH wanted AS (SELECT oid AS space, ?::name AS name FROM pg_namespace WHERE nspname = ?),
      found (rank, kind, catalog, oid, body) AS (
        SELECT 1, 'SEQUENCE', tableoid, oid, '' FROM pg_class, wanted WHERE (relnamespace, relname, relkind) = (space, name, 'S')
        UNION ALL SELECT 2, 'TYPE', tableoid, oid, '' FROM pg_type, wanted WHERE (typnamespace, typname) = (space, name)
        UNION ALL SELECT 3, 'COLLATION', tableoid, oid, '' FROM pg_collation, wanted WHERE (collnamespace, collname) = (space, name)
        UNION ALL SELECT 4, 'OTHER', tableoid, oid, prosrc FROM pg_proc, wanted WHERE (pronamespace, proname) = (space, name)
        UNION ALL SELECT 4, 'OTHER', tableoid, oid, '' FROM pg_opclass, wanted WHERE (opcnamespace, opcname) = (space, name)
        UNION ALL SELECT 4, 'OTHER', tableoid, oid, '' FROM pg_operator, wanted WHERE (oprnamespace, oprname) = (space, name)
        UNION ALL SELECT 4, 'OTHER', tableoid, oid, '' FROM pg_ts_config, wanted WHERE (cfgnamespace, cfgname) = (space, name))
      SELECT kind, min(found.oid::bigint), string_agg(DISTINCT body, '' ORDER BY body), coalesce(min(extname::text), '')
      FROM found LEFT JOIN pg_depend ON (classid, objid, deptype) = (catalog, found.oid, 'e')
        LEFT JOIN pg_extension e ON e.oid = refobjid
      GROUP BY rank, kind ORDER BY rank LIMIT 1
      """;

  /** A check that is not valid would refuse rows of the load, so a domain comes without those. */
  private static final String TYPE =
      """
      WITH t AS (SELECT *, oid::regtype::text AS name FROM pg_type WHERE oid = ?::oid)
      SELECT * FROM (
        SELECT format('CREATE TYPE %s AS ENUM (%s)', name,
          (SELECT string_agg(quote_literal(enumlabel), ', ' ORDER BY enumsortorder) FROM pg_enum WHERE enumtypid = t.oid))
        FROM t WHERE typtype = 'e'
        UNION ALL SELECT concat('CREATE DOMAIN ', name, ' AS ', format_type(typbasetype, typtypmod),
          (SELECT format(' COLLATE %s.%I', collnamespace::regnamespace, collname) FROM pg_collation c
            WHERE c.oid = t.typcollation AND collname <> 'default'),
          ' DEFAULT ' || pg_get_expr(typdefaultbin, 0), CASE WHEN typnotnull THEN ' NOT NULL' END,
          (SELECT string_agg(format(' CONSTRAINT %I %s', conname, pg_get_constraintdef(k.oid)), '' ORDER BY conname)
            FROM pg_constraint k WHERE contypid = t.oid AND contype = 'c' AND convalidated))
        FROM t WHERE typtype = 'd'
        UNION ALL SELECT format('CREATE TYPE %s AS (%s)', name,
          (SELECT string_agg(format('%I %s', attname, format_type(atttypid, atttypmod)), ', ' ORDER BY attnum)
            FROM pg_attribute WHERE attrelid = typrelid AND attnum > 0 AND NOT attisdropped))
        FROM t JOIN pg_class c ON c.oid = typrelid WHERE relkind = 'c'
        UNION ALL SELECT format('CREATE TYPE %s AS RANGE (subtype = %s%s)', name, rngsubtype::regtype,
          ', subtype_diff = ' || nullif(rngsubdiff::text, '-'))
        FROM t JOIN pg_range ON rngtypid = t.oid WHERE rngcanonical = 0) made (sql),
      LATERAL (SELECT 'COMMENT ON TYPE ' || name || ' IS ' || quote_literal(obj_description(oid, 'pg_type')) FROM t) remark
      """;

  private static final String COLLATION =
      """
      SELECT format('CREATE COLLATION %s.%I (provider = %s, locale = %L, deterministic = %s)', collnamespace::regnamespace, collname,
        CASE collprovider WHEN 'i' THEN 'icu' WHEN 'b' THEN 'builtin' ELSE 'libc' END,
        coalesce(to_jsonb(c) ->> 'colllocale', to_jsonb(c) ->> 'colliculocale', collcollate::text), collisdeterministic::text)
      FROM pg_collation c WHERE oid = ?::oid AND collnamespace <> 'pg_catalog'::regnamespace
      """;

  record Found(Dependency.Kind kind, long oid, String digest, String extension) {}

  /**
   * A sequence as it stands.
   *
   * @param last null if the login may not see it
   * @param owner the table and column that it belongs to, or none
   */
  record Sequence(
      String name,
      String type,
      String options,
      @Nullable BigInteger last,
      boolean called,
      @Nullable BigInteger next,
      List<String> owner) {}

  Optional<Found> find(Name name) throws SQLException {
    return session
        .list(
            BY_NAME,
            row ->
                new Found(
                    Dependency.Kind.valueOf(row.getString(1)),
                    row.getLong(2),
                    Digests.of(row.getString(3)),
                    row.getString(4)),
            name.name(),
            name.schema())
        .stream()
        .findFirst();
  }

  /**
   * Those that some SQL of a table names, and those that they need in turn. Names must print with
   * their schemas.
   */
  Map<Name, Dependency> namedIn(Collection<String> sql, Name table) throws SQLException {
    Map<Name, Dependency> all = new HashMap<>();
    Set<Name> seen = new HashSet<>();
    for (Deque<String> unread = new ArrayDeque<>(sql); !unread.isEmpty(); ) {
      for (Name name : Lexer.STANDARD.objectsIn(unread.pop())) {
        Optional<Found> found = seen.add(name) ? find(name) : Optional.empty();
        if (found.isPresent()) {
          Dependency object = describe(found.get(), table);
          all.put(name, object);
          unread.addAll(object.create());
        }
      }
    }
    return all;
  }

  Sequence sequence(String name) throws SQLException {
    record Head(
        String name,
        String type,
        String options,
        long step,
        long least,
        long most,
        boolean readable,
        @Nullable String last,
        List<String> owner) {}
    Head head =
        session
            .list(
                """
                SELECT seqrelid::regclass, seqtypid::regtype, format('START %s INCREMENT %s MINVALUE %s MAXVALUE %s CACHE %s%s',
                    seqstart, seqincrement, seqmin, seqmax, seqcache, CASE WHEN seqcycle THEN ' CYCLE' END),
                  seqincrement, seqmin, seqmax, has_sequence_privilege(seqrelid, 'SELECT'),
                  CASE WHEN has_sequence_privilege(seqrelid, 'USAGE') THEN pg_sequence_last_value(seqrelid) END,
                  coalesce((SELECT ARRAY[attrelid::regclass::text, attname::text] FROM pg_depend JOIN pg_attribute ON (attrelid, attnum) = (refobjid, refobjsubid)
                    WHERE (classid, objid, deptype) = ('pg_class'::regclass, seqrelid, 'a')), '{}')
                FROM pg_sequence WHERE seqrelid = ?::regclass
                """,
                row ->
                    new Head(
                        row.getString(1),
                        row.getString(2),
                        row.getString(3),
                        row.getLong(4),
                        row.getLong(5),
                        row.getLong(6),
                        row.getBoolean(7),
                        row.getString(8),
                        PostgresKeys.texts(row, 9)),
                name)
            .get(0);
    List<String> state =
        head.readable
            ? session
                .list(
                    "SELECT last_value, is_called::text FROM " + head.name,
                    row -> List.of(row.getString(1), row.getString(2)))
                .get(0)
            : head.last == null ? List.of() : List.of(head.last, "true");
    if (state.isEmpty()) {
      return new Sequence(head.name, head.type, head.options, null, false, null, head.owner);
    }
    BigInteger last = new BigInteger(state.get(0));
    boolean called = Boolean.parseBoolean(state.get(1));
    BigInteger next =
        last.add(BigInteger.valueOf(called ? head.step : 0))
            .max(BigInteger.valueOf(head.least))
            .min(BigInteger.valueOf(head.most));
    return new Sequence(head.name, head.type, head.options, last, called, next, head.owner);
  }

  private Dependency describe(Found found, Name table) throws SQLException {
    List<String> create = new ArrayList<>();
    String owner = "";
    if (found.extension.isEmpty()) {
      switch (found.kind) {
        case TYPE ->
            session.forEach(
                TYPE,
                row ->
                    Stream.of(row.getString(1), row.getString(2))
                        .filter(Objects::nonNull)
                        .forEach(create::add),
                found.oid);
        case COLLATION -> create.addAll(session.strings(COLLATION, found.oid));
        case SEQUENCE -> {
          Sequence sequence =
              sequence(session.strings("SELECT ?::oid::regclass", found.oid).get(0));
          create.add(
              "CREATE SEQUENCE " + sequence.name + " AS " + sequence.type + " " + sequence.options);
          if (sequence.last != null) {
            create.add(
                "SELECT setval('"
                    + sequence.name.replace("'", "''")
                    + "'::regclass, "
                    + sequence.last
                    + ", "
                    + sequence.called
                    + ")");
          }
          owner =
              !sequence.owner.isEmpty()
                      && Lexer.STANDARD.objectsIn(sequence.owner.get(0)).contains(table)
                  ? sequence.owner.get(1)
                  : "";
        }
        case OTHER -> {}
      }
    }
    return new Dependency(found.kind, found.digest, found.extension, create, owner);
  }
}
