package io.penstock.operator;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.AbstractEventSource;
import java.util.Set;

/** Lets admission start a reconcile. */
public final class Wakeups<P extends HasMetadata> extends AbstractEventSource<Void, P> {

  Wakeups() {
    super(Void.class, "wakeups");
  }

  public void wake(ResourceID resource) {
    if (getEventHandler() != null) {
      getEventHandler()
          .handleEvent(new io.javaoperatorsdk.operator.processing.event.Event(resource));
    }
  }

  @Override
  public Set<Void> getSecondaryResources(P primary) {
    return Set.of();
  }
}
