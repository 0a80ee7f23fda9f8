package io.penstock.operator.job;

import static java.util.stream.Collectors.toSet;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.penstock.api.Datastore;
import io.penstock.api.SyncJob;
import io.penstock.operator.admission.Admission;
import io.penstock.operator.admission.JobKey;
import io.penstock.operator.support.Updates;
import io.penstock.operator.support.Watch;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Turns what happens to jobs, their pods and their Datastores into passes of a {@link JobQueue}. It
 * has watches of its own, as the framework's would share one store among namespaces, and stop the
 * operator over any one of them.
 */
public final class SyncJobReconciler implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(SyncJobReconciler.class);
  private static final int THREADS = 32;

  /**
   * What is only shown then neither competes with starting a job, nor is shown when it is over at
   * once.
   */
  private static final Duration SOON = Duration.ofSeconds(2);

  private final Admission admission;
  private final InstantSource clock;
  private final Access access;
  private final AttemptPods pods;
  private final JobPass.Caches caches;
  private final JobQueue queue;
  private final List<Watch<?>> watches;
  private final List<String> namespaces;
  private final Set<String> refused = ConcurrentHashMap.newKeySet();
  private volatile boolean started;

  /** {@code schedules} is told of the same changes of jobs. */
  public SyncJobReconciler(
      KubernetesClient client,
      OperatorSettings settings,
      Admission admission,
      Watch.Listener<SyncJob> schedules,
      JobMetrics metrics,
      InstantSource clock) {
    this.admission = admission;
    this.clock = clock;
    this.access = new Access(client, settings.roleBinding());
    this.pods =
        new AttemptPods(client, settings.pods(), settings.jobDefaults().ambientServiceAccount());
    this.caches =
        new JobPass.Caches(
            new Watch<>(client, SyncJob.class, Map.of(), new JobListener(schedules)),
            new Watch<>(client, Datastore.class, Map.of(), new DatastoreListener()),
            new Watch<>(client, Pod.class, WorkerPods.COMPONENT, new PodListener()));
    this.queue =
        new JobQueue(
            THREADS,
            new JobPass(client, settings, admission, caches, pods, access, metrics, clock)::run);
    this.watches = List.of(caches.jobs(), caches.datastores(), caches.pods());
    this.namespaces =
        settings.watchNamespaces().isEmpty()
            ? List.of(Watch.EVERYWHERE)
            : settings.watchNamespaces();
  }

  /** The namespaces in which the operator has rights now. */
  public Set<String> grantedNamespaces() {
    for (String namespace : namespaces) {
      if (namespace.equals(Watch.EVERYWHERE)
          || isWatching(namespace)
          || access.isGranted(namespace)) {
        refused.remove(namespace);
      } else if (refused.add(namespace)) {
        LOG.warn(
            "namespace {} is not served, as the operator has no rights there; if it has been made"
                + " anew, run `helm upgrade`, and otherwise remove it from watchNamespaces",
            namespace);
        watches.forEach(watch -> watch.drop(namespace));
      }
    }
    return served().collect(toSet());
  }

  /**
   * Watches those namespaces. The leader calls this again and again. The first call that succeeds
   * rebuilds the book of grants, from lists that were begun after the lease was won.
   */
  public void serve() {
    CompletableFuture.allOf(
            served()
                .flatMap(namespace -> watches.stream().map(watch -> watch.cover(namespace)))
                .toArray(CompletableFuture[]::new))
        .join();
    if (!started) {
      admission.rebuild(caches.jobs()::forEach);
      started = true;
      caches.jobs().forEachName((namespace, name) -> wake(new JobKey(namespace, name)));
    }
    served().forEach(access::settle);
  }

  public boolean isHealthy() {
    return started && served().allMatch(this::isWatching);
  }

  /** A job that holds a grant keeps others waiting, so it goes first. */
  public void wake(JobKey job) {
    if (started) {
      queue.add(job, admission.holds(job));
    }
  }

  public void wakeSoon(JobKey job) {
    if (started) {
      queue.addAfter(job, SOON);
    }
  }

  @Override
  public void close() {
    watches.forEach(Watch::close);
    queue.close();
  }

  private Stream<String> served() {
    return namespaces.stream().filter(namespace -> !refused.contains(namespace));
  }

  private boolean isWatching(String namespace) {
    return watches.stream().allMatch(watch -> watch.isWatching(namespace));
  }

  private final class JobListener implements Watch.Listener<SyncJob> {
    private final Watch.Listener<SyncJob> schedules;

    JobListener(Watch.Listener<SyncJob> schedules) {
      this.schedules = schedules;
    }

    @Override
    public void changed(@Nullable SyncJob before, SyncJob now) {
      JobKey key = JobKey.of(now);
      access.note(key, JobWriter.hasAFinalizer(now));
      if (before == null) {
        admission.announce(key, now.getMetadata().getUid());
      }
      if (before == null || Updates.areOfAUser(now, before, SyncJob.RETRY_ANNOTATION)) {
        wake(key);
      }
      schedules.changed(before, now);
    }

    @Override
    public void gone(SyncJob last) {
      access.note(JobKey.of(last), false);
      wake(JobKey.of(last));
      schedules.gone(last);
    }
  }

  private final class DatastoreListener implements Watch.Listener<Datastore> {
    @Override
    public void changed(@Nullable Datastore before, Datastore now) {
      gone(now);
    }

    @Override
    public void gone(Datastore last) {
      String namespace = last.getMetadata().getNamespace();
      caches.jobs().namesIn(namespace).forEach(name -> wake(new JobKey(namespace, name)));
    }
  }

  private final class PodListener implements Watch.Listener<Pod> {
    @Override
    public void changed(@Nullable Pod before, Pod now) {
      pods.remember(now);
      PodState.Standing standing =
          PodState.of(now.getMetadata().getName(), now, true, clock.instant()).standing();
      boolean goesOn =
          standing == PodState.Standing.WAITING || standing == PodState.Standing.RUNNING;
      ownerOf(now)
          .ifPresent(goesOn ? SyncJobReconciler.this::wakeSoon : SyncJobReconciler.this::wake);
    }

    @Override
    public void gone(Pod last) {
      pods.remember(last);
      ownerOf(last).ifPresent(SyncJobReconciler.this::wake);
    }

    private static Optional<JobKey> ownerOf(Pod pod) {
      return pod.getMetadata().getOwnerReferences().stream()
          .filter(owner -> owner.getKind().equals(HasMetadata.getKind(SyncJob.class)))
          .findFirst()
          .map(owner -> new JobKey(pod.getMetadata().getNamespace(), owner.getName()));
    }
  }
}
