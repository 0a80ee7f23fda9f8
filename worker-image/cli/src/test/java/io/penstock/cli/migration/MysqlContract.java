package io.penstock.cli.migration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.penstock.cli.Penstock;
import io.penstock.testing.Database;
import io.penstock.testing.Product;
import io.penstock.testing.ServerAddress;
import io.penstock.testing.SharedServers;
import io.penstock.testing.contract.RouteContract;
import io.penstock.testing.harness.Result;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Migrations within, from and into a MySQL or MariaDB server. */
abstract class MysqlContract extends RouteContract {
  private final ServerAddress server;

  MysqlContract(ServerAddress server) {
    super(Penstock::execute, server, server);
    this.server = server;
  }

  @Test
  void withinOneProductTheDefinitionsMatch() {
    Scripts.run(source, "mysql");

    assertThat(
            route
                .run(allTables("destination.createTable: true", "verify: Checksum"))
                .succeeded()
                .text("/message"))
        .doesNotContain("not carried");

    // The server lists indexes in the order in which it got them.
    BiFunction<Database, String, List<String>> lines =
        (end, table) ->
            end.rows("SHOW CREATE TABLE " + table)
                .get(0)
                .lines()
                .map(
                    line ->
                        line.replaceFirst(",$", "")
                            .replaceAll("CHARACTER SET \\w+ (?=COLLATE)", ""))
                .toList();
    Stream.of("Staff", "shop", "sale")
        .forEach(
            table ->
                assertThat(lines.apply(destination, table))
                    .containsExactlyInAnyOrderElementsOf(lines.apply(source, table)));
  }

  @Test
  void aCopyBesideItsSourceGetsNamesOfItsOwn() {
    Scripts.run(source, "mysql");
    route.useDatastores(source.manifest("from") + source.manifest("to"));

    route.run("source.table: Staff", "destination.createTable: true").succeeded();

    source.execute("DELETE FROM b WHERE id = 1");
    assertThat(source.rows("SELECT id, boss FROM b")).containsExactly("2|NULL");
  }

  @Nested
  class IntoPostgres extends ApplicationContract {
    IntoPostgres() {
      super(server, SharedServers.of(Product.POSTGRES));
    }

    @Test
    void namesTypesZeroDatesAndOrphansComeAsTheJobSays() {
      source.execute(
          "CREATE TABLE Album (AlbumId int PRIMARY KEY, Live tinyint(1) NOT NULL DEFAULT 0 CHECK"
              + " (Live IN (0, 1)), Made datetime NOT NULL DEFAULT '0000-00-00', Sold date NOT"
              + " NULL)",
          "CREATE TABLE Track (Id int PRIMARY KEY, AlbumId int, Length float, CONSTRAINT OfAlbum"
              + " FOREIGN KEY (AlbumId) REFERENCES Album (AlbumId))",
          "INSERT INTO Album (AlbumId, Live, Sold) VALUES (1, 1, '2020-01-01')",
          "SET foreign_key_checks = 0",
          "INSERT INTO Track VALUES (1, 1, 1.5), (2, 404, NULL)");

      Result run =
          route
              .run(
                  allTables(
                      "source.tables: {include: [Album, Track], overrides: [{table: Track, columns:"
                          + " [{name: length, type: 'numeric(4,1)'}]}]}",
                      "destination.createTable: true",
                      "destination.create: {names: Lower, types: {'TINYINT(1)': boolean}}",
                      "conversions.zeroDates: SetNull"))
              .succeeded()
              .counted(3, 0, 0);

      assertThat(run.text("/message"))
          .contains("zero dates become NULL (Album.made)", "copied rows break (Track.OfAlbum)");
      destination.execute("INSERT INTO album (albumid, sold) VALUES (2, '2021-01-01')");
      assertThat(destination.rows("SELECT albumid, live, made FROM album"))
          .containsExactly("1|t|NULL", "2|f|NULL");
      assertThat(destination.rows("SELECT pg_typeof(length), length FROM track WHERE id = 1"))
          .containsExactly("numeric|1.5");
      Stream.of("INSERT INTO track VALUES (3, 404)", "UPDATE album SET sold = NULL")
          .forEach(
              refused ->
                  assertThatThrownBy(() -> destination.execute(refused))
                      .hasMessageContaining("violates"));
    }
  }

  @Nested
  class FromPostgres extends ApplicationContract {
    FromPostgres() {
      super(SharedServers.of(Product.POSTGRES), server);
    }
  }

  /** The catalog shows a question mark for each of these characters. */
  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void whatTheCatalogGarblesIsAskedForOrListed(boolean toPostgres) {
    source.execute(
        """
        CREATE TABLE a (id int PRIMARY KEY, c varchar(9) NOT NULL DEFAULT '👍?', b varbinary(8) DEFAULT 0x00ff41, r enum('👍', '👎') DEFAULT '👎',
          s set('a👍', 'b'), g varchar(20) AS (concat(c, '👍')) STORED, CHECK (c <> '😀')) CHARSET utf8mb4\
        """,
        "INSERT INTO a (id, r, s) VALUES (1, '👍', 'a👍,b')");
    try (Database other = SharedServers.of(Product.POSTGRES).createDatabase()) {
      Database to = toPostgres ? other : destination;
      route.useDatastores(source.manifest("from") + to.manifest("to"));
      assertThat(route.run("destination.createTable: true").succeeded().text("/message"))
          .contains("the limits of enums (a.r", "defaults (", "a.r)");
      to.execute("INSERT INTO b (id) VALUES (2)", "INSERT INTO b (id, c) VALUES (3, '????')");
      assertThat(to.rows("SELECT c, r, s, g FROM b WHERE id = 1"))
          .containsExactly("👍?|👍|a👍,b|👍?👍");
      assertThat(to.rows("SELECT c FROM b WHERE id = 2")).containsExactly("👍?");
    }
    if (!toPostgres) {
      assertThat(destination.rows("SELECT DISTINCT hex(b) FROM b")).containsExactly("00FF41");
    }
  }

  @Test
  void aFormulaMayRound() {
    source.execute(
        "CREATE TABLE a (id int PRIMARY KEY, price decimal(8,2), gross decimal(8,2) AS (price *"
            + " 1.19) STORED)",
        "INSERT INTO a (id, price) SELECT n, 9.99 FROM " + source.series(20_000));
    route.run("destination.createTable: true", "channel.concurrency: 1").succeeded();
    source.execute("UPDATE a SET price = 8.99");
    route.run("destination.mode: Upsert").succeeded();
    assertSameRows("id", "price", "gross");
  }
}
