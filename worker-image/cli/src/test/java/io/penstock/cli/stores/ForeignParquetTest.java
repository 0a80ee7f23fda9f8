package io.penstock.cli.stores;

import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.cli.Penstock;
import io.penstock.testing.Product;
import io.penstock.testing.SharedServers;
import io.penstock.testing.contract.FileRoute;
import io.penstock.testing.stores.DuckDb;
import io.penstock.testing.stores.ScratchFolder;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Parquet as other programs write it. */
class ForeignParquetTest extends FileRoute {
  @TempDir Path root;

  ForeignParquetTest() {
    super(Penstock::execute, SharedServers.of(Product.POSTGRES));
  }

  @Override
  protected ScratchFolder newFolder() {
    return ScratchFolder.volume(root);
  }

  @Test
  void listsMapsAndStructsAreJsonOrArrays() {
    destination.execute(
        "CREATE TABLE b (id int, tags text[], grid int[], scores jsonb, place jsonb)");
    put(
        "a.parquet",
        """
        SELECT 1 AS id, ['a', NULL, 'b,"c'] AS tags, [[1, 2], [3, 4]] AS grid, MAP {'x': 1.50} AS scores,
          {'city': 'Oslo', 'since': DATE '2024-01-31', 'zips': [1]} AS place
        UNION ALL SELECT 2, [], NULL, MAP {}, NULL\
        """);
    load("a.parquet").succeeded();
    assertThat(destinationRows())
        .containsExactly(
            "1|{a,NULL,\"b,\\\"c\"}|{{1,2},{3,4}}|{\"x\": 1.50}|{\"city\": \"Oslo\", \"zips\": [1],"
                + " \"since\": \"2024-01-31\"}",
            "2|{}|NULL|{}|NULL");
  }

  @Test
  void filesMayAddLackAndWidenAColumn() {
    put("in/1.parquet", "SELECT 1 AS id, 1.5::decimal(4,1) AS amount, 'a' AS old");
    put("in/2.parquet", "SELECT 5000000000 AS id, 1.125::decimal(5,3) AS amount, true AS added");
    load("in", "destination.createTable: true", "verify: Checksum").succeeded();
    assertThat(destinationRows()).containsExactly("1|1.500|a|NULL", "5000000000|1.125|NULL|t");
    put("in/3.parquet", "SELECT DATE '2024-01-31' AS id");
    load("in", "runKey: other").failed("SchemaMismatch", "in/3.parquet", "\"id\"");
  }

  @ParameterizedTest
  @ValueSource(strings = {"brotli", "lz4_raw", "zstd"})
  void eachCodecIsRead(String codec) {
    folder()
        .put(
            "a.parquet",
            DuckDb.file(
                "SELECT range AS id FROM range(5000)", "FORMAT parquet, COMPRESSION " + codec));
    load("a.parquet", "destination.createTable: true").succeeded();
    assertThat(destination.rows("SELECT sum(id) FROM b")).containsExactly("12497500");
  }

  @Test
  void nestingPastTheLimitIsRefused() {
    put("a.parquet", "SELECT " + "{'a': ".repeat(101) + "1" + "}".repeat(101) + " AS deep");
    load("a.parquet", "destination.createTable: true")
        .failed("SchemaMismatch", "nested over 100 deep");
  }

  private void put(String path, String query) {
    folder().put(path, DuckDb.file(query, "FORMAT parquet"));
  }
}
