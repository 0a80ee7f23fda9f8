package io.penstock.testing.contract;

import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.Database;
import io.penstock.testing.Product;
import io.penstock.testing.ServerAddress;
import io.penstock.testing.SharedServers;
import io.penstock.testing.harness.CommandRunner;
import io.penstock.testing.harness.Result;
import io.penstock.testing.harness.Route;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A login with all rights on its own MySQL database sees no foreign key of another database. */
public abstract class HiddenChildrenContract extends StreamContract {
  private static final String CASCADE = " ON DELETE CASCADE ON UPDATE CASCADE";

  private Database other;
  private String user;

  protected HiddenChildrenContract(CommandRunner command, ServerAddress server) {
    super(command, SharedServers.logging(Product.POSTGRES).address(), server);
  }

  @BeforeEach
  void useALoginOfOneDatabase() {
    other = destination.server().createDatabase();
    user = destination.login("ALL ON *");
    route.useDatastores(source.manifest("from") + destination.manifestAs("to", user));
    source.execute(
        "CREATE TABLE a (id int PRIMARY KEY, v varchar(9), up int)",
        "INSERT INTO a VALUES (1, 'one', NULL), (2, 'two', 1)");
  }

  @AfterEach
  void dropTheOtherDatabase() {
    other.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "DO 0",
        "ALTER TABLE b ADD UNIQUE (v)",
        "ALTER TABLE b ADD FOREIGN KEY (up) REFERENCES b (id)",
        "CREATE TRIGGER gone AFTER DELETE ON b FOR EACH ROW SET @gone = old.id"
      })
  void noModeDeletesAParentBeforeTheLoginSeesItsChildren(String shape) {
    parent(shape);
    child("int", "id", CASCADE, "9");

    for (String mode : List.of("Overwrite", "Mirror")) {
      run(mode).failed("PermissionDenied", "REFERENCES on *.*");
      assertThat(destinationRows()).contains("9|nine|NULL");
      assertThat(children()).containsExactly("9");
    }
    destination.execute("GRANT REFERENCES ON *.* TO " + user);
    route
        .run("destination.mode: Overwrite", "runKey: seeing")
        .failed("SchemaMismatch", other.name() + ".child");
    other.execute("DROP TABLE child");
    run("Overwrite").succeeded();
    assertSameRows("id", "v", "up");
  }

  @Test
  void aTriggerThatChangesKeysHidesNoChild() {
    parent("CREATE TRIGGER shift BEFORE INSERT ON b FOR EACH ROW SET new.id = new.id + 100");
    child("int", "id", CASCADE, "9");

    route
        .run("destination.mode: Overwrite", "destination.triggers: Fire")
        .failed("PermissionDenied", "REFERENCES on *.*");

    assertThat(destinationRows()).containsExactly("2|old|NULL", "9|nine|NULL");
    assertThat(children()).containsExactly("9");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "DO 0",
        "ALTER TABLE b ADD UNIQUE (v)",
        "ALTER TABLE b ADD UNIQUE (v, up), ADD UNIQUE (v), ADD KEY (up)",
        "ALTER TABLE b DROP PRIMARY KEY"
      })
  void aTableThatNothingRefersToNeedsNoGlobalRight(String shape) {
    parent(shape);
    assertThat(plan()).doesNotContain("REFERENCES");
    run("Overwrite").succeeded();
    assertSameRows("id", "v", "up");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ALTER TABLE b DROP PRIMARY KEY, ADD KEY (id)",
        "ALTER TABLE b ADD FOREIGN KEY (up) REFERENCES b (id)"
      })
  void planNamesTheRightWhereNothingElseRulesAChildOut(String shape) {
    parent(shape);
    assertThat(plan()).contains("needs REFERENCES on *.*");
    run("Overwrite").failed("PermissionDenied", "REFERENCES on *.*");

    destination.execute("GRANT REFERENCES ON *.* TO " + user);
    assertThat(plan()).doesNotContain("REFERENCES");
    run("Overwrite").succeeded();
    assertSameRows("id", "v", "up");
  }

  @ParameterizedTest
  @ValueSource(strings = {"UNIQUE", "KEY"})
  void aChildFollowsAnIndexedValueThatAStagedRowChanges(String index) {
    parent("ALTER TABLE b ADD " + index + " (v), ADD FOREIGN KEY (up) REFERENCES b (id)");
    other.execute("SET foreign_key_checks = 1 /*!80400 , restrict_fk_on_non_standard_key = OFF */");
    child("varchar(9)", "v", CASCADE, "'old'");

    assertThat(run("Upsert").succeeded().counted(2, 0, 0).progress("rowsUnchanged")).isZero();

    assertThat(destinationRows()).containsExactly("1|one|NULL", "2|two|1", "9|nine|NULL");
    assertThat(children()).containsExactly("two");
  }

  @Test
  void aStreamTakesACycleButDeletesNoParent() {
    destination.execute(
        "CREATE TABLE b (id int PRIMARY KEY, v varchar(9), up int, FOREIGN KEY (up) REFERENCES b"
            + " (id))");
    String[] job = {"source.tables: null", "source.table: a", "destination.table: b"};
    catchUp(job).succeeded();
    commit("INSERT INTO a VALUES (3, 'three', 4), (4, 'four', 3)");
    assertApplied(catchUp(job), 2, 0, 0);
    child("int", "id", "", "3");

    commit("DELETE FROM a WHERE id > 2");

    catchUp(job).failed("PermissionDenied", "REFERENCES on *.*");
    assertThat(destinationRows()).hasSize(4);
  }

  @Test
  void aResumedRunTakesBackNoParentOfAHiddenChild() {
    breakOffAndLoseTheFirstRow("PRIMARY KEY");
    child("int", "id", CASCADE, "1");

    load().failed("PermissionDenied", "REFERENCES on *.*");

    assertThat(destinationRows()).contains("1|one|NULL");
    assertThat(children()).containsExactly("1");
    other.execute("DROP TABLE child");
    load().succeeded();
    assertSameRows("id", "v", "up");
  }

  @Test
  void aResumedRunTakesBackStagedRowsWithNoGlobalRight() {
    breakOffAndLoseTheFirstRow("KEY", "destination.mode: Overwrite");

    load("destination.mode: Overwrite").succeeded();

    assertSameRows("id", "v", "up");
  }

  private void breakOffAndLoseTheFirstRow(String key, String... settings) {
    destination.execute("CREATE TABLE b (id int, v varchar(4), up int, " + key + " (id))");
    source.execute(
        "INSERT INTO a SELECT n, 'v' FROM generate_series(3, 99) n",
        "INSERT INTO a VALUES (100, 'too long')",
        "ANALYZE a");
    load(settings).failed("DirtyLimitExceeded");
    source.execute("UPDATE a SET v = 'fits' WHERE id = 100", "DELETE FROM a WHERE id = 1");
  }

  private Result load(String... settings) {
    return route.run(Route.and(settings, "channel.concurrency: 1"));
  }

  private void parent(String shape) {
    destination.execute(
        "CREATE TABLE b (id int PRIMARY KEY, v varchar(9), up int)",
        "INSERT INTO b VALUES (2, 'old', NULL), (9, 'nine', NULL)",
        shape);
  }

  private void child(String type, String column, String rule, String value) {
    other.execute(
        "CREATE TABLE child (parent %s, FOREIGN KEY (parent) REFERENCES %s.b (%s)%s)"
            .formatted(type, destination.name(), column, rule),
        "INSERT INTO child VALUES (" + value + ")");
  }

  private List<String> children() {
    return other.rows("SELECT * FROM child");
  }

  private Result run(String mode) {
    return route.run("destination.mode: " + mode, "runKey: " + mode);
  }

  private String plan() {
    return route.command("plan", "destination.mode: Overwrite").out();
  }
}
