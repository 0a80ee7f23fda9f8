package io.penstock.api;

import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Categories;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;

/** One copy. */
@Group("penstock.io")
@Version("v1alpha1")
@Categories("penstock")
public final class SyncJob extends CustomResource<SyncJobSpec, SyncJobStatus>
    implements Namespaced {
  /** A failed run goes on when this annotation's value changes. */
  public static final String RETRY_ANNOTATION = "penstock.io/retry";

  private static final long serialVersionUID = 1L;
}
