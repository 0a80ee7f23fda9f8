package io.penstock.cli.run;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.penstock.api.ConversionsSpec;
import io.penstock.api.resolve.ResolvedJob;
import io.penstock.databases.Selection;
import io.penstock.databases.Server;
import io.penstock.databases.SessionSettings;
import io.penstock.databases.Target;
import io.penstock.databases.destination.JdbcDestination;
import io.penstock.databases.jdbc.Dialect;
import io.penstock.databases.mysql.Mysql;
import io.penstock.databases.postgres.Postgres;
import io.penstock.databases.source.JdbcSource;
import io.penstock.engine.connector.Attempt;
import io.penstock.engine.connector.Destination;
import io.penstock.engine.connector.RunIdentity;
import io.penstock.engine.connector.Source;
import io.penstock.engine.run.RunSettings;
import io.penstock.engine.throttle.RateLimits;
import io.penstock.engine.throttle.Threads;
import io.penstock.engine.value.ValueRules;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Translates a resolved job into the engine's settings and connectors. */
public final class Wiring {
  private final ResolvedJob job;
  private final Server sourceServer;
  private final Server destinationServer;

  /** Reads the job's Secrets, and fails if one is missing. */
  public Wiring(ResolvedJob job, Secrets secrets) {
    this.job = job;
    this.sourceServer = server(job.sourceDatabase(), secrets);
    this.destinationServer = server(job.destinationDatabase(), secrets);
  }

  public ResolvedJob job() {
    return job;
  }

  public Source source(Attempt attempt, int connections) {
    ResolvedJob.Selection source = job.source();
    List<Selection.Field> fields =
        source.columns().stream()
            .map(
                column ->
                    new Selection.Field(
                        requireNonNull(column.name()),
                        column.from(),
                        column.value(),
                        column.expression()))
            .toList();
    Selection selection =
        new Selection(
            source.schema(),
            source.table(),
            source.query(),
            source.where(),
            source.splitKey(),
            fields);
    return new JdbcSource(
        dialect(job.sourceDatabase()), sourceServer, selection, sessions(attempt, connections));
  }

  public Destination destination(Attempt attempt, int connections) {
    ResolvedJob.Target to = job.destination();
    Target target =
        new Target(
            job.destinationDatabase().ledgerSchema(),
            to.schema(),
            to.table(),
            Target.Mode.valueOf(to.mode().name()),
            to.keys(),
            to.overwriteWhere(),
            to.allowEmpty(),
            to.preSql(),
            to.postSql(),
            Duration.ofMinutes(to.sqlTimeoutMinutes()));
    return new JdbcDestination(
        dialect(job.destinationDatabase()),
        destinationServer,
        target,
        sessions(attempt, connections));
  }

  public RateLimits rates() {
    ResolvedJob.Throttle throttle = job.channel().throttle();
    List<RateLimits.Window> windows =
        throttle.windows().stream()
            .map(
                window ->
                    new RateLimits.Window(
                        Set.copyOf(window.days()),
                        window.fromMinute(),
                        window.toMinute(),
                        ZoneId.of(window.timeZone()),
                        window.mbps() * RateLimits.MB))
            .toList();
    return new RateLimits(
        limit(throttle.mbps()) * RateLimits.MB,
        throttle.perSlice(),
        limit(throttle.rowsPerSecond()),
        limit(throttle.bytesPerThread()),
        windows);
  }

  public ValueRules rules() {
    ConversionsSpec conversions = job.conversions();
    return new ValueRules(
        conversions.zeroDates() == ConversionsSpec.ZeroDates.SetNull,
        conversions.nulCharacters() == ConversionsSpec.NulCharacters.Strip,
        conversions.excessPrecision() == ConversionsSpec.ExcessPrecision.Round,
        ZoneId.of(job.sourceDatabase().timeZone()),
        ZoneId.of(job.destinationDatabase().timeZone()));
  }

  RunSettings settings(@Nullable String runKey, Attempt attempt, Threads threads) {
    ResolvedJob.Channel channel = job.channel();
    return new RunSettings(
        new RunIdentity(job.namespace(), job.name(), runKey),
        attempt,
        job.fingerprint(),
        threads,
        rates(),
        requireNonNullElse(channel.dirtyLimit(), Long.MAX_VALUE),
        Duration.ofMinutes(channel.noTrafficTimeoutMinutes()),
        rules());
  }

  private SessionSettings sessions(Attempt attempt, int connections) {
    Duration stallTimeout =
        Duration.ofSeconds(
            Long.getLong("penstock.stallSeconds", SessionSettings.STALL_TIMEOUT.toSeconds()));
    return new SessionSettings(
        attempt.tag(), job.namespace() + "/" + job.name(), connections, stallTimeout);
  }

  private static Dialect dialect(ResolvedJob.Database database) {
    return switch (database.product()) {
      case POSTGRES -> Postgres.dialect();
      case MYSQL -> Mysql.dialect();
    };
  }

  private static Server server(ResolvedJob.Database database, Secrets secrets) {
    return new Server(
        database.datastore(),
        database.host(),
        database.port(),
        database.database(),
        oneLine(secrets.read(database.username())),
        oneLine(secrets.read(database.password())),
        Server.Tls.valueOf(database.tlsMode().name()),
        database.ca() == null ? null : secrets.read(database.ca()),
        database.connectRetries());
  }

  /** A Secret made with echo or from a file ends in a line break that is no part of the login. */
  private static String oneLine(String secret) {
    return secret.replaceFirst("\\r?\\n\\z", "");
  }

  private static double limit(@Nullable Number value) {
    return value == null ? RateLimits.NO_LIMIT : value.doubleValue();
  }
}
