package io.penstock.testing.contract;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.Database;
import io.penstock.testing.Product;
import io.penstock.testing.ServerAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * Sends seeded random values to other types and back. What was not rejected must return as it left.
 */
final class RandomValues {
  private static final int VALUES_A_PAIR = 12;

  /**
   * A source type, then the types it is sent to on PostgreSQL and on MySQL. The first of each holds
   * all its values.
   */
  private static final String FROM_EITHER =
      """
      smallint | int, boolean | smallint, tinyint unsigned
      int | bigint, smallint, real | int, mediumint, float
      bigint | decimal(19,0), int, double precision, text | bigint, bigint unsigned, double, varchar(9)
      decimal(30,10) | numeric, decimal(12,3), bigint, double precision | decimal(30,10), decimal(12,3), double
      double precision | double precision, real, numeric, text | double, float, decimal(30,10), text
      date | date, timestamp, text | date, datetime, timestamp(6)
      time(6) | interval, time(3), text | time(6), time(3)
      text | text, varchar(5), char(12), bytea | text, varchar(5), char(12), blob, text character set latin1
      varchar(8) | varchar(8), name | varchar(8), tinytext character set utf8mb3
      bit(13) | bit(13), varbit, text | bit(13), text
      """;

  private static final String FROM_POSTGRES =
      """
      boolean | boolean, int, text | tinyint(1), bit(1), text
      real | real, double precision, numeric, text | float, double, text
      timestamp | timestamp, timestamp(3), date, timestamptz | datetime(6), datetime, date, timestamp(6)
      timestamptz | timestamptz, timestamp(0), text | datetime(6), timestamp(3), text
      interval | interval, interval(0), time | text, time(6)
      bytea | bytea, text | blob, varbinary(6), binary(6)
      uuid | uuid, text | binary(16), char(36)
      jsonb | jsonb, json, text | json, text
      """;

  private static final String FROM_MYSQL =
      """
      tinyint | smallint, boolean | tinyint, bit(8)
      bigint unsigned | numeric, bigint | bigint unsigned, bigint, bit(64)
      float | real, double precision, text | float, double, text
      year | smallint, text | year, smallint
      datetime(6) | timestamp, timestamp(0), timestamptz, date | datetime(6), datetime(3), timestamp(6)
      timestamp(6) | timestamptz, timestamp(3), text | timestamp(6), datetime
      blob | bytea, text | blob, varbinary(6), binary(6)
      """;

  private record Pair(String from, String to, boolean lossless) {}

  private RandomValues() {}

  static void check(CommandRunner command, ServerAddress from, ServerAddress to) {
    List<Pair> pairs = new ArrayList<>();
    for (String line :
        (FROM_EITHER + (from.product() == Product.POSTGRES ? FROM_POSTGRES : FROM_MYSQL))
            .lines()
            .toList()) {
      String[] parts = line.split(" \\| ", -1);
      String[] targets = parts[to.product() == Product.POSTGRES ? 1 : 2].split(", ", -1);
      IntStream.range(0, targets.length)
          .forEach(index -> pairs.add(new Pair(parts[0], targets[index], index == 0)));
    }
    try (Route route = new Route(command, from, to)) {
      Database source = route.source();
      ListedValues.createTable(source, "a", pairs.stream().map(Pair::from).toList());
      ListedValues.createTable(source, "back", pairs.stream().map(Pair::from).toList());
      ListedValues.createTable(route.destination(), "b", pairs.stream().map(Pair::to).toList());
      Literals literals = new Literals(new Random(Long.getLong("penstock.seed", 1)), source);
      for (int column = 0; column < pairs.size(); column++) {
        int firstId = column * VALUES_A_PAIR;
        String type = pairs.get(column).from;
        source.execute(
            "INSERT INTO a (id, c"
                + column
                + ") VALUES "
                + IntStream.range(0, VALUES_A_PAIR)
                    .mapToObj(row -> "(" + (firstId + row) + ", " + literals.of(type) + ")")
                    .collect(joining(", ")));
      }
      Result there =
          route.run("channel.errorLimit: {unlimited: true}", "channel.concurrency: 1").succeeded();
      assertThat(there.progress("rowsRead")).isEqualTo(source.count("a"));
      Result back =
          route.run(
              "source.datastore: to",
              "source.table: b",
              "destination.datastore: from",
              "destination.table: back",
              "channel.errorLimit: {unlimited: true}",
              "channel.concurrency: 1");
      assertThat(source.rows("SELECT column_name, detail, row_data FROM penstock_rejects"))
          .as("values that could not come back, of " + pairs)
          .isEmpty();
      back.succeeded().counted(there.progress("rowsWritten"), 0, 0);
      for (int column = 0; column < pairs.size(); column++) {
        Pair pair = pairs.get(column);
        String query =
            "SELECT id, "
                + ListedValues.shown(source, "c" + column, pair.from)
                + " FROM %s WHERE id BETWEEN "
                + column * VALUES_A_PAIR
                + " AND "
                + ((column + 1) * VALUES_A_PAIR - 1);
        List<String> returned = source.rows(query.replace("%s", "back"));
        assertThat(returned)
            .as(pair.toString())
            .isSubsetOf(source.rows(query.replace("%s", "a")))
            .hasSizeGreaterThanOrEqualTo(pair.lossless ? VALUES_A_PAIR : 0);
      }
    }
  }
}
