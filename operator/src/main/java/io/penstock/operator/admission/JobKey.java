package io.penstock.operator.admission;

import io.fabric8.kubernetes.api.model.HasMetadata;

/** A SyncJob's name, which a later job may take over. */
public record JobKey(String namespace, String name) {

  public static JobKey of(HasMetadata job) {
    return new JobKey(job.getMetadata().getNamespace(), job.getMetadata().getName());
  }

  @Override
  public String toString() {
    return namespace + "/" + name;
  }
}
