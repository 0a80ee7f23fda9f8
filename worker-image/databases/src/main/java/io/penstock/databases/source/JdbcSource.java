package io.penstock.databases.source;

import static java.util.Objects.requireNonNull;

import io.penstock.databases.Extraction;
import io.penstock.databases.Selection;
import io.penstock.databases.Server;
import io.penstock.databases.SessionSettings;
import io.penstock.databases.jdbc.Dialect;
import io.penstock.databases.jdbc.Pool;
import io.penstock.databases.jdbc.Role;
import io.penstock.engine.Failure;
import io.penstock.engine.connector.Feed;
import io.penstock.engine.connector.LedgerJson;
import io.penstock.engine.connector.Memories;
import io.penstock.engine.connector.Source;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/** One database, or those of several shards, as a source. Its sessions are read-only. */
public final class JdbcSource implements Source {
  private static final int MOST_TABLES = 5000;

  /**
   * What the ledger keeps of a feed. It holds no SQL, since the source must not run what the
   * destination stores.
   */
  record Memo(String name, List<Origin> origins, int override) {}

  private final Map<String, Pool> pools = new LinkedHashMap<>();
  private final Extraction extraction;
  private volatile @Nullable JdbcFeed lone;

  public JdbcSource(
      Dialect dialect, List<Server> servers, Extraction extraction, SessionSettings settings) {
    Semaphore shared = servers.size() > 1 ? new Semaphore(settings.connections()) : null;
    servers.forEach(
        server ->
            pools.put(
                server.datastore(), new Pool(dialect, server, Role.SOURCE, settings, shared)));
    this.extraction = extraction;
  }

  @Override
  public void connect() {
    if (extraction.tables() == null && extraction.shards().isEmpty()) {
      loneFeed().check();
    }
  }

  @Override
  public Discovery discover(Memories memories, boolean alreadyCopied) {
    Extraction.Tables tables = extraction.tables();
    List<JdbcFeed> feeds =
        tables != null
            ? tableFeeds(tables)
            : List.of(extraction.shards().isEmpty() ? loneFeed() : shardFeed());
    return new Discovery(
        feeds.stream().<Feed>map(feed -> feed.remembering(memories, alreadyCopied)).toList(), "");
  }

  @Override
  public Feed reopen(String memo) {
    return extraction.tables() == null && extraction.shards().isEmpty()
        ? loneFeed()
        : feed(LedgerJson.read(memo, Memo.class));
  }

  @Override
  public void endSessions(List<String> tags) {
    pools.values().forEach(pool -> pool.endSessions(tags));
  }

  @Override
  public void abort() {
    pools.values().forEach(Pool::abort);
  }

  @Override
  public void close() {
    pools.values().forEach(Pool::close);
  }

  private JdbcFeed loneFeed() {
    JdbcFeed feed = lone;
    if (feed == null) {
      feed =
          feed(
              new Memo(
                  extraction.target(),
                  List.of(new Origin(pools.keySet().iterator().next(), null, null, false)),
                  -1));
      lone = feed;
    }
    return feed;
  }

  private List<JdbcFeed> tableFeeds(Extraction.Tables tables) {
    TablePatterns patterns =
        new TablePatterns(pools.values().iterator().next(), extraction.selection().schema());
    List<Origin> origins = withinLimit(patterns.choose(tables.include(), tables.exclude()));
    List<String> overridden =
        tables.overrides().stream().map(override -> patterns.named(override.table())).toList();
    return origins.stream()
        .map(
            origin -> {
              int override = overridden.indexOf(origin.table());
              String name = override < 0 ? null : tables.overrides().get(override).name();
              return feed(
                  new Memo(
                      name == null ? requireNonNull(origin.table()) : name,
                      List.of(origin),
                      override));
            })
        .toList();
  }

  private JdbcFeed shardFeed() {
    return feed(
        new Memo(
            extraction.target(),
            withinLimit(
                extraction.shards().stream()
                    .flatMap(
                        shard ->
                            new TablePatterns(
                                    requireNonNull(pools.get(shard.datastore())), shard.schema())
                                .choose(shard.tables(), List.of()).stream())
                    .distinct()
                    .toList()),
            -1));
  }

  private static List<Origin> withinLimit(List<Origin> origins) {
    if (origins.size() > MOST_TABLES) {
      throw Failure.mismatch(
          "the job selects "
              + origins.size()
              + " tables, and the most is "
              + MOST_TABLES
              + "; share them among several jobs");
    }
    return origins;
  }

  private JdbcFeed feed(Memo memo) {
    Selection usual = extraction.selection();
    Extraction.Special own =
        memo.override < 0
            ? new Extraction.Special("", null, null, null, null)
            : requireNonNull(extraction.tables()).overrides().get(memo.override);
    List<Part> parts =
        memo.origins.stream()
            .map(
                origin ->
                    new Part(
                        requireNonNull(pools.get(origin.datastore())),
                        new Selection(
                            origin.table() == null ? usual.schema() : origin.schema(),
                            origin.table() == null ? usual.table() : origin.table(),
                            usual.query(),
                            own.where() == null ? usual.where() : own.where(),
                            own.splitKey() == null ? usual.splitKey() : own.splitKey(),
                            usual.fields()),
                        origin.only(),
                        extraction.boundsAreShown()))
            .toList();
    Extraction.Incremental incremental = extraction.incremental();
    String column = own.incrementalColumn();
    return new JdbcFeed(
        memo,
        parts,
        incremental == null || "".equals(column) ? null : new Windows(incremental, column),
        Memories.NONE,
        false);
  }
}
