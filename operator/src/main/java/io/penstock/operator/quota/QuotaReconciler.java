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
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import io.penstock.api.ConnectionQuota;
import io.penstock.api.ConnectionQuotaSpec;
import io.penstock.api.ConnectionQuotaStatus;
import io.penstock.operator.Wakeups;
import io.penstock.operator.admission.Admission;
import io.penstock.operator.admission.Direction;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Tells admission of edits to quotas, and shows their use. */
@ControllerConfiguration(name = "connectionquotas", triggerReconcilerOnAllEvents = true)
public final class QuotaReconciler implements Reconciler<ConnectionQuota> {
  private static final int CONFLICT = 409;

  /** A busy quota's status is rewritten no more often than this. */
  private static final Duration WRITE_PAUSE = Duration.ofSeconds(1);

  private record Shown(
      String uid, ConnectionQuotaSpec spec, ConnectionQuotaStatus status, Instant time) {}

  private final KubernetesClient client;
  private final Admission admission;
  private final Wakeups<ConnectionQuota> wakeups;
  private final InstantSource clock;
  private final Map<String, Shown> shown = new ConcurrentHashMap<>();
  private final MultiGauge inUse;
  private final MultiGauge limits;
  private final MultiGauge waiting;

  public QuotaReconciler(
      KubernetesClient client,
      Admission admission,
      Wakeups<ConnectionQuota> wakeups,
      MeterRegistry registry,
      InstantSource clock) {
    this.client = client;
    this.admission = admission;
    this.wakeups = wakeups;
    this.clock = clock;
    inUse =
        MultiGauge.builder("penstock.quota.connections.used")
            .description("Connections granted")
            .register(registry);
    limits =
        MultiGauge.builder("penstock.quota.connections.limit")
            .description("The most connections allowed")
            .register(registry);
    waiting =
        MultiGauge.builder("penstock.quota.waiting.jobs")
            .description("Jobs that wait and need this quota")
            .register(registry);
  }

  @Override
  public List<EventSource<?, ConnectionQuota>> prepareEventSources(
      EventSourceContext<ConnectionQuota> context) {
    return List.of(wakeups);
  }

  @Override
  public UpdateControl<ConnectionQuota> reconcile(
      ConnectionQuota quota, Context<ConnectionQuota> context) {
    admission.ensureRebuilt();
    ObjectMeta meta = quota.getMetadata();
    Shown before = shown.get(meta.getName());
    boolean edited =
        before == null || !before.uid.equals(meta.getUid()) || !before.spec.equals(quota.getSpec());
    if (edited || context.isPrimaryResourceDeleted()) {
      admission.refreshQuotas();
      // Use can move between quotas that share or swap endpoints.
      shown.keySet().forEach(name -> wakeups.wake(new ResourceID(name)));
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
    if (!edited && clock.instant().isBefore(requireNonNull(before).time.plus(WRITE_PAUSE))) {
      return control.rescheduleAfter(
          Duration.between(clock.instant(), before.time.plus(WRITE_PAUSE)).abs());
    }
    return show(quota, status) ? control : control.rescheduleAfter(WRITE_PAUSE);
  }

  /** Brings the series up to date, before a scrape. */
  public synchronized void refreshMetrics() {
    List<MultiGauge.Row<?>> useRows = new ArrayList<>();
    List<MultiGauge.Row<?>> limitRows = new ArrayList<>();
    List<MultiGauge.Row<?>> waitingRows = new ArrayList<>();
    shown.forEach(
        (name, quota) -> {
          Tags reads = Tags.of("quota", name, "direction", Direction.READ.word());
          Tags writes = Tags.of("quota", name, "direction", Direction.WRITE.word());
          useRows.add(MultiGauge.Row.of(reads, quota.status.readInUse()));
          useRows.add(MultiGauge.Row.of(writes, quota.status.writeInUse()));
          limitRows.add(MultiGauge.Row.of(reads, Direction.READ.limitIn(quota.spec)));
          limitRows.add(MultiGauge.Row.of(writes, Direction.WRITE.limitIn(quota.spec)));
          waitingRows.add(MultiGauge.Row.of(Tags.of("quota", name), quota.status.waiting()));
        });
    inUse.register(useRows, true);
    limits.register(limitRows, true);
    waiting.register(waitingRows, true);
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
      if (e.getCode() != CONFLICT) {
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
