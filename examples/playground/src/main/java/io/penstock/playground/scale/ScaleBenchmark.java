package io.penstock.playground.scale;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.penstock.api.ConnectionQuotaStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.function.BooleanSupplier;

/**
 * Measures the installed operator on the cluster in KUBECONFIG. Its arguments are the number of
 * stored jobs at a restart, and the numbers of jobs to run.
 */
public final class ScaleBenchmark {
  private static final int QUOTAS = 50;
  private static final int WAITING = 100;
  private static final Duration POD_TIME = Duration.ofSeconds(1);
  private static final Duration LONGEST_LISTING = Duration.ofMinutes(3);
  private static final Duration PATIENCE = Duration.ofHours(1);

  private final KubernetesClient client;
  private final Meter meter;
  private boolean sound = true;

  private ScaleBenchmark(KubernetesClient client) {
    this.client = client;
    this.meter = new Meter(client);
  }

  public static void main(String[] arguments) throws InterruptedException {
    AdmissionBenchmark.run();
    ScaleBenchmark benchmark =
        new ScaleBenchmark(
            new KubernetesClientBuilder()
                .editOrNewConfig()
                .withRequestTimeout((int) LONGEST_LISTING.toMillis())
                .endConfig()
                .build());
    benchmark.handover();
    for (String jobs : List.of(arguments).subList(1, arguments.length)) {
      benchmark.throughput(Integer.parseInt(jobs));
    }
    benchmark.restart(Integer.parseInt(arguments[0]));
    System.exit(benchmark.sound ? 0 : 1);
  }

  /** One job at a time, with at least 100 behind it. */
  private void handover() throws InterruptedException {
    try (Workload workload = new Workload(client, 1);
        Referee referee = new Referee(client, workload.namespace(), 1, POD_TIME)) {
      workload.submit(2 * WAITING + 1);
      waitUntil(() -> workload.sum(ConnectionQuotaStatus::waiting) > 2 * WAITING);
      Meter.Cost before = meter.read();
      workload.open(1);
      waitUntil(() -> referee.handovers().size() >= WAITING);
      Meter.Cost cost = meter.read().since(before);
      List<Long> millis =
          referee.handovers().stream().limit(WAITING).map(Duration::toMillis).sorted().toList();
      System.out.printf(
          Locale.ROOT,
          "From a freed grant to the next pod, %d times with %d or more waiting: median %d ms, p95"
              + " %d ms; %.0f ms of operator CPU and %.1f requests each%n",
          WAITING,
          WAITING,
          millis.get(WAITING / 2),
          millis.get(WAITING * 95 / 100),
          1000 * cost.cpuSeconds() / WAITING,
          cost.requests() / WAITING);
      judge(referee.violations());
    }
    waitUntilCleanedUp();
  }

  /** All jobs queue up behind the hold, and then run. The cost covers both. */
  private void throughput(int jobs) throws InterruptedException {
    try (Workload workload = new Workload(client, QUOTAS);
        Referee referee = new Referee(client, workload.namespace(), 1, POD_TIME)) {
      int restarts = meter.operatorRestarts();
      Meter.Cost before = meter.read();
      long start = System.nanoTime();
      workload.submit(jobs);
      waitUntil(() -> workload.sum(ConnectionQuotaStatus::waiting) == jobs);
      workload.open(1);
      waitUntil(
          () -> referee.ended() == jobs && workload.sum(ConnectionQuotaStatus::readInUse) == 0);
      double seconds = (double) (System.nanoTime() - start) / 1e9;
      Meter.Cost cost = meter.read().since(before);
      System.out.printf(
          Locale.ROOT,
          "%d jobs over %d quotas: %.1f jobs/s; %.1f API writes, %.1f requests in all and %.0f ms"
              + " of operator CPU a job%n",
          jobs,
          QUOTAS,
          jobs / seconds,
          cost.writes() / jobs,
          cost.requests() / jobs,
          1000 * cost.cpuSeconds() / jobs);
      judge(referee.violations());
      judge(workload.succeeded() == jobs ? List.of() : List.of("not every job has succeeded"));
      judge(
          meter.operatorRestarts() == restarts ? List.of() : List.of("the operator was restarted"));
    }
    waitUntilCleanedUp();
  }

  /**
   * The stored jobs have just succeeded, so they still have their metrics. The new one is in their
   * namespace.
   */
  private void restart(int stored) throws InterruptedException {
    try (Workload workload = new Workload(client, 1);
        Referee referee = new Referee(client, workload.namespace(), 1, POD_TIME)) {
      meter.setReplicas(1);
      workload.open(1);
      workload.submit(1);
      waitUntil(() -> workload.succeeded() == 1);
      long idleHeap = meter.liveHeapBytes();
      meter.setReplicas(0);
      workload.storeCopies(stored);

      long start = System.nanoTime();
      workload.submit(1);
      meter.setReplicas(1);
      waitUntil(() -> !referee.handovers().isEmpty());
      double seconds = (double) (System.nanoTime() - start) / 1e9;
      Meter.Cost cost = meter.read();
      waitUntil(() -> meter.jobsWithMetrics() >= stored);
      System.out.printf(
          Locale.ROOT,
          "A restart with %d stored jobs: %.0f s until a new job has its pod, with %.1f s of"
              + " operator CPU and %.0f requests; %.1f KB of heap a job, %d MB resident%n",
          stored,
          seconds,
          cost.cpuSeconds(),
          cost.requests(),
          (double) (meter.liveHeapBytes() - idleHeap) / 1024 / stored,
          meter.peakResidentMegabytes());
      judge(referee.violations());
      judge(meter.operatorRestarts() == 0 ? List.of() : List.of("the operator was restarted"));
    }
  }

  private void judge(List<String> violations) {
    violations.forEach(violation -> System.out.println("WRONG: " + violation));
    sound &= violations.isEmpty();
  }

  private void waitUntilCleanedUp() throws InterruptedException {
    waitUntil(
        () ->
            client.namespaces().list().getItems().stream()
                .noneMatch(each -> each.getMetadata().getName().startsWith("scale-")));
  }

  private static void waitUntil(BooleanSupplier condition) throws InterruptedException {
    Instant deadline = Instant.now().plus(PATIENCE);
    while (!condition.getAsBoolean()) {
      if (Instant.now().isAfter(deadline)) {
        throw new IllegalStateException("the cluster has not got there in an hour");
      }
      Thread.sleep(1000);
    }
  }
}
