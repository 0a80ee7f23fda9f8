package io.penstock.operator.schedule;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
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
import io.penstock.api.CronSyncJob;
import io.penstock.api.CronSyncJobStatus;
import io.penstock.api.JobCondition;
import io.penstock.api.SyncJob;
import io.penstock.api.resolve.ClusterDefaults;
import io.penstock.api.resolve.InvalidSpecException;
import io.penstock.api.resolve.Resolver;
import io.penstock.api.resolve.Schedule;
import io.penstock.operator.admission.JobKey;
import io.penstock.operator.support.Events;
import io.penstock.operator.support.Gauges;
import io.penstock.operator.support.LiveDatastores;
import io.penstock.operator.support.Wakeups;
import io.penstock.operator.support.Watch;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Observes a schedule and its jobs, has {@link Timetable} decide, and applies what it says. */
@ControllerConfiguration(
    name = "cronsyncjobs",
    generationAwareEventProcessing = false,
    triggerReconcilerOnAllEvents = true)
public final class CronSyncJobReconciler
    implements Reconciler<CronSyncJob>, Watch.Listener<SyncJob> {

  /** From validation, a webhook or a ResourceQuota. */
  private static final Set<Integer> REFUSALS = Set.of(400, 403, 422);

  /** A Datastore or the clock may change with no event, so no wait is longer than this. */
  private static final Duration LONGEST_PAUSE = Duration.ofMinutes(1);

  private static final Duration PAUSE_WHILE_NOT_READY = Duration.ofSeconds(10);

  private record Shown(CronSyncJobStatus status, boolean suspended) {}

  private final KubernetesClient client;
  private final ClusterDefaults defaults;
  private final Wakeups<CronSyncJob> wakeups;
  private final Events events;
  private final ScheduleRecords records;
  private final InstantSource clock;
  private final Map<JobKey, Shown> shown = new ConcurrentHashMap<>();

  public CronSyncJobReconciler(
      KubernetesClient client,
      ClusterDefaults defaults,
      Wakeups<CronSyncJob> wakeups,
      PrometheusMeterRegistry registry,
      InstantSource clock) {
    this.client = client;
    this.defaults = defaults;
    this.wakeups = wakeups;
    this.events = new Events(client, clock);
    this.records = new ScheduleRecords(client);
    this.clock = clock;
    Gauges<JobKey, Shown> gauges =
        new Gauges<>(
            registry,
            () -> shown,
            List.of("cronsyncjob_namespace", "cronsyncjob"),
            key -> List.of(key.namespace(), key.name()));
    gauges.register(
        "penstock_schedule_condition",
        "1 for each condition of a schedule that is true",
        List.of("condition"),
        (schedule, series) ->
            requireNonNull(schedule.status.conditions())
                .forEach(each -> series.add(each.holds() ? 1 : 0, each.type())));
    gauges.register(
        "penstock_schedule_next_time_seconds",
        "When the next run of a schedule that is not suspended is due",
        schedule ->
            schedule.suspended ? null : Gauges.epochSeconds(schedule.status.nextScheduleTime()));
  }

  @Override
  public List<EventSource<?, CronSyncJob>> prepareEventSources(
      EventSourceContext<CronSyncJob> context) {
    return List.of(wakeups);
  }

  @Override
  public void changed(@Nullable SyncJob before, SyncJob now) {
    if (before == null || !Child.of(now, true).equals(Child.of(before, true))) {
      wakeScheduleOf(now);
    }
  }

  @Override
  public void gone(SyncJob last) {
    wakeScheduleOf(last);
  }

  @Override
  public UpdateControl<CronSyncJob> reconcile(CronSyncJob cached, Context<CronSyncJob> context) {
    JobKey key = JobKey.of(cached);
    UpdateControl<CronSyncJob> control = UpdateControl.noUpdate();
    if (context.isPrimaryResourceDeleted()) {
      wakeups.wakeAfterDeletion(ResourceID.fromResource(cached));
    }
    // A cached status could fire a time again whose job the history limit has deleted.
    CronSyncJob cron =
        client.resources(CronSyncJob.class).inNamespace(key.namespace()).withName(key.name()).get();
    if (cron == null || cron.isMarkedForDeletion()) {
      shown.remove(key);
      return control;
    }
    try {
      return control.rescheduleAfter(pauseAfter(advance(cron)));
    } catch (KubernetesClientException e) {
      if (e.getCode() != HttpURLConnection.HTTP_CONFLICT) {
        throw e;
      }
      return control.rescheduleAfter(Duration.ofMillis(100));
    }
  }

  private void wakeScheduleOf(SyncJob job) {
    Optional.ofNullable(job.getMetadata().getLabels().get(Schedule.LABEL))
        .ifPresent(name -> wakeups.wake(new ResourceID(name, job.getMetadata().getNamespace())));
  }

  private CronSyncJobStatus advance(CronSyncJob cron) {
    ObjectMeta meta = cron.getMetadata();
    Map<String, SyncJob> jobs =
        client
            .resources(SyncJob.class)
            .inNamespace(meta.getNamespace())
            .withLabel(Schedule.LABEL, meta.getName())
            .list()
            .getItems()
            .stream()
            .collect(Collectors.toMap(job -> job.getMetadata().getName(), job -> job));
    Timetable.Step step;
    try {
      Schedule schedule = new Schedule(meta.getName(), cron.getSpec());
      checkTemplate(meta, schedule);
      step = timetable(cron, jobs).next(schedule, Instant.parse(meta.getCreationTimestamp()));
      if (step.start() != null && !jobs.containsKey(step.start().name())) {
        create(cron, step.start());
      }
    } catch (InvalidSpecException e) {
      step = timetable(cron, jobs).stalled(e);
    }
    write(cron, step.status());
    for (String name : step.delete()) {
      SyncJob job = requireNonNull(jobs.get(name));
      if (!job.isMarkedForDeletion()) {
        client.resource(job).lockResourceVersion(job.getMetadata().getResourceVersion()).delete();
      }
    }
    return step.status();
  }

  private Timetable timetable(CronSyncJob cron, Map<String, SyncJob> jobs) {
    return new Timetable(
        cron.getSpec(),
        requireNonNullElse(cron.getMetadata().getGeneration(), 1L),
        cron.getMetadata().getAnnotations().get(CronSyncJob.TRIGGER_ANNOTATION),
        statusOf(cron).observedGeneration() < 0
            ? records.read(cron).orElse(statusOf(cron))
            : statusOf(cron),
        jobs.values().stream().map(job -> Child.of(job, job.hasOwnerReferenceFor(cron))).toList(),
        clock.instant());
  }

  /** A mistake shows when it is applied, not at the first run. */
  private void checkTemplate(ObjectMeta meta, Schedule schedule) {
    Schedule.Run run = schedule.at(schedule.after(clock.instant()));
    try {
      Resolver.resolveForPods(
          meta.getNamespace(),
          run.name(),
          run.spec(),
          new LiveDatastores(client, meta.getNamespace()),
          defaults);
    } catch (InvalidSpecException e) {
      throw new InvalidSpecException(e.reason(), "in spec.jobTemplate: " + e.getMessage());
    }
  }

  private void create(CronSyncJob cron, Schedule.Run run) {
    SyncJob job = new SyncJob();
    job.setMetadata(
        new ObjectMetaBuilder()
            .withNamespace(cron.getMetadata().getNamespace())
            .withName(run.name())
            .withLabels(run.labels())
            .withAnnotations(run.annotations())
            .build());
    job.addOwnerReference(cron).setController(true);
    job.setSpec(run.spec());
    try {
      client.resource(job).create();
      events.record(cron, false, "Started", "created SyncJob " + run.name());
    } catch (KubernetesClientException e) {
      if (REFUSALS.contains(e.getCode()) && e.getStatus() != null) {
        throw new InvalidSpecException(
            "the cluster refuses the SyncJob of spec.jobTemplate: " + e.getStatus().getMessage());
      }
      // A job of this name is this run: a backfill has made it. A ResourceQuota's conflict has
      // another reason.
      if (e.getStatus() == null || !"AlreadyExists".equals(e.getStatus().getReason())) {
        throw e;
      }
    }
  }

  private void write(CronSyncJob cron, CronSyncJobStatus status) {
    CronSyncJobStatus before = statusOf(cron);
    if (!status.equals(before)) {
      records.write(cron, status);
      cron.setStatus(status);
      CronSyncJob written =
          client
              .resource(cron)
              .lockResourceVersion(cron.getMetadata().getResourceVersion())
              .updateStatus();
      for (JobCondition condition : requireNonNull(status.conditions())) {
        boolean trouble =
            condition.holds() != condition.type().equals("Ready")
                && !condition.type().equals("Stalled");
        if (trouble
            && JobCondition.find(before.conditions(), condition.type())
                .filter(old -> old.message().equals(condition.message()))
                .isEmpty()) {
          events.record(written, true, condition.reason(), condition.message());
        }
      }
    }
    shown.put(JobKey.of(cron), new Shown(status, Boolean.TRUE.equals(cron.getSpec().suspend())));
  }

  private Duration pauseAfter(CronSyncJobStatus status) {
    if (!status.holds("Ready") || status.nextScheduleTime() == null) {
      return PAUSE_WHILE_NOT_READY;
    }
    Duration untilDue = Duration.between(clock.instant(), Instant.parse(status.nextScheduleTime()));
    // A time that came during this pass is looked at again at once; one that is held waits for an
    // event.
    boolean held = untilDue.compareTo(PAUSE_WHILE_NOT_READY.negated()) < 0;
    if (held || untilDue.compareTo(LONGEST_PAUSE) > 0) {
      return LONGEST_PAUSE;
    }
    return untilDue.isNegative() ? Duration.ofSeconds(1) : untilDue.plusMillis(20);
  }

  private static CronSyncJobStatus statusOf(CronSyncJob cron) {
    return requireNonNullElse(cron.getStatus(), CronSyncJobStatus.UNSEEN);
  }
}
