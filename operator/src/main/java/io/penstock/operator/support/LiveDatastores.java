package io.penstock.operator.support;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.penstock.api.Datastore;
import io.penstock.api.DatastoreSpec;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;

/**
 * A namespace's Datastores as they are now: a job applied together with an edit must never run on
 * the old address.
 */
public record LiveDatastores(KubernetesClient client, String namespace)
    implements Function<String, Optional<DatastoreSpec>> {
  private static final Pattern NAME = Pattern.compile("[a-z0-9]([-a-z0-9.]*[a-z0-9])?");

  @Override
  public Optional<DatastoreSpec> apply(String name) {
    return Optional.of(name)
        .filter(NAME.asMatchPredicate())
        .map(
            possible ->
                client.resources(Datastore.class).inNamespace(namespace).withName(possible).get())
        .map(Datastore::getSpec);
  }
}
