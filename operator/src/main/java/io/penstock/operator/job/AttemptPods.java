package io.penstock.operator.job;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.penstock.api.Grant;
import io.penstock.api.SyncJobStatus;
import io.penstock.api.WorkerSpec;
import io.penstock.api.worker.WorkerReport;
import io.penstock.job.Job;
import io.penstock.operator.support.Watch;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads, creates and stops an attempt's pods. A pod is gone only if a live read says so: a stale
 * cache could free a grant too early.
 */
final class AttemptPods {
  private static final Logger LOG = LoggerFactory.getLogger(AttemptPods.class);
  private static final Duration POLL_TIMEOUT = Duration.ofSeconds(1);

  /** The pods of so many attempts are kept for their logs. */
  private static final int ATTEMPTS_KEPT = 3;

  private static final int MOST_REMEMBERED = 1000;
  private static final int UNPROCESSABLE = 422;

  private final KubernetesClient client;
  private final PodSettings settings;
  private final @Nullable String ambientServiceAccount;
  private final HttpClient http =
      HttpClient.newBuilder()
          .proxy(HttpClient.Builder.NO_PROXY)
          .version(HttpClient.Version.HTTP_1_1)
          .connectTimeout(POLL_TIMEOUT)
          .build();

  /**
   * A deleted pod shows its result only for a moment, which a watch sees and a later read does not.
   */
  private final Map<String, Pod> lastWords =
      Collections.synchronizedMap(
          new LinkedHashMap<>() {
            @Override
            protected boolean removeEldestEntry(Map.Entry<String, Pod> eldest) {
              return size() > MOST_REMEMBERED;
            }
          });

  AttemptPods(
      KubernetesClient client, PodSettings settings, @Nullable String ambientServiceAccount) {
    this.ambientServiceAccount = ambientServiceAccount;
    this.client = client;
    this.settings = settings;
  }

  void remember(Pod pod) {
    if (pod.isMarkedForDeletion() && PodState.workerContainer(pod).getTerminated() != null) {
      lastWords.put(pod.getMetadata().getNamespace() + "/" + pod.getMetadata().getName(), pod);
    }
  }

  /** An attempt that was admitted in this pass has no pods to look for. */
  List<PodState> observe(
      WorkerPods attempt,
      SyncJobStatus status,
      Watch<Pod> watched,
      boolean justAdmitted,
      Instant now) {
    String namespace = attempt.job().getNamespace();
    Set<String> created =
        requireNonNullElse(status.workers(), List.<SyncJobStatus.Worker>of()).stream()
            .map(SyncJobStatus.Worker::pod)
            .collect(toSet());
    List<CompletableFuture<PodState>> polls =
        IntStream.range(0, requireNonNull(status.grant()).workerThreads().size())
            .mapToObj(attempt::podName)
            .map(
                name -> {
                  Pod live =
                      justAdmitted
                          ? null
                          : Optional.ofNullable(watched.get(namespace, name))
                              .orElseGet(
                                  () -> client.pods().inNamespace(namespace).withName(name).get());
                  return poll(
                      PodState.of(
                          name,
                          live == null ? lastWords.get(namespace + "/" + name) : live,
                          created.contains(name),
                          now));
                })
            .toList();
    return polls.stream().map(CompletableFuture::join).toList();
  }

  /**
   * Creates the pods that have never been. One that is refused says why, and is tried again on the
   * next pass.
   */
  List<PodState> createMissing(
      WorkerPods attempt,
      Job job,
      WorkerSpec placement,
      Grant grant,
      List<PodState> pods,
      Instant now) {
    List<PodState> states = new ArrayList<>(pods);
    boolean configured = false;
    for (int index = 0; index < pods.size(); index++) {
      PodState state = pods.get(index);
      try {
        if (state.standing() == PodState.Standing.NOT_CREATED) {
          if (!configured) {
            prepare(attempt, job, grant);
            configured = true;
          }
          states.set(
              index,
              PodState.of(
                  state.name(),
                  create(
                      attempt.pod(job, placement, grant, index, settings, ambientServiceAccount),
                      placement),
                  true,
                  now));
        }
      } catch (KubernetesClientException e) {
        String why =
            String.valueOf(e.getStatus() == null ? e.getMessage() : e.getStatus().getMessage());
        // After any other failure, the pod may exist all the same.
        boolean refused =
            e.getCode() == HttpURLConnection.HTTP_FORBIDDEN
                || e.getCode() == HttpURLConnection.HTTP_BAD_REQUEST
                || why.contains("failed calling webhook");
        states.set(
            index,
            e.getCode() == UNPROCESSABLE
                ? state.with(PodState.Standing.INVALID, why)
                : state.with(
                    refused ? PodState.Standing.REFUSED : PodState.Standing.NOT_CREATED,
                    "cannot be created: "
                        + why
                        + (why.contains("must specify limits.cpu")
                            ? "; set spec.worker.cpuLimit, or the chart's worker.cpuLimit"
                            : "")));
        break;
      } catch (IllegalArgumentException e) {
        states.set(index, state.with(PodState.Standing.INVALID, String.valueOf(e.getMessage())));
      }
    }
    return states;
  }

  /**
   * With {@code sparingRunning}, running workers are left to see the run's result and exit by
   * themselves.
   */
  void stop(List<PodState> pods, boolean sparingRunning) {
    for (PodState state : pods) {
      Pod pod = state.pod();
      if (pod == null
          || pod.isMarkedForDeletion()
          || (sparingRunning && state.standing() == PodState.Standing.RUNNING)) {
        continue;
      }
      if (state.isAlive() || sidecarRunsOn(pod)) {
        client.resource(pod).delete();
      }
    }
  }

  /** The pods of a job that holds no grant which only their sidecars keep running. */
  static List<Pod> lingering(String namespace, SyncJobStatus status, Watch<Pod> watched) {
    return Stream.ofNullable(status.workers())
        .flatMap(List::stream)
        .flatMap(worker -> Stream.ofNullable(watched.get(namespace, worker.pod())))
        .filter(pod -> !pod.isMarkedForDeletion() && sidecarRunsOn(pod))
        .toList();
  }

  /** Removes the pods and ConfigMaps of all the attempts that are kept. */
  void removeAll(ObjectMeta job, int attempts) {
    IntStream.rangeClosed(Math.max(1, attempts - ATTEMPTS_KEPT + 1), attempts)
        .forEach(attempt -> remove(new WorkerPods(job, attempt, null)));
  }

  /** An attempt's first pod, as it is now. */
  PodState first(WorkerPods attempt, Instant now) {
    String name = attempt.podName(0);
    return PodState.of(
        name,
        client.pods().inNamespace(attempt.job().getNamespace()).withName(name).get(),
        false,
        now);
  }

  void remove(WorkerPods attempt) {
    client.pods().inNamespace(attempt.job().getNamespace()).withLabels(attempt.selector()).delete();
    client
        .configMaps()
        .inNamespace(attempt.job().getNamespace())
        .withName(attempt.configName())
        .delete();
  }

  /**
   * A CPU request that the job has not asked for gives way to a lower limit, such as a LimitRange's
   * default.
   */
  private Pod create(Pod pod, WorkerSpec placement) {
    try {
      return client.resource(pod).create();
    } catch (KubernetesClientException e) {
      if (placement.cpu() != null
          || e.getCode() != UNPROCESSABLE
          || !String.valueOf(e.getMessage()).contains("cpu limit")) {
        throw e;
      }
      pod.getSpec().getContainers().get(0).getResources().getRequests().remove("cpu");
      return client.resource(pod).create();
    }
  }

  private static boolean sidecarRunsOn(Pod pod) {
    return pod.getSpec().getContainers().size() > 1
        && pod.getStatus() != null
        && "Running".equals(pod.getStatus().getPhase());
  }

  private void prepare(WorkerPods attempt, Job job, Grant grant) {
    if (attempt.attempt() > ATTEMPTS_KEPT) {
      remove(new WorkerPods(attempt.job(), attempt.attempt() - ATTEMPTS_KEPT, null));
    }
    try {
      client.resource(attempt.config(job, grant)).create();
    } catch (KubernetesClientException e) {
      if (e.getCode() != HttpURLConnection.HTTP_CONFLICT) {
        throw e;
      }
    }
  }

  /** A poll that fails costs only live figures. */
  private CompletableFuture<PodState> poll(PodState state) {
    Pod pod = state.pod();
    if (pod == null
        || state.standing() != PodState.Standing.RUNNING
        || pod.getStatus().getPodIP() == null) {
      return CompletableFuture.completedFuture(state);
    }
    String address = pod.getStatus().getPodIP();
    int port =
        pod.getSpec().getContainers().stream()
            .filter(each -> each.getName().equals(WorkerPods.CONTAINER))
            .findFirst()
            .orElseThrow()
            .getPorts()
            .get(0)
            .getContainerPort();
    URI progress =
        URI.create(
            "http://"
                + (address.contains(":") ? "[" + address + "]" : address)
                + ":"
                + port
                + "/progress");
    return http.sendAsync(
            HttpRequest.newBuilder(progress).timeout(POLL_TIMEOUT).build(),
            HttpResponse.BodyHandlers.ofString())
        .thenApply(response -> state.reporting(WorkerReport.parse(response.body())))
        .completeOnTimeout(state, 2 * POLL_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS)
        .exceptionally(
            error -> {
              LOG.debug("{} did not answer: {}", state.name(), error.toString());
              return state;
            });
  }
}
