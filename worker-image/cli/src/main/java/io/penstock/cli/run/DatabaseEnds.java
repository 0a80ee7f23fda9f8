package io.penstock.cli.run;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.penstock.api.DestinationSpec;
import io.penstock.api.SourceSpec;
import io.penstock.api.resolve.ResolvedJob;
import io.penstock.api.resolve.ResolvedSource;
import io.penstock.api.resolve.ResolvedTarget;
import io.penstock.databases.Extraction;
import io.penstock.databases.Selection;
import io.penstock.databases.Server;
import io.penstock.databases.SessionSettings;
import io.penstock.databases.Target;
import io.penstock.databases.destination.JdbcDestination;
import io.penstock.databases.jdbc.Dialect;
import io.penstock.databases.mysql.Mysql;
import io.penstock.databases.postgres.Postgres;
import io.penstock.databases.source.JdbcSource;
import io.penstock.engine.connector.Destination;
import io.penstock.engine.connector.Source;
import io.penstock.job.Location;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes a job's database connectors. */
record DatabaseEnds(ResolvedJob job, Logins logins) {
  Source source(SessionSettings sessions) {
    ResolvedSource source = job.source();
    List<Location.Database> databases =
        source.locations().stream().map(Location.Database.class::cast).toList();
    Selection selection =
        new Selection(
            source.schema(),
            source.table(),
            source.query(),
            source.where(),
            source.splitKey(),
            source.columns().stream()
                .map(
                    column ->
                        new Selection.Field(
                            requireNonNull(column.name()),
                            column.from(),
                            column.value(),
                            column.expression()))
                .toList());
    SourceSpec.Tables tables = source.tables();
    ResolvedSource.Incremental incremental = source.incremental();
    return new JdbcSource(
        dialect(databases.get(0)),
        databases.stream().map(this::server).toList(),
        new Extraction(
            selection,
            Wiring.targetName(job),
            tables == null
                ? null
                : new Extraction.Tables(
                    requireNonNull(tables.include()),
                    requireNonNull(tables.exclude()),
                    overrides()
                        .map(
                            each ->
                                new Extraction.Special(
                                    requireNonNull(each.table()),
                                    each.name(),
                                    each.where(),
                                    each.splitKey(),
                                    each.incrementalColumn()))
                        .toList()),
            source.shards().stream()
                .map(
                    shard ->
                        new Extraction.Shard(
                            requireNonNull(shard.datastore()),
                            shard.schema(),
                            requireNonNull(shard.tables())))
                .toList(),
            incremental == null
                ? null
                : new Extraction.Incremental(
                    incremental.column(),
                    incremental.lookbackSeconds() == null
                        ? null
                        : Duration.ofSeconds(incremental.lookbackSeconds()),
                    incremental.lookbackAmount(),
                    databases.get(0).common().timeZone(),
                    incremental.backfill()),
            job.destination().files() != null),
        sessions);
  }

  Destination destination(@Nullable String stateId, SessionSettings sessions) {
    ResolvedTarget to = job.destination();
    Location.Database database = (Location.Database) to.location();
    Set<Target.Option> options =
        Wiring.chosen(
            Map.of(
                Target.Option.ALLOW_EMPTY,
                to.allowEmpty(),
                Target.Option.CREATE_TABLE,
                to.createTable(),
                Target.Option.IGNORE_NEW_COLUMNS,
                to.ignoreNewColumns(),
                Target.Option.TRUST_TRIGGERS,
                to.triggers() == DestinationSpec.Triggers.Fire,
                Target.Option.SKIP_TRIGGERS,
                to.triggers() == DestinationSpec.Triggers.Skip,
                Target.Option.MANY_TABLES,
                job.source().tables() != null));
    Map<String, List<String>> keysByTable = new HashMap<>();
    overrides()
        .filter(each -> !requireNonNull(each.keys()).isEmpty())
        .forEach(
            each ->
                keysByTable.put(
                    requireNonNullElse(each.name(), requireNonNull(each.table())),
                    requireNonNull(each.keys())));
    return new JdbcDestination(
        dialect(database),
        server(database),
        new Target(
            database.ledgerSchema(),
            to.schema(),
            Target.Mode.valueOf(to.mode().name()),
            new Target.Keys(to.keys(), keysByTable),
            to.columnOrder(),
            to.overwriteWhere(),
            options,
            to.preSql(),
            to.postSql(),
            Duration.ofMinutes(to.sqlTimeoutMinutes()),
            stateId),
        sessions);
  }

  private Stream<SourceSpec.TableOverride> overrides() {
    return Stream.ofNullable(job.source().tables())
        .flatMap(tables -> requireNonNull(tables.overrides()).stream());
  }

  private static Dialect dialect(Location.Database database) {
    return switch (database.product()) {
      case POSTGRES -> Postgres.dialect();
      case MYSQL -> Mysql.dialect();
    };
  }

  private Server server(Location.Database database) {
    return new Server(
        database.common().datastore(),
        database.address().host(),
        database.address().port(),
        database.database(),
        logins.word(database.login().username()),
        logins.word(database.login().password()),
        database.tls().mode(),
        logins.text(database.tls().ca()),
        database.common().connectRetries());
  }
}
