package io.penstock.cli.migration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.penstock.cli.Penstock;
import io.penstock.testing.Database;
import io.penstock.testing.Product;
import io.penstock.testing.ServerAddress;
import io.penstock.testing.SharedServers;
import io.penstock.testing.contract.Result;
import io.penstock.testing.contract.RouteContract;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;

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
}
