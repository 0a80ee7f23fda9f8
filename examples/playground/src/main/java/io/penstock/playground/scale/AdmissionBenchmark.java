package io.penstock.playground.scale;

import static java.util.stream.Collectors.toMap;

import io.penstock.api.ConnectionQuotaSpec;
import io.penstock.api.Priority;
import io.penstock.operator.admission.Admission;
import io.penstock.operator.admission.Decision;
import io.penstock.operator.admission.Demand;
import io.penstock.operator.admission.JobKey;
import io.penstock.operator.admission.Quotas;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * Admission alone, in memory. Each job of 200 namespaces reads under one quota and writes under
 * another, both drawn at random.
 */
final class AdmissionBenchmark implements Admission.Listener {
  private static final int QUOTAS = 1000;
  private static final int NAMESPACES = 200;
  private static final int THREADS = 3;

  private final Admission admission =
      new Admission(
          AdmissionBenchmark::quotas,
          new Quotas.Defaults(0, 0, true),
          this,
          InstantSource.system());
  private final Deque<JobKey> granted = new ArrayDeque<>();

  /** The first, which is not printed, is for the compiler. */
  static void run() {
    new AdmissionBenchmark().queueAndDrain(5000);
    for (int jobs : List.of(5000, 50_000)) {
      double seconds = new AdmissionBenchmark().queueAndDrain(jobs);
      System.out.printf(
          Locale.ROOT,
          "Admission alone, %d jobs over %d quotas: %.2f s, %.0f microseconds a job%n",
          jobs,
          QUOTAS,
          seconds,
          seconds * 1e6 / jobs);
    }
  }

  private double queueAndDrain(int jobs) {
    Random random = new Random(1);
    admission.rebuild(visit -> {});
    long start = System.nanoTime();
    for (int number = 0; number < jobs; number++) {
      JobKey job = new JobKey("tenant-" + random.nextInt(NAMESPACES), "job-" + number);
      admission.announce(job, job.name());
      Demand.Footprint footprint =
          new Demand.Footprint(
              job.namespace(),
              List.of(endpoint(random.nextInt(QUOTAS))),
              List.of(endpoint(random.nextInt(QUOTAS))));
      Demand.Place place = new Demand.Place(admission.queueTime(job, job.name()), job.name());
      if (admission.request(new Demand(job, place, Priority.Normal, footprint, THREADS, THREADS))
          instanceof Decision.Granted) {
        granted.add(job);
      }
    }
    for (int ended = 0; ended < jobs; ended++) {
      admission.withdraw(granted.removeFirst());
    }
    return (double) (System.nanoTime() - start) / 1e9;
  }

  private static String endpoint(int quota) {
    return "db-" + quota + ".example.invalid:5432";
  }

  private static Map<String, ConnectionQuotaSpec> quotas() {
    return IntStream.range(0, QUOTAS)
        .boxed()
        .collect(
            toMap(
                quota -> "quota-" + quota,
                quota ->
                    new ConnectionQuotaSpec(
                        List.of(endpoint(quota)),
                        null,
                        null,
                        null,
                        null,
                        null,
                        quota % 2 == 0
                            ? ConnectionQuotaSpec.Order.FIFO
                            : ConnectionQuotaSpec.Order.FairShare)));
  }

  @Override
  public void jobMayGoOn(JobKey job) {
    granted.add(job);
  }

  @Override
  public void waitChanged(JobKey job) {}

  @Override
  public void quotaUseChanged(String quota) {}
}
