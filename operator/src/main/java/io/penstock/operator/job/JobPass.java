package io.penstock.operator.job;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.penstock.api.CronSyncJob;
import io.penstock.api.Datastore;
import io.penstock.api.DatastoreSpec;
import io.penstock.api.Grant;
import io.penstock.api.Phase;
import io.penstock.api.SyncJob;
import io.penstock.api.SyncJobStatus;
import io.penstock.api.WorkerSpec;
import io.penstock.job.Job;
import io.penstock.job.Reason;
import io.penstock.operator.admission.Admission;
import io.penstock.operator.admission.Decision;
import io.penstock.operator.admission.Demand;
import io.penstock.operator.admission.Holding;
import io.penstock.operator.admission.JobKey;
import io.penstock.operator.support.LiveDatastores;
import io.penstock.operator.support.Watch;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Observes a job, has the pure parts decide, and applies what they say. */
final class JobPass {
  /**
   * How long a job keeps others waiting while its pod has no node. An autoscaler has seen the pod
   * by then.
   */
  private static final Duration NODE_PATIENCE = Duration.ofSeconds(15);

  private static final String LAST_TRY = ". At its last try, ";

  /**
   * How long the other workers of a finished run get to notice and exit, which keeps their logs.
   */
  private static final Duration TIME_TO_EXIT = Duration.ofSeconds(10);

  /** What the watches know. */
  record Caches(Watch<SyncJob> jobs, Watch<Datastore> datastores, Watch<Pod> pods) {}

  private final KubernetesClient client;
  private final OperatorSettings settings;
  private final Admission admission;
  private final Caches caches;
  private final JobMetrics metrics;
  private final InstantSource clock;
  private final JobWriter writer;
  private final AttemptPods pods;
  private final SlotCleanup cleanup;
  private final IndexRestoration restoration;

  /**
   * The version of each job that a pass has read live or written, until its cached copy has that
   * too. It is empty if it is not known.
   */
  private final Map<JobKey, String> ahead = new ConcurrentHashMap<>();

  JobPass(
      KubernetesClient client,
      OperatorSettings settings,
      Admission admission,
      Caches caches,
      AttemptPods pods,
      Access access,
      JobMetrics metrics,
      InstantSource clock) {
    this.client = client;
    this.settings = settings;
    this.admission = admission;
    this.caches = caches;
    this.pods = pods;
    this.metrics = metrics;
    this.clock = clock;
    this.writer = new JobWriter(client, access, clock);
    this.cleanup = new SlotCleanup(admission, pods, writer);
    this.restoration = new IndexRestoration(admission, pods, writer);
  }

  /** Returns when to look again, if no event comes first. */
  Optional<Duration> run(JobKey key) {
    try {

      SyncJob cached = admission.holds(key) ? null : currentCopy(key);
      JobView view = cached == null ? null : viewOf(cached, cachedDatastores(key.namespace()));
      if (cached != null && view != null && staysAsItIs(cached, view)) {
        metrics.observe(cached, JobWriter.statusOf(cached));
        return nextLook(cached, view);
      }
      return runLive(key);
    } catch (RuntimeException e) {
      if (e instanceof KubernetesClientException refusal
          && refusal.getCode() == HttpURLConnection.HTTP_CONFLICT) {
        return Optional.of(Pauses.AT_ONCE);
      }
      admission.passOver(key);
      throw e;
    }
  }

  private @Nullable SyncJob currentCopy(JobKey key) {
    SyncJob cached = caches.jobs.get(key.namespace(), key.name());
    if (cached != null) {
      ahead.remove(key, cached.getMetadata().getResourceVersion());
    }
    return ahead.containsKey(key) ? null : cached;
  }

  /**
   * Most stored jobs wait or have finished, and the caches are enough to see that they need no
   * request. It tells admission of those.
   */
  private boolean staysAsItIs(SyncJob job, JobView view) {
    SyncJobStatus status = JobWriter.statusOf(job);
    if (status.grant() != null || view.deleting() || JobWriter.hasAFinalizer(job)) {
      return false;
    }
    Lifecycle.Next next = Lifecycle.next(view, status);
    if (!next.status().equals(status)) {
      return false;
    }
    if (next.wantsGrant()) {
      Decision decision =
          status.is(Reason.Submit) && status.queueTime() != null
              ? admission.request(demandOf(job, view, status, Instant.parse(status.queueTime())))
              : null;
      return decision instanceof Decision.Undecided
          || (decision instanceof Decision.Waiting waiting
              && waitingMessage(waiting, status).equals(status.message()));
    }
    admission.withdraw(JobKey.of(job));
    return lingering(job).isEmpty()
        && nextLook(job, view).filter(pause -> pause.toMillis() <= 0).isEmpty();
  }

  /** Grants are given and freed on what the job is now, never on a cached copy. */
  private Optional<Duration> runLive(JobKey key) {
    ahead.put(key, "");
    SyncJob job = read(key);
    if (job == null) {
      admission.withdraw(key);
      metrics.forget(key);
      cleanup.forget(key);
      restoration.forget(key);
      if (caches.jobs.get(key.namespace(), key.name()) == null) {
        ahead.remove(key);
      }
      return Optional.empty();
    }
    JobView view = view(job);
    if (JobWriter.statusOf(job).attempt() > 0) {
      job = cleanup.guard(job, view);
    }
    if (JobWriter.statusOf(job).grant() != null) {
      // Replacing a job wipes its finalizers.
      Job resolved = view.resolved();
      if (!view.deleting()) {
        job = writer.setFinalizer(job, true);
        job =
            resolved == null || job.hasFinalizer(IndexRestoration.FINALIZER)
                ? job
                : restoration.guard(job, resolved);
      }
      job = supervise(job, view, false);
    }
    if (JobWriter.statusOf(job).grant() != null) {
      return Optional.of(Pauses.whileGranted(JobWriter.statusOf(job), view.now()));
    }
    Lifecycle.Next next = Lifecycle.next(view, JobWriter.statusOf(job));
    Optional<Duration> restoring =
        job.hasFinalizer(IndexRestoration.FINALIZER)
            ? restoration.step(job, view, next)
            : Optional.empty();
    if (restoring.isPresent()) {
      return restoring;
    }
    if (view.deleting() && job.hasFinalizer(SlotCleanup.FINALIZER)) {
      return cleanup.step(
          writer.setFinalizer(job, false),
          view,
          client.resources(SyncJob.class).inNamespace(key.namespace()).list().getItems(),
          client.resources(CronSyncJob.class).inNamespace(key.namespace()).list().getItems());
    }

    return next.wantsGrant()
        ? seekAdmission(job, view, next.status())
        : rest(job, view, next.status());
  }

  /** The operator's rights go with a deleted namespace, and then the watch has the last word. */
  private @Nullable SyncJob read(JobKey key) {
    try {
      return client
          .resources(SyncJob.class)
          .inNamespace(key.namespace())
          .withName(key.name())
          .get();
    } catch (KubernetesClientException e) {
      if (Access.isForbidden(e) && caches.jobs.get(key.namespace(), key.name()) == null) {
        return null;
      }
      throw e;
    }
  }

  /** Cached Datastores serve only to see that an attempt may go on as it is. */
  private JobView view(SyncJob job) {
    String namespace = job.getMetadata().getNamespace();
    SyncJobStatus status = JobWriter.statusOf(job);
    if (status.grant() != null) {
      JobView cached = viewOf(job, cachedDatastores(namespace));
      if (cached.resolved() != null && !cached.differsInSettings(status)) {
        return cached;
      }
    }
    return viewOf(job, new LiveDatastores(client, namespace));
  }

  private JobView viewOf(SyncJob job, Function<String, Optional<DatastoreSpec>> datastores) {
    return JobView.of(
        job, datastores, settings.jobDefaults(), settings.pods().allowed(), clock.instant());
  }

  private Function<String, Optional<DatastoreSpec>> cachedDatastores(String namespace) {
    return name ->
        Optional.ofNullable(caches.datastores.get(namespace, name)).map(Datastore::getSpec);
  }

  private static Demand demandOf(
      SyncJob job, JobView view, SyncJobStatus status, Instant queueTime) {
    return Demand.of(
        JobKey.of(job),
        new Demand.Place(queueTime, job.getMetadata().getUid()),
        view.spec().priority(),
        requireNonNull(view.resolved()),
        view.stage(status));
  }

  private Optional<Duration> rest(SyncJob job, JobView view, SyncJobStatus status) {
    boolean removesPods =
        settings.retention().podRemovalOf(status).filter(view::hasPassed).isPresent();
    if (removesPods) {
      pods.removeAll(job.getMetadata(), status.attempt());
    }
    SyncJob written = write(job, removesPods ? status.with(draft -> draft.workers = null) : status);
    admission.withdraw(JobKey.of(job));
    written = writer.setFinalizer(written, false);
    lingering(written).forEach(pod -> client.resource(pod).delete());
    if (settings.retention().deletionOf(job, status).filter(view::hasPassed).isPresent()) {
      client
          .resource(written)
          .lockResourceVersion(written.getMetadata().getResourceVersion())
          .delete();
      return Optional.empty();
    }
    return nextLook(written, view);
  }

  /** How long a job that neither has nor wants a grant stays as it is. */
  private Optional<Duration> nextLook(SyncJob job, JobView view) {
    SyncJobStatus status = JobWriter.statusOf(job);
    Optional<Instant> retry =
        Optional.ofNullable(JobView.memoOf(status).retryTime())
            .map(Instant::parse)
            .filter(time -> status.phase() == Phase.Pending && !view.hasPassed(time));
    return Stream.of(
            retry,
            settings.retention().podRemovalOf(status),
            settings.retention().deletionOf(job, status))
        .flatMap(Optional::stream)
        .min(Comparator.naturalOrder())
        .map(time -> Duration.between(view.now(), time));
  }

  private List<Pod> lingering(SyncJob job) {
    return AttemptPods.lingering(
        job.getMetadata().getNamespace(), JobWriter.statusOf(job), caches.pods);
  }

  private Optional<Duration> seekAdmission(SyncJob job, JobView view, SyncJobStatus before) {
    JobKey key = JobKey.of(job);
    String uid = job.getMetadata().getUid();
    Instant queueTime =
        before.queueTime() == null
            ? admission.queueTime(key, uid)
            : Instant.parse(before.queueTime());
    if (before.queueTime() == null) {
      // A quota applied together with its jobs must count, even if its watch is behind.
      admission.refreshQuotasReadBefore(queueTime);
    }
    SyncJobStatus status = before.with(draft -> draft.queueTime = queueTime.toString());
    Demand demand = demandOf(job, view, status, queueTime);
    Optional<String> excluding =
        admission.quotas().excluding(demand.footprint(), () -> labelsOf(key.namespace()));
    if (excluding.isPresent()) {
      rest(
          job,
          view,
          before.in(
              Phase.Pending,
              Reason.NamespaceNotAllowed,
              "the namespaceSelector of quota \""
                  + excluding.get()
                  + "\" leaves this namespace out; ask an administrator to label the namespace, or"
                  + " to widen the selector"));
      return Optional.of(Pauses.WHILE_EXCLUDED);
    }
    Decision decision = admission.request(demand);
    if (decision instanceof Decision.Granted granted) {
      SyncJob admitted =
          write(
              restoration.guard(
                  cleanup.guard(writer.setFinalizer(job, true), view),
                  requireNonNull(view.resolved())),
              Lifecycle.admit(view, status, demand.footprint(), granted));
      if (status.startTime() == null) {
        metrics.admittedAfter(Duration.between(queueTime, view.now()));
      }
      SyncJobStatus started = JobWriter.statusOf(supervise(admitted, view, true));
      return Optional.of(
          started.grant() == null ? Pauses.AT_ONCE : Pauses.whileGranted(started, view.now()));
    }
    if (decision instanceof Decision.Waiting waiting) {
      writer.setFinalizer(
          write(
              job,
              status
                  .in(Phase.Pending, Reason.Submit, waitingMessage(waiting, before))
                  .with(
                      draft -> {
                        draft.concurrency =
                            SyncJobStatus.Concurrency.none(demand.threads(), "Quota");
                        draft.waitingFor = waiting.summary();
                      })),
          false);
    }
    if (decision instanceof Decision.Unquoted unquoted) {
      write(job, status.in(Phase.Pending, Reason.QuotaRequired, unquoted.message()));
    }
    return Optional.empty();
  }

  private Map<String, String> labelsOf(String namespace) {
    return client.namespaces().withName(namespace).require().getMetadata().getLabels();
  }

  private SyncJob supervise(SyncJob job, JobView view, boolean justAdmitted) {
    SyncJobStatus before = JobWriter.statusOf(job);
    Grant grant = requireNonNull(before.grant());
    JobKey key = JobKey.of(job);
    admission.hold(Holding.of(key, grant));
    WorkerPods attempt = new WorkerPods(job.getMetadata(), before.attempt(), view.stage(before));
    List<PodState> states = pods.observe(attempt, before, caches.pods, justAdmitted, view.now());
    Job resolved = view.resolved();
    if (resolved != null
        && !Supervision.isOver(before)
        && Supervision.handOver(states).isEmpty()
        && Supervision.interruption(view, before).isEmpty()) {
      states =
          pods.createMissing(
              attempt,
              resolved,
              requireNonNullElse(view.spec().worker(), WorkerSpec.UNSET),
              grant,
              states,
              view.now());
    }
    Demand.Footprint footprint = Holding.of(key, grant).footprint();
    if (admission.isContended(footprint)) {
      states =
          states.stream()
              .map(state -> state.withNoNodeToCome(view.now().minus(NODE_PATIENCE)))
              .toList();
    }
    SyncJobStatus status =
        Supervision.next(
            view,
            Supervision.underRate(before, admission.bytesPerThread(footprint)),
            states,
            Duration.ofSeconds(settings.startTimeoutSeconds()));
    // That its pods have been made is shown with their first news.
    boolean onlyCreated = justAdmitted && status.is(Reason.Starting);
    SyncJob written = onlyCreated ? job : write(job, status);
    if (Supervision.isOver(status) || status.grant() == null) {
      boolean justSucceeded =
          status.phase() == Phase.Succeeded
              && Instant.parse(requireNonNull(status.completionTime()))
                  .plus(TIME_TO_EXIT)
                  .isAfter(view.now());
      pods.stop(states, justSucceeded);
    } else if (Supervision.handOver(states).isPresent()) {
      pods.stop(states, true);
    }
    if (status.grant() != null) {
      admission.hold(Holding.of(key, status.grant()));
    }
    return written;
  }

  private SyncJob write(SyncJob job, SyncJobStatus status) {
    ahead.put(JobKey.of(job), "");
    SyncJob written = writer.write(job, status);
    ahead.put(JobKey.of(job), written.getMetadata().getResourceVersion());
    metrics.observe(job, status);
    return written;
  }

  /** A job whose pod could not start goes on saying why, since no quota would help it. */
  private static String waitingMessage(Decision.Waiting waiting, SyncJobStatus before) {
    String earlier = requireNonNullElse(before.message(), "");
    String cause =
        before.is(Reason.CannotStart)
            ? earlier
            : before.is(Reason.Submit) && earlier.contains(LAST_TRY)
                ? earlier.substring(earlier.indexOf(LAST_TRY) + LAST_TRY.length())
                : "";
    return waiting.message() + (cause.isEmpty() ? "" : LAST_TRY + cause);
  }
}
