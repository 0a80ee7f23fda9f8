package io.penstock.operator.admission;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.penstock.api.ConnectionQuotaSpec;
import io.penstock.api.ConnectionQuotaStatus;
import io.penstock.api.Grant;
import io.penstock.api.Phase;
import io.penstock.api.Priority;
import io.penstock.api.SyncJob;
import io.penstock.api.SyncJobStatus;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Drives admission as the reconciler does, through arrivals, edits, deletions, stale reads, lost
 * writes and restarts.
 */
class AdmissionPropertyTest {
  private static final List<String> SERVERS = List.of("a.db:1", "b.db:1", "c.db:1");

  /** A job as the API server has it. */
  private static final class Job {
    JobKey key;
    String uid;
    Instant created;
    Demand.Footprint footprint;
    int threads;
    int fewest;
    Priority priority;
    Instant queueTime;
    Grant grant;
    boolean finished;
    int version;
  }

  private final Map<JobKey, Job> jobs = new LinkedHashMap<>();
  private final Map<String, ConnectionQuotaSpec> quotas = new HashMap<>();
  private final Set<JobKey> due = new LinkedHashSet<>();
  private final List<Runnable> writesInFlight = new ArrayList<>();

  /** A lowered limit binds only the grants that are decided after it. */
  private final Map<String, Integer> highestLimit = new HashMap<>();

  private Random random;
  private Admission admission;
  private Instant now = Instant.EPOCH;
  private boolean faults = true;

  @ParameterizedTest
  @MethodSource("seeds")
  void itNeverOverAdmitsLeaksOrStarves(int seed) {
    random = new Random(seed);
    SERVERS.forEach(this::editQuota);
    restart();
    for (int step = 0; step < 600; step++) {
      now = now.plusMillis(random.nextInt(300));
      Job job = pick(jobs.values());
      switch (random.nextInt(20)) {
        case 0, 1, 2 -> create();
        case 3 -> Optional.ofNullable(job).filter(each -> each.grant == null).ifPresent(this::edit);
        case 4 ->
            Optional.ofNullable(job).filter(each -> each.grant == null).ifPresent(this::delete);
        case 5, 6, 7 -> Optional.ofNullable(job).ifPresent(this::endAttempt);
        case 8 -> {
          editQuota(pick(SERVERS));
          admission.refreshQuotas();
        }
        case 9 -> Optional.ofNullable(pick(writesInFlight)).ifPresent(Runnable::run);
        case 10 -> {
          if (random.nextInt(5) == 0) {
            restart();
          }
        }
        default ->
            Optional.ofNullable(random.nextInt(4) == 0 && job != null ? job.key : pick(due))
                .ifPresent(this::reconcile);
      }
      checkLimits();
    }

    // From here on a job moves only if admission wakes it.
    faults = false;
    for (int round = 0;
        round < 1000
            && (!due.isEmpty() || jobs.values().stream().anyMatch(job -> job.grant != null));
        round++) {
      List.copyOf(due).forEach(this::reconcile);
      checkLimits();
      jobs.values().forEach(this::endAttempt);
    }
    assertThat(jobs.values()).as("every job has run").allMatch(job -> job.finished);
    assertThat(SERVERS)
        .as("nothing is left in the book")
        .allMatch(
            quota ->
                admission
                    .statusOf(quota, 0)
                    .equals(new ConnectionQuotaStatus(0, 0, 0, 0, List.of(), List.of())));
  }

  static IntStream seeds() {
    return IntStream.range(0, 60);
  }

  private void reconcile(JobKey key) {
    due.remove(key);
    Job job = jobs.get(key);
    if (job == null || (job.finished && job.grant == null)) {
      admission.withdraw(key);
    } else if (job.grant != null) {
      admission.hold(Holding.of(key, job.grant));
    } else {
      Instant queueTime = job.queueTime == null ? admission.queueTime(key, job.uid) : job.queueTime;
      Decision decision =
          admission.request(
              new Demand(
                  key,
                  new Demand.Place(queueTime, job.uid),
                  job.priority,
                  job.footprint,
                  job.threads,
                  job.fewest));
      if (decision instanceof Decision.Granted granted) {
        assertThat(granted.threads()).isBetween(1, job.threads);
        Grant grant =
            new Grant(
                granted.threads(),
                null,
                null,
                granted.bytesPerThread(),
                List.of(granted.threads()),
                job.footprint.reads(),
                job.footprint.writes(),
                granted.quotas(),
                now.toString());
        write(job, () -> job.grant = grant);
        due.add(key);
      } else if (decision instanceof Decision.Waiting) {
        write(job, () -> job.queueTime = queueTime);
      }
    }
  }

  /**
   * A write holds only on the version that was read. It may be lost, or land after its caller has
   * given up.
   */
  private void write(Job job, Runnable change) {
    int version = job.version;
    Runnable locked =
        () -> {
          if (job.version == version) {
            change.run();
            job.version++;
          }
        };
    if (faults && random.nextInt(4) == 0) {
      writesInFlight.add(locked);
      due.add(job.key);
    } else {
      locked.run();
    }
  }

  private void checkLimits() {
    for (String server : SERVERS) {
      List<Grant> grants =
          jobs.values().stream().map(job -> job.grant).filter(Objects::nonNull).toList();
      int reads =
          grants.stream()
              .filter(grant -> grant.readEndpoints().contains(server))
              .mapToInt(Grant::threads)
              .sum();
      int writes =
          grants.stream()
              .filter(grant -> grant.writeEndpoints().contains(server))
              .mapToInt(Grant::threads)
              .sum();
      ConnectionQuotaStatus book = admission.statusOf(server, 0);
      assertThat(reads).as("stored reads are in the book").isLessThanOrEqualTo(book.readInUse());
      assertThat(writes).as("stored writes are in the book").isLessThanOrEqualTo(book.writeInUse());
      int used = Math.max(book.readInUse(), book.writeInUse());
      assertThat(used).isLessThanOrEqualTo(highestLimit.get(server));
      highestLimit.put(server, Math.max(used, quotas.get(server).maxReadConnections()));
    }
  }

  private void create() {
    Job job = new Job();
    job.key = new JobKey("ns" + random.nextInt(2), "job" + random.nextInt(25));
    job.uid = Long.toHexString(random.nextLong());
    job.created = now.truncatedTo(ChronoUnit.SECONDS);
    if (jobs.putIfAbsent(job.key, job) == null) {
      edit(job);
      admission.announce(job.key, job.uid);
    }
  }

  private void edit(Job job) {
    job.footprint =
        new Demand.Footprint(job.key.namespace(), List.of(pick(SERVERS)), List.of(pick(SERVERS)));
    job.threads = random.nextInt(1, 10);
    job.priority = pick(List.of(Priority.values()));
    job.fewest = random.nextInt(1, job.threads + 1);
    touch(job);
  }

  private void delete(Job job) {
    jobs.remove(job.key);
    touch(job);
  }

  private void endAttempt(Job job) {
    if (job.grant != null) {
      job.grant = null;
      job.finished = !faults || random.nextInt(4) > 0;
      touch(job);
    }
  }

  private void touch(Job job) {
    job.version++;
    due.add(job.key);
  }

  private void editQuota(String server) {
    int limit = random.nextInt(1, 9);
    quotas.put(
        server,
        new ConnectionQuotaSpec(
            List.of(server),
            limit,
            limit,
            random.nextBoolean() ? null : random.nextInt(1, 6),
            null,
            null,
            pick(List.of(ConnectionQuotaSpec.Order.values()))));
    highestLimit.merge(server, limit, Math::max);
  }

  /** The lease outlasts any request of the old leader. */
  private void restart() {
    writesInFlight.forEach(Runnable::run);
    writesInFlight.clear();
    admission =
        new Admission(
            () -> quotas,
            new Quotas.Defaults(15, 32, false),
            new Admission.Listener() {
              @Override
              public void jobMayGoOn(JobKey job) {
                due.add(job);
              }

              @Override
              public void waitChanged(JobKey job) {}

              @Override
              public void quotaUseChanged(String quota) {}
            },
            () -> now);
    admission.rebuild(
        visit -> jobs.values().stream().map(AdmissionPropertyTest::resource).forEach(visit));
    due.addAll(jobs.keySet());
  }

  private static SyncJob resource(Job job) {
    SyncJob resource = new SyncJob();
    resource.setMetadata(
        new ObjectMetaBuilder()
            .withNamespace(job.key.namespace())
            .withName(job.key.name())
            .withUid(job.uid)
            .withResourceVersion(String.valueOf(job.version))
            .withCreationTimestamp(job.created.toString())
            .build());
    resource.setStatus(
        SyncJobStatus.UNSEEN.with(
            draft -> {
              draft.grant = job.grant;
              draft.phase =
                  job.finished ? Phase.Succeeded : job.queueTime == null ? null : Phase.Pending;
              draft.queueTime = job.queueTime == null ? null : job.queueTime.toString();
            }));
    return resource;
  }

  private <T> T pick(Collection<T> all) {
    return all.isEmpty() ? null : List.copyOf(all).get(random.nextInt(all.size()));
  }
}
