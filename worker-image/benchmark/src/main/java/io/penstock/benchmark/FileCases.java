package io.penstock.benchmark;

import static java.util.stream.Collectors.joining;

import io.penstock.testing.Product;
import io.penstock.testing.stores.DuckDb;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Files out of and into PostgreSQL. */
record FileCases(Rig rig) {
  private static final String PSQL = "psql \\copy";
  private static final int FILES = 4;

  void run() {
    Copy copy = new Copy(rig, Product.POSTGRES, Product.POSTGRES, Shape.ORDERS);
    rig.ensure(Product.POSTGRES, Shape.ORDERS);
    String export =
        job(
            copy,
            "source: {datastore: from, table: orders}, destination: {datastore: files, files:"
                + " {path: out}}");
    new Contest("PostgreSQL to files")
        .add(PSQL + ", four", () -> exporting(sideBySide(part -> dump(copy, "out", part))))
        .add("Penstock, CSV", () -> exporting(export))
        .add(
            "Penstock, Parquet",
            () ->
                exportingParquet(
                    job(
                        copy,
                        "source: {datastore: from, table: orders}, destination: {datastore: files,"
                            + " files: {path: out, format: Parquet}}")))
        .run();
    rig.measure("mkdir in; " + sideBySide(part -> dump(copy, "in", part)));
    IntFunction<String> load =
        part ->
            Copy.client(copy.destination(), "\\copy orders FROM in/" + part + ".csv CSV HEADER");
    new Contest("Four CSV files to PostgreSQL")
        .add(
            PSQL + ", one",
            () -> copy.exactly(IntStream.range(0, FILES).mapToObj(load).collect(joining("; "))))
        .add(PSQL + ", four", () -> copy.exactly(sideBySide(load)))
        .add("Penstock", () -> copy.exactly(importing(copy, "in")))
        .run();
    new Contest("One CSV file to PostgreSQL")
        .add("200,000 rows", () -> part(copy, 200_000))
        .add("2,000,000 rows", () -> part(copy, 2_000_000))
        .run();
    rig.measure("rm -r in out one.csv");
  }

  private Measurement part(Copy copy, int rows) {
    rig.measure(
        Copy.client(
            rig.source(Product.POSTGRES),
            "\\copy (SELECT * FROM orders LIMIT " + rows + ") TO one.csv CSV HEADER"));
    Measurement measurement = copy.measure(importing(copy, "one.csv"));
    if (copy.destination().count("orders") != rows) {
      throw new IllegalStateException("rows are missing");
    }
    return measurement;
  }

  /** The table's values hold no line breaks, so its rows are the lines that are no header. */
  private Measurement exporting(String script) {
    rig.measure("rm -rf out; mkdir out; sync");
    Measurement measurement = rig.measure(script);
    rig.measure("test $(cat out/*.csv | grep -vc '^id,') = " + Shape.ORDERS.rows());
    return measurement;
  }

  private Measurement exportingParquet(String script) {
    rig.measure("rm -rf out; sync");
    Measurement measurement = rig.measure(script);
    String figures = "SELECT count(*), sum(id), sum(amount), sum(length(note)) FROM ";
    if (!DuckDb.rows(figures + "'" + rig.folder() + "/out/*.parquet'")
        .equals(rig.source(Product.POSTGRES).rows(figures + "orders"))) {
      throw new IllegalStateException("the wrong rows arrived after " + script);
    }
    return measurement;
  }

  private String dump(Copy copy, String folder, int part) {
    int rows = copy.shape().rows() / FILES;
    return Copy.client(
        rig.source(Product.POSTGRES),
        "\\copy (SELECT * FROM orders WHERE id > "
            + part * rows
            + " AND id <= "
            + (part + 1) * rows
            + ") TO "
            + folder
            + "/"
            + part
            + ".csv CSV HEADER");
  }

  private String importing(Copy copy, String path) {
    return job(
        copy,
        "source: {datastore: files, files: {path: "
            + path
            + "}}, destination: {datastore: to, table: orders}");
  }

  private String job(Copy copy, String ends) {
    return rig.penstock(
        "run",
        rig.source(Product.POSTGRES).manifest("from")
            + copy.destination().manifest("to")
            + "apiVersion: penstock.io/v1alpha1\n"
            + "kind: Datastore\n"
            + "metadata: {name: files}\n"
            + "spec: {volume: {localPath: .}}\n"
            + "---\n",
        ends + ", channel: {concurrency: 4}");
  }

  private static String sideBySide(IntFunction<String> command) {
    return IntStream.range(0, FILES)
            .mapToObj(part -> command.apply(part) + " & all=\"$all $!\"; ")
            .collect(joining())
        + "for each in $all; do wait $each; done";
  }
}
