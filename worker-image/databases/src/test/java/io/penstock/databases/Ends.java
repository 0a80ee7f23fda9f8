package io.penstock.databases;

import io.penstock.databases.mysql.Mysql;
import io.penstock.databases.postgres.Postgres;
import io.penstock.engine.Logins;
import io.penstock.engine.run.Attempt;
import io.penstock.engine.run.WorkerContext;
import io.penstock.engine.spi.Connector;
import io.penstock.engine.spi.Source;
import io.penstock.engine.spi.SourceTable;
import io.penstock.engine.throttle.Threads;
import io.penstock.job.Consistency;
import io.penstock.job.Input;
import io.penstock.job.Job;
import io.penstock.job.Location;
import io.penstock.job.Mode;
import io.penstock.job.Output;
import io.penstock.job.RateLimits;
import io.penstock.job.Statement;
import io.penstock.job.TlsMode;
import io.penstock.job.ValueRules;
import io.penstock.job.Verify;
import io.penstock.testing.Database;
import io.penstock.testing.Product;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** A job from table a to table b, with settings that no manifest can reach. */
final class Ends {
  private static final Location.SecretKey USER = new Location.SecretKey("login", "user");
  private static final Location.SecretKey PASSWORD = new Location.SecretKey("login", "password");
  private static final Location.SecretKey CA = new Location.SecretKey("login", "ca");

  private final Database from;
  private final Database to;
  String host;
  int sourcePort;
  int destinationPort;
  TlsMode tls = TlsMode.Disable;
  String trusted;
  String where;
  Consistency consistency = Consistency.PerSlice;
  List<String> preSql = List.of();
  RateLimits rates = RateLimits.NONE;
  Duration sqlTimeout = Duration.ofMinutes(5);
  Duration noTraffic = Duration.ofMinutes(5);
  Duration stall = WorkerContext.STALL_TIMEOUT;
  int granted = 1;

  /** Both are on one server. */
  Ends(Database from, Database to) {
    this.from = from;
    this.to = to;
    this.host = from.server().host();
    this.sourcePort = from.server().port();
    this.destinationPort = sourcePort;
  }

  WorkerContext context() {
    Job job =
        new Job(
            null,
            "ns",
            "job",
            "key",
            "same",
            new Input.Sql(
                List.of(location(from, sourcePort)),
                null,
                new Input.Table("a"),
                where,
                null,
                List.of(),
                null,
                null,
                consistency),
            new Output.Tables(
                location(to, destinationPort),
                null,
                List.of(),
                "b",
                Mode.Insert,
                new Output.Keys(List.of(), Map.of()),
                List.of(),
                null,
                Set.of(),
                Output.Creation.PLAIN,
                new Output.UserSql(
                    preSql.stream()
                        .map(sql -> new Statement(sql, Statement.Kind.OTHER, true))
                        .toList(),
                    List.of(),
                    sqlTimeout)),
            ValueRules.EXACT,
            Verify.None,
            new Job.Channel(granted, granted, 1, 1, rates, 0, noTraffic),
            new Job.Resources(1000, 512));
    Logins logins =
        new Logins(
            Map.of(
                USER,
                from.server().user(),
                PASSWORD,
                from.server().password(),
                CA,
                String.valueOf(trusted)));
    return new WorkerContext(
        job,
        logins,
        "key",
        new Attempt(from.name(), 1),
        new Threads(granted, granted, 1, 0, 1),
        stall);
  }

  Connector connector() {
    return new SqlConnector(
        from.server().product() == Product.POSTGRES ? Postgres.dialect() : Mysql.dialect());
  }

  Source source() {
    return connector().source(context());
  }

  static SourceTable table(Source source) {
    return source.discover(null, false).tables().get(0);
  }

  private Location.Database location(Database database, int port) {
    return new Location.Database(
        new Location.Common("test", 0, ZoneOffset.UTC, null),
        io.penstock.job.Product.valueOf(from.server().product().field().toUpperCase(Locale.ROOT)),
        new Location.Address(host, port),
        null,
        database.name(),
        new Location.Login(USER, PASSWORD),
        new Location.Tls(tls, trusted == null ? null : CA),
        null,
        null);
  }
}
