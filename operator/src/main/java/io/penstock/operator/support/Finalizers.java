package io.penstock.operator.support;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.penstock.api.resolve.Wire;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Patches the metadata alone, since writing a spec back would add defaults that GitOps sees as
 * drift.
 */
public final class Finalizers {
  private Finalizers() {}

  /** It holds only if the resource is as it was read. */
  public static <T extends HasMetadata> T set(
      KubernetesClient client, T resource, String finalizer, boolean wanted) {
    if (resource.hasFinalizer(finalizer) == wanted) {
      return resource;
    }
    List<String> finalizers =
        Stream.concat(
                resource.getFinalizers().stream().filter(name -> !name.equals(finalizer)),
                wanted ? Stream.of(finalizer) : Stream.empty())
            .toList();
    List<Map<String, Object>> patch =
        List.of(
            Map.of(
                "op",
                "replace",
                "path",
                "/metadata/resourceVersion",
                "value",
                resource.getMetadata().getResourceVersion()),
            Map.of("op", "add", "path", "/metadata/finalizers", "value", finalizers));
    return requireNonNullElse(
        client.resource(resource).patch(PatchContext.of(PatchType.JSON), Wire.write(patch)),
        resource);
  }
}
