package io.penstock.cli.run;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import io.penstock.databases.SqlConnector;
import io.penstock.databases.clickhouse.ClickHouse;
import io.penstock.databases.jdbc.Jdbc;
import io.penstock.databases.mysql.Mysql;
import io.penstock.databases.oracle.Oracle;
import io.penstock.databases.postgres.Postgres;
import io.penstock.databases.sqlserver.SqlServer;
import io.penstock.engine.Logins;
import io.penstock.engine.run.Attempt;
import io.penstock.engine.run.WorkerContext;
import io.penstock.engine.spi.Connector;
import io.penstock.engine.spi.Destination;
import io.penstock.engine.spi.Source;
import io.penstock.engine.throttle.Threads;
import io.penstock.files.FileConnector;
import io.penstock.job.Job;
import io.penstock.job.Location;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Finds the connector of each kind of Datastore, and opens a job's ends with it. */
public final class Connectors implements Connector {
  private final Job job;
  private final Logins logins;
  private final @Nullable Path claims;

  /**
   * Reads the job's Secrets, so that a missing one is found before anything else.
   *
   * @param claims the folder in which a pod's PersistentVolumeClaims are mounted
   */
  public Connectors(Job job, Secrets secrets, @Nullable Path claims) {
    this.job = job;
    this.logins = new Logins(job.secrets().stream().collect(toMap(key -> key, secrets::read)));
    this.claims = claims;
  }

  public Job job() {
    return job;
  }

  public WorkerContext context(@Nullable String runKey, Attempt attempt, Threads threads) {
    return new WorkerContext(
        job,
        logins,
        runKey,
        attempt,
        threads,
        Duration.ofSeconds(
            Long.getLong("penstock.stallSeconds", WorkerContext.STALL_TIMEOUT.toSeconds())));
  }

  @Override
  public Source source(WorkerContext context) {
    return of(job.source().locations().get(0)).source(context);
  }

  @Override
  public Destination destination(WorkerContext context) {
    return of(job.destination().location()).destination(context);
  }

  private Connector of(Location location) {
    if (!(location instanceof Location.Database database)) {
      return new FileConnector(claims);
    }
    return switch (database.product()) {
      case POSTGRES -> new SqlConnector(Postgres.dialect());
      case MYSQL -> new SqlConnector(Mysql.dialect());
      case CLICKHOUSE -> new ClickHouse();
      case HBASE -> Plugins.load("hbase");
      case SQLSERVER -> new SqlConnector(SqlServer.dialect());
      case ORACLE -> new SqlConnector(Oracle.dialect());
      case JDBC -> new SqlConnector(Jdbc.dialect(requireNonNull(database.url())));
    };
  }
}
