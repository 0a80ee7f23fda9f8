package io.penstock.api;

import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Categories;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;

/** Where data lives. */
@Group("penstock.io")
@Version("v1alpha1")
@Categories("penstock")
public final class Datastore extends CustomResource<DatastoreSpec, Void> implements Namespaced {
  private static final long serialVersionUID = 1L;
}
