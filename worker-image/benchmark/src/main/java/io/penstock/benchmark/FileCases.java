package io.penstock.benchmark;

import io.penstock.testing.Product;
import io.penstock.testing.stores.DuckDb;
import java.util.function.IntFunction;

/** Files out of and into PostgreSQL. */
record FileCases(Rig rig) {
  static final String DATASTORE =
      "{apiVersion: penstock.io/v1alpha1, kind: Datastore, metadata: {name: files}, spec: {volume:"
          + " {localPath: .}}}\n"
          + "---\n";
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
        .add(
            PSQL + ", four",
            () -> exporting(Rig.sideBySide(FILES, part -> dump(copy, "out", part))))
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
    rig.measure("mkdir in; " + Rig.sideBySide(FILES, part -> dump(copy, "in", part)));
    IntFunction<String> load =
        part ->
            Copy.client(copy.destination(), "\\copy orders FROM in/" + part + ".csv CSV HEADER");
    rig.measure(Copy.client(rig.source(Product.POSTGRES), "\\copy orders TO one.csv CSV HEADER"));
    new Contest("CSV to PostgreSQL")
        .add(PSQL + ", four", () -> copy.exactly(Rig.sideBySide(FILES, load)))
        .add("Penstock, four files", () -> copy.exactly(importing(copy, "in")))
        .add("Penstock, one file", () -> copy.exactly(importing(copy, "one.csv")))
        .run();
    // Penstock keeps a CSV file's fields as text, so DuckDB is told to do the same.
    new Contest("CSV to Parquet")
        .add(
            "DuckDB",
            () -> inDuckDb("read_csv('%1$s/one.csv', all_varchar = true)) TO '%1$s/one.parquet'"))
        .add("Penstock", () -> exportingParquet(converting(copy, "one.csv", "Parquet")))
        .run();
    new Contest("Parquet to CSV")
        .add("DuckDB", () -> inDuckDb("'%1$s/one.parquet') TO '%1$s/back.csv'"))
        .add("Penstock", () -> exporting(converting(copy, "one.parquet", "CSV")))
        .run();
    rig.measure("rm -r in out one.csv one.parquet back.csv");
  }

  /** It runs in this process, so it has no start to pay for. */
  private Measurement inDuckDb(String rest) {
    rig.measure("sync");
    long start = System.nanoTime();
    DuckDb.rows("COPY (FROM " + String.format(rest, rig.folder()), "SELECT 1");
    return new Measurement((double) (System.nanoTime() - start) / 1e9, 0, 0);
  }

  private String converting(Copy copy, String path, String format) {
    return job(
        copy,
        "source: {datastore: files, files: {path: "
            + path
            + "}}, destination: {datastore: files, files: {path: out, format: "
            + format
            + "}}");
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
    String figures =
        "SELECT count(*), sum(id::bigint), sum(amount::decimal(12,2)), sum(length(note)) FROM ";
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
            + DATASTORE,
        ends + ", channel: {concurrency: 4}");
  }
}
