package io.penstock.operator.admission;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.api.ConnectionQuotaSpec;
import io.penstock.api.Priority;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SchedulerTest {
  private final Map<String, ConnectionQuotaSpec> quotas = new HashMap<>();
  private final List<Holding> holdings = new ArrayList<>();
  private final List<Demand> queue = new ArrayList<>();
  private boolean required;
  private Double mbps;
  private ConnectionQuotaSpec.Order order;
  private Priority priority = Priority.Normal;
  private Instant now = Instant.EPOCH.plusSeconds(1000);

  @Test
  void aLaterJobNeverTakesWhatAnEarlierOneWaitsFor() {
    quota("shop", 4, 3, null, "shop:1");
    holds("a", "shop:1", "x:1", 3);
    asks("a", "shop:1", "x:1", 3, 3);
    asks("b", "shop:1", "x:1", 1, 1);
    asks("b", "other:1", "x:1", 3, 3);
    assertThat(outcomes())
        .containsExactly(
            "waiting for read connections of quota \"shop\": 3 of 4 in use; stagger the jobs, or"
                + " ask an administrator to raise the limit (maxReadConnections)",
            "waiting for read connections of quota \"shop\", behind other jobs; stagger the jobs,"
                + " or ask an administrator to raise the limit (maxReadConnections)",
            "3");
  }

  @Test
  void readsAndWritesOfOneServerCountApart() {
    quota("one", 3, 3, null, "db:1");
    asks("a", "db:1", "db:1", 3, 3);
    asks("a", "elsewhere:1", "db:1", 1, 1);
    assertThat(outcomes().get(0)).isEqualTo("3");
    assertThat(outcomes().get(1)).contains("write connections of quota \"one\": 3 of 3");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "DB.prod.svc:1",
        "db.prod.svc.cluster.local.:1",
        "db.prod:1",
        "db:1",
        "10.0.4.7:1"
      })
  void everyNameOfAServerMatches(String endpoint) {
    quota("db", 2, 3, null, "db.prod.svc:1", "10.0.4.7:1");
    asks("prod", endpoint, "x:1", 9, 9);
    asks("test", "db:1", "x:1", 9, 9);
    assertThat(outcomes()).containsExactly("2", "9");
  }

  @Test
  void aPodsNameAndABareServiceNameMatchToo() {
    quota("pod", 1, 3, null, "pg-0.pg.prod.svc:1");
    quota("bare", 2, 3, null, "shop:1");
    asks("a", "pg-0.pg.prod.svc.cluster.local:1", "x:1", 9, 9);
    asks("a", "shop.prod.svc:1", "x:1", 9, 9);
    assertThat(outcomes()).containsExactly("1", "2");
    asks("a", "shop.prod:1", "x:1", 9, 9);
    assertThat(outcomes().get(2)).contains("quota \"bare\"");
  }

  @Test
  void overlappingQuotasAllApplyAndUnnamedEndpointsGetTheDefault() {
    quota("wide", 10, 3, null, "a:1", "b:1");
    quota("narrow", 4, 3, null, "a:1");
    asks("n", "a:1", "x:1", 256, 256);
    asks("n", "b:1", "x:1", 8, 5);
    asks("n", "c:1", "x:1", 256, 256);
    asks("n", "c:1", "x:1", 1, 1);
    assertThat(outcomes())
        .startsWith("4", "6", "15")
        .last()
        .asString()
        .contains("the default quota for c.n:1: 15 of 15");
    required = true;
    assertThat(outcomes()).allMatch(outcome -> outcome.startsWith("no ConnectionQuota names"));
  }

  @Test
  void neitherAHoldNorANamespacesShareHoldsBackOthers() {
    quota("held", 0, 3, null, "held:1");
    quota("shared", 10, 6, 3, "shared:1");
    holds("busy", "x:1", "shared:1", 3);
    asks("a", "held:1", "shared:1", 3, 3);
    asks("busy", "x:1", "shared:1", 3, 3);
    asks("quiet", "x:1", "shared:1", 5, 5);
    assertThat(outcomes().get(0)).contains("which allows none");
    assertThat(outcomes().get(1)).contains("3 of this namespace's 3", "maxPerNamespace");
    assertThat(outcomes().get(2)).isEqualTo("3");
  }

  @Test
  void onlyAJobThatIsNextInLineHoldsOthersBack() {
    quota("a", 15, 3, null, "a:1");
    quota("b", 15, 3, null, "b:1");
    IntStream.range(0, 10).forEach(job -> asks("n", "a:1", "b:1", 3, 3));
    asks("n", "a:1", "c:1", 3, 3);
    asks("n", "a:1", "c:1", 7, 7);
    assertThat(outcomes().subList(1, 10))
        .allMatch(message -> message.contains("write connections of quota \"b\""));
    assertThat(outcomes().get(10)).isEqualTo("3");
    assertThat(outcomes().get(11))
        .contains("quota \"a\": 6 of 15 in use, and 3 kept for earlier jobs");
  }

  @ParameterizedTest
  @CsvSource({"FIFO, a0 a1 a2 b3 b4 c5", "FairShare, a0 b3 c5 a1 b4 a2"})
  void namespacesTakeTurnsOnlyIfTheQuotaSaysSo(ConnectionQuotaSpec.Order given, String expected) {
    order = given;
    quota("shop", 3, 3, null, "shop:1");
    Stream.of("a", "a", "a", "b", "b", "c")
        .forEach(namespace -> asks(namespace, "shop:1", "x" + queue.size() % 2 + ":1", 3, 3));
    assertThat(starts()).isEqualTo(expected);
  }

  @Test
  void aPriorityPassesOnlyTheJobsOfItsOwnNamespace() {
    quota("shop", 3, 3, null, "shop:1");
    for (String job : List.of("a Low", "a Normal", "b Low", "a High", "b Low")) {
      priority = Priority.valueOf(job.substring(2));
      asks(job.substring(0, 1), "shop:1", "x" + queue.size() + ":1", 3, 3);
    }
    assertThat(starts()).isEqualTo("b2 a3 a1 a0 b4");
  }

  @Test
  void eachBucketHasADefaultOfItsOwnAndAQuotaCoversThemAll() {
    asks("n", "s3.example:443/one", "x:1", 15, 15);
    asks("n", "s3.example:443/two", "x:1", 15, 15);
    asks("n", "minio:9000/b", "x:1", 1, 1);
    asks("n", "minio.n.svc:9000/b", "y:1", 15, 15);
    assertThat(outcomes())
        .startsWith("15", "15", "1")
        .last()
        .asString()
        .contains("minio.n:9000/b: 1 of 15");
    quota("s3", 15, 3, null, "s3.example:443");
    assertThat(outcomes().get(1)).contains("quota \"s3\": 15 of 15");
  }

  @Test
  void theLowestRateOfAReadConnectionApplies() {
    mbps = 50.0;
    quota("wide", 10, 3, 2, "a:1", "b:1");
    quota("narrow", 25, 3, null, "a:1");
    assertThat(
            Stream.of("a:1", "b:1", "c:1")
                .map(
                    source ->
                        quotas()
                            .bytesPerThread(
                                new Demand.Footprint("n", List.of(source), List.of("a:1")))))
        .containsExactly(2L << 20, 5L << 20, null);
  }

  @Test
  void equalTimesAreOrderedByUid() {
    assertThat(new Demand.Place(Instant.EPOCH, "a"))
        .isLessThan(new Demand.Place(Instant.EPOCH, "b"))
        .isLessThan(new Demand.Place(Instant.EPOCH.plusNanos(1), "0"));
  }

  private void quota(
      String name, int reads, int writes, Integer perNamespace, String... endpoints) {
    quotas.put(
        name,
        new ConnectionQuotaSpec(
            List.of(endpoints), reads, writes, perNamespace, mbps, null, order));
  }

  private void holds(String namespace, String read, String write, int threads) {
    holdings.add(
        new Holding(
            new JobKey(namespace, "holder" + holdings.size()),
            new Demand.Footprint(namespace, List.of(read), List.of(write)),
            threads));
  }

  private void asks(String namespace, String read, String write, int threads, int fewest) {
    queue.add(
        new Demand(
            new JobKey(namespace, "job" + queue.size()),
            new Demand.Place(Instant.EPOCH.plusSeconds(queue.size()), ""),
            priority,
            new Demand.Footprint(namespace, List.of(read), List.of(write)),
            threads,
            fewest));
  }

  private Quotas quotas() {
    return new Quotas(quotas, new Quotas.Defaults(15, 32, required));
  }

  private Scheduler scheduler() {
    Scheduler scheduler = new Scheduler(quotas(), () -> now = now.plusSeconds(1));
    holdings.forEach(scheduler::hold);
    queue.forEach(scheduler::enqueue);
    return scheduler;
  }

  /** The jobs in the order in which they start, if each ends at once. */
  private String starts() {
    Scheduler scheduler = scheduler();
    List<JobKey> started = new ArrayList<>();
    for (int ended = 0; ended < queue.size(); ended++) {
      scheduler.settle(
          (demand, decision) ->
              started.addAll(
                  decision instanceof Decision.Granted ? List.of(demand.job()) : List.of()));
      scheduler.remove(started.get(ended));
    }
    return started.stream()
        .map(job -> job.namespace() + job.name().substring(3))
        .collect(joining(" "));
  }

  private List<String> outcomes() {
    Scheduler scheduler = scheduler();
    Map<Demand, Decision> news = new HashMap<>();
    scheduler.settle(news::put);
    return queue.stream()
        .map(
            demand ->
                news.get(demand) instanceof Decision.Granted granted
                    ? granted
                    : scheduler.standingOf(demand))
        .map(
            decision -> {
              if (decision instanceof Decision.Granted granted) {
                return String.valueOf(granted.threads());
              }
              return decision instanceof Decision.Waiting waiting
                  ? waiting.message()
                  : ((Decision.Unquoted) decision).message();
            })
        .toList();
  }

  @Test
  void aStreamReadsOnTwoConnectionsAndNoJobWaitsForThoseOfOneThatDoesNotEnd() {
    quota("shop", 5, 8, null, "shop:1", "lake:1");
    BiConsumer<Demand.Use, Integer> asks =
        (use, threads) ->
            queue.add(
                new Demand(
                    new JobKey("a", "job" + queue.size()),
                    new Demand.Place(Instant.EPOCH, "" + queue.size()),
                    priority,
                    new Demand.Footprint("a", List.of("shop:1"), List.of("lake:1"), use),
                    threads,
                    threads));
    asks.accept(Demand.Use.ENDLESS, 4);
    asks.accept(Demand.Use.ENDLESS, 1);
    asks.accept(Demand.Use.LOAD, 1);
    asks.accept(Demand.Use.BATCH, 5);

    assertThat(outcomes())
        .map(outcome -> outcome.replaceFirst(" in use.*", ""))
        .containsExactly("4", "1", "waiting for read connections of quota \"shop\": 4 of 5", "1");
  }
}
