package io.penstock.databases.postgres;

import static java.util.stream.Collectors.toSet;

import io.penstock.databases.dialect.Hooks;
import io.penstock.databases.session.Session;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Map;

/** Reads the triggers and rules of a table and its partitions. */
final class PostgresHooks {
  private static final int EACH_ROW_BEFORE = 3;
  private static final Map<Hooks.Event, Integer> EVENT_BITS =
      Map.of(Hooks.Event.INSERT, 4, Hooks.Event.DELETE, 8, Hooks.Event.UPDATE, 16);

  private PostgresHooks() {}

  /**
   * The triggers that enforce constraints are left out. A partition's copy of another counts as
   * internal up to version 14.
   */
  static Hooks of(Session session, String quotedTable) throws SQLException {
    return new Hooks(
        session.list(
            """
            WITH tables AS (SELECT ?::regclass AS oid UNION SELECT relid FROM pg_partition_tree(?::regclass))
            SELECT tgname, tgtype, NULL, pg_has_role(c.relowner, 'USAGE'),
              format('ALTER TABLE ONLY %s.%I DISABLE TRIGGER %I', c.relnamespace::regnamespace, c.relname, tgname),
              format('ALTER TABLE ONLY %s.%I ENABLE %s TRIGGER %I', c.relnamespace::regnamespace, c.relname,
                CASE tgenabled WHEN 'A' THEN 'ALWAYS' END, tgname)
            FROM pg_trigger JOIN pg_class c ON c.oid = tgrelid
            WHERE tgrelid IN (SELECT oid FROM tables) AND tgenabled IN ('O', 'A') AND (NOT tgisinternal OR tgconstraint = 0)
              AND NOT starts_with(tgname, ?)
            UNION ALL SELECT rulename, CASE ev_type WHEN '3' THEN 4 WHEN '4' THEN 8 ELSE 16 END,
              CASE WHEN is_instead THEN 'INSTEAD_RULE' ELSE 'RULE' END, false, NULL, NULL
            FROM pg_rewrite WHERE ev_class = ?::regclass AND ev_type <> '1' AND ev_enabled IN ('O', 'A')
            ORDER BY 5, 1
            """,
            PostgresHooks::read, quotedTable, quotedTable, OnUpdateTriggers.NAME, quotedTable),
        false);
  }

  private static Hooks.Hook read(ResultSet row) throws SQLException {
    int type = row.getInt(2);
    Hooks.Kind trigger =
        (type & EACH_ROW_BEFORE) == EACH_ROW_BEFORE ? Hooks.Kind.BEFORE_ROW : Hooks.Kind.REVISITING;
    return new Hooks.Hook(
        row.getString(1),
        row.getString(3) == null ? trigger : Hooks.Kind.valueOf(row.getString(3)),
        EVENT_BITS.entrySet().stream()
            .filter(event -> (type & event.getValue()) != 0)
            .map(Map.Entry::getKey)
            .collect(toSet()),
        row.getBoolean(4) ? new Hooks.Switch(row.getString(5), row.getString(6)) : null);
  }
}
