package io.penstock.api.resolve;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.penstock.api.CronSyncJobSpec;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ScheduleTest {
  private static final ZonedDateTime PLANNED =
      ZonedDateTime.parse("2024-03-01T00:30+08:00[Asia/Shanghai]");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          $bizdate                        | 20240229
          ${bdp.system.bizdate}           | 20240229
          $cyctime                        | 20240301003000
          ${bdp.system.cyctime}           | 20240301003000
          $gmtdate $bizmonth              | 20240301 202402
          ${yyyy-mm-dd}                   | 2024-02-29
          ${yyyy-mm-dd-1}                 | 2024-02-28
          ${yyyymmdd-7*2}                 | 20240215
          ${yyyymm-1} ${yyyy-1} ${yy+1}   | 202401 2023 25
          $[yyyymmdd-1] $[yyyymmdd+7*1]   | 20240229 20240308
          $[yyyymm-1]                     | 202402
          $[yyyymmddhh24miss-1/24]        | 20240229233000
          $[hh24miss-15/24/60]            | 001500
          $[yyyy/mm/dd hh24:mi-1-1/24]    | 2024/02/28 23:30
          $[add_months(yyyymmdd,-1)]      | 20240201
          $[add_months(yyyymmdd, -12*1)]  | 20230301
          $[add_months(yyyy-mm-dd,-1)-1]  | 2024-01-31
          dt=${yyyy-mm}-01 costs $$5      | dt=2024-02-01 costs $5
          """)
  void anExpressionMeansWhatItDoesInDataWorks(String expression, String expected) {
    assertThat(ScheduleParameters.evaluate("p", expression, PLANNED)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          $jobid                    | no scheduling expression
          $[yyyymmdd                | no scheduling expression
          ${}                       | no scheduling expression
          ${bizdate}                | the tokens are
          $[yyyyMMdd]               | in lower case
          $[yyyymmdd - 1]           | with no spaces
          $[yyyymmdd-0.5]           | an offset such as
          $[yyyymmdd-1234567]       | an offset such as
          $[hh24:mm]                | minutes are mi
          ${yyyymmddhh24}           | write $[...]
          ${yyyy-mm-01}             | leading zero
          ${yyyymmdd-1/24}          | no whole number
          $[hh24-1/7]               | no whole number of seconds
          $[hh24-1/0]               | divides by zero
          $[yyyy+999999*999999*99]  | too large
          """)
  void aDoubtfulExpressionIsRefused(String expression, String message) {
    assertThatThrownBy(() -> ScheduleParameters.evaluate("p", expression, PLANNED))
        .isInstanceOf(InvalidSpecException.class)
        .hasMessageContaining("spec.parameters.p")
        .hasMessageContaining(message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          30 2 * * *       | 2026-03-07T12:00 | 03-08T03:00-04:00 03-09T02:30-04:00
          */30 * * * *     | 2026-03-08T01:10 | 03-08T01:30-05:00 03-08T03:00-04:00 03-08T03:30-04:00
          30 1 * * *       | 2026-10-31T12:00 | 11-01T01:30-04:00 11-02T01:30-05:00
          @hourly          | 2026-11-01T00:10 | 11-01T01:00-04:00 11-01T01:00-05:00 11-01T02:00-05:00
          0 0 13 * fri     | 2026-04-04T00:00 | 04-10T00:00-04:00 04-13T00:00-04:00 04-17T00:00-04:00
          0 9 ? * 1-5      | 2026-01-02T10:00 | 01-05T09:00-05:00 01-06T09:00-05:00
          0 9 * * 5-7      | 2026-01-02T10:00 | 01-03T09:00-05:00 01-04T09:00-05:00 01-09T09:00-05:00
          0 9 * * sun-tue  | 2026-01-02T10:00 | 01-04T09:00-05:00 01-05T09:00-05:00 01-06T09:00-05:00 01-11T09:00-05:00
          0 0 31 * *       | 2026-01-31T00:00 | 03-31T00:00-04:00 05-31T00:00-04:00
          0 0 29 FEB *     | 2026-01-31T00:00 | 02-29T00:00-05:00
          @weekly          | 2026-01-01T00:00 | 01-04T00:00-05:00
          """)
  void timesFollowTheZonesClocks(String cron, String after, String expected) {
    Schedule schedule = schedule("schedule: '" + cron + "', timeZone: America/New_York");
    Instant start = LocalDateTime.parse(after).atZone(schedule.zone()).toInstant();
    assertThat(
            Stream.iterate(schedule.after(start), schedule::after)
                .limit(expected.split(" ", -1).length)
                .map(
                    time -> time.atZone(schedule.zone()).toOffsetDateTime().toString().substring(5))
                .collect(joining(" ")))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(strings = {"America/New_York", "Europe/Berlin", "America/Santiago", "Asia/Kolkata"})
  void aYearOfRunsNamesEachDayAndEachHourOnce(String zone) {
    Map.of("0 0 * * *", "$bizdate", "30 2 * * *", "$bizdate", "0 * * * *", "$[yyyymmddhh24-1/24]")
        .forEach(
            (cron, expression) -> {
              Schedule schedule =
                  schedule(
                      "schedule: '"
                          + cron
                          + "', timeZone: "
                          + zone
                          + ", parameters: {p: '"
                          + expression
                          + "'}");
              ZonedDateTime start = LocalDate.of(2026, 1, 1).atStartOfDay(schedule.zone());
              boolean hourly = expression.contains("hh");
              DateTimeFormatter partition =
                  DateTimeFormatter.ofPattern(hourly ? "uuuuMMddHH" : "uuuuMMdd", Locale.ROOT);
              Instant end = start.plusYears(1).toInstant().minusSeconds(1);
              List<String> partitions =
                  Stream.iterate(
                          start, time -> time.toInstant().isBefore(end), time -> time.plusHours(1))
                      .map(
                          time ->
                              partition.format(
                                  hourly ? time.minusHours(1) : time.toLocalDate().minusDays(1)))
                      .distinct()
                      .toList();
              assertThat(
                      schedule
                          .between(start.toInstant(), end)
                          .map(time -> schedule.at(time).spec().parameters().get("p"))
                          .toList())
                  .isEqualTo(partitions);
            });
  }

  @Test
  void aRunIsNamedAfterItsTime() {
    Schedule.Run run =
        schedule("schedule: '@daily', timeZone: Asia/Shanghai, parameters: {day: $bizdate}")
            .at(PLANNED.toInstant());
    assertThat(run.name()).isEqualTo("nightly-20240229-1630");
    assertThat(run.spec().runKey()).isEqualTo("2024-02-29T16:30:00Z");
    assertThat(run.spec().parameters()).isEqualTo(Map.of("day", "20240229", "region", "eu"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          schedule: '0 0 2 * * *'                          | minute, hour, day, month and weekday
          schedule: 'TZ=UTC 0 2 * * *'                     | spec.timeZone
          schedule: '61 * * * *'                           | cannot be read
          schedule: '*/0 * * * *'                          | cannot be read
          schedule: '@every 5m'                            | cannot be read
          schedule: '0 0 30 2 *'                           | never comes
          schedule: '@daily', timeZone: CEST               | no time zone
          schedule: '@daily', failedJobsHistoryLimit: -1   | between 0 and 1000
          """)
  void aBadScheduleIsRefusedByName(String spec, String message) {
    assertThatThrownBy(() -> schedule(spec))
        .isInstanceOf(InvalidSpecException.class)
        .hasMessageContaining(message);
  }

  private static Schedule schedule(String fields) {
    return new Schedule(
        "nightly",
        new KubernetesSerialization()
            .unmarshal(
                "---\n{" + fields + ", jobTemplate: {spec: {parameters: {day: x, region: eu}}}}",
                CronSyncJobSpec.class));
  }
}
