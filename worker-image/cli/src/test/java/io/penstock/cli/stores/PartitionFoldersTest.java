package io.penstock.cli.stores;

import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.cli.Penstock;
import io.penstock.testing.Product;
import io.penstock.testing.SharedServers;
import io.penstock.testing.contract.FileRoute;
import io.penstock.testing.stores.DuckDb;
import io.penstock.testing.stores.ScratchFolder;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Folders such as dt=2024-05-01 hold a column of the files inside them. */
class PartitionFoldersTest extends FileRoute {
  @TempDir Path root;

  PartitionFoldersTest() {
    super(Penstock::execute, SharedServers.of(Product.POSTGRES));
    destination.execute("CREATE TABLE b (id int, dt date, city text)");
  }

  @Override
  protected ScratchFolder newFolder() {
    return ScratchFolder.volume(root);
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "csv", "json"})
  void aFoldersValueFillsItsColumn(String format) {
    String rows =
        "SELECT * FROM (VALUES (1, DATE '2024-05-01', 'São Paulo/SP + 100%'), (2, DATE"
            + " '2024-05-02', 'a=b')) rows (id, dt, city)";
    for (String id : List.of("1", "2")) {
      String place =
          DuckDb.rows(
                  "SELECT 'dt=' || dt || '/city=' || url_encode(city) FROM ("
                      + rows
                      + ") WHERE id = "
                      + id)
              .get(0);
      folder()
          .put(
              "t/" + place + "/part." + format,
              DuckDb.file("SELECT " + id + " AS id", "FORMAT " + format));
    }
    folder()
        .put(
            "t/dt=__HIVE_DEFAULT_PARTITION__/city=a+b%/part." + format,
            DuckDb.file("SELECT 3 AS id", "FORMAT " + format));
    folder().put("t/archive/part." + format, DuckDb.file("SELECT 4 AS id", "FORMAT " + format));

    load("t", "verify: Checksum").succeeded();
    assertThat(destinationRows())
        .containsExactly("1|2024-05-01|São Paulo/SP + 100%", "2|2024-05-02|a=b", "3|NULL|a+b%");
  }

  @Test
  void textWithoutAHeaderFillsTheOtherColumnsInOrder() {
    folder().put("t/dt=2024-05-01/000000_0", "1,Oslo\n");
    load("t/dt=2024-05-01", "source.files.csv.header: false").succeeded();
    load("t", "source.files.csv.header: false", "columns: [{name: id}, {name: dt}, {name: city}]")
        .succeeded();
    assertThat(destinationRows()).containsExactly("1|2024-05-01|Oslo", "1|2024-05-01|Oslo");
  }

  @Test
  void theFilesOwnColumnWinsAndAFolderWithNoColumnIsPassedOver() {
    folder().put("t/run=7/dt=2024-05-01/a.csv", "id,dt\n1,2020-01-01\n");
    load("t").succeeded();
    assertThat(destinationRows()).containsExactly("1|2020-01-01|NULL");
  }

  @Test
  void aCreatedTableGetsTheFoldersBelowThePath() {
    folder().put("run=7/dt=2024-05-01/a.csv", "id\n1\n");
    load("run=7", "destination.table: made", "destination.createTable: true").succeeded();
    assertThat(destination.rows("SELECT * FROM made")).containsExactly("1|2024-05-01");
  }

  @Test
  void aFileOutsideThoseFoldersIsRefusedFirst() {
    folder().put("t/dt=2024-05-01/a.csv", "id\n1\n").put("t/stray.csv", "id\n2\n");
    load("t").failed("SchemaMismatch", "t/stray.csv is in no folder dt=");
    assertThat(destinationRows()).isEmpty();
  }
}
