package io.penstock.operator.quota;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.penstock.api.ConnectionQuota;
import io.penstock.api.ConnectionQuotaSpec;
import io.penstock.api.ConnectionQuotaStatus;
import io.penstock.operator.admission.Admission;
import io.penstock.operator.admission.Direction;
import io.penstock.operator.support.Gauges;
import io.penstock.operator.support.Wakeups;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Tells admission of edits to quotas, and shows their use. */
@ControllerConfiguration(name = "connectionquotas", triggerReconcilerOnAllEvents = true)
public final class QuotaReconciler implements Reconciler<ConnectionQuota> {

  /** A busy quota's status is written no more often. Its metrics are always current. */
  private static final Duration BETWEEN_WRITES = Duration.ofSeconds(15);

  private record Shown(
      String uid, ConnectionQuotaSpec spec, ConnectionQuotaStatus status, Instant time) {}

  private record Use(ConnectionQuotaSpec spec, ConnectionQuotaStatus status) {}

  private final KubernetesClient client;
  private final Admission admission;
  private final Wakeups<ConnectionQuota> wakeups;
  private final InstantSource clock;

  private final Map<String, Shown> shown = new ConcurrentHashMap<>();

  public QuotaReconciler(
      KubernetesClient client,
      Admission admission,
      Wakeups<ConnectionQuota> wakeups,
      PrometheusMeterRegistry registry,
      InstantSource clock) {
    this.clock = clock;
    this.client = client;
    this.admission = admission;
    this.wakeups = wakeups;

    Gauges<String, Use> gauges =
        new Gauges<>(registry, this::withDefaults, List.of("quota"), List::of);
    gauges.register(
        "penstock_quota_connections_used",
        "Connections granted",
        List.of("direction"),
        (quota, series) -> {
          series.add(quota.status.readInUse(), Direction.READ.word());
          series.add(quota.status.writeInUse(), Direction.WRITE.word());
        });
    gauges.register(
        "penstock_quota_connections_limit",
        "The most connections allowed",
        List.of("direction"),
        (quota, series) ->
            Stream.of(Direction.values())
                .forEach(way -> series.add(way.limitIn(quota.spec), way.word())));
    gauges.register(
        "penstock_quota_waiting_jobs",
        "Jobs that wait and need this quota",
        quota -> quota.status.waiting());
  }

  @Override
  public List<EventSource<?, ConnectionQuota>> prepareEventSources(
      EventSourceContext<ConnectionQuota> context) {
    return List.of(wakeups);
  }

  @Override
  public UpdateControl<ConnectionQuota> reconcile(
      ConnectionQuota quota, Context<ConnectionQuota> context) {
    if (!admission.isRebuilt()) {
      return UpdateControl.<ConnectionQuota>noUpdate().rescheduleAfter(Duration.ofSeconds(1));
    }
    ObjectMeta meta = quota.getMetadata();
    Shown before = shown.get(meta.getName());
    boolean edited =
        before == null || !before.uid.equals(meta.getUid()) || !before.spec.equals(quota.getSpec());
    if (edited || context.isPrimaryResourceDeleted()) {
      admission.refreshQuotas();
      // Use can move between quotas that share or swap endpoints.
      shown.keySet().forEach(name -> wakeups.wakeSoon(new ResourceID(name)));
    }
    UpdateControl<ConnectionQuota> control = UpdateControl.noUpdate();
    if (context.isPrimaryResourceDeleted()) {
      shown.remove(meta.getName());
      wakeups.wakeAfterDeletion(ResourceID.fromResource(quota));
      return control;
    }

    ConnectionQuotaStatus status =
        admission.statusOf(meta.getName(), requireNonNullElse(meta.getGeneration(), 1L));
    if (!edited && status.equals(requireNonNull(before).status)) {
      return control;
    }
    Duration tooEarlyBy =
        edited
            ? Duration.ZERO
            : Duration.between(clock.instant(), requireNonNull(before).time.plus(BETWEEN_WRITES));
    if (tooEarlyBy.toMillis() > 0) {
      return control.rescheduleAfter(tooEarlyBy);
    }
    return show(quota, status) ? control : control.rescheduleAfter(Duration.ofSeconds(1));
  }

  /** A default quota has no resource, so only its metrics show it. */
  private Map<String, Use> withDefaults() {
    Map<String, Use> all = new HashMap<>();
    shown.forEach((name, quota) -> all.put(name, new Use(quota.spec, admission.statusOf(name, 0))));
    admission
        .statusOfDefaults()
        .forEach(
            (endpoint, status) ->
                all.put(
                    "default for " + endpoint, new Use(admission.quotas().defaultSpec(), status)));
    return all;
  }

  private boolean show(ConnectionQuota quota, ConnectionQuotaStatus status) {
    ConnectionQuota changed = new ConnectionQuota();
    changed.setMetadata(quota.getMetadata());
    changed.setSpec(quota.getSpec());
    changed.setStatus(status);
    try {
      client
          .resource(changed)
          .lockResourceVersion(quota.getMetadata().getResourceVersion())
          .updateStatus();
    } catch (KubernetesClientException e) {
      if (e.getCode() != HttpURLConnection.HTTP_CONFLICT) {
        throw e;
      }
      return false;
    }
    shown.put(
        quota.getMetadata().getName(),
        new Shown(quota.getMetadata().getUid(), quota.getSpec(), status, clock.instant()));
    return true;
  }
}
