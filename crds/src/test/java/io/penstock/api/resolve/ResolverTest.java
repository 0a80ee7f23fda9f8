package io.penstock.api.resolve;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.penstock.job.Job;
import io.penstock.job.Location;
import io.penstock.job.Mode;
import io.penstock.job.Output;
import io.penstock.job.RateLimits;
import io.penstock.job.TlsMode;
import java.io.IOException;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ResolverTest {

  @Test
  void defaultsAreSafe() {
    Job job = Specs.resolve("");
    assertThat(job.channel())
        .isEqualTo(new Job.Channel(3, 3, 3, 1, RateLimits.NONE, 0L, Duration.ofMinutes(30)));
    assertThat(job.destination())
        .isEqualTo(
            new Output.Tables(
                (Location.Database) job.destination().location(),
                null,
                List.of(),
                "t",
                Mode.Insert,
                new Output.Keys(List.of(), Map.of()),
                List.of(),
                null,
                Set.of(),
                Output.Creation.PLAIN,
                new Output.UserSql(List.of(), List.of(), Duration.ofMinutes(30))));
    assertThat(((Location.Database) job.locations().get(0)).tls().mode())
        .isEqualTo(TlsMode.VerifyFull);
    assertThat(job.locations().stream().flatMap(location -> location.endpoints().stream()))
        .containsExactly("shop:3306", "[::1]:5432");
    assertThat(
            List.of(
                job.locations().get(0).common().connectRetries(),
                job.locations().get(1).common().connectRetries(),
                job.resources().milliCpu(),
                job.resources().memoryMb()))
        .containsExactly(4, 1, 1000, 512);
  }

  @Test
  void theNearerSettingWins() {
    ClusterDefaults chart =
        new ClusterDefaults(4, 1000L, "500m", "1Gi", "8", "32Gi", null, null, null);
    Job inherits =
        Specs.resolve("channel: {concurrency: 9, distributed: true, sqlTimeoutMinutes: 5}", chart);
    assertThat(
            List.of(
                inherits.channel().threadsPerWorker(),
                sqlTimeoutMinutes(inherits),
                inherits.resources().milliCpu(),
                inherits.resources().memoryMb()))
        .containsExactly(4, 5, 500, 1024);
    assertThat(inherits.channel().rates().bytesPerThread()).isEqualTo(1000);

    Job overrides =
        Specs.resolve(
            """
            destination: {datastore: warehouse, sqlTimeoutMinutes: 60}
            channel: {sqlTimeoutMinutes: 5, connectRetries: {source: 0}, timeZone: America/New York, throttle: {bytesPerThread: 5000}}
            worker: {cpu: 6, memory: 20Gi}
            """,
            chart);
    assertThat(
            List.of(
                sqlTimeoutMinutes(overrides),
                overrides.locations().get(0).common().connectRetries(),
                overrides.resources().milliCpu()))
        .containsExactly(60, 0, 6000);
    assertThat(overrides.channel().rates().bytesPerThread()).isEqualTo(5000);
    assertThat(overrides.locations().get(0).common().timeZone().getId())
        .isEqualTo("America/New_York");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          channel: {concurrency: 0}                                  | between 1 and 256
          channel: {concurrency: 7, distributed: true}               | at least 8
          channel: {minConcurrency: 4}                               | between 1 and 3
          channel: {throttle: {mbps: 0.5}}                           | throttle.mbps
          channel: {throttle: {windows: [{from: "8", to: "9:00", mbps: 1}]}} | such as "08:00"
          channel: {noTrafficTimeoutMinutes: 4}                      | between 5 and 2880
          channel: {sqlTimeoutMinutes: 2881}                         | between 1 and 2880
          channel: {connectRetries: {source: 11}}                    | between 0 and 10
          channel: {errorLimit: {records: 1, unlimited: true}}       | either records or unlimited
          channel: {timeZone: Mars/Olympus}                          | no time zone
          worker: {cpu: "4.5"}                                       | worker.maxCpu
          worker: {cpu: "0"}                                         | above 0
          worker: {memory: 17Gi}                                     | worker.maxMemory
          worker: {memory: 500M}                                     | whole MB
          columns: [{name: a, from: b, value: c}]                    | at most one
          columns: [{name: a}, {name: a}]                            | twice
          source: {datastore: shop}                                  | exactly one of table, query
          source: {datastore: shop, query: SELECT 1}                 | spec.destination.table
          source: {datastore: nowhere, table: t}                     | Datastore "nowhere" was not found
          destination: {datastore: shop}                             | the same table
          destination: {datastore: warehouse, overwriteWhere: x}     | needs mode Overwrite
          channel: {writers: 2}                                      | needs spec.source.changes
          """)
  void aBadSpecIsRefusedByName(String spec, String message) {
    assertThatThrownBy(() -> Specs.resolve(spec))
        .isInstanceOf(InvalidSpecException.class)
        .hasMessageContaining(message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          table: t                           | channel: {writers: 33}                            | between 1 and 32
          table: t, where: x                 |                                                   | copy all rows
          table: t, consistency: PerSlice    |                                                   | at one moment
          table: t, incremental: {column: c} |                                                   | remove one of the two
          query: SELECT 1                    | destination: {datastore: warehouse, table: t}     | name a table
          table: t                           | columns: [{name: a, expression: b}]               | an expression
          table: t                           | destination: {datastore: warehouse, preSql: [x]}  | preSql or postSql
          table: t                           | destination: {datastore: warehouse, mode: Ignore} | mode Ignore
          """)
  void aStreamRefusesWhatItCannotHonour(String source, String rest, String message) {
    aBadSpecIsRefusedByName(
        "source: {datastore: shop, changes: {}, " + source + "}\n" + Objects.toString(rest, ""),
        message);
  }

  @Test
  void aFilteredOverwriteMustSayWhatItReplaces() {
    assertThatThrownBy(
            () ->
                Specs.resolve(
                    "source: {datastore: shop, table: t, where: x}\n"
                        + "destination: {datastore: warehouse, mode: Overwrite}"))
        .hasMessageContaining("overwriteWhere");
  }

  @Test
  void onlyWhatIsCopiedGoesIntoTheFingerprint() {
    String plain = Specs.resolve("").fingerprint();
    assertThat(plain)
        .as("ledgers store it, so it must never change")
        .isEqualTo("2868ef312ade3d6f9c2fd42f291288aa");
    assertThat(
            Specs.resolve(
                    "channel: {concurrency: 9}\n"
                        + "worker: {cpu: 2}\n"
                        + "destination: {datastore: warehouse, postSql: [x]}")
                .fingerprint())
        .isEqualTo(plain);
    assertThat(
            Stream.of(
                    "source: {datastore: shop, table: t, where: x}",
                    "columns: [{name: a}]",
                    "destination: {datastore: warehouse, mode: Upsert}")
                .map(spec -> Specs.resolve(spec).fingerprint()))
        .doesNotContain(plain)
        .doesNotHaveDuplicates();
  }

  @Test
  void aResolvedJobSurvivesTheTripToItsWorker() throws IOException {
    Job job =
        Specs.resolve(
            "columns: [{name: a, value: 1}]\n"
                + "channel: {throttle: {windows: [{days: [Sun], from: '8:00', to: '24:00', mbps:"
                + " 2}]}}");
    assertThat(job.channel().rates().windows())
        .containsExactly(
            new RateLimits.Window(
                List.of(DayOfWeek.SUNDAY), 480, 1440, ZoneId.of("UTC"), 2 * RateLimits.MB));
    assertThat(Wire.read(Wire.write(job), Job.class)).isEqualTo(job);
  }

  private static int sqlTimeoutMinutes(Job job) {
    return (int) ((Output.Tables) job.destination()).sql().timeout().toMinutes();
  }
}
