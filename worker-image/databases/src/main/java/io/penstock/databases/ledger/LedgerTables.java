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
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import org.apache.commons.text.StringSubstitutor;

/**
 * The ledger's tables in one schema. A login may have rights on them and not own them, so no later
 * format may alter them.
 */
public record LedgerTables(SqlDatabase database, String schema) {
  // Oracle stores an empty text as NULL, so only the texts that are never empty are required.
  private static final String RUNS =
"""
run_id char(32) NOT NULL PRIMARY KEY, format_version int NOT NULL, job_id char(32) NOT NULL, run_number ${count} NOT NULL, \
job ${name} NOT NULL, run_key ${name}, attempt varchar(64) NOT NULL, attempts ${document} NOT NULL, ${plan} ${document}, \
steps_done ${text}, slices_total int DEFAULT 0, slices_done int DEFAULT 0, \
rows_written ${count} DEFAULT 0, rows_dirty ${count} DEFAULT 0, rows_skipped ${count} DEFAULT 0, bytes_read ${count} DEFAULT 0, \
zero_dates ${count} DEFAULT 0, nul_characters ${count} DEFAULT 0, excess_precision ${count} DEFAULT 0, failure_reason ${name}, \
failure_message ${text}, finished_by ${name}, started_at ${time}, finished_at ${time}, UNIQUE (job_id, run_number)\
""";
  private static final String SLICES =
      "run_id char(32) NOT NULL, slice_number int NOT NULL, definition ${document} NOT NULL, done"
          + " int NOT NULL, PRIMARY KEY (run_id, slice_number)";
  private static final String REJECTS =
"""
run_id char(32) NOT NULL, slice_number int NOT NULL, reject_number ${count} NOT NULL, state varchar(16) NOT NULL, column_name ${text}, \
cause varchar(32) NOT NULL, detail ${text}, row_data ${document} NOT NULL, PRIMARY KEY (run_id, slice_number, reject_number)\
""";
  private static final String STATE =
"""
state_id char(32) NOT NULL, item_id char(32) NOT NULL, subject ${text}, column_name ${name}, mark ${text}, \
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
      session.execute("SELECT 1 FROM " + tables + " WHERE 1 = 0");
      return true;
    } catch (SQLException e) {
      Errors.Kind kind = database.dialect().errors().kindOf(e);
      // Not every driver has a known code for a missing table.
      if (!Set.of(Errors.Kind.MISSING, Errors.Kind.PERMISSION, Errors.Kind.OTHER).contains(kind)) {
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

  /** The id of the run that some digits begin, if there is one. */
  public Optional<String> runStartingWith(String digits) {
    return database
        .with(
            SqlLedger.READING,
            session ->
                session.strings(
                    "SELECT run_id FROM " + table("runs") + " WHERE run_id LIKE ?", digits + "%"))
        .stream()
        .findFirst();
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
    int lacking = missing(session).size();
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
      if (!database.hasLocks() && missing(session).size() < lacking) {
        throw new Failure(
            Reason.LockConflict, Failure.Kind.INTERRUPTED, "another job is creating the ledger");
      }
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
    Syntax.LedgerTypes types = syntax.ledgerTypes();
    Map<String, String> words =
        Map.of(
            "name",
            types.name(),
            "text",
            types.text(),
            "document",
            types.document(),
            "count",
            types.count(),
            "time",
            types.time(),
            "plan",
            syntax.quote("plan"));
    Map<TableName, String> ddl = new LinkedHashMap<>();
    new TreeMap<>(Map.of("runs", RUNS, "slices", SLICES, "rejects", REJECTS, "state", STATE))
        .forEach(
            (name, columns) ->
                ddl.put(
                    nameOf(name),
                    syntax.createLedgerTable(
                        nameOf(name), StringSubstitutor.replace(columns, words))));
    return ddl;
  }

  private TableName nameOf(String table) {
    return new TableName(schema, "penstock_" + table);
  }
}
