package io.penstock.cli.migration;

import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.cli.Penstock;
import io.penstock.testing.Product;
import io.penstock.testing.SharedServers;
import io.penstock.testing.contract.RouteContract;
import io.penstock.testing.harness.Route;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Jobs that run again: into a masked staging copy, after a new column, and after their table was
 * dropped.
 */
@ParameterizedClass
@EnumSource(names = {"POSTGRES", "MARIADB"})
class RefreshTest extends RouteContract {
  private static final String PEOPLE =
      "CREATE TABLE people (id int PRIMARY KEY, email varchar(60) NOT NULL UNIQUE, phone"
          + " varchar(20), shout varchar(60) %s)";
  private static final String SHOUT = "GENERATED ALWAYS AS (upper(email)) STORED";
  private static final String ORDERS =
      "CREATE TABLE orders (id int PRIMARY KEY, person int, FOREIGN KEY (person) REFERENCES people"
          + " (id))";

  RefreshTest(Product product) {
    super(Penstock::execute, SharedServers.of(product), SharedServers.of(product));
  }

  @ParameterizedTest
  @ValueSource(strings = {"Overwrite", "Mirror"})
  void oneJobRefreshesRelatedTablesAndNoMaskedValueArrives(String mode) {
    people(SHOUT);
    String[] job =
        masking(
            "{name: EMAIL, expression: md5(email)}, {name: phone, value: '555'}",
            "destination.mode: " + mode,
            "verify: Checksum");
    route.run(job).succeeded();
    source.execute("DELETE FROM orders WHERE id < 100", "DELETE FROM people WHERE id < 100");

    route.run(job).succeeded();

    assertThat(destination.checksum("people", "id", "email", "phone", "shout"))
        .isEqualTo(source.checksum("people", "id", "md5(email)", "'555'", "upper(md5(email))"));
    assertSameTables("orders");
  }

  @Test
  void noMaskedValueGetsIntoTheLedgerOrAnotherColumn() {
    people("");
    String mask = "{name: email, expression: md5(email)}";
    route.run(masking("{name: emial, expression: md5(email)}")).failed("SchemaMismatch", "emial");
    route.run(masking(mask)).failed("SchemaMismatch", "\"shout\" from one that the job masks");
    assertThat(destination.count("people")).isZero();

    assertThat(
            route
                .command(
                    "plan",
                    masking(
                        mask + ", {name: shout, value: ''}",
                        "source.tables.include: [people]",
                        "source.splitKey: email",
                        "channel.concurrency: 8"))
                .succeeded()
                .out())
        .doesNotContain("@real");
    route
        .run(masking("{name: id, expression: -id}", "source.incremental: {column: id}"))
        .failed("SchemaMismatch", "which the job masks");
  }

  @Test
  void aMaskedKeyNeedsItsChildrenMaskedToo() {
    people(SHOUT);
    route
        .run(masking("{name: id, expression: -id}"))
        .failed("SchemaMismatch", "orders.person holds the values of");
    assertThat(destination.count("orders")).isZero();
  }

  @Test
  void aColumnThatIsMaskedByAConstantIsCreatedAsItWas() {
    source.execute(
        "CREATE TABLE people (id int PRIMARY KEY, salary int DEFAULT 7 NOT NULL, born date NOT"
            + " NULL, phone varchar(20), email varchar(50))",
        "INSERT INTO people VALUES (1, 2, '2000-01-01', 'x', 'y')");
    String message =
        route
            .run(
                masking(
                    "{name: salary, value: '0'}, {name: born, expression: 'NULL'}, {name: phone,"
                        + " value: '555'}, {name: email, expression: md5(email)}",
                    "destination.createTable: true",
                    "verify: Checksum"))
            .succeeded()
            .text("/message");
    assertThat(message)
        .endsWith(
            "not carried: the types and NOT NULL of columns that an expression masks"
                + " (people.email)");
    destination.execute("INSERT INTO people (id, born) VALUES (2, '2024-1-5')");
    assertThat(destination.rows("SELECT id, salary + 1, born, phone FROM people ORDER BY id"))
        .containsExactly("1|1|NULL|555", "2|8|2024-01-05|NULL");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void oldRowsGetTheValuesOfANewColumn(boolean byHand) {
    sourceOf(300);
    String[] job = {
      "destination.createTable: true",
      "source.incremental: {column: id}",
      "destination.addNewColumns: " + !byHand
    };
    route.run(job).succeeded();
    source.execute("ALTER TABLE a ADD w int DEFAULT 0 NOT NULL", "UPDATE a SET w = id * 2");
    if (byHand) {
      route.run(job).failed("SchemaMismatch", "addNewColumns");
      destination.execute("ALTER TABLE b ADD w int");
    } else {
      assertThat(route.command("plan", job).succeeded().out())
          .containsPattern("Alters +ALTER TABLE .* ADD .w. int")
          .contains("all but the types of added columns (a.w)");
    }

    route.run(job).succeeded();

    assertSameRows("id", "v", "w");
    assertThat(route.run(job).succeeded().progress("rowsRead")).isLessThan(300);
  }

  @Test
  void aTableThatIsDroppedUnderAnUnfinishedRunIsCreatedAgain() {
    sourceOf(5000);
    source.execute("CREATE INDEX by_v ON a (v)", "UPDATE a SET v = 'far too long' WHERE id = 5000");
    String[] job = {
      "destination.createTable: true", "channel.concurrency: 1", "channel.errorLimit.records: 0"
    };
    route
        .run(
            Route.and(
                job,
                "destination.create: {types: {varchar: varchar(5), character varying:"
                    + " varchar(5)}}"))
        .failed("DirtyLimitExceeded");
    destination.execute("DROP TABLE b");

    route.run(job).succeeded().counted(5000, 0, 0);

    assertSameRows("id", "v");
    assertThat(destination.number(destination.sql("count indexes of b"))).isEqualTo(2);
  }

  private void people(String shoutInTheDestination) {
    source.execute(
        PEOPLE.formatted(SHOUT),
        ORDERS,
        "INSERT INTO people (id, email, phone) SELECT n, concat(n, '@real'), n FROM "
            + source.series(3000),
        "INSERT INTO orders SELECT id, id FROM people",
        source.sql("analyze", "people"));
    destination.execute(PEOPLE.formatted(shoutInTheDestination), ORDERS);
  }

  private static String[] masking(String columns, String... settings) {
    return Route.with(
        settings,
        "source.table: null",
        "destination.table: null",
        "source.tables.overrides: [{table: people, columns: [" + columns + "]}]");
  }
}
