package io.penstock.databases.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.penstock.databases.dialect.Dialect;
import io.penstock.databases.dialect.TableName;
import io.penstock.databases.session.Errors;
import io.penstock.databases.session.Server;
import io.penstock.databases.session.Session;
import io.penstock.databases.session.SqlSupplier;
import io.penstock.engine.Failure;
import io.penstock.job.Reason;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/**
 * The ledger's tables in one schema. Their layout is a stored format.
 *
 * @param byTable whether the job needs {@link #tables}
 * @param remembers whether it needs {@link #state}
 */
record LedgerTables(Dialect dialect, String schema, boolean byTable, boolean remembers) {
  static final int FORMAT_VERSION = 1;

  private static final long LOCK_PAUSE_MILLIS = 50;

  String runs() {
    return table("penstock_runs");
  }

  String slices() {
    return table("penstock_slices");
  }

  String rejects() {
    return table("penstock_rejects");
  }

  String tables() {
    return table("penstock_tables");
  }

  String state() {
    return table("penstock_state");
  }

  boolean exist(Session session) throws SQLException {
    try {
      session.execute(
          "SELECT 1 FROM "
              + runs()
              + ", "
              + slices()
              + ", "
              + rejects()
              + (byTable ? ", " + tables() : "")
              + (remembers ? ", " + state() : "")
              + " LIMIT 0");
      return true;
    } catch (SQLException e) {
      Errors.Kind kind = dialect.errors().kindOf(e);
      if (kind != Errors.Kind.MISSING && kind != Errors.Kind.PERMISSION) {
        throw e;
      }
      return false;
    }
  }

  /** Why the tables that are missing must not be created. */
  List<String> obstaclesToCreating(Session session) throws SQLException {
    List<String> publications = dialect.catalog().publicationsOfNewTables(session, schema);
    return publications.isEmpty() || missing(session).isEmpty() || exist(session)
        ? List.of()
        : List.of(
            "creating the ledger in schema "
                + schema
                + " would stop the subscribers of publication "
                + publications.get(0)
                + ". Set ledgerSchema to a schema that no publication covers, or run this on each"
                + " subscriber and then here, and refresh the subscriptions:\n"
                + ddl());
  }

  private List<TableName> missing(Session session) throws SQLException {
    List<String> there = dialect.catalog().tableNames(session, schema);
    return Stream.of("runs", "slices", "rejects", "tables", "state")
        .map(name -> new TableName(schema, "penstock_" + name))
        .filter(table -> !there.contains(table.name()))
        .toList();
  }

  /** Creates what is missing, under a lock since IF NOT EXISTS alone races. */
  void create(Session session, Server server, Duration patience) throws SQLException {
    for (String obstacle : obstaclesToCreating(session)) {
      throw Failure.permanent(Reason.LedgerUnavailable, obstacle);
    }
    try {
      locked(
          session,
          List.of("create"),
          patience,
          () -> {
            if (!dialect.catalog().schemaNames(session).contains(schema)) {
              session.execute("CREATE SCHEMA IF NOT EXISTS " + dialect.syntax().quote(schema));
            }
            List<TableName> created = missing(session);
            return session.transaction(
                () -> {
                  session.execute(ddl());
                  for (TableName table : created) {
                    dialect.schema().makePrivate(session, table);
                  }
                  return true;
                });
          });
    } catch (SQLException e) {
      if (dialect.errors().kindOf(e) != Errors.Kind.PERMISSION) {
        throw e;
      }
    }
    if (!exist(session)) {
      throw Failure.permanent(
          Reason.LedgerUnavailable,
          "the login of "
              + server
              + " cannot create or use the ledger in schema "
              + schema
              + ". Set ledgerSchema to a schema where it can, or have an administrator run this and"
              + " grant it SELECT, INSERT, UPDATE and DELETE on these tables:\n"
              + ddl());
    }
  }

  /**
   * Does work under some named locks, waiting for each in turn. Polling, unlike blocking, cannot
   * deadlock with the holder's SQL.
   */
  <T> T locked(Session session, List<String> names, Duration patience, SqlSupplier<T> work)
      throws SQLException {
    List<UUID> held = new ArrayList<>();
    try {
      long waited = 0;
      for (String name : names) {
        for (; !session.tryLock(lockOf(name)); waited += LOCK_PAUSE_MILLIS) {
          if (waited >= patience.toMillis()) {
            throw new Failure(
                Reason.LockConflict,
                Failure.Kind.INTERRUPTED,
                "another worker has held the ledger's lock for "
                    + patience.toSeconds()
                    + " seconds");
          }
          LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(LOCK_PAUSE_MILLIS));
        }
        held.add(lockOf(name));
      }
      return work.get();
    } finally {
      held.forEach(session::unlock);
    }
  }

  private UUID lockOf(String name) {
    return UUID.nameUUIDFromBytes((schema + "/" + name).getBytes(UTF_8));
  }

  <T> Optional<T> tryLocked(Session session, String name, SqlSupplier<T> work) throws SQLException {
    UUID lock = lockOf(name);
    if (!session.tryLock(lock)) {
      return Optional.empty();
    }
    try {
      return Optional.of(work.get());
    } finally {
      session.unlock(lock);
    }
  }

  private String ddl() {
    String options = dialect.syntax().ledgerTableOptions();
    return basicDdl()
        + ("\nCREATE TABLE IF NOT EXISTS "
            + tables()
            + " (run_id char(32), table_number int, table_name text NOT NULL, slices_total int"
            + " NOT NULL, slices_done int DEFAULT 0, rows_written bigint DEFAULT 0, rows_dirty"
            + " bigint DEFAULT 0, rows_skipped bigint DEFAULT 0, PRIMARY KEY (run_id,"
            + " table_number))"
            + options
            + ";")
        + ("\nCREATE TABLE IF NOT EXISTS "
            + state()
            + " (state_id char(32), item_id char(32), subject text NOT NULL, column_name text"
            + " NOT NULL, mark text NOT NULL, run_id char(32) NOT NULL, PRIMARY KEY (state_id,"
            + " item_id))"
            + options
            + ";");
  }

  private String basicDdl() {
    return """
    CREATE TABLE IF NOT EXISTS %1$s (run_id char(32) PRIMARY KEY, format_version int NOT NULL, \
    job_id char(32) NOT NULL, run_number bigint NOT NULL, job text NOT NULL, run_key text NOT NULL, \
    attempt varchar(64) NOT NULL, attempts %4$s NOT NULL, plan %4$s, steps_done text NOT NULL, step_started text, \
    slices_total int DEFAULT 0, slices_done int DEFAULT 0, rows_written bigint DEFAULT 0, rows_dirty bigint DEFAULT 0, \
    rows_skipped bigint DEFAULT 0, bytes_read bigint DEFAULT 0, zero_dates bigint DEFAULT 0, \
    nul_characters bigint DEFAULT 0, excess_precision bigint DEFAULT 0, failure_reason text, failure_message text, \
    failure_dirty bigint DEFAULT 0, finished_by text, rows_remain int DEFAULT 0, started_at %6$s, finished_at %6$s, \
    UNIQUE (job_id, run_number))%5$s;
    CREATE TABLE IF NOT EXISTS %2$s (run_id char(32), slice_number int, definition %4$s NOT NULL, done int NOT NULL, \
    PRIMARY KEY (run_id, slice_number))%5$s;
    CREATE TABLE IF NOT EXISTS %3$s (run_id char(32), slice_number int, reject_number bigint, state varchar(16) NOT NULL, \
    column_name text, cause varchar(32) NOT NULL, detail text NOT NULL, row_data %4$s NOT NULL, \
    PRIMARY KEY (run_id, slice_number, reject_number))%5$s;\
    """
        .formatted(
            runs(),
            slices(),
            rejects(),
            dialect.syntax().longTextType(),
            dialect.syntax().ledgerTableOptions(),
            dialect.syntax().zonelessTimeType());
  }

  private String table(String name) {
    return dialect.syntax().quote(new TableName(schema, name));
  }
}
