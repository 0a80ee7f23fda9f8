package io.penstock.databases.read;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TimeScaleTest {
  private final MarkScale.TimeScale berlin =
      new MarkScale.TimeScale(
          false,
          Duration.ofMinutes(5),
          ZoneId.of("Europe/Berlin"),
          true,
          Instant.parse("2026-06-01T10:00:00Z"));

  @ParameterizedTest
  @CsvSource({
    "2026-06-01 10:02:00, 2026-06-01 09:57:00",
    "2026-03-29 03:02:00, 2026-03-29 01:57:00",
    "2026-10-25 02:50:00, 2026-10-25 01:55:00"
  })
  void theLookbackReachesAcrossAChangeOfTheClocks(String mark, String start) {
    assertThat(berlin.lookBack(mark)).isEqualTo(start);
  }

  @Test
  void onlyATimeThatHasComeIsAMark() {
    assertThat(berlin.markOf(List.of("2026-06-01 11:59:00"), List::of))
        .contains("2026-06-01 11:59:00");
    assertThat(berlin.markOf(List.of("infinity"), List::of)).contains("2026-06-01 12:00:00");
    assertThat(berlin.markOf(List.of("2999-01-01"), limit -> List.of("0000-00-00"))).isEmpty();
  }
}
