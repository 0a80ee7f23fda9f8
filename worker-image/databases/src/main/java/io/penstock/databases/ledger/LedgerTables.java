package io.penstock.databases.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.penstock.databases.dialect.SqlDatabase;
import io.penstock.databases.dialect.Syntax;
import io.penstock.databases.dialect.TableName;
import io.penstock.databases.session.Errors;
import io.penstock.databases.session.Session;
import io.penstock.engine.Failure;
import io.penstock.engine.run.WorkerContext;
import io.penstock.engine.spi.JobState;
import io.penstock.job.Digests;
import io.penstock.job.Output;
import io.penstock.job.Reason;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;

/**
 * The ledger's tables in one schema. A login may have rights on them and not own them, so no later
 * format may alter them.
 */
public record LedgerTables(SqlDatabase database, String schema) {
  private static final String RUNS =
      """
      run_id char(32) PRIMARY KEY, format_version int NOT NULL, job_id char(32) NOT NULL, run_number bigint NOT NULL, \
      job text NOT NULL, run_key text NOT NULL, attempt varchar(64) NOT NULL, attempts %1$s NOT NULL, plan %1$s, \
      steps_done text NOT NULL, slices_total int DEFAULT 0, slices_done int DEFAULT 0, \
      rows_written bigint DEFAULT 0, rows_dirty bigint DEFAULT 0, rows_skipped bigint DEFAULT 0, bytes_read bigint DEFAULT 0, \
      zero_dates bigint DEFAULT 0, nul_characters bigint DEFAULT 0, excess_precision bigint DEFAULT 0, failure_reason text, \
      failure_message text, finished_by text, started_at %2$s, \
      finished_at %2$s, UNIQUE (job_id, run_number)\
      """;
  private static final String SLICES =
      "run_id char(32), slice_number int, definition %s NOT NULL, done int NOT NULL, PRIMARY KEY"
          + " (run_id, slice_number)";
  private static final String REJECTS =
      """
      run_id char(32), slice_number int, reject_number bigint, state varchar(16) NOT NULL, column_name text, \
      cause varchar(32) NOT NULL, detail text NOT NULL, row_data %s NOT NULL, PRIMARY KEY (run_id, slice_number, reject_number)\
      """;
  private static final String STATE =
      """
      state_id char(32), item_id char(32), subject text NOT NULL, column_name text NOT NULL, mark text NOT NULL, \
      run_id char(32) NOT NULL, PRIMARY KEY (state_id, item_id)\
      """;

  /** A table's quoted name, from what follows {@code penstock_}. */
  String table(String name) {
    return database.syntax().quote(nameOf(name));
  }

  /** Whether the login can use those that the job needs. */
  public boolean exist(Session session) throws SQLException {
    WorkerContext context = database.context();
    boolean keepsState =
        context.stateId() != null || context.job().destination().has(Output.Option.DEFER_INDEXES);
    return canRead(
        session,
        table("runs")
            + ", "
            + table("slices")
            + ", "
            + table("rejects")
            + (keepsState ? ", " + table("state") : ""));
  }

  /**
   * The state that all jobs of this ledger share under a name. A login with no right on it finds
   * none.
   */
  public JobState sharedState(String name) {
    boolean readable =
        database.with(SqlLedger.READING, session -> canRead(session, table("state")));
    return new StateRows(database, table("state"), readable ? Digests.of(name) : null);
  }

  private boolean canRead(Session session, String tables) throws SQLException {
    try {
      session.execute(database.syntax().limit("SELECT 1 FROM " + tables, 0));
      return true;
    } catch (SQLException e) {
      Errors.Kind kind = database.dialect().errors().kindOf(e);
      if (kind != Errors.Kind.MISSING && kind != Errors.Kind.PERMISSION) {
        throw e;
      }
      return false;
    }
  }

  /** Why the tables that are missing must not be created. */
  public List<String> obstaclesToCreating(Session session) throws SQLException {
    List<String> publications = database.catalog().publicationsOfNewTables(session, schema);
    return publications.isEmpty() || missing(session).isEmpty() || exist(session)
        ? List.of()
        : List.of(
            "creating the ledger in schema "
                + schema
                + " would stop the subscribers of publication "
                + publications.get(0)
                + ". Set ledgerSchema to a schema that no publication covers, or run this on each"
                + " subscriber and then here, and refresh the subscriptions:\n"
                + script());
  }

  /** The name of a lock among those who share this ledger. */
  public UUID lock(String name) {
    return UUID.nameUUIDFromBytes((schema + "/" + name).getBytes(UTF_8));
  }

  /** Creates what is missing, under a lock since IF NOT EXISTS alone races. */
  void create(Session session) throws SQLException {
    for (String obstacle : obstaclesToCreating(session)) {
      throw Failure.permanent(Reason.LedgerUnavailable, obstacle);
    }
    session.lock(lock("create"), database.context().stallTimeout().multipliedBy(2));
    try {
      if (!database.catalog().schemaNames(session).contains(schema)) {
        session.execute(database.syntax().createSchema(schema));
      }
      Map<TableName, String> missing = missing(session);
      session.inTransaction(
          same -> {
            for (Map.Entry<TableName, String> table : missing.entrySet()) {
              same.execute(table.getValue());
              database.dialect().schema().makePrivate(same, table.getKey());
            }
          });
    } catch (SQLException e) {
      if (database.dialect().errors().kindOf(e) != Errors.Kind.PERMISSION) {
        throw e;
      }
    } finally {
      session.unlock(lock("create"));
    }
    if (!exist(session)) {
      throw Failure.permanent(
          Reason.LedgerUnavailable,
          String.format(
              "the login of %s cannot create or use the ledger in schema %s. Set ledgerSchema to a"
                  + " schema where it can, or have an administrator run this and grant it SELECT,"
                  + " INSERT, UPDATE and DELETE on these tables:\n"
                  + "%s",
              database.server(), schema, script()));
    }
  }

  private Map<TableName, String> missing(Session session) throws SQLException {
    Map<TableName, String> missing = ddl();
    database
        .catalog()
        .tableNames(session, schema)
        .forEach(name -> missing.remove(new TableName(schema, name)));
    return missing;
  }

  private String script() {
    return String.join(";\n", ddl().values()) + ";";
  }

  private Map<TableName, String> ddl() {
    Syntax syntax = database.syntax();
    Map<TableName, String> ddl = new LinkedHashMap<>();
    new TreeMap<>(Map.of("runs", RUNS, "slices", SLICES, "rejects", REJECTS, "state", STATE))
        .forEach(
            (name, columns) ->
                ddl.put(
                    nameOf(name),
                    syntax.createLedgerTable(
                        nameOf(name),
                        String.format(
                            Locale.ROOT,
                            columns,
                            syntax.longTextType(),
                            syntax.zonelessTimeType()))));
    return ddl;
  }

  private TableName nameOf(String table) {
    return new TableName(schema, "penstock_" + table);
  }
}
