package io.penstock.benchmark;

import io.penstock.testing.Database;
import io.penstock.testing.Product;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Many tables in one job, from MariaDB to PostgreSQL, and verification. */
record TableCases(Rig rig) {
  private static final int TABLES = 500;
  private static final int ROWS = 100;
  private static final int CHANGED_ID = 1_234_567;

  void run() {
    try (Database many = rig.source(Product.MARIADB).server().createDatabase()) {
      for (int table = 0; table < TABLES; table++) {
        many.execute(
            "CREATE TABLE t"
                + table
                + " (id int PRIMARY KEY, name varchar(40), at datetime) SELECT n AS id, md5(n) AS"
                + " name, now() AS at FROM "
                + many.series(ROWS));
      }
      new Contest("500 tables of 100 rows")
          .add("tables exist", () -> manyTables(many, false))
          .add("createTable", () -> manyTables(many, true))
          .run();
    }
  }

  void verify() {
    Stream.of(Product.POSTGRES, Product.MARIADB)
        .forEach(from -> verification(new Copy(rig, from, Product.POSTGRES, Shape.ORDERS)));
  }

  private void verification(Copy copy) {
    String verify = copy.penstock().replace("' run -f", "' verify -f");
    new Contest(copy.toString())
        .add("copy", () -> copy.exactly(copy.penstock()))
        .add("verify, equal", () -> rig.measure(verify))
        .add(
            "verify, one digit changed",
            () -> {
              copy.destination()
                  .execute("UPDATE orders SET amount = amount + 0.01 WHERE id = " + CHANGED_ID);
              return rig.measure(
                  "if "
                      + verify
                      + " > found; then exit 1; fi; grep -q 'id = "
                      + CHANGED_ID
                      + " ' found");
            })
        .run();
  }

  private Measurement manyTables(Database source, boolean create) {
    try (Database destination = rig.destination(Product.POSTGRES).server().createDatabase()) {
      for (int table = 0; table < TABLES && !create; table++) {
        destination.execute(
            "CREATE TABLE t" + table + " (id int PRIMARY KEY, name varchar(40), at timestamp)");
      }
      Measurement measurement =
          rig.measure(
              rig.penstock(
                  "run",
                  source.manifest("from") + destination.manifest("to"),
                  "source: {datastore: from, tables: {}}, destination: {datastore: to, createTable:"
                      + " "
                      + create
                      + "}, channel: {concurrency: 4}"));
      if (IntStream.range(0, TABLES).anyMatch(table -> destination.count("t" + table) != ROWS)) {
        throw new IllegalStateException("rows are missing");
      }
      return measurement;
    }
  }
}
