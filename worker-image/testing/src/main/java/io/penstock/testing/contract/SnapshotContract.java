package io.penstock.testing.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.penstock.engine.run.Attempt;
import io.penstock.engine.worker.Worker;
import io.penstock.testing.Database;
import io.penstock.testing.Product;
import io.penstock.testing.Relay;
import io.penstock.testing.ServerAddress;
import io.penstock.testing.harness.BusyBank;
import io.penstock.testing.harness.CommandProcess;
import io.penstock.testing.harness.FaultyWorker;
import io.penstock.testing.harness.Result;
import io.penstock.testing.harness.Route;
import io.penstock.testing.harness.Subject;
import io.penstock.testing.stores.DuckDb;
import io.penstock.testing.stores.ScratchFolder;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** By default, a run shows one moment of its source. */
abstract class SnapshotContract extends RouteContract {

  private static final String OVERWRITE = "destination.mode: Overwrite";

  private final Subject subject;

  SnapshotContract(Subject subject, ServerAddress server) {
    super(subject, server, server);
    this.subject = subject;
  }

  @Test
  void aBusySourceArrivesAsOneStateAndVerifies() {
    createRelatedBank();
    try (BusyBank unused = new BusyBank(source);
        Relay relay = new Relay(source.server(), Duration.ZERO)) {
      route.useDatastores(source.manifest("from", relay.port()) + destination.manifest("to"));
      Result result =
          route
              .run(allTables("verify: Checksum", "channel.throttle.rowsPerSecond: 1500"))
              .succeeded();
      assertThat(Instant.parse(result.text("/snapshot/time"))).isBefore(Instant.now());
      assertThat(result.text("/message")).doesNotContain("one connection");
      assertThat(relay.peak()).isBetween(2, 3);
    }
    BusyBank.assertOneState(destination::rows);
  }

  @Test
  void aLoginWithOnlySelectGetsOneStateToo() {
    createRelatedBank();
    try (BusyBank unused = new BusyBank(source)) {
      route.useDatastores(
          source.manifestAs(
                  "from",
                  source.login(
                      "SELECT ON accounts",
                      "SELECT ON clock",
                      "SELECT ON orders",
                      "SELECT ON items"))
              + destination.manifest("to"));
      route.run(allTables("channel.throttle.rowsPerSecond: 1500")).succeeded();
    }
    BusyBank.assertOneState(destination::rows);
  }

  @Test
  void severalWorkersReadOneState() {
    createRelatedBank();
    try (BusyBank unused = new BusyBank(source)) {
      Path job =
          route.manifest(
              allTables(
                  "runKey: shared",
                  "verify: Checksum",
                  "channel.concurrency: 4",
                  "channel.throttle.rowsPerSecond: 1500"));
      List<FaultyWorker> workers = twoWorkers(job);
      assertThat(workers).map(FaultyWorker::outcome).allMatch(Worker.Outcome::succeeded);
      assertThat(workers).as("each has read rows").allMatch(worker -> worker.rowsRead() > 0);
    }
    BusyBank.assertOneState(destination::rows);
  }

  @Test
  void eachDatastoreOfShardsArrivesAsOneState() {
    destination.execute("CREATE TABLE b (id bigint, owner int, balance int, changes int)");
    try (Database other = source.server().createDatabase();
        BusyBank first = new BusyBank(source);
        BusyBank second = new BusyBank(other)) {
      route.useDatastores(
          source.manifest("from") + other.manifest("more") + destination.manifest("to"));
      Path job =
          route.manifest(
              "source.table: null",
              "source.shards: [{tables: [accounts]}, {datastore: more, tables: [accounts]}]",
              "runKey: shared",
              "channel.concurrency: 4",
              "channel.throttle.rowsPerSecond: 1000");
      assertThat(twoWorkers(job)).map(FaultyWorker::outcome).allMatch(Worker.Outcome::succeeded);
    }
    assertThat(destination.rows("SELECT count(*), sum(balance) FROM b"))
        .containsExactly("1200|1200000");
    assertThat(destination.rows("SELECT owner FROM b GROUP BY owner HAVING count(*) <> 2"))
        .isEmpty();
  }

  /** Each run meets three faults, at seeded calls to its destination. */
  @Tag("faults")
  @ParameterizedTest
  @ValueSource(strings = {"Insert", "Upsert", "Overwrite", "Mirror", "cycle", "files"})
  @Timeout(value = 60, unit = TimeUnit.MINUTES)
  void aRunThatIsBrokenOffEndsAtOneState(String mode, @TempDir Path folder) {
    Random random = new Random(Long.getLong("penstock.seed", 1));
    ScratchFolder files = ScratchFolder.volume(folder);
    route.useDatastores(
        source.manifest("from") + destination.manifest("to") + files.manifest("files"));
    createRelatedBank();
    destination.execute("ALTER TABLE accounts ADD clock int DEFAULT 1");
    if (mode.equals("cycle")) {
      destination.execute(
          "ALTER TABLE accounts ADD FOREIGN KEY (clock) REFERENCES clock (id)",
          "ALTER TABLE clock ADD FOREIGN KEY (id) REFERENCES accounts (owner)");
    }
    try (BusyBank unused = new BusyBank(source)) {
      for (int run = 0; 3 * run < Integer.getInteger("penstock.faults", 3); run++) {
        String key = "run-" + run;
        String[] job = allTables("runKey: " + key, "verify: Checksum");
        Path manifest =
            route.manifest(
                mode.equals("files")
                    ? FileRoute.exporting(
                        Route.and(job, OVERWRITE, "destination.files.format: Parquet"))
                    : Route.and(
                        job,
                        mode.equals("cycle")
                            ? "destination.foreignKeys: Defer"
                            : "destination.mode: " + mode));
        if (mode.equals("Mirror")) {
          route.run(allTables("destination.mode: Mirror")).succeeded();
        } else {
          destination.execute(
              "UPDATE accounts SET clock = NULL",
              "DELETE FROM items",
              "DELETE FROM orders",
              "DELETE FROM clock",
              "DELETE FROM accounts");
        }
        List<FaultyWorker> broken = new ArrayList<>();
        for (int attempt = 1; attempt <= 3; attempt++) {
          AtomicInteger calls =
              new AtomicInteger(
                  random.nextInt(1, mode.equals("Mirror") || mode.equals("cycle") ? 40 : 6));
          String last =
              random.nextBoolean() ? "DeferredChanges.settle" : "DestinationTable.deleteOthers";
          broken.add(
              new FaultyWorker(
                  subject.open(manifest, new Attempt(key, attempt)),
                  call ->
                      call.equals(last)
                          || call.equals("Destination.complete")
                          || (call.startsWith("Claim.") && calls.decrementAndGet() == 0),
                  random.nextBoolean()
                      ? FaultyWorker.Fault.FREEZE
                      : FaultyWorker.Fault.STOP_AT_ONCE));
          FaultyWorker worker = broken.get(attempt - 1);
          assertThat(worker.awaitFault()).as(() -> worker.outcome().toString()).isTrue();
          worker.awaitEnd(Duration.ofMillis(50));
        }
        assertThat(route.run(manifest).succeeded().text("/message")).contains("it resumed a run");
        broken.forEach(FaultyWorker::close);
        BusyBank.assertOneState(
            mode.equals("files")
                ? query ->
                    DuckDb.rows(
                        Stream.concat(
                                Stream.of("accounts", "clock", "orders", "items")
                                    .map(
                                        table ->
                                            "CREATE VIEW "
                                                + table
                                                + " AS FROM '"
                                                + folder
                                                + "/out/"
                                                + table
                                                + "/*.parquet'"),
                                Stream.of(query))
                            .toArray(String[]::new))
                : destination::rows);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"Insert", "Overwrite"})
  void aResumedRunKeepsTheSlicesThatHaveNotChanged(String mode) {
    String[] job = {"destination.mode: " + mode, "channel.concurrency: 1"};
    failAtTheLastSlice(job);
    source.execute("UPDATE a SET v = 'new' WHERE id = 1");
    assertThat(route.run(job).succeeded().counted(100, 0, 0).text("/message"))
        .containsPattern("resumed a run of 2.*, and found 1 of its 3 finished slices");
    assertSameRows("id", "v");
  }

  @Test
  void aRunThatIsBrokenOffAsItFinishesStillVerifies() {
    sourceOf(10);
    destination.execute("CREATE TABLE b (id bigint PRIMARY KEY, v text)");
    Path job = route.manifest("runKey: late", "verify: Checksum");
    try (FaultyWorker first =
        new FaultyWorker(
            subject.open(job, new Attempt("pods", 1)),
            "Destination.publish"::equals,
            FaultyWorker.Fault.STOP_AT_ONCE)) {
      assertThat(first.outcome().succeeded()).isFalse();
    }
    source.execute("INSERT INTO a VALUES (11, 'later')");
    route.run(job).succeeded().counted(10, 0, 0);
    assertSameRowsWhere("id <= 10", "id", "v");
  }

  @ParameterizedTest
  @ValueSource(strings = {"Mirror, verify: None", "Overwrite, verify: Checksum"})
  void aFinishThatStartsAgainReadsNoLaterMoment(String settings) {
    sourceOf(10);
    destination.execute(
        "CREATE TABLE b (id bigint PRIMARY KEY, v text)", "INSERT INTO b VALUES (99, 'old')");
    Path job = route.manifest(("runKey: again, destination.mode: " + settings).split(", ", -1));
    Predicate<String> changesTheSourceAndStrikes =
        call ->
            call.matches("Destination.(complete|publish)")
                && source.execute("DELETE FROM a WHERE id = 1") != null;
    try (FaultyWorker worker =
        new FaultyWorker(
            subject.open(job, new Attempt("pods", 1)),
            changesTheSourceAndStrikes,
            FaultyWorker.Fault.CUT)) {
      assertThat(worker.outcome().message()).startsWith("wrote 10 rows");
    }
    assertThat(destinationRows()).hasSize(10).startsWith("1|v1");
  }

  @Test
  void rowsAmongOthersAreNeverTakenBack() {
    String[] job = {"channel.concurrency: 1"};
    failAtTheLastSlice(job);
    destination.execute("INSERT INTO b VALUES (0, 'mine')");
    source.execute("UPDATE a SET v = 'new' WHERE id = 1");
    route.run(job).failed("SourceChanged", "PerSlice");
    assertThat(route.run("source.consistency: PerSlice").succeeded().status().has("snapshot"))
        .isFalse();
    assertThat(destinationRows()).hasSize(101).startsWith("0|mine", "1|v1");
  }

  @Test
  void aDirtyRowCostsNoSnapshot() {
    sourceOf(3000);
    source.execute("ALTER TABLE a ADD pad text", "UPDATE a SET pad = repeat('y', 3000)");
    destination.execute(
        "CREATE TABLE b (id bigint PRIMARY KEY, v text, pad text, CHECK (id <> 5))");
    assertThat(
            route
                .run("channel.concurrency: 1", "channel.errorLimit.records: 1")
                .succeeded()
                .text("/attempt"))
        .isEqualTo("1");
    assertSameRowsWhere("id <> 5", "id", "v", "pad");
  }

  @Test
  void aTableWithNoKeyArrivesOnceWhileItsRowsMove() {
    source.execute(
        "CREATE TABLE a (id int, v text)",
        "INSERT INTO a SELECT n, repeat('x', 200) FROM " + source.series(2000),
        source.sql("analyze", "a"));
    destination.execute("CREATE TABLE b (id int, v text)");
    CompletableFuture<Result> run = inBackground("channel.throttle.rowsPerSecond: 2000");
    for (int id = 1; !run.isDone(); id++) {
      source.execute("UPDATE a SET v = repeat('y', 200) WHERE id = " + id * 37 % 2000);
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(5));
    }
    assertThat(run.join().succeeded().text("/concurrency/actual"))
        .isEqualTo(source.has(Product.Trait.READS_BY_PAGES) && !source.isOlderThan(14) ? "3" : "1");
    assertSameRows("id");
  }

  /** The DDL must get its turn, and the run must end with what it has left. */
  @Tag("wider")
  @ParameterizedTest
  @ValueSource(
      strings = {
        "TRUNCATE TABLE a; INSERT INTO a VALUES (7, 'new')",
        "ALTER TABLE a RENAME TO old; ALTER TABLE other RENAME TO a"
      })
  void aSourceThatIsReplacedUnderAnOverwriteArrivesWhole(String change) {
    sourceOf(400);
    source.execute(
        "CREATE TABLE other (id bigint PRIMARY KEY, v varchar(100))",
        "INSERT INTO other SELECT 4 * n, 'other' FROM " + source.series(100));
    destination.execute("CREATE TABLE b (id bigint, v text)");
    CompletableFuture<Result> run =
        inBackground(OVERWRITE, "channel.concurrency: 2", "channel.throttle.rowsPerSecond: 90");
    await()
        .ignoreExceptions()
        .until(() -> destination.number("SELECT slices_done FROM penstock_runs") > 0);
    source.execute("BEGIN; " + change + "; COMMIT");
    assertThat(run.join().succeeded().text("/message")).contains("it resumed");
    assertSameRows("id", "v");
  }

  @Tag("wider")
  @Test
  void aColumnThatIsRetypedUnderTheSnapshotChangesNoValue() {
    source.execute(
        "CREATE TABLE a (id bigint PRIMARY KEY, n int)",
        "INSERT INTO a SELECT n, 100 FROM " + source.series(400),
        source.sql("analyze", "a"));
    destination.execute("CREATE TABLE b (id bigint PRIMARY KEY, n int)");
    CompletableFuture<Result> run =
        inBackground("channel.concurrency: 2", "channel.throttle.rowsPerSecond: 90");
    await().ignoreExceptions().until(() -> destination.count("b") > 0);
    source.execute(source.sql("retype", "a", "n", "float4"));
    run.join().succeeded();
    assertThat(destination.rows("SELECT n, count(*) FROM b GROUP BY n")).containsExactly("100|400");
  }

  /** The one slice is far larger than the sockets' buffers, and would take minutes. */
  @Tag("wider")
  @Test
  void ddlDoesNotWaitForALongRead() {
    try (CommandProcess process = startALongRead()) {
      source.execute("ALTER TABLE a ADD later int");
      assertThat(process.isAlive()).isTrue();
    }
    assertThat(destinationRows()).isEmpty();
  }

  @Tag("wider")
  @Test
  void ddlDoesNotWaitForAFrozenWorker() {
    try (CommandProcess process = startALongRead("-Dpenstock.stallSeconds=2")) {
      process.signal("STOP");
      source.execute("ALTER TABLE a ADD later int");
      assertThat(process.isAlive()).isTrue();
    }
    assertThat(destinationRows()).isEmpty();
  }

  private List<FaultyWorker> twoWorkers(Path job) {
    return IntStream.range(0, 2)
        .mapToObj(
            worker ->
                new FaultyWorker(
                    subject.open(job, new Attempt("pods", 1), worker, 2),
                    call -> false,
                    FaultyWorker.Fault.CUT))
        .toList();
  }

  private CommandProcess startALongRead(String... javaOptions) {
    source.execute(
        "CREATE TABLE a (id int, v text)",
        "INSERT INTO a SELECT n, repeat('x', 1000) FROM " + source.series(30_000));
    destination.execute("CREATE TABLE b (id int, v text)");
    CommandProcess process =
        new CommandProcess(
            route.manifest(
                "source.table: null",
                "source.query: SELECT * FROM a",
                "channel.concurrency: 2",
                "channel.throttle.rowsPerSecond: 50"),
            javaOptions);
    await()
        .atMost(Duration.ofMinutes(1))
        .ignoreExceptions()
        .until(() -> destination.count("penstock_runs WHERE attempts LIKE '%snapshot\":{%'") == 1);
    LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(500));
    return process;
  }

  private CompletableFuture<Result> inBackground(String... settings) {
    Path manifest = route.manifest(settings);
    return CompletableFuture.supplyAsync(
        () -> route.run(manifest), task -> new Thread(task).start());
  }

  private void failAtTheLastSlice(String... job) {
    sourceOf(100);
    destination.execute("CREATE TABLE b (id bigint PRIMARY KEY, v varchar(4))");
    source.execute("UPDATE a SET v = 'too long' WHERE id = 100");
    route.run(job).failed("DirtyLimitExceeded");
    source.execute("UPDATE a SET v = 'fits' WHERE id = 100");
  }

  private void createRelatedBank() {
    BusyBank.createTables(destination);
    destination.execute("ALTER TABLE items ADD FOREIGN KEY (order_id) REFERENCES orders (id)");
  }
}
