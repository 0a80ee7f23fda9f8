package io.penstock.testing.contract;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.Database;
import io.penstock.testing.ServerAddress;
import io.penstock.testing.harness.CommandRunner;
import io.penstock.testing.harness.Result;
import io.penstock.testing.harness.Route;
import io.penstock.testing.stores.ScratchFolder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Takes every listed source value, in its own type, on ways that must lose none. */
final class WholeTypes {
  /** One listed value is no text even in its own character set. */
  private static final String UNDEFINED_BYTES = ".*cp1250.*";

  private static final String CP1250 = "varchar(10) character set cp1250";

  private WholeTypes() {}

  /**
   * Into a table that Penstock designs. Only what no type of the destination holds may be dirty.
   */
  static void throughCreatedTable(CommandRunner command, ServerAddress from, ServerAddress to) {
    try (Route route = new Route(command, from, to)) {
      List<String> types = ListedValues.fillSource(route);
      route
          .run(
              "destination.createTable: true",
              "channel.errorLimit.unlimited: true",
              "verify: Checksum")
          .succeeded();
      String beyondTheProduct =
          from.product().field().equals(to.product().field())
              ? UNDEFINED_BYTES + "|enum\\('.*x,y.*InvalidValue|json c\\d+\\|ExcessPrecision"
              : route.source().sql("types with values of their own");
      assertThat(
              route.destination().rows("SELECT DISTINCT column_name, cause FROM penstock_rejects"))
          .map(
              reject ->
                  types.get(Integer.parseInt(reject.substring(1, reject.indexOf('|'))))
                      + " "
                      + reject)
          .allMatch(reject -> reject.matches(beyondTheProduct));
      assertThat(route.destination().count("b")).isGreaterThan(route.source().count("a") * 3 / 4);
      assertThat(
              route
                  .destination()
                  .rows(filledCells(types, "b", route.destination().sql("is filled", "c%1$s"))))
          .isSubsetOf(
              route
                  .source()
                  .rows(filledCells(types, "a", route.source().sql("is filled", "c%1$s"))));
    }
  }

  static void throughFiles(
      CommandRunner command, ServerAddress server, String format, Path folder) {
    try (Route route = new Route(command, server, server)) {
      List<String> types = ListedValues.fillSource(route);
      ListedValues.createTable(route.destination(), "b", types);
      route.useDatastores(
          route.source().manifest("from")
              + route.destination().manifest("to")
              + ScratchFolder.volume(folder).manifest("files"));
      export(route, format, types);
      String exportable = " " + route.source().sql("only exportable text", types.indexOf(CP1250));
      assertThat(
              ScratchFolder.volume(folder)
                  .query("out", filledCells(types, "files", "c%1$s IS NOT NULL")))
          .containsExactlyInAnyOrderElementsOf(
              route
                  .source()
                  .rows(
                      filledCells(types, "a", route.source().sql("is filled", "c%1$s"))
                          + exportable));
      route
          .run(
              FileRoute.importing(
                  "out", "source.files.format: " + format, "channel.errorLimit.unlimited: true"))
          .succeeded();
      List<String> lost = new ArrayList<>();
      for (int column = 0; column < types.size(); column++) {
        String query =
            "SELECT id, "
                + ListedValues.shown(route.source(), "c" + column, types.get(column))
                + " FROM %s WHERE c"
                + column
                + " IS NOT NULL OR id = -1";
        List<String> arrived = route.destination().rows(query.formatted("b"));
        String type = types.get(column);
        route.source().rows(query.formatted("a")).stream()
            .filter(row -> !arrived.contains(row) && !type.matches(UNDEFINED_BYTES))
            .forEach(row -> lost.add(type + " " + row));
      }
      // In a file an impossible date is a typing error. No text gives an ENUM its error value, or
      // MySQL's JSON a decimal.
      assertThat(lost)
          .allMatch(
              value ->
                  value.matches(
                      "date.*\\|(\\d{4}-02-3\\d|2023-02-29|0000-(?!00)).*|enum.*\\||json.*00001]"));
      assertThat(route.destination().count("penstock_rejects")).isEqualTo(lost.size());
    }
  }

  /**
   * A column with a value that its Parquet type cannot hold goes as text, as the message advises.
   */
  private static void export(Route route, String format, List<String> types) {
    List<String> columns =
        new ArrayList<>(
            IntStream.range(0, types.size())
                .mapToObj(column -> "{name: c" + column + "}")
                .toList());
    for (int round = 0; round <= types.size(); round++) {
      Result result =
          route.run(
              FileRoute.exporting(
                  "destination.files.format: " + format,
                  "verify: Checksum",
                  "channel.errorLimit.records: " + (types.contains(CP1250) ? 1 : 0),
                  "channel.concurrency: 1",
                  "runKey: r" + round,
                  "destination.mode: Overwrite",
                  "columns: [{name: id}, " + String.join(", ", columns) + "]"));
      Matcher unfit = Pattern.compile("column c(\\d+): Parquet's").matcher(result.err());
      if (!unfit.find()) {
        result.succeeded();
        return;
      }
      int column = Integer.parseInt(unfit.group(1));
      assertThat(types.get(column)).matches("(date|timestamp|numeric|json).*");
      columns.set(
          column,
          "{name: c%1$s, expression: 'CASE WHEN c%1$s IS NOT NULL THEN concat(c%1$s) END'}"
              .formatted(column));
    }
    throw new AssertionError("text does not keep every value");
  }

  /** Into a table with a trigger that does nothing, so that every row is read back. */
  static void pastATrigger(CommandRunner command, ServerAddress from, ServerAddress to) {
    try (Route route = new Route(command, from, to)) {
      ListedValues.fillSource(route);
      Database destination = route.destination();
      String[] job = {"destination.createTable: true", "channel.errorLimit.unlimited: true"};
      route.run(job).succeeded();
      List<String> withoutATrigger = destination.rows("SELECT * FROM b ORDER BY id");
      destination.execute("DELETE FROM b");
      destination.trigger("BEFORE INSERT", "b", destination.sql("do nothing"));
      route.run(job).succeeded();
      assertThat(destination.rows("SELECT * FROM b ORDER BY id")).isEqualTo(withoutATrigger);
    }
  }

  /** A query for each row's id and the names of its columns that are not NULL. */
  private static String filledCells(List<String> types, String table, String filled) {
    return IntStream.range(0, types.size())
        .mapToObj(column -> ("CASE WHEN " + filled + " THEN 'c%1$s' END").formatted(column))
        .collect(joining(", ", "SELECT id, concat_ws(',', ", ") FROM " + table));
  }
}
