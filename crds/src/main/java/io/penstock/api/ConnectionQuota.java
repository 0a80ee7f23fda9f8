package io.penstock.api;

import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Categories;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Plural;
import io.fabric8.kubernetes.model.annotation.Version;

/** A database server's budget of connections. */
@Group("penstock.io")
@Version("v1alpha1")
@Plural("connectionquotas")
@Categories("penstock")
public final class ConnectionQuota
    extends CustomResource<ConnectionQuotaSpec, ConnectionQuotaStatus> {
  private static final long serialVersionUID = 1L;
}
