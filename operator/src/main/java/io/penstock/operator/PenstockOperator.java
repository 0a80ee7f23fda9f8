package io.penstock.operator;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.javaoperatorsdk.operator.Operator;
import io.javaoperatorsdk.operator.api.config.LeaderElectionConfigurationBuilder;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.retry.GenericRetry;
import io.javaoperatorsdk.operator.processing.retry.Retry;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.penstock.api.ConnectionQuota;
import io.penstock.api.SyncJob;
import io.penstock.operator.admission.Admission;
import io.penstock.operator.admission.JobKey;
import io.penstock.operator.job.JobMetrics;
import io.penstock.operator.job.SyncJobReconciler;
import io.penstock.operator.quota.QuotaReconciler;
import java.time.InstantSource;
import java.util.Set;

/** The operator, assembled. */
public final class PenstockOperator implements AutoCloseable {
  private static final int RECONCILE_THREADS = 16;

  private final Operator operator;
  private final PrometheusMeterRegistry registry =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
  private final JobMetrics jobMetrics = new JobMetrics(registry);
  private final QuotaReconciler quotas;

  /** It takes over the client, and closes it. */
  public PenstockOperator(KubernetesClient client, OperatorSettings settings) {
    InstantSource clock = InstantSource.system();
    Wakeups<SyncJob> jobWakeups = new Wakeups<>();
    Wakeups<ConnectionQuota> quotaWakeups = new Wakeups<>();
    Admission.Listener listener =
        new Admission.Listener() {
          @Override
          public void jobMayGoOn(JobKey job) {
            jobWakeups.wake(new ResourceID(job.name(), job.namespace()));
          }

          @Override
          public void quotaUseChanged(String quota) {
            quotaWakeups.wake(new ResourceID(quota));
          }
        };
    Admission admission =
        new Admission(
            new LiveCluster(client, settings.watchNamespaces()),
            settings.quotaDefaults(),
            listener,
            clock);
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
                        .build());
              }
            });
    quotas = new QuotaReconciler(client, admission, quotaWakeups, registry, clock);
    operator.register(quotas, config -> config.withRetry(endlessRetry()));
    operator.register(
        new SyncJobReconciler(client, settings, admission, jobWakeups, jobMetrics, clock),
        config -> {
          config
              .withRetry(endlessRetry())
              .withOnUpdateFilter(SyncJobReconciler::concernsUs)
              .withOnAddFilter(
                  job -> {
                    // This runs in the order of the watch, before the job's first reconcile.
                    admission.announce(JobKey.of(job), job.getMetadata().getUid());
                    return true;
                  });
          if (!settings.watchNamespaces().isEmpty()) {
            config.settingNamespaces(Set.copyOf(settings.watchNamespaces()));
          }
        });
  }

  public void start() {
    operator.start();
  }

  /**
   * Whether its watches work. That says nothing of its backlog, which a restart would only
   * lengthen.
   */
  public boolean isHealthy() {
    return operator.getRuntimeInfo().isStarted()
        && operator.getRuntimeInfo().allEventSourcesAreHealthy();
  }

  /** The metrics in Prometheus' text format. */
  public String scrape() {
    jobMetrics.refresh();
    quotas.refreshMetrics();
    return registry.scrape();
  }

  @Override
  public void close() {
    operator.stop();
  }

  /** The default gives up within half a minute, and would leave a grant held. */
  private static Retry endlessRetry() {
    return new GenericRetry().withoutMaxAttempts().setInitialInterval(500).setMaxInterval(30_000);
  }
}
