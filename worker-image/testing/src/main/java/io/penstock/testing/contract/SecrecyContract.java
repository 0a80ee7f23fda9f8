package io.penstock.testing.contract;

import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.ServerAddress;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Row values stay out of statuses and logs, and out of the reach of other logins. */
abstract class SecrecyContract extends RouteContract {
  private static final String SECRET = "alice@example.org";

  SecrecyContract(CommandRunner command, ServerAddress server) {
    super(command, server, server);
    source.execute(
        "CREATE TABLE a (id bigint PRIMARY KEY, v varchar(50))",
        "INSERT INTO a VALUES (1, '" + SECRET + "')");
    destination.execute("CREATE TABLE b (id bigint PRIMARY KEY, v varchar(50))");
  }

  /** A trigger can give its words the number of any kind of error. */
  @ParameterizedTest
  @CsvSource({"42501, 1142", "42P01, 1146", "53100, 1021", "XX000, 1105", "42601, 1064"})
  void aTriggersWordsAreNotShown(String state, int number) {
    destination.trigger(
        "BEFORE INSERT",
        "b",
        destination.either(
            "RAISE 'no %', new.v USING ERRCODE = '" + state + "'",
            "SET @v = concat('no ', new.v); SIGNAL SQLSTATE 'HY000' SET MYSQL_ERRNO = "
                + number
                + ", MESSAGE_TEXT = @v"));
    assertFailsQuietly(route.run("retries: 0"));
  }

  @Test
  void aValueThatAnExpressionFailsOnIsNotShown() {
    if (!source.isPostgres()) {
      source.execute(
          "CREATE FUNCTION failing(v text) RETURNS text DETERMINISTIC BEGIN SIGNAL SQLSTATE 'HY000'"
              + " SET MYSQL_ERRNO = 1146, MESSAGE_TEXT = v; RETURN v; END");
    }
    assertFailsQuietly(
        route.run(
            "columns: [{name: id}, {name: v, expression: "
                + Route.quoted(source.either("v::regclass::text", "failing(v)"))
                + "}]"));
  }

  @Test
  void aStatementsOwnWordsAreShownAndTheRowsThatItMeetsAreNot() {
    String failing =
        destination.either("SELECT v::regclass FROM b", "INSERT INTO b (id) SELECT v FROM b");
    Result result = route.run("destination.postSql: " + Route.listed(failing));
    assertThat(result.exitStatus()).isOne();
    assertThat(result.out() + result.err()).contains("postSql[0]").doesNotContain("alice");
    route
        .run("destination.postSql: " + Route.listed("TRUNCATE TABLE nowhere"))
        .failed("SchemaMismatch", "nowhere");
    assertThat(destinationRows()).containsExactly("1|" + SECRET);
  }

  private void assertFailsQuietly(Result result) {
    assertThat(result.exitStatus()).isOne();
    assertThat(result.out() + result.err())
        .containsAnyOf("SQLSTATE", "RefusedByTrigger")
        .doesNotContain("alice");
    assertThat(destinationRows()).isEmpty();
  }
}
