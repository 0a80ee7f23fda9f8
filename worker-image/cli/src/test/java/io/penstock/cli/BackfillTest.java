package io.penstock.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.Database;
import io.penstock.testing.Product;
import io.penstock.testing.SharedServers;
import io.penstock.testing.harness.CommandRunner;
import io.penstock.testing.harness.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BackfillTest {
  private static final CommandRunner COMMAND = Penstock::execute;
  private static final String NIGHTLY =
      """
      apiVersion: penstock.io/v1alpha1
      kind: CronSyncJob
      metadata: {name: nightly}
      spec:
        schedule: 30 2 * * *
        timeZone: Asia/Shanghai
        parameters: {day: $bizdate}
        jobTemplate:
          metadata: {labels: {tier: "1e3", paid: "y"}}
          spec:
            source: {datastore: db, table: a, where: "day = ${day}"}
            destination: {datastore: db, table: b}
      """;

  @TempDir Path folder;

  @Test
  void printedJobsCopyEachDayOnceUnlessAskedAgain() throws IOException {
    try (Database database = SharedServers.of(Product.POSTGRES).createDatabase()) {
      database.execute(
          "CREATE TABLE a (day int)",
          "CREATE TABLE b (day int)",
          "INSERT INTO a SELECT 20240100 + n FROM " + database.series(9));
      String datastore =
          Files.writeString(folder.resolve("db.yaml"), database.manifest("db")).toString();
      String jobs = backfill("--from", "2024-01-03", "--to", "2024-01-05").succeeded().out();
      assertThat(jobs)
          .contains(
              "name: nightly-20240102-1830", "day: \"20240104\"", "tier: \"1e3\"", "paid: \"y\"")
          .doesNotContain("namespace");
      String again =
          backfill("--from", "2024-01-02T18:30:00Z", "--to", "2024-01-03T02:30", "--run-key", "fix")
              .succeeded()
              .out();
      List<Long> rows = new ArrayList<>();
      for (String manifest : List.of(jobs, jobs, again)) {
        COMMAND
            .run(
                "run",
                "-f",
                datastore,
                "-f",
                Files.writeString(folder.resolve("jobs.yaml"), manifest).toString())
            .succeeded();
        rows.add(database.count("b WHERE day BETWEEN 20240102 AND 20240104"));
      }
      assertThat(rows).containsExactly(3L, 3L, 4L);
      assertThat(database.rows("SELECT day FROM b ORDER BY 1"))
          .containsExactly("20240102", "20240102", "20240103", "20240104");
    }
  }

  @Test
  void aParameterOfTheCommandLineIsAnExpressionToo() throws IOException {
    assertThat(
            backfill("--from", "2024-01-03", "--to", "2024-01-03", "-p", "day=$[yyyymmdd]")
                .succeeded()
                .out())
        .contains("day: \"20240103\"");
  }

  @Test
  void timesThatHaveNotComeAreLeftToTheSchedule() throws IOException {
    Result result =
        backfill(
                "--from",
                LocalDate.now(ZoneOffset.UTC).minusDays(3).toString(),
                "--to",
                "2999-01-01",
                "-n",
                "shop")
            .succeeded();
    assertThat(result.out().lines().filter(line -> line.equals("  namespace: shop")).count())
        .isBetween(3L, 5L);
    assertThat(result.err()).contains("have not come yet");
  }

  @ParameterizedTest
  @CsvSource({
    "01/02/2024, 2024-01-05, such as 2026-01-31",
    "2024-02-30, 2024-03-05, such as 2026-01-31",
    "2024-01-05, 2024-01-03, later than --to",
    "2024-01-03T03:00, 2024-01-03, no past time",
    "1900-01-01, 2024-01-03, more than 10000"
  })
  void aBadRangeIsRefused(String from, String to, String message) throws IOException {
    Result result = backfill("--from", from, "--to", to);
    assertThat(result.exitStatus()).isEqualTo(2);
    assertThat(result.err()).contains(message);
    assertThat(result.out()).isEmpty();
  }

  @Test
  void validateChecksTheTemplateWithItsParameters() throws IOException {
    Path file = Files.writeString(folder.resolve("typo.yaml"), NIGHTLY.replace("${day}", "${dya}"));
    assertThat(COMMAND.run("validate", "-f", file.toString()).err())
        .contains("CronSyncJob \"nightly\"", "${dya}, which is not defined");
  }

  private Result backfill(String... options) throws IOException {
    return COMMAND.run(
        Stream.concat(
                Stream.of(
                    "backfill",
                    "-f",
                    Files.writeString(folder.resolve("cron.yaml"), NIGHTLY).toString()),
                Stream.of(options))
            .toArray(String[]::new));
  }
}
