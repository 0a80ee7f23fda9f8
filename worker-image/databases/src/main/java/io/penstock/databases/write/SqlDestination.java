package io.penstock.databases.write;

import io.penstock.databases.dialect.Dialect;
import io.penstock.databases.dialect.SqlDatabase;
import io.penstock.databases.session.Role;
import io.penstock.databases.session.Sessions;
import io.penstock.engine.run.Attempt;
import io.penstock.engine.run.RunIdentity;
import io.penstock.engine.run.WorkerContext;
import io.penstock.engine.schema.Remarks;
import io.penstock.engine.spi.Destination;
import io.penstock.engine.spi.DestinationTable;
import io.penstock.engine.spi.JobState;
import io.penstock.engine.spi.Ledger;
import io.penstock.engine.spi.RejectStore;
import io.penstock.job.Output;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** A database as a destination. */
public final class SqlDestination implements Destination {
  private static final Pattern CHANGES_TABLE =
      Pattern.compile("(?is)\\b(CREATE|ALTER|RENAME)\\s+(\\w+\\s+){0,2}TABLE\\b");
  private static final Pattern DROPS_TABLE = Pattern.compile("(?is)\\bDROP\\s+(TABLE|SCHEMA)\\b");
  private static final Pattern MOVES_ROWS =
      Pattern.compile("(?is)\\b(DELETE|TRUNCATE|DROP|RENAME|CALL|DO)\\b");

  private final SqlDatabase database;
  private final Output.Tables target;
  private final TargetTables tables;

  public SqlDestination(Dialect dialect, Output.Tables target, WorkerContext context) {
    this.database = new SqlDatabase(dialect, target.location(), Role.DESTINATION, context, null);
    this.target = target;
    this.tables = new TargetTables(database, target);
  }

  @Override
  public DestinationTable sink(String name) {
    return new SqlDestinationTable(database, target, tables, name);
  }

  @Override
  public JobState state() {
    return database.context().stateId() == null
            || !database.with(JdbcLedger.READING, tables.ledger()::exist)
        ? JobState.NONE
        : new StateRows(database, tables.ledger(), database.context().stateId());
  }

  @Override
  public Remarks remarks() {
    Sessions sessions = database.dialect().sessions();
    return database.with(
        "looking at the server",
        session -> {
          Remarks server = sessions.remarksOnWriting(session);
          List<String> obstacles = new ArrayList<>(server.obstacles());
          if (sessions.isReadOnly(session)) {
            obstacles.add(
                database.server()
                    + " is read-only; name its primary, or wait for its failover to end");
          }
          obstacles.addAll(tables.ledger().obstaclesToCreating(session));
          return new Remarks(obstacles, server.notes());
        });
  }

  @Override
  public boolean actsBeforeCopy() {
    return !target.sql().before().isEmpty();
  }

  @Override
  public boolean mayChangeBeforeCopy() {
    return target.sql().before().stream()
        .anyMatch(
            sql ->
                CHANGES_TABLE.matcher(sql).find()
                    || (target.has(Output.Option.CREATE_TABLE) && DROPS_TABLE.matcher(sql).find()));
  }

  @Override
  public boolean mayMoveRowsOn() {
    return target.sql().after().stream().anyMatch(sql -> MOVES_ROWS.matcher(sql).find());
  }

  @Override
  public Ledger register(RunIdentity run, Attempt attempt) {
    return new JdbcLedger(
        database,
        target,
        tables,
        new Registration(database, tables.ledger(), attempt).register(run));
  }

  @Override
  public Optional<RejectStore> rejects(RunIdentity run) {
    LedgerTables ledger = tables.ledger();
    return database
        .with(
            JdbcLedger.READING,
            session ->
                ledger.exist(session)
                    ? RunRow.find(session, ledger, run)
                    : Optional.<RunRow>empty())
        .filter(row -> row.record().plan() != null)
        .map(row -> new JdbcRejectStore(database, target, tables, row));
  }

  @Override
  public void endSessions(List<String> tags) {
    database.endSessions(tags);
  }

  @Override
  public void abort() {
    database.abort();
  }

  @Override
  public void close() {
    database.close();
  }
}
