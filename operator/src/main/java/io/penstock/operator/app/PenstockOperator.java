package io.penstock.operator.app;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.extended.leaderelection.LeaderCallbacks;
import io.fabric8.kubernetes.client.http.Interceptor;
import io.javaoperatorsdk.operator.Operator;
import io.javaoperatorsdk.operator.api.config.LeaderElectionConfigurationBuilder;
import io.javaoperatorsdk.operator.processing.Controller;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.retry.GenericRetry;
import io.javaoperatorsdk.operator.processing.retry.Retry;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.penstock.api.ConnectionQuota;
import io.penstock.api.ConnectionQuotaSpec;
import io.penstock.api.CronSyncJob;
import io.penstock.operator.admission.Admission;
import io.penstock.operator.admission.JobKey;
import io.penstock.operator.job.JobMetrics;
import io.penstock.operator.job.OperatorSettings;
import io.penstock.operator.job.SyncJobReconciler;
import io.penstock.operator.quota.QuotaReconciler;
import io.penstock.operator.schedule.CronSyncJobReconciler;
import io.penstock.operator.support.Updates;
import io.penstock.operator.support.Wakeups;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The operator, assembled. */
public final class PenstockOperator implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(PenstockOperator.class);
  private static final int RECONCILE_THREADS = 16;
  private static final Duration UPKEEP_PAUSE = Duration.ofSeconds(5);

  private final Operator operator;
  private final CronSyncJobReconciler schedules;
  private final ScheduledExecutorService upkeep = Executors.newSingleThreadScheduledExecutor();
  private final SyncJobReconciler jobs;
  private volatile boolean leading;
  private final PrometheusMeterRegistry registry =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);

  /** {@code connect} makes its client, with an interceptor. The operator closes that client. */
  public PenstockOperator(
      Function<Interceptor, KubernetesClient> connect, OperatorSettings settings) {
    KubernetesClient client = connect.apply(new RequestCounter(registry));
    InstantSource clock = InstantSource.system();

    Wakeups<ConnectionQuota> quotaWakeups = new Wakeups<>();
    Admission.Listener listener =
        new Admission.Listener() {
          @Override
          public void jobMayGoOn(JobKey job) {
            jobs().wake(job);
          }

          @Override
          public void waitChanged(JobKey job) {
            jobs().wakeSoon(job);
          }

          @Override
          public void quotaUseChanged(String quota) {
            quotaWakeups.wakeSoon(new ResourceID(quota));
          }
        };
    Admission admission =
        new Admission(() -> quotasOf(client), settings.quotaDefaults(), listener, clock);
    schedules =
        new CronSyncJobReconciler(client, settings.jobDefaults(), new Wakeups<>(), registry, clock);
    jobs =
        new SyncJobReconciler(
            client, settings, admission, schedules, new JobMetrics(registry, clock), clock);
    leading = settings.leaseNamespace() == null;
    operator =
        new Operator(
            config -> {
              config
                  .withKubernetesClient(client)
                  .withConcurrentReconciliationThreads(RECONCILE_THREADS);
              if (settings.leaseNamespace() != null) {
                config.withLeaderElectionConfiguration(
                    LeaderElectionConfigurationBuilder.aLeaderElectionConfiguration("penstock")
                        .withLeaseNamespace(settings.leaseNamespace())
                        .withLeaderCallbacks(
                            new LeaderCallbacks(this::lead, () -> leading = false, leader -> {}))
                        .build());
              }
            });
    new ProcessorMetrics().bindTo(registry);
    Gauge.builder("penstock.operator.leading", () -> leading && isHealthy() ? 1 : 0)
        .description("1 on the leader, while it can work")
        .register(registry);
    new JvmMemoryMetrics().bindTo(registry);

    operator.register(
        new QuotaReconciler(client, admission, quotaWakeups, registry, clock),
        config -> config.withRetry(endlessRetry()));
  }

  /** Waits until the operator has rights in one of its namespaces. */
  public void start() throws InterruptedException {
    Set<String> granted = jobs.grantedNamespaces();
    while (granted.isEmpty()) {
      Thread.sleep(UPKEEP_PAUSE.toMillis());
      granted = jobs.grantedNamespaces();
    }
    Set<String> first = granted;
    Controller<CronSyncJob> controller =
        (Controller<CronSyncJob>)
            operator.register(
                schedules,
                config ->
                    config
                        .withRetry(endlessRetry())
                        .settingNamespaces(first)
                        .withOnUpdateFilter(
                            (now, before) ->
                                Updates.areOfAUser(now, before, CronSyncJob.TRIGGER_ANNOTATION)));
    operator.start();
    Future<?> unused =
        upkeep.scheduleWithFixedDelay(
            () -> keepUp(controller), 0, UPKEEP_PAUSE.toMillis(), TimeUnit.MILLISECONDS);
  }

  /**
   * Whether its watches work, and as a leader its book of grants. That says nothing of its backlog,
   * which a restart would only lengthen.
   */
  public boolean isHealthy() {
    return (!leading || jobs.isHealthy())
        && operator.getRuntimeInfo().isStarted()
        && operator.getRuntimeInfo().allEventSourcesAreHealthy();
  }

  /** The metrics in Prometheus' text format. */
  public void scrape(OutputStream out) throws IOException {

    registry.scrape(out);
  }

  @Override
  public void close() {
    upkeep.shutdownNow();
    jobs.close();
    operator.stop();
  }

  private void lead() {
    leading = true;
    upkeep.execute(() -> attempt(jobs::serve));
  }

  /** Follows the namespaces as they come and go, and replaces any watch that has ended. */
  private void keepUp(Controller<CronSyncJob> scheduling) {
    attempt(
        () -> {
          if (leading || !isHealthy()) {
            // The controller's own method would also stop its processing, and lose track of what is
            // under way.
            scheduling.getEventSourceManager().changeNamespaces(jobs.grantedNamespaces());
          }
          if (leading) {
            jobs.serve();
          }
        });
  }

  private static void attempt(Runnable step) {
    try {
      step.run();
    } catch (RuntimeException e) {
      LOG.warn("the watches will be set up again", e);
    }
  }

  private SyncJobReconciler jobs() {
    return jobs;
  }

  /** The default gives up within half a minute. */
  private static Retry endlessRetry() {
    return new GenericRetry().withoutMaxAttempts().setInitialInterval(500).setMaxInterval(30_000);
  }

  private static Map<String, ConnectionQuotaSpec> quotasOf(KubernetesClient client) {
    return client.resources(ConnectionQuota.class).list().getItems().stream()
        .collect(
            Collectors.toMap(quota -> quota.getMetadata().getName(), ConnectionQuota::getSpec));
  }
}
