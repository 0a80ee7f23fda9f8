package io.penstock.testing.contract;

import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.ServerAddress;
import io.penstock.testing.harness.CommandRunner;
import io.penstock.testing.harness.Result;
import io.penstock.testing.harness.Route;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Comparing a source on this server with its copy in PostgreSQL, or the other way round. */
public abstract class VerificationContract extends RouteContract {
  protected VerificationContract(CommandRunner command, ServerAddress from, ServerAddress to) {
    super(command, from, to);
  }

  @ParameterizedTest
  @CsvSource({"bigint, PRIMARY KEY", "varchar(9), PRIMARY KEY", "bigint, NOT NULL"})
  void oneChangedDigitOneMissingRowAndOneExtraAreNarrowedToTheirKeys(String type, String key) {
    source.execute(
        "CREATE TABLE a (id " + type + " PRIMARY KEY, amount decimal(12,2))",
        "INSERT INTO a SELECT n, n * 1.5 FROM " + source.series(2000));
    destination.execute("CREATE TABLE b (id " + type + " " + key + ", amount decimal(14,4))");
    route.run("verify: Checksum").succeeded();
    assertSameRows("id", "CAST(amount AS decimal(14,4))");
    assertThat(route.command("verify").succeeded().out())
        .contains("matches its source's 2000 rows");
    destination.execute("UPDATE b SET amount = amount + 0.0001 WHERE id = '1234'");
    route.command("verify", "verify: Count").succeeded();
    destination.execute("DELETE FROM b WHERE id = '77'", "INSERT INTO b VALUES ('5000', 1)");
    Result result = route.command("verify");
    assertThat(result.exitStatus()).isOne();
    assertThat(result.out())
        .contains("1 missing, 1 changed, 1 extra", "missing: id = 77 (", "extra: id = 5000 (")
        .containsPattern("changed: id = 1234 \\(.*a with id from .* up to ");
    assertThat(route.command("verify", "verify: Count").out())
        .contains("1 missing, 0 changed, 1 extra");
  }

  @Test
  void aRunFailsOnADifferenceAndNamesItsRangeButNoValue() {
    sourceOf(500);
    destination.execute("CREATE TABLE b (id bigint PRIMARY KEY, v text)");
    String[] job = {
      "runKey: once",
      "verify: Checksum",
      "destination.postSql: [\"UPDATE b SET v = 'marker' WHERE id = 250\"]"
    };
    assertThat(
            route.run(job).failed("VerificationFailed", "1 changed", "a with id from").toString())
        .doesNotContain("marker", "v250");
    destination.execute("UPDATE b SET v = 'v250' WHERE id = 250");
    route.run(job).succeeded().counted(500, 0, 0);
    assertSameRows("id", "v");
  }

  @ParameterizedTest
  @CsvSource({"Insert, 2, 0", "Ignore, 1, 1", "Upsert, 1, 0"})
  void dirtyRowsConversionsAndTheModeAreAllowedFor(String mode, int dirty, int skipped) {
    source.execute(
        "CREATE TABLE a (id int PRIMARY KEY, n decimal(9,3), v text)",
        "INSERT INTO a VALUES (1, 1.005, 'a'), (2, 2, 'too long'), (3, 3, 'c'), (4, 4, 'd')");
    destination.execute(
        "CREATE TABLE b (id int PRIMARY KEY, n decimal(9,2), v varchar(3))",
        "INSERT INTO b VALUES (3, 0, 'old'), (9, 0, 'own')");
    String[] job = {
      "destination.mode: " + mode,
      "conversions.excessPrecision: Round",
      "channel.errorLimit.records: 2",
      "verify: Checksum"
    };
    route.run(job).succeeded().counted(4 - dirty - skipped, dirty, skipped);
    assertThat(destinationRows())
        .containsExactly(
            "1|1.01|a",
            mode.equals("Upsert") ? "3|3.00|c" : "3|0.00|old",
            "4|4.00|d",
            "9|0.00|own");
    route.command("verify", job).succeeded();
    destination.execute("DELETE FROM b WHERE id = 4");
    assertThat(route.command("verify", job).out()).contains("1 missing, 0 changed", "id = 4");
  }

  @Test
  void rowsOfOneConflictKeyMayLieInDifferentSlices() {
    sourceOf(500);
    source.execute("UPDATE a SET v = 'v1' WHERE id = 500");
    destination.execute("CREATE TABLE b (id bigint PRIMARY KEY, v varchar(9) NOT NULL UNIQUE)");
    String[] job = {
      "destination.mode: Ignore",
      "destination.keys: [v]",
      "verify: Checksum",
      "channel.concurrency: 1"
    };
    route.run(job).succeeded().counted(499, 0, 1);
    assertSameRowsWhere("id < 500", "id", "v");
    destination.execute("UPDATE b SET id = 777 WHERE id = 7");
    assertThat(route.command("verify", job).out()).contains("0 missing, 1 changed");
  }

  @Test
  void rowsWithoutAnyKeyAreComparedAsAWhole() {
    source.execute("CREATE TABLE a (v text)", "INSERT INTO a VALUES ('x'), ('x'), (''), (NULL)");
    destination.execute("CREATE TABLE b (v text)");
    route.run("verify: Count").succeeded();
    assertThat(destinationRows()).containsExactlyInAnyOrder("x", "x", "", "NULL");
    destination.execute("UPDATE b SET v = 'x' WHERE v IS NULL");
    assertThat(route.command("verify").out()).contains("1 missing, 0 changed, 1 extra");
  }

  @Test
  void theCommandAfterAFailedVerificationCopiesAgain() {
    source.execute(
        "CREATE TABLE few (id int PRIMARY KEY, v text)",
        "INSERT INTO few VALUES (1, 'a'), (2, 'b')");
    destination.execute("CREATE TABLE copied (id int PRIMARY KEY, v text)");
    String[] job = {
      "source.table: few",
      "destination.table: copied",
      "destination.mode: Upsert",
      "verify: Checksum"
    };
    String key =
        route
            .run(
                Route.and(
                    job,
                    "destination.postSql: "
                        + Route.listed("UPDATE copied SET v = 'x' WHERE id = 2")))
            .failed("VerificationFailed")
            .text("/runKey");
    route.run(Route.and(job, "runKey: " + Route.quoted(key))).failed("VerificationFailed");
    route.run(job).succeeded().counted(2, 0, 0);
    assertThat(destination.rows("SELECT * FROM copied ORDER BY 1")).containsExactly("1|a", "2|b");
  }
}
