package io.penstock.databases.destination;

import io.penstock.databases.Server;
import io.penstock.databases.jdbc.Dialect;
import io.penstock.databases.jdbc.Pool;
import io.penstock.databases.jdbc.Role;
import io.penstock.databases.jdbc.Sessions;
import io.penstock.engine.connector.Attempt;
import io.penstock.engine.connector.Destination;
import io.penstock.engine.connector.DestinationTable;
import io.penstock.engine.connector.JobState;
import io.penstock.engine.connector.Ledger;
import io.penstock.engine.connector.RejectStore;
import io.penstock.engine.connector.Remarks;
import io.penstock.engine.connector.RunIdentity;
import io.penstock.engine.connector.WorkerContext;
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

  private final Pool pool;
  private final Output.Tables target;
  private final TargetTables tables;

  public SqlDestination(Dialect dialect, Output.Tables target, WorkerContext context) {
    this.pool =
        new Pool(
            dialect,
            new Server(target.location(), context.logins()),
            Role.DESTINATION,
            context,
            null);
    this.target = target;
    this.tables = new TargetTables(pool, target);
  }

  @Override
  public DestinationTable sink(String name) {
    return new SqlDestinationTable(pool, target, tables, name);
  }

  @Override
  public JobState state() {
    return pool.context().stateId() == null
            || !pool.with(JdbcLedger.READING, tables.ledger()::exist)
        ? JobState.NONE
        : new StateRows(pool, tables.ledger(), pool.context().stateId());
  }

  @Override
  public Remarks remarks() {
    Sessions sessions = pool.dialect().sessions();
    return pool.with(
        "looking at the server",
        session -> {
          Remarks server = sessions.remarksOnWriting(session);
          List<String> obstacles = new ArrayList<>(server.obstacles());
          if (sessions.isReadOnly(session)) {
            obstacles.add(
                pool.server() + " is read-only; name its primary, or wait for its failover to end");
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
        pool, target, tables, new Registration(pool, tables.ledger(), attempt).register(run));
  }

  @Override
  public Optional<RejectStore> rejects(RunIdentity run) {
    LedgerTables ledger = tables.ledger();
    return pool.with(
            JdbcLedger.READING,
            session ->
                ledger.exist(session)
                    ? RunRow.find(session, ledger, run)
                    : Optional.<RunRow>empty())
        .filter(row -> row.record().plan() != null)
        .map(row -> new JdbcRejectStore(pool, target, tables, row));
  }

  @Override
  public void endSessions(List<String> tags) {
    pool.endSessions(tags);
  }

  @Override
  public void abort() {
    pool.abort();
  }

  @Override
  public void close() {
    pool.close();
  }
}
