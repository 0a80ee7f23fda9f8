package io.penstock.operator.support;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.KubernetesResourceList;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.MixedOperation;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import io.javaoperatorsdk.operator.api.reconciler.Constants;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Watches one kind of resource in some namespaces. Each namespace has an informer and a store of
 * its own, since an informer drops from its store whatever its list lacks.
 */
public final class Watch<T extends HasMetadata> implements AutoCloseable {
  /** Stands for all namespaces, which then share one informer. */
  public static final String EVERYWHERE = Constants.WATCH_ALL_NAMESPACES;

  /** Told of each change, in the watch's order. It must not block. */
  public interface Listener<T> {
    /** {@code before} is null for a resource that is new to the watch. */
    void changed(@Nullable T before, T now);

    /** A resource that went unseen has only its name, labels and owners. */
    void gone(T last);
  }

  private record Part<T extends HasMetadata>(
      SharedIndexInformer<T> informer, PackedStore<T> store) {}

  private final KubernetesClient client;
  private final Class<T> type;
  private final Map<String, String> labels;
  private final Listener<T> listener;
  private final Map<String, Part<T>> parts = new ConcurrentHashMap<>();

  public Watch(
      KubernetesClient client, Class<T> type, Map<String, String> labels, Listener<T> listener) {
    this.client = client;
    this.type = type;
    this.labels = labels;
    this.listener = listener;
  }

  /**
   * Starts to watch a namespace, unless it does already. The result is complete once the namespace
   * has been listed.
   */
  public CompletableFuture<Void> cover(String namespace) {
    Part<T> old = parts.get(namespace);
    if (old != null && old.informer.isRunning()) {
      return CompletableFuture.completedFuture(null);
    }
    PackedStore<T> store = old == null ? new PackedStore<>(client, type) : old.store;
    MixedOperation<T, KubernetesResourceList<T>, Resource<T>> all = client.resources(type);
    SharedIndexInformer<T> informer =
        (namespace.equals(EVERYWHERE)
                ? all.inAnyNamespace().withLabels(labels)
                : all.inNamespace(namespace).withLabels(labels))
            .withLimit(PackedStore.PAGE)
            .runnableInformer(0)
            .itemStore(store)
            .removeNamespaceIndex();
    informer.addEventHandler(
        new ResourceEventHandler<>() {
          @Override
          public void onAdd(T now) {
            listener.changed(null, now);
          }

          @Override
          public void onUpdate(T before, T now) {
            listener.changed(before, now);
          }

          @Override
          public void onDelete(T last, boolean unseen) {
            listener.gone(last);
          }
        });
    parts.put(namespace, new Part<>(informer, store));
    return informer
        .start()
        .toCompletableFuture()
        .whenComplete(
            (listed, error) -> {
              if (error != null) {
                informer.close();
              }
            });
  }

  /** Stops watching a namespace, whose resources then count as gone. */
  public void drop(String namespace) {
    Part<T> part = parts.remove(namespace);
    if (part != null) {
      part.informer.close();
      part.store.values().forEach(listener::gone);
    }
  }

  public boolean isWatching(String namespace) {
    Part<T> part = parts.get(namespace);
    return part != null && part.informer.isRunning() && part.informer.isWatching();
  }

  public @Nullable T get(String namespace, String name) {
    return storeOf(namespace).map(store -> store.get(namespace + "/" + name)).orElse(null);
  }

  public Stream<String> namesIn(String namespace) {
    return storeOf(namespace).stream().flatMap(store -> store.namesIn(namespace));
  }

  /** Unpacks one resource at a time. */
  public void forEach(Consumer<T> visit) {
    parts
        .values()
        .forEach(
            part ->
                part.store.keySet().map(part.store::get).filter(Objects::nonNull).forEach(visit));
  }

  public void forEachName(BiConsumer<String, String> visit) {
    parts.values().stream()
        .flatMap(part -> part.store.keySet())
        .map(key -> key.split("/", -1))
        .forEach(key -> visit.accept(key[0], key[1]));
  }

  @Override
  public void close() {
    parts.values().forEach(part -> part.informer.close());
  }

  private Optional<PackedStore<T>> storeOf(String namespace) {
    return Optional.ofNullable(parts.getOrDefault(namespace, parts.get(EVERYWHERE)))
        .map(Part::store);
  }
}
