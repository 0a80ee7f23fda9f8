package io.penstock.databases;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.penstock.engine.rows.Batch;
import io.penstock.engine.slice.Slice;
import io.penstock.engine.slice.SliceSizing;
import io.penstock.engine.spi.RowReader;
import io.penstock.engine.spi.Source;
import io.penstock.job.RateLimits;
import io.penstock.testing.Database;
import io.penstock.testing.ServerAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Slices stay even, cheap to plan and cheap to read, however the keys lie. */
abstract class SplitBalanceContract {
  private static final int ROWS = 60_000;

  private final ServerAddress server;

  SplitBalanceContract(ServerAddress server) {
    this.server = server;
  }

  static Stream<Arguments> keys() {
    return Stream.of(
        Arguments.of("k bigint", "CASE WHEN n = 1 THEN 1000000000000000 ELSE n END"),
        Arguments.of("k bigint", "CASE WHEN n % 100 = 0 THEN n * 1000 + 1000000 ELSE n END"),
        Arguments.of("k bigint", "n * n * n"),
        Arguments.of("k varchar(64)", "DIGEST"),
        Arguments.of("t int, k bigint", "CASE WHEN n < 1000 THEN n ELSE 5000 END, n"));
  }

  @ParameterizedTest
  @MethodSource("keys")
  void theLargestSliceIsAtMostThreeTimesTheMean(String columns, String values) {
    try (Database database = server.createDatabase()) {
      database.execute(
          "CREATE TABLE a ("
              + columns
              + ", pad varchar(200), PRIMARY KEY ("
              + columns.replaceAll(" \\w+(\\(\\d+\\))?(,|$)", "$2")
              + "))",
          "INSERT INTO a SELECT "
              + values.replace("DIGEST", database.digest("concat(n)"))
              + ", repeat('x', 200) FROM "
              + database.series(ROWS),
          database.sql("analyze", "a"));
      List<Long> sizes = new ArrayList<>();
      long before = rowsScanned(database);
      List<Slice.Extent> slices;
      try (Source source = open(database, null)) {
        slices =
            Ends.table(source)
                .split(
                    new SliceSizing(4, RateLimits.NO_LIMIT, RateLimits.NO_LIMIT, 1, false),
                    false,
                    null)
                .extents();
      }
      long planned = rowsScanned(database);
      try (Source source = open(database, null)) {
        slices.forEach(slice -> sizes.add(count(source, slice)));
      }

      assertThat(sizes.stream().mapToLong(Long::longValue).sum()).isEqualTo(ROWS);
      assertThat(sizes).hasSizeGreaterThan(12).allMatch(size -> size <= 3L * ROWS / sizes.size());
      assertThat(planned - before).as("rows read to plan").isLessThan(ROWS / 2);
      assertThat(rowsScanned(database) - planned).as("rows read to copy").isLessThan(ROWS * 3 / 2);
    }
  }

  @Test
  void aSelectiveFilterIsSplitAmongItsOwnRows() {
    try (Database database = server.createDatabase()) {
      database.execute(
          "CREATE TABLE a (k bigint PRIMARY KEY, day int)",
          "CREATE INDEX by_day ON a (day)",
          "INSERT INTO a SELECT n, floor(n / 2000) FROM " + database.series(50_000),
          database.sql("analyze", "a"));
      try (Source source = open(database, "day = 7")) {
        assertThat(
                Ends.table(source)
                    .split(
                        new SliceSizing(2, RateLimits.NO_LIMIT, RateLimits.NO_LIMIT, 1, false),
                        false,
                        null)
                    .extents()
                    .stream()
                    .map(slice -> count(source, slice)))
            .hasSize(8)
            .allMatch(size -> size > 0 && size < 750);
      }
    }
  }

  private static Source open(Database database, String where) {
    Ends ends = new Ends(database, database);
    ends.where = where;
    return ends.source();
  }

  private static long count(Source source, Slice.Extent slice) {
    Batch batch = new Batch(1);
    long rows = 0;
    try (RowReader reader =
        Ends.table(source)
            .read(slice, Ends.table(source).describe(List.of()).columns().subList(0, 1), false)) {
      for (; reader.appendRow(batch) != RowReader.END; rows++) {
        batch.clear();
      }
    }
    return rows;
  }

  /** A session's figures are in the server's totals once it has ended. */
  private static long rowsScanned(Database database) {
    await().until(() -> database.otherSessions() == 0);
    return database.number(database.sql("rows scanned"));
  }
}
