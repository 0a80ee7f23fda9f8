package io.penstock.operator;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.javaoperatorsdk.operator.processing.event.Event;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.AbstractEventSource;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Lets admission start a reconcile. */
public final class Wakeups<P extends HasMetadata> extends AbstractEventSource<Void, P> {

  Wakeups() {
    super(Void.class, "wakeups");
  }

  public void wake(ResourceID resource) {
    if (getEventHandler() != null) {
      getEventHandler().handleEvent(new Event(resource));
    }
  }

  /**
   * The framework drops what happens during a deletion's pass, such as the same name being created
   * again.
   */
  public void wakeAfterDeletion(ResourceID resource) {
    CompletableFuture.delayedExecutor(2, TimeUnit.SECONDS).execute(() -> wake(resource));
  }

  @Override
  public Set<Void> getSecondaryResources(P primary) {
    return Set.of();
  }
}
