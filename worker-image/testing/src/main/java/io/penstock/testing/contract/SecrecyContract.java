package io.penstock.testing.contract;

import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.ServerAddress;
import io.penstock.testing.harness.CommandRunner;
import io.penstock.testing.harness.Result;
import io.penstock.testing.harness.Route;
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
        "BEFORE INSERT", "b", destination.sql("raise with the value", state, number));
    assertFailsQuietly(route.run("retries: 0"));
  }

  @Test
  void aValueThatAnExpressionFailsOnIsNotShown() {
    source.execute(source.sql("function that quotes a value"));
    assertFailsQuietly(
        route.run(
            "columns: [{name: id}, {name: v, expression: "
                + Route.quoted(source.sql("expression that quotes a value"))
                + "}]"));
  }

  @Test
  void aStatementsOwnWordsAreShownAndTheRowsThatItMeetsAreNot() {
    String failing = destination.sql("statement that quotes a value");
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
