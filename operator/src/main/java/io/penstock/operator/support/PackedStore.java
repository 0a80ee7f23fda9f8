package io.penstock.operator.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.informers.cache.Cache;
import io.fabric8.kubernetes.client.informers.cache.ItemStore;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.Stream;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;
import org.jspecify.annotations.Nullable;

/**
 * An informer's cache that keeps each resource as compressed JSON, in about a tenth of the memory
 * of its objects.
 */
final class PackedStore<T extends HasMetadata> implements ItemStore<T> {
  /** How many resources a list asks for at a time. */
  static final long PAGE = 250;

  private final NavigableMap<String, byte[]> packed = new ConcurrentSkipListMap<>();
  private final KubernetesSerialization json;
  private final Class<T> type;

  PackedStore(KubernetesClient client, Class<T> type) {
    this.json = client.getKubernetesSerialization();
    this.type = type;
  }

  Stream<String> namesIn(String namespace) {
    return packed.subMap(namespace + "/", namespace + "0").keySet().stream()
        .map(key -> key.substring(namespace.length() + 1));
  }

  @Override
  public String getKey(T resource) {
    return Cache.metaNamespaceKeyFunc(resource);
  }

  @Override
  public @Nullable T put(String key, T resource) {
    resource.getMetadata().setManagedFields(List.of());
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream out = new DeflaterOutputStream(bytes)) {
      out.write(json.asJson(resource).getBytes(UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return unpack(packed.put(key, bytes.toByteArray()));
  }

  @Override
  public @Nullable T remove(String key) {
    return unpack(packed.remove(key));
  }

  @Override
  public @Nullable T get(String key) {
    return unpack(packed.get(key));
  }

  @Override
  public Stream<String> keySet() {
    return packed.keySet().stream();
  }

  /**
   * Only their names, labels and owners. After each list the informer collects all of them, to find
   * those that have gone.
   */
  @Override
  public Stream<T> values() {
    return packed.values().stream()
        .map(
            bytes -> {
              ObjectMeta whole = requireNonNull(unpack(bytes)).getMetadata();
              T outline = json.unmarshal("{}", type);
              outline.setMetadata(
                  new ObjectMetaBuilder()
                      .withNamespace(whole.getNamespace())
                      .withName(whole.getName())
                      .withLabels(whole.getLabels())
                      .withOwnerReferences(whole.getOwnerReferences())
                      .build());
              return outline;
            });
  }

  @Override
  public int size() {
    return packed.size();
  }

  /**
   * Otherwise the informer unpacks all resources at once after its first list, in place of passing
   * them on page by page.
   */
  @Override
  public boolean isFullState() {
    return false;
  }

  private @Nullable T unpack(byte @Nullable [] bytes) {
    if (bytes == null) {
      return null;
    }
    try (InputStream in = new InflaterInputStream(new ByteArrayInputStream(bytes))) {
      return json.unmarshal(new String(in.readAllBytes(), UTF_8), type);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
