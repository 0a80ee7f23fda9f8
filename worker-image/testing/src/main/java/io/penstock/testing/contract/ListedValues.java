package io.penstock.testing.contract;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.penstock.testing.Database;
import io.penstock.testing.Product;
import io.penstock.testing.ServerAddress;
import io.penstock.testing.harness.CommandRunner;
import io.penstock.testing.harness.Result;
import io.penstock.testing.harness.Route;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.DynamicTest;

/**
 * Runs the cases in the files under values/. One job carries many: a column for each pair of types,
 * a row for each value.
 */
public final class ListedValues {
  private static final Pattern LINE =
      Pattern.compile("(?:\\[(\\w+)(?: (\\d+))?] )?(.+?) -> (.+?): (.+)");
  private static final Pattern VALUE = Pattern.compile("(.+?)(?: => ?(.*)| !([A-Za-z|]+))?");

  private record Pair(String from, String to, List<String> values) {}

  private ListedValues() {}

  public static Stream<DynamicTest> tests(
      CommandRunner command, ServerAddress from, ServerAddress to) {
    return Stream.of(
            read(from.product().field() + "-to-" + to.product().field() + ".txt")
                .split("\njob: ", -1))
        .flatMap(
            section -> {
              List<String> lines = section.lines().toList();

              String setting =
                  lines.get(0).startsWith("#")
                      ? "retries: 0"
                      : lines.get(0).replaceFirst("^channel: \\{(.*)}", "channel.$1");
              try (Route route = new Route(command, from, to)) {
                List<Database> ends = List.of(route.source(), route.destination());
                return run(route, pairs(lines.subList(1, lines.size()), ends), setting).stream();
              }
            });
  }

  /**
   * Makes table a with each type and value that is listed for the source's product, and returns the
   * columns' types.
   */
  static List<String> fillSource(Route route) {
    Product product = route.source().server().product();
    List<Database> ends =
        Stream.of(route.source(), route.destination())
            .filter(end -> end.server().product() == product)
            .toList();
    Map<String, List<String>> values = new LinkedHashMap<>();
    Stream.of("postgres", "mysql", product.field())
        .distinct()
        .flatMap(
            to ->
                pairs(read(product.field() + "-to-" + to + ".txt").lines().toList(), ends).stream())
        .forEach(
            pair ->
                values.computeIfAbsent(pair.from, type -> new ArrayList<>()).addAll(pair.values));
    fill(
        route,
        values.entrySet().stream()
            .map(entry -> new Pair(entry.getKey(), entry.getKey(), entry.getValue()))
            .toList());
    return List.copyOf(values.keySet());
  }

  /**
   * A line that begins with [mysql 9] needs an end of that product, and none of an older version.
   */
  private static List<Pair> pairs(List<String> lines, List<Database> ends) {
    return lines.stream()
        .filter(line -> !line.startsWith("#"))
        .map(LINE::matcher)
        .filter(Matcher::matches)
        .filter(parts -> parts.group(1) == null || fit(ends, parts.group(1), parts.group(2)))
        .map(
            parts ->
                new Pair(parts.group(3), parts.group(4), List.of(parts.group(5).split(" ;; ", -1))))
        .toList();
  }

  private static boolean fit(List<Database> ends, String product, @Nullable String version) {
    List<Database> named =
        ends.stream()
            .filter(end -> end.server().product().name().equalsIgnoreCase(product))
            .toList();
    return !named.isEmpty()
        && (version == null
            || named.stream().noneMatch(end -> end.isOlderThan(Integer.parseInt(version))));
  }

  private static void fill(Route route, List<Pair> pairs) {
    Stream.of(route.source(), route.destination())
        .forEach(database -> database.execute(database.sql("listed types")));
    createTable(route.source(), "a", pairs.stream().map(Pair::from).toList());
    route.source().execute("INSERT INTO a (id) VALUES (-1)");
    forEachValue(
        pairs,
        (id, value) ->
            route
                .source()
                .execute(
                    "INSERT INTO a (id, c"
                        + id / 100
                        + ") VALUES ("
                        + id
                        + ", "
                        + value.group(1)
                        + ")"));
  }

  /** A table of an id and the columns c0, c1 and so on. */
  static void createTable(Database database, String name, List<String> types) {
    String columns =
        IntStream.range(0, types.size())
            .mapToObj(index -> ", c" + index + " " + types.get(index) + " NULL")
            .collect(joining());
    database.execute(
        "CREATE TABLE "
            + name
            + " (id int PRIMARY KEY"
            + columns
            + ") "
            + database.sql("unicode table"));
  }

  /** An expression that shows all of a value as text. */
  static String shown(Database database, String column, String type) {
    // Each line is a pattern for types, and the expression for those.
    return database
        .sql("shown", column)
        .lines()
        .map(line -> line.split(" -> ", 2))
        .filter(parts -> type.matches(parts[0]))
        .map(parts -> parts[1])
        .findFirst()
        .orElse(column);
  }

  private static List<DynamicTest> run(Route route, List<Pair> pairs, String setting) {
    fill(route, pairs);
    createTable(route.destination(), "b", pairs.stream().map(Pair::to).toList());
    Result result =
        route
            .run(
                setting,
                "verify: Checksum",
                "channel.errorLimit: {unlimited: true}",
                "channel.concurrency: 1")
            .succeeded();

    List<DynamicTest> tests = new ArrayList<>();
    List<String> nulls = route.destination().rows("SELECT * FROM b WHERE id = -1");
    tests.add(
        dynamicTest(
            "NULL stays NULL",
            () -> assertThat(nulls).containsExactly("-1" + "|NULL".repeat(pairs.size()))));
    List<String> rejects =
        route.destination().rows("SELECT row_data, column_name, cause FROM penstock_rejects");
    tests.add(
        dynamicTest(
            "each reject is counted",
            () -> assertThat(result.progress("rowsDirty")).isEqualTo(rejects.size())));
    forEachValue(
        pairs,
        (id, value) -> {
          Pair pair = pairs.get(id / 100);
          String column = "c" + id / 100;
          List<String> outcome =
              new ArrayList<>(
                  route
                      .destination()
                      .rows(
                          "SELECT "
                              + shown(route.destination(), column, pair.to)
                              + " FROM b WHERE id = "
                              + id));
          rejects.stream()
              .filter(row -> row.startsWith("{\"id\":\"" + id + "\""))
              .forEach(row -> outcome.add("dirty: " + row.substring(row.lastIndexOf("}|") + 2)));
          String arrived =
              requireNonNullElse(value.group(2), value.group(1).replaceAll("^'|'$", ""))
                  .replace('␀', '\0');
          String expected =
              value.group(3) == null
                  ? Pattern.quote(arrived)
                  : "dirty: " + column + "\\|(" + value.group(3) + ")";
          String name = pair.from + " -> " + pair.to + ": " + value.group(1);
          tests.add(
              dynamicTest(
                  name,
                  () -> assertThat(outcome).as(name).singleElement().asString().matches(expected)));
        });
    return tests;
  }

  private static void forEachValue(List<Pair> pairs, BiConsumer<Integer, MatchResult> action) {
    for (int column = 0; column < pairs.size(); column++) {
      for (int row = 0; row < pairs.get(column).values.size(); row++) {
        Matcher value = VALUE.matcher(pairs.get(column).values.get(row));
        assertThat(value.matches()).isTrue();
        action.accept(column * 100 + row, value.toMatchResult());
      }
    }
  }

  static String read(String name) {
    return Uncheck.get(() -> IOUtils.resourceToString("/values/" + name, UTF_8));
  }
}
