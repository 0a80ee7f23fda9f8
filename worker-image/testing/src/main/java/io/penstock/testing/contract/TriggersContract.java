package io.penstock.testing.contract;

import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.Product;
import io.penstock.testing.ServerAddress;
import io.penstock.testing.harness.CommandRunner;
import io.penstock.testing.harness.Result;
import io.penstock.testing.harness.Route;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A destination's triggers fire, and change no copied value unless the job says that they may. */
abstract class TriggersContract extends RouteContract {
  TriggersContract(CommandRunner command, ServerAddress server) {
    super(command, server, server);
    sourceOf(40);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "Insert; id bigint PRIMARY KEY",
        "Insert; id bigint",
        "Insert; n serial PRIMARY KEY, id bigint",
        "Ignore; id bigint PRIMARY KEY",
        "Upsert; id bigint PRIMARY KEY",
        "Overwrite; id bigint"
      })
  void oneThatChangesACopiedValueFailsTheRunUnlessThatIsMeant(String mode, String key) {
    destination.execute("CREATE TABLE b (" + key + ", v text)");
    destination.trigger(
        "BEFORE INSERT", "b", "IF new.id = 33 THEN " + assign("v", "'changed'") + "; END IF");
    String[] job = {"destination.mode: " + mode, "channel.errorLimit.unlimited: true"};
    assertThat(route.command("plan", job).succeeded().out())
        .contains("the triggers hook are fired");

    route.run(job).failed("SchemaMismatch", "trigger hook", "destination.triggers");
    assertThat(destination.rows("SELECT v FROM b WHERE id = 33")).isEmpty();

    route.run(Route.and(job, "destination.triggers: Fire")).succeeded().counted(40, 0, 0);
    source.execute("UPDATE a SET v = 'changed' WHERE id = 33");
    assertSameRows("id", "v");
  }

  @Test
  void oneThatChangesAnUpdatedValueFailsTheRun() {
    destination.execute(
        "CREATE TABLE b (id bigint PRIMARY KEY, v text)", "INSERT INTO b VALUES (7, 'old')");
    destination.trigger("BEFORE UPDATE", "b", assign("v", "old.v"));
    route.run("destination.mode: Upsert").failed("SchemaMismatch", "trigger hook");
    route.run("destination.mode: Ignore", "runKey: other").succeeded();
    assertThat(destinationRows()).hasSize(40).contains("7|old", "8|v8");
  }

  @Test
  void oneThatTheLoginMayNotSeeIsCaughtToo() {
    destination.execute("CREATE TABLE b (id bigint PRIMARY KEY, v text)");
    destination.trigger("BEFORE INSERT", "b", assign("v", "upper(new.v)"));
    String user =
        destination.login("SELECT, INSERT ON b", destination.sql("rights without TRIGGER"));
    route.useDatastores(source.manifest("from") + destination.manifestAs("to", user));
    route.run().failed("SchemaMismatch", "destination.triggers");
    route.run("destination.triggers: Skip").failed("SchemaMismatch", "cannot be skipped");
    assertThat(destinationRows()).isEmpty();
  }

  @Test
  void oneThatFillsAnotherColumnFires() {
    destination.execute("CREATE TABLE b (id bigint, v varchar(20), extra text, UNIQUE (v, id))");
    source.execute("UPDATE a SET v = NULL WHERE id = 5");
    destination.trigger("BEFORE INSERT", "b", assign("extra", "upper(new.v)"));
    route.run().succeeded();
    assertThat(destination.checksum("b", "id", "v", "extra"))
        .isEqualTo(source.checksum("a", "id", "v", "upper(v)"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"Insert", "Upsert", "Overwrite"})
  void skippedOnesLeaveForeignKeysInForceAndFireForOthers(String mode) {
    destination.execute(
        "CREATE TABLE parent (id bigint PRIMARY KEY)",
        "INSERT INTO parent SELECT n + 1 FROM " + destination.series(40),
        "CREATE TABLE b (id bigint PRIMARY KEY, v text, FOREIGN KEY (id) REFERENCES parent (id))");
    destination.trigger("BEFORE INSERT", "b", assign("v", "'changed'"));
    Result result =
        route.run(
            "destination.mode: " + mode,
            "destination.triggers: Skip",
            "channel.errorLimit.records: 1");
    if (destination.has(Product.Trait.SKIPS_TRIGGERS)) {
      result.succeeded().counted(39, 1, 0);
      assertThat(destination.checksum("b", "id", "v"))
          .isEqualTo(source.checksum("a WHERE id > 1", "id", "v"));
    } else {
      result.failed("SchemaMismatch", "cannot be skipped", "preSql");
      assertThat(destinationRows()).isEmpty();
    }
    destination.execute("INSERT INTO b VALUES (41, 'mine')");
    assertThat(destinationRows()).contains("41|changed");
  }

  @Test
  void oneThatPreSqlDropsIsNotInTheWay() {
    destination.execute("CREATE TABLE b (id bigint PRIMARY KEY, v text)");
    destination.trigger("BEFORE INSERT", "b", assign("v", "'changed'"));
    route
        .run(
            "destination.triggers: Skip",
            "destination.preSql: "
                + Route.listed("DROP TRIGGER hook " + destination.sql("on table", "b")))
        .succeeded();
    assertSameRows("id", "v");
  }

  private String assign(String column, String value) {
    return destination.sql("assign") + " " + "new." + column + " = " + value;
  }
}
