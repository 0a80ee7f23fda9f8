package io.penstock.testing.contract;

import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.ServerAddress;
import io.penstock.testing.harness.CommandProcess;
import io.penstock.testing.harness.CommandRunner;
import io.penstock.testing.harness.Result;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A stream's tables change, come and go. */
public abstract class EvolutionContract extends StreamContract {
  private static final String LOADED = "loaded";

  protected EvolutionContract(CommandRunner command, ServerAddress from, ServerAddress to) {
    super(command, from, to);
  }

  @BeforeEach
  void startTheStream() {
    both(
        "CREATE TABLE t (id int PRIMARY KEY, n int, v varchar(3))",
        "CREATE TABLE other (id int PRIMARY KEY)");
    source.execute("INSERT INTO t VALUES (1, 1, 'a'), (2, 2, 'b')");
    catchUp().succeeded();
    source.execute("INSERT INTO t VALUES (3, 3, 'c')", "INSERT INTO other VALUES (1)");
  }

  @Test
  void aNewColumnStopsTheStreamUntilTheDestinationHasIt() {
    source.execute(
        "ALTER TABLE t ADD c int", "UPDATE t SET c = 5 WHERE id = 1", "CREATE INDEX by_n ON t (n)");

    String message = catchUp().failed("SchemaMismatch", "new column c", "Follow").text("/message");
    destination.execute(StringUtils.substringBetween(message, "destination: ", "; then retry"));

    assertThat(catchUp().succeeded().text("/message")).doesNotContain(LOADED);
    assertSameTables("t", "other");
  }

  @Test
  void followAddsAndWidensColumnsWithNoLoad() {
    source.execute(
        "ALTER TABLE t ADD c int",
        source.sql("retype", "t", "v", "varchar(300)"),
        "UPDATE t SET c = 5, v = 'much longer' WHERE id = 1");

    assertApplied(catchUp(FOLLOW), 2, 1, 0);

    assertSameTables("t", "other");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ALTER TABLE t ADD c int DEFAULT 7",
        "ALTER TABLE t ADD c int DEFAULT 7; ALTER TABLE t ALTER c DROP DEFAULT",
        "ALTER TABLE t DROP COLUMN n; ALTER TABLE t ADD n int",
        "DROP TABLE t; CREATE TABLE t (id int PRIMARY KEY, n int, v varchar(3))",
        "CREATE TABLE ghost (id int PRIMARY KEY, n int, v varchar(3)); INSERT INTO ghost VALUES (8,"
            + " 8, 'g'); ALTER TABLE t RENAME TO old; ALTER TABLE ghost RENAME TO t; DROP TABLE old"
      })
  void whatChangesRowsWithoutLoggingThemStopsTheStreamOrLoadsTheTableAgain(String statements) {
    source.execute(statements.split("; ", -1)).execute("INSERT INTO t (id) VALUES (4)");

    catchUp().failed("SchemaMismatch", "onSchemaChange to Follow");
    assertThat(catchUp(FOLLOW).succeeded().text("/message")).contains(LOADED);
    source.execute("UPDATE t SET v = 'z'");
    catchUp().succeeded();

    String query =
        "SELECT " + (statements.contains("ADD c") ? "c" : "n") + ", id, v FROM t ORDER BY id";
    assertThat(destination.rows(query)).isEqualTo(source.rows(query));
    assertSameTables("other");
  }

  @Test
  void aRenamedKeyIsLeftToTheUserWhoMayAlsoDropTheTable() {
    source.execute("ALTER TABLE t RENAME COLUMN id TO code");
    catchUp(FOLLOW).failed("SchemaMismatch", "lost the column id", "rename or drop");
    destination.execute("ALTER TABLE t RENAME COLUMN id TO code");
    catchUp(FOLLOW).succeeded();
    assertSameTables("t");

    destination.execute("DROP TABLE t");
    catchUp(FOLLOW, "destination.createTable: true").succeeded();
    assertSameTables("t", "other");
  }

  @Test
  void aColumnOfAnotherTypeIsFollowed() {
    source.execute(
        source.sql("retype", "t", "n", "varchar(9)"), "UPDATE t SET n = 'text' WHERE id = 1");

    catchUp(FOLLOW).succeeded();

    assertSameTables("t");
  }

  @Test
  void aDroppedTableStopsTheStreamAndAnExcludedOneLeavesIt() {
    catchUp("source.tables: {exclude: [other]}").succeeded();
    assertThat(destination.count("other")).isZero();
    catchUp().succeeded();
    assertSameTables("other");

    source.execute("DROP TABLE other");
    catchUp().failed("SchemaMismatch", "dropped or renamed");
    catchUp(FOLLOW).succeeded();
    assertThat(destination.count("other")).isOne();
  }

  @Test
  void aRunningJobTakesANewTableAndANewColumnAndStopsWhenAsked() {
    try (CommandProcess job = follow(FOLLOW, "destination.createTable: true")) {
      awaitSameTables("t", "other");
      source.execute(
          "CREATE TABLE fresh (id int PRIMARY KEY)",
          "INSERT INTO fresh VALUES (1)",
          "ALTER TABLE t ADD c int",
          "UPDATE t SET c = id");
      awaitSameTables("t", "fresh");
      source.execute("INSERT INTO fresh VALUES (2)");
      awaitSameTables("fresh");

      job.signal("TERM");
      Result stopped = job.await();
      assertThat(stopped.text("/reason")).isEqualTo("Stopped");
      assertThat(stopped.err()).contains("stopped; run the same command").doesNotContain("Failed");
    }
  }
}
