package io.penstock.operator.support;

import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.EventBuilder;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectReferenceBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** Records Kubernetes Events. One that is lost never fails a reconcile. */
public record Events(KubernetesClient client, InstantSource clock) {
  private static final Logger LOG = LoggerFactory.getLogger(Events.class);
  private static final int LONGEST_MESSAGE = 1000;

  /** No job waits for an Event. Past this backlog, the reconcile sends its own. */
  private static final Executor SENDER =
      new ThreadPoolExecutor(
          0,
          1,
          1,
          TimeUnit.SECONDS,
          new ArrayBlockingQueue<>(1000),
          new ThreadPoolExecutor.CallerRunsPolicy());

  /** Logs a change in a resource and records it, once for each version and reason. */
  public void record(HasMetadata resource, boolean trouble, String reason, String message) {
    LOG.atLevel(trouble ? Level.WARN : Level.INFO).addKeyValue("reason", reason).log(message);
    ObjectMeta meta = resource.getMetadata();
    String now = clock.instant().truncatedTo(ChronoUnit.SECONDS).toString();
    Event event =
        new EventBuilder()
            .withNewMetadata()
            .withNamespace(meta.getNamespace())
            .withName(
                reason.toLowerCase(Locale.ROOT)
                    + "-"
                    + meta.getUid()
                    + "."
                    + meta.getResourceVersion())
            .endMetadata()
            .withInvolvedObject(
                new ObjectReferenceBuilder()
                    .withApiVersion(resource.getApiVersion())
                    .withKind(resource.getKind())
                    .withNamespace(meta.getNamespace())
                    .withName(meta.getName())
                    .withUid(meta.getUid())
                    .build())
            .withType(trouble ? "Warning" : "Normal")
            .withReason(reason)
            .withMessage(message.substring(0, Math.min(LONGEST_MESSAGE, message.length())))
            .withFirstTimestamp(now)
            .withLastTimestamp(now)
            .withCount(1)
            .withNewSource()
            .withComponent("penstock")
            .endSource()
            .build();
    SENDER.execute(() -> send(event));
  }

  private void send(Event event) {
    try {
      client.resource(event).create();
    } catch (KubernetesClientException e) {
      LOG.debug("the Event was refused: {}", e.getMessage());
    }
  }
}
