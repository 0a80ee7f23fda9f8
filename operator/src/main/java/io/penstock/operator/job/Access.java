package io.penstock.operator.job;

import io.fabric8.kubernetes.api.model.ListOptionsBuilder;
import io.fabric8.kubernetes.api.model.rbac.RoleBinding;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.penstock.api.SyncJob;
import io.penstock.operator.admission.JobKey;
import io.penstock.operator.support.Finalizers;
import java.net.HttpURLConnection;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The operator's rights under watchNamespaces, which come from a RoleBinding in each namespace.
 * Deleting a namespace deletes that too, so the RoleBinding has a finalizer for as long as any job
 * there has one.
 */
final class Access {
  private static final Logger LOG = LoggerFactory.getLogger(Access.class);
  private static final String FINALIZER = "penstock.io/jobs";

  /**
   * The jobs of a namespace that have a finalizer, and whether its RoleBinding has one; null if
   * that is not known.
   */
  private static final class Holders {
    final Set<String> jobs = ConcurrentHashMap.newKeySet();
    @Nullable Boolean held;
  }

  private final KubernetesClient client;
  private final @Nullable String roleBinding;
  private final Map<String, Holders> namespaces = new ConcurrentHashMap<>();

  Access(KubernetesClient client, @Nullable String roleBinding) {
    this.client = client;
    this.roleBinding = roleBinding;
  }

  static boolean isForbidden(KubernetesClientException e) {
    return e.getCode() == HttpURLConnection.HTTP_FORBIDDEN;
  }

  boolean isGranted(String namespace) {
    try {
      client
          .resources(SyncJob.class)
          .inNamespace(namespace)
          .list(new ListOptionsBuilder().withLimit(1L).build());
      return true;
    } catch (KubernetesClientException e) {
      if (!isForbidden(e)) {
        throw e;
      }
      namespaces.remove(namespace);
      return false;
    }
  }

  /** To be called before a job gets a finalizer. */
  void holdFor(JobKey job) {
    note(job, true);
    settle(job.namespace());
  }

  void note(JobKey job, boolean hasFinalizer) {
    if (hasFinalizer) {
      holdersIn(job.namespace()).jobs.add(job.name());
    } else {
      holdersIn(job.namespace()).jobs.remove(job.name());
    }
  }

  /** Gives a namespace's RoleBinding its finalizer, or takes that away. */
  void settle(String namespace) {
    Holders holders = holdersIn(namespace);
    synchronized (holders) {
      boolean wanted = !holders.jobs.isEmpty();
      if (roleBinding == null || Objects.equals(holders.held, wanted)) {
        return;
      }
      try {
        RoleBinding binding =
            client.rbac().roleBindings().inNamespace(namespace).withName(roleBinding).get();
        if (binding != null) {
          Finalizers.set(client, binding, FINALIZER, wanted);
        }
      } catch (KubernetesClientException e) {
        if (!isForbidden(e)) {
          throw e;
        }
        LOG.warn(
            "the RoleBinding of namespace {} cannot be changed: {}", namespace, e.getMessage());
      }
      holders.held = wanted;
    }
  }

  private Holders holdersIn(String namespace) {
    return namespaces.computeIfAbsent(namespace, name -> new Holders());
  }
}
