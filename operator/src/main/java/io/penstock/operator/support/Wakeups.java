package io.penstock.operator.support;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.javaoperatorsdk.operator.processing.event.Event;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.AbstractEventSource;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/** Starts a reconcile that no event would. */
public final class Wakeups<P extends HasMetadata> extends AbstractEventSource<Void, P> {

  private final Set<ResourceID> pending = ConcurrentHashMap.newKeySet();

  public Wakeups() {
    super(Void.class, "wakeups");
  }

  public void wake(ResourceID resource) {
    if (getEventHandler() != null) {
      getEventHandler().handleEvent(new Event(resource));
    }
  }

  /**
   * For what is only shown: it then neither competes with starting a job, nor shows what is over at
   * once.
   */
  public void wakeSoon(ResourceID resource) {
    if (pending.add(resource)) {
      CompletableFuture.delayedExecutor(2, TimeUnit.SECONDS)
          .execute(
              () -> {
                pending.remove(resource);
                wake(resource);
              });
    }
  }

  /**
   * The framework drops what happens during a deletion's pass, such as the same name being created
   * again.
   */
  public void wakeAfterDeletion(ResourceID resource) {
    pending.remove(resource);
    wakeSoon(resource);
  }

  @Override
  public Set<Void> getSecondaryResources(P primary) {
    return Set.of();
  }
}
