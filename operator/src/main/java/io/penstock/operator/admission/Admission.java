package io.penstock.operator.admission;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;

import io.penstock.api.ConnectionQuotaSpec;
import io.penstock.api.ConnectionQuotaStatus;
import io.penstock.api.Grant;
import io.penstock.api.SyncJob;
import io.penstock.api.SyncJobStatus;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The leader's book of who holds and who waits. Its monitor makes it the one decider. A grant is
 * noted here first, and counts until the job's reconciler, having read the job afresh, says
 * otherwise.
 */
public final class Admission {

  /** Told of changes. It must not block. */
  public interface Listener {
    void jobMayGoOn(JobKey job);

    /** The job still waits, but its message is out of date. */
    void waitChanged(JobKey job);

    void quotaUseChanged(String quota);
  }

  /** What the book needs of a stored job that has a grant or may want one. */
  private record Stored(
      JobKey key, String uid, String version, @Nullable Grant grant, @Nullable String queueTime) {}

  /** A grant that has not been seen in its job's status yet. */
  private record Unconfirmed(Demand demand, Decision.Granted grant) {}

  private final Supplier<Map<String, ConnectionQuotaSpec>> liveQuotas;
  private final Quotas.Defaults defaults;
  private final Listener listener;
  private final InstantSource clock;
  private final Object listing = new Object();
  private final Arrivals arrivals = new Arrivals();
  private final Map<JobKey, Unconfirmed> unconfirmed = new HashMap<>();

  /**
   * The jobs that waited under the last leader, and have not been heard. Nothing is decided before
   * they have, so that each keeps its place.
   */
  private final Set<JobKey> inherited = new HashSet<>();

  /** The jobs that have been told Undecided. */
  private final Set<JobKey> unanswered = new LinkedHashSet<>();

  private volatile Quotas quotas;

  private volatile boolean rebuilt;
  private Scheduler scheduler;

  /** Whether it has decided since the last inherited job was heard. */
  private boolean heardAll;

  private Instant lastArrival = Instant.EPOCH;
  private Instant quotasRead = Instant.EPOCH;

  public Admission(
      Supplier<Map<String, ConnectionQuotaSpec>> liveQuotas,
      Quotas.Defaults defaults,
      Listener listener,
      InstantSource clock) {
    this.liveQuotas = liveQuotas;
    this.defaults = defaults;
    this.listener = listener;
    this.clock = clock;
    this.quotas = new Quotas(Map.of(), defaults);
    this.scheduler = new Scheduler(quotas, this::nextQueueTime);
  }

  public boolean isRebuilt() {
    return rebuilt;
  }

  /**
   * Reads all grants from the stored jobs. It comes before any request, and after the lease is won.
   */
  public void rebuild(Consumer<Consumer<SyncJob>> forEachJob) {
    List<Stored> jobs = new ArrayList<>();
    forEachJob.accept(
        job -> {
          SyncJobStatus status = requireNonNullElse(job.getStatus(), SyncJobStatus.UNSEEN);
          if (status.grant() != null
              || status.phase() == null
              || (status.queueTime() != null && !status.finished())) {
            jobs.add(
                new Stored(
                    JobKey.of(job),
                    job.getMetadata().getUid(),
                    job.getMetadata().getResourceVersion(),
                    status.grant(),
                    status.queueTime()));
          }
        });
    // Creation times are whole seconds, but a job that no leader has seen was last written when
    // it was created.
    jobs.sort(
        Comparator.comparing(
            Stored::version,
            Comparator.comparingInt(String::length).thenComparing(Comparator.naturalOrder())));
    refreshQuotas();
    restore(jobs);
  }

  public Quotas quotas() {
    return quotas;
  }

  public void refreshQuotas() {
    refreshQuotasReadBefore(nextQueueTime());
  }

  /**
   * Reads the quotas unless that was done after a queue time, so that a burst of jobs shares a few
   * lists.
   */
  public void refreshQuotasReadBefore(Instant queueTime) {
    // One list at a time, so that an older one never replaces a newer.
    synchronized (listing) {
      if (!quotasRead.isAfter(queueTime)) {
        Instant started = nextQueueTime();
        Quotas fresh = new Quotas(liveQuotas.get(), defaults);
        quotasRead = started;
        if (!fresh.sameAs(quotas)) {
          adopt(fresh);
        }
      }
    }
  }

  /** Notes a new job in the order of creation, which creation times are too coarse to tell. */
  public synchronized void announce(JobKey job, String uid) {
    if (rebuilt && placeOf(job, uid).isEmpty()) {
      arrivals.expect(job, new Demand.Place(nextQueueTime(), uid));
    }
  }

  /** The time under which a job that has no place yet joins the queue. */
  public synchronized Instant queueTime(JobKey job, String uid) {
    return placeOf(job, uid).map(Demand.Place::queueTime).orElseGet(this::nextQueueTime);
  }

  /**
   * The most that each thread of a running job may read. Where jobs hold more connections than a
   * quota now allows, its rate is shared among all of them.
   */
  public synchronized @Nullable Long bytesPerThread(Demand.Footprint footprint) {
    return quotas.bytesPerThread(
        footprint, budget -> scheduler.account(budget).map(account -> account.inUse).orElse(0));
  }

  /** Whether any job waits for a budget that one with this footprint draws on. */
  public synchronized boolean isContended(Demand.Footprint footprint) {
    return quotas.of(footprint).stream()
        .flatMap(budget -> scheduler.account(budget).stream())
        .anyMatch(account -> account.allLanes().findAny().isPresent());
  }

  public synchronized boolean holds(JobKey job) {
    return scheduler.holdingOf(job).isPresent();
  }

  /**
   * Asks for a job whose status has no grant. What it held before goes back, with no gap for a
   * later job to take it.
   */
  public synchronized Decision request(Demand demand) {
    JobKey job = demand.job();
    if (arrivals.isUnheard(job)
        || inherited.contains(job)
        || !demandOf(job).equals(Optional.of(demand))) {
      boolean hasHadItsTurn = holds(job) || inherited.contains(job);
      remove(job);
      if (hasHadItsTurn) {
        enqueue(demand);
      } else {
        arrivals.add(demand);
      }
      decide(job);
    }
    Decision decision = answerTo(job);
    if (decision instanceof Decision.Undecided) {
      unanswered.add(job);
    }
    return decision;
  }

  /** Notes the grant that is in a job's status. */
  public synchronized void hold(Holding holding) {
    JobKey job = holding.job();
    unconfirmed.remove(job);
    if (arrivals.isUnheard(job) || !scheduler.holdingOf(job).equals(Optional.of(holding))) {
      remove(job);
      scheduler.hold(holding);
      touch(holding.footprint());
      decide(job);
    }
  }

  /** Notes that a job neither has nor wants a grant. */
  public synchronized void withdraw(JobKey job) {
    remove(job);
    decide(job);
  }

  /** Lets later jobs past one that cannot be read just now. What it holds or awaits stays. */
  public synchronized void passOver(JobKey job) {
    if (arrivals.isUnheard(job)) {
      arrivals.remove(job);
    }
    inherited.remove(job);
    decide(job);
  }

  public synchronized ConnectionQuotaStatus statusOf(String quota, long generation) {
    return Usage.of(
        quotas.of(quota).stream().flatMap(budget -> scheduler.account(budget).stream()).toList(),
        generation);
  }

  /** The same for each endpoint that jobs use under the default quota. */
  public synchronized Map<String, ConnectionQuotaStatus> statusOfDefaults() {
    return scheduler.accounts().stream()
        .filter(account -> account.budget.isDefault())
        .collect(
            groupingBy(
                account -> account.budget.quota(),
                Collectors.collectingAndThen(Collectors.toList(), own -> Usage.of(own, 0))));
  }

  private synchronized void restore(List<Stored> jobs) {
    for (Stored job : jobs) {
      if (job.grant != null) {
        scheduler.hold(Holding.of(job.key, job.grant));
      } else if (job.queueTime != null) {
        inherited.add(job.key);
      } else {
        arrivals.expect(job.key, new Demand.Place(nextQueueTime(), job.uid));
      }
    }
    heardAll = false;
    rebuilt = true;
  }

  private synchronized void adopt(Quotas fresh) {
    Map<JobKey, Decision> told =
        scheduler.waiting().stream().collect(toMap(Demand::job, scheduler::standingOf));
    quotas = fresh;
    scheduler = scheduler.under(fresh);
    if (inherited.isEmpty()) {
      scheduler.settle(this::noteGrant);
      told.forEach((job, before) -> tell(job, answerTo(job), before));
    }
  }

  private Optional<Demand> demandOf(JobKey job) {
    return scheduler
        .demandOf(job)
        .or(() -> arrivals.demandOf(job))
        .or(() -> Optional.ofNullable(unconfirmed.get(job)).map(Unconfirmed::demand));
  }

  private Optional<Demand.Place> placeOf(JobKey job, String uid) {
    return Stream.concat(demandOf(job).map(Demand::place).stream(), arrivals.placeOf(job).stream())
        .filter(place -> place.uid().equals(uid))
        .findFirst();
  }

  private Decision answerTo(JobKey job) {
    Unconfirmed given = unconfirmed.get(job);
    return given != null
        ? given.grant
        : scheduler
            .demandOf(job)
            .filter(demand -> inherited.isEmpty())
            .map(scheduler::standingOf)
            .orElseGet(Decision.Undecided::new);
  }

  private void enqueue(Demand demand) {
    scheduler.enqueue(demand);
    touch(demand.footprint());
  }

  private void remove(JobKey job) {
    scheduler
        .holdingOf(job)
        .map(Holding::footprint)
        .or(() -> scheduler.demandOf(job).map(Demand::footprint))
        .ifPresent(this::touch);
    scheduler.remove(job);
    arrivals.remove(job);
    inherited.remove(job);
    unconfirmed.remove(job);
    unanswered.remove(job);
  }

  /** Wakes the jobs whose answer has changed, but for the one that is asking. */
  private void decide(JobKey asking) {
    List<Demand> released = arrivals.release(asking.namespace());
    released.forEach(this::enqueue);
    if (!inherited.isEmpty()) {
      return;
    }
    scheduler.settle(
        (demand, decision) -> {
          noteGrant(demand, decision);
          if (!demand.job().equals(asking) && !unanswered.contains(demand.job())) {
            tell(demand.job(), decision, null);
          }
        });
    List<JobKey> answered =
        new ArrayList<>(heardAll ? released.stream().map(Demand::job).toList() : unanswered);
    heardAll = true;
    answered.sort(Comparator.comparing(job -> !unconfirmed.containsKey(job)));
    answered.stream()
        .filter(job -> !(answerTo(job) instanceof Decision.Undecided) && unanswered.remove(job))
        .forEach(listener::jobMayGoOn);
  }

  private void noteGrant(Demand demand, Decision decision) {
    if (decision instanceof Decision.Granted granted) {
      unconfirmed.put(demand.job(), new Unconfirmed(demand, granted));
      granted.quotas().forEach(listener::quotaUseChanged);
    }
  }

  private void tell(JobKey job, Decision now, @Nullable Decision before) {
    if (now instanceof Decision.Granted) {
      listener.jobMayGoOn(job);
    } else if (!now.equals(before)) {
      listener.waitChanged(job);
    }
  }

  private void touch(Demand.Footprint footprint) {
    Quotas.namesOf(quotas.of(footprint)).forEach(listener::quotaUseChanged);
  }

  private synchronized Instant nextQueueTime() {
    Instant now = clock.instant().truncatedTo(ChronoUnit.MICROS);
    lastArrival = now.isAfter(lastArrival) ? now : lastArrival.plus(1, ChronoUnit.MICROS);
    return lastArrival;
  }
}
