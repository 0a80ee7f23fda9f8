package io.penstock.testing.contract;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.Database;
import io.penstock.testing.ServerAddress;
import io.penstock.testing.harness.CommandRunner;
import io.penstock.testing.harness.Result;
import io.penstock.testing.harness.Route;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * Sends seeded random values to other types and back. What was not rejected must return as it left.
 */
final class RandomValues {
  private static final int VALUES_A_PAIR = 12;

  private record Pair(String from, String to, boolean lossless) {}

  private RandomValues() {}

  static void check(CommandRunner command, ServerAddress from, ServerAddress to) {
    List<Pair> pairs = new ArrayList<>();
    for (String line :
        ListedValues.read(from.product().field() + "-to-" + to.product().field() + ".types")
            .lines()
            .skip(1)
            .toList()) {
      String[] parts = line.split(" -> ", -1);
      String[] targets = parts[1].split(", ", -1);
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
