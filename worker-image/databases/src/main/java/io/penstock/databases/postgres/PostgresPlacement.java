package io.penstock.databases.postgres;

import io.penstock.databases.ddl.Lexer;
import io.penstock.databases.dialect.NewDefinition;
import io.penstock.databases.dialect.Syntax;
import io.penstock.databases.dialect.TableName;
import io.penstock.databases.session.Session;
import io.penstock.databases.session.SqlSupplier;
import io.penstock.engine.schema.TableDefinition.Dependency;
import io.penstock.engine.schema.TableDefinition.Name;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/**
 * Finds or makes, in the destination, the objects that a source table's own SQL names. Those of its
 * schema move with it.
 */
final class PostgresPlacement {
  static final int LONGEST_NAME_BYTES = 63;

  private final Session session;
  private final Syntax syntax;
  private final NewDefinition table;
  private final List<String> statements;
  private final Map<Name, Optional<TableName>> places = new HashMap<>();
  private final Set<String> given = new HashSet<>();

  /** It adds what must be run first to {@code statements}. */
  PostgresPlacement(Session session, Syntax syntax, NewDefinition table, List<String> statements) {
    this.session = session;
    this.syntax = syntax;
    this.table = table;
    this.statements = statements;
    places.put(table.definition().name(), Optional.of(table.name()));
  }

  boolean hasAllOf(String sql) {
    return Lexer.STANDARD.objectsIn(sql).stream().allMatch(name -> place(name).isPresent());
  }

  /** Null for one that it lacks. */
  @Nullable String quoted(Name name) {
    // An operator's symbol takes no quotes.
    return place(name)
        .map(
            found ->
                found.name().matches("[-+*/<>=~!@#%^&|?]+")
                    ? syntax.quote(found.schema()) + "." + found.name()
                    : syntax.quote(found))
        .orElse(null);
  }

  /**
   * Gives a partition, index or sequence of the table a name that is free. A name that the table
   * has already is its own.
   */
  TableName name(Name own, boolean uniqueInSource) {
    String schema = schemaFor(own);
    TableName free =
        new TableName(
            schema,
            table.nameFor(
                own.name(),
                uniqueInSource,
                name -> given.contains(name) || isTaken(schema, name),
                LONGEST_NAME_BYTES));
    given.add(free.name());
    places.put(own, Optional.of(free));
    return free;
  }

  /** A partition may have a schema of its own. */
  boolean makeSchemaFor(Name own) {
    String schema = schemaFor(own);
    if (schema.equals(table.name().schema())) {
      return true;
    }
    List<String> state =
        ask(
            () ->
                session.strings(
                    "SELECT has_schema_privilege(oid, 'CREATE')::text FROM pg_namespace WHERE"
                        + " nspname = ?",
                    schema));
    boolean possible =
        state.isEmpty()
            ? ask(
                () -> session.isTrue("SELECT has_database_privilege(current_database(), 'CREATE')"))
            : state.contains("true");
    if (possible && state.isEmpty()) {
      statements.add(syntax.createSchema(schema));
    }
    return possible;
  }

  /** The statements that tie the sequences which it has made to their columns. */
  List<String> ownerships() {
    return table.definition().objects().entrySet().stream()
        .filter(each -> places.getOrDefault(each.getKey(), Optional.empty()).isPresent())
        .flatMap(
            each ->
                table
                    .copyOf(each.getValue().owner())
                    .map(
                        column ->
                            "ALTER SEQUENCE "
                                + quoted(each.getKey())
                                + " OWNED BY "
                                + syntax.quote(table.name())
                                + "."
                                + syntax.quote(column.name()))
                    .stream())
        .sorted()
        .toList();
  }

  private Optional<TableName> place(Name name) {
    Optional<TableName> known = places.get(name);
    if (known == null) {
      Dependency object = table.definition().objects().get(name);
      known =
          object == null
              ? Optional.of(new TableName(schemaFor(name), name.name()))
              : ask(
                  () ->
                      object.extension().isEmpty()
                          ? findOrMake(name, object)
                          : inItsExtension(name, object));
      places.put(name, known);
    }
    return known;
  }

  /** A copy beside its source may share a type with it, but never a counter. */
  private Optional<TableName> findOrMake(Name name, Dependency object) throws SQLException {
    Name moved = new Name(schemaFor(name), name.name());
    for (Name candidate :
        !object.owner().isEmpty()
            ? List.<Name>of()
            : object.kind() == Dependency.Kind.SEQUENCE ? List.of(moved) : List.of(moved, name)) {
      Optional<PostgresObjects.Found> found = new PostgresObjects(session).find(candidate);
      if (found.isPresent()) {
        return found
            .filter(same -> same.kind() == object.kind() && same.digest().equals(object.digest()))
            .map(same -> new TableName(candidate.schema(), candidate.name()));
      }
    }
    TableName made =
        object.owner().isEmpty() ? new TableName(moved.schema(), moved.name()) : name(name, true);
    places.put(name, Optional.of(made));
    if (object.create().isEmpty()
        || !object.create().stream().allMatch(this::hasAllOf)
        || !makeSchemaFor(name)) {
      return Optional.empty();
    }
    object
        .create()
        .forEach(sql -> statements.add(Lexer.STANDARD.rename(sql, column -> null, this::quoted)));
    return Optional.of(made);
  }

  private Optional<TableName> inItsExtension(Name name, Dependency object) throws SQLException {
    Optional<String> schema =
        session
            .strings(
                "SELECT nspname FROM pg_extension JOIN pg_namespace n ON n.oid = extnamespace WHERE"
                    + " extname = ?",
                object.extension())
            .stream()
            .findFirst();
    if (schema.isEmpty()
        && session.isTrue(
            """
            SELECT current_setting('is_superuser')::boolean OR (to_jsonb(v) ->> 'trusted')::boolean AND has_database_privilege(current_database(), 'CREATE')
            FROM pg_available_extension_versions v JOIN pg_available_extensions e ON (e.name, default_version) = (v.name, version)
            WHERE v.name = ? AND schema IS NULL AND requires IS NULL
            """,
            object.extension())) {
      // All tables must choose the same schema for it.
      schema = Optional.of(name.schema());
      statements.add(syntax.createSchema(name.schema()));
      statements.add(
          "CREATE EXTENSION IF NOT EXISTS "
              + syntax.quote(object.extension())
              + " SCHEMA "
              + syntax.quote(name.schema()));
    }

    return schema.map(found -> new TableName(found, name.name()));
  }

  private String schemaFor(Name name) {
    return name.schema().equals(table.definition().name().schema())
        ? table.name().schema()
        : table.spell(name.schema());
  }

  private boolean isTaken(String schema, String name) {
    return ask(
        () ->
            session.isTrue(
                """
                SELECT true FROM pg_class c LEFT JOIN pg_index ON indexrelid = c.oid, LATERAL (SELECT coalesce(indrelid, c.oid)) holder (oid)
                WHERE c.oid = to_regclass(?) AND coalesce(pg_partition_root(holder.oid), holder.oid) IS DISTINCT FROM to_regclass(?)
                """,
                syntax.quote(new TableName(schema, name)),
                syntax.quote(table.name())));
  }

  /** Its callers are within a method that declares what it throws. */
  private static <T> T ask(SqlSupplier<T> question) {
    try {
      return question.get();
    } catch (SQLException e) {
      throw ExceptionUtils.asRuntimeException(e);
    }
  }
}
