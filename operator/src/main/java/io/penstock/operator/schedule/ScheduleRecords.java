package io.penstock.operator.schedule;

import com.fasterxml.jackson.core.JsonProcessingException;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.NonDeletingOperation;
import io.penstock.api.CronSyncJob;
import io.penstock.api.CronSyncJobStatus;
import io.penstock.api.resolve.Schedule;
import io.penstock.api.resolve.Wire;
import java.net.HttpURLConnection;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a copy of a schedule's status in a ConfigMap that outlives it, so that one which is deleted
 * and made anew loses no time. A schedule with no parameters needs none, as its next run makes up
 * for all.
 */
record ScheduleRecords(KubernetesClient client) {
  private static final Logger LOG = LoggerFactory.getLogger(ScheduleRecords.class);
  private static final String KEY = "status.json";

  /** What an earlier schedule of this name has left. */
  Optional<CronSyncJobStatus> read(CronSyncJob cron) {
    return Optional.of(cron)
        .filter(ScheduleRecords::needsOne)
        .map(same -> client.resource(emptyRecord(cron)).get())
        .map(record -> record.getData().get(KEY))
        .flatMap(ScheduleRecords::parse);
  }

  /** A namespace that refuses the ConfigMap still has its schedules run. */
  void write(CronSyncJob cron, CronSyncJobStatus status) {
    if (!needsOne(cron)) {
      return;
    }
    // Its unfinished jobs go with it.
    List<String> uncopied =
        Stream.concat(
                Stream.ofNullable(status.uncopied()).flatMap(List::stream),
                Stream.ofNullable(status.active())
                    .flatMap(List::stream)
                    .flatMap(name -> Schedule.timeOf(name).stream())
                    .map(Instant::toString))
            .toList();
    ConfigMap record = emptyRecord(cron);
    record.setData(
        Map.of(
            KEY,
            Wire.write(
                new CronSyncJobStatus(
                    -1,
                    null,
                    null,
                    status.schedule(),
                    status.nextScheduleTime(),
                    status.lastScheduleTime(),
                    status.lastSuccessfulTime(),
                    null,
                    uncopied,
                    null,
                    status.trigger()))));
    try {
      client.resource(record).createOr(NonDeletingOperation::update);
    } catch (KubernetesClientException e) {
      if (e.getCode() != HttpURLConnection.HTTP_FORBIDDEN) {
        throw e;
      }
      LOG.warn("the schedule's times will not outlive it: {}", e.getMessage());
    }
  }

  private static boolean needsOne(CronSyncJob cron) {
    return Timetable.hasParameters(cron.getSpec());
  }

  /** A tenant can edit the ConfigMap. */
  private static Optional<CronSyncJobStatus> parse(String json) {
    try {
      CronSyncJobStatus status = Wire.read(json, CronSyncJobStatus.class);
      Stream.concat(
              Stream.of(
                  status.nextScheduleTime(),
                  status.lastScheduleTime(),
                  status.lastSuccessfulTime()),
              Stream.ofNullable(status.uncopied()).flatMap(List::stream))
          .filter(Objects::nonNull)
          .forEach(Instant::parse);
      return Optional.of(status);
    } catch (JsonProcessingException | DateTimeParseException e) {
      LOG.warn("the record of an earlier schedule of this name cannot be read", e);
      return Optional.empty();
    }
  }

  private static ConfigMap emptyRecord(CronSyncJob cron) {
    return new ConfigMapBuilder()
        .withNewMetadata()
        .withNamespace(cron.getMetadata().getNamespace())
        .withName("penstock-schedule-" + cron.getMetadata().getName())
        .addToLabels(Schedule.LABEL, cron.getMetadata().getName())
        .endMetadata()
        .build();
  }
}
