package io.penstock.testing.contract;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.penstock.testing.ServerAddress;
import io.penstock.testing.harness.CommandRunner;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** createTable, from this server into PostgreSQL and into itself. */
public abstract class CreationContract extends RouteContract {
  private static final String CREATE = "destination.createTable: true";

  protected CreationContract(CommandRunner command, ServerAddress from, ServerAddress to) {
    super(command, from, to);
  }

  @Test
  void keysNumberingAndIndexesAreCarriedOverAndTheRestIsListed() {
    source.execute(
        "CREATE TABLE p (n int PRIMARY KEY)",
        "INSERT INTO p VALUES (1)",
        "CREATE TABLE a (id "
            + source.sql("numbered bigint")
            + " PRIMARY KEY, code varchar(20) NOT NULL UNIQUE, n int DEFAULT 5, CONSTRAINT up"
            + " FOREIGN KEY (n) REFERENCES p (n))",
        "CREATE INDEX by_n ON a (n, code)",
        "INSERT INTO a VALUES (1, 'x', 1), (50, 'y', NULL)");
    assertThat(route.command("plan", CREATE).succeeded().out())
        .contains("CREATE TABLE", "PRIMARY KEY", "by_n", "DEFAULT 5", "are not all copied (a.up)");
    assertThat(route.run().failed("SchemaMismatch", "not found", "createTable").err())
        .doesNotContainPattern("penstock_(?!test_)");
    route
        .run(CREATE, "destination.table: staging.b")
        .failed("SchemaMismatch", "destination.schema");

    route.run(CREATE, "verify: Checksum").succeeded().counted(2, 0, 0);
    destination.execute("INSERT INTO b (code) VALUES ('z')");
    assertThat(destinationRows()).containsExactly("1|x|1", "50|y|NULL", "51|z|5");
    assertThatThrownBy(() -> destination.execute("INSERT INTO b (code) VALUES ('x')"))
        .hasMessageMatching("(?is).*duplicate.*");
    assertThatThrownBy(() -> destination.execute("UPDATE b SET code = NULL, id = NULL"))
        .hasMessageMatching("(?is).*(null|duplicate).*");
    assertThat(indexes()).isEqualTo(3);
  }

  @Test
  void indexesWaitForALoadThatSucceedsWhicheverRunThatIs() {
    source.execute(
        "CREATE TABLE a (id int PRIMARY KEY, n int)",
        "CREATE INDEX by_n ON a (n)",
        "INSERT INTO a VALUES (1, 1), (2, 2)");
    route
        .run(
            CREATE,
            "runKey: first",
            "columns: [{name: id}, {name: n}, {name: m, expression: (SELECT n FROM a other WHERE"
                + " other.id <= a.id)}]",
            "channel.concurrency: 1")
        .failed("SqlFailed");
    assertThat(indexes()).as("at most the key").isLessThanOrEqualTo(1);
    assertThat(destinationRows()).isSubsetOf("1|1|1");
    route.run(CREATE, "runKey: second", "destination.mode: Upsert").succeeded();
    assertThat(indexes()).isEqualTo(2);
    route.run(CREATE, "runKey: third", "destination.mode: Upsert").succeeded();
    assertThat(indexes()).isEqualTo(2);
    assertSameRows("id", "n");
  }

  @Test
  void aWideQueryFitsIntoARow() {
    sourceOf(2);
    route
        .run(
            CREATE,
            "columns: "
                + IntStream.range(0, 90)
                    .mapToObj(
                        column ->
                            "{name: c"
                                + column
                                + ", expression: 'CAST(v AS "
                                + source.sql("text in a cast")
                                + "(50))'}")
                    .collect(joining(", ", "[", "]")))
        .succeeded()
        .counted(2, 0, 0);
    assertThat(destinationRows()).containsExactly("v1" + "|v1".repeat(89), "v2" + "|v2".repeat(89));
  }

  @Test
  void aTableThatExistsIsNeverAltered() {
    sourceOf(2);
    destination.execute("CREATE TABLE b (id bigint)");
    route.run(CREATE).failed("SchemaMismatch", "\"v\" was not found", "ignoreNewColumns");
    assertThat(destinationRows()).isEmpty();
    route.run(CREATE, "destination.ignoreNewColumns: true").succeeded();
    assertThat(destinationRows()).containsExactly("1", "2");
  }

  @Test
  void textKeysThatAreDistinctStayDistinct() {
    source.execute(
        "CREATE TABLE a (k " + source.sql("case-sensitive text") + " PRIMARY KEY)",
        "INSERT INTO a VALUES ('a'), ('A'), ('á')" + source.sql("a key with a trailing space"));
    route.run(CREATE, "verify: Checksum").succeeded().counted(source.count("a"), 0, 0);
    assertThat(destinationRows())
        .containsExactlyInAnyOrderElementsOf(source.rows("SELECT k FROM a"));
  }

  private long indexes() {
    return destination.number(destination.sql("count indexes of b"));
  }
}
