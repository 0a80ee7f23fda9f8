package io.penstock.benchmark;

import io.penstock.testing.Database;
import io.penstock.testing.Product;
import io.penstock.testing.ServerAddress;
import java.nio.file.Path;
import java.util.stream.Stream;

/**
 * One table on one route, and the ways to copy it. Each way starts from a fresh destination and
 * ends with a check.
 */
record Copy(Rig rig, Product from, Product to, Shape shape) {

  @Override
  public String toString() {
    return name(from) + " to " + name(to);
  }

  Database destination() {
    return rig.destination(to);
  }

  /** Runs a script after some SQL on the destination, and checks that the table arrived exactly. */
  Measurement exactly(String script, String... preparation) {
    String expected = rig.ensure(to, shape);
    Measurement measurement = measure(script, preparation);
    if (!Rig.checksum(destination(), shape.table()).equals(expected)) {
      throw new IllegalStateException("the checksum differs after " + script);
    }
    return measurement;
  }

  /** The same, where the rows whose id ends in 00 must be rejected and all others must arrive. */
  Measurement allButEachHundredth(String script, String preparation) {
    Measurement measurement = measure(script, "DROP TABLE IF EXISTS penstock_rejects", preparation);
    String good = shape.table() + " WHERE id % 100 <> 0";
    String figures = "SELECT count(*), sum(id), sum(amount), sum(length(note)) FROM " + good;
    if (!destination().rows(figures).equals(rig.source(from).rows(figures))
        || destination().count("penstock_rejects") != shape.rows() / 100) {
      throw new IllegalStateException("the wrong rows arrived after " + script);
    }
    return measurement;
  }

  Measurement measure(String script, String... preparation) {
    rig.ensure(from, shape);
    for (Database database : rig.destinations()) {
      Stream.of(Shape.values())
          .forEach(each -> database.execute("DROP TABLE IF EXISTS " + each.table()));
    }
    destination()
        .execute(shape.create(destination()))
        .execute(shape.indexes())
        .execute(preparation);
    rig.destination(Product.POSTGRES).execute("CHECKPOINT");
    return rig.measure(script);
  }

  String penstock() {
    return penstock("", "");
  }

  /** The command at concurrency 4, with more fields for the job's destination and channel. */
  String penstock(String destination, String channel) {
    return penstock(
        rig.source(from).server().port(), destination().server().port(), destination, channel);
  }

  /** The same over TLS. */
  String penstockOverTls() {
    return rig.penstock(
        "run",
        (rig.source(from).manifest("from") + destination().manifest("to"))
            .replace("mode: Disable", "mode: Require"),
        "source: {datastore: from, table: "
            + shape.table()
            + "}, destination: {datastore: to}, channel: {concurrency: 4}");
  }

  /** The same with more fields for its source. */
  String penstockReading(String source) {
    return penstock(
        rig.source(from).server().port(), destination().server().port(), ", " + source, "", "");
  }

  String penstock(int fromPort, int toPort, String destination, String channel) {
    return penstock(fromPort, toPort, "", destination, channel);
  }

  private String penstock(
      int fromPort, int toPort, String source, String destination, String channel) {
    return rig.penstock(
        "run",
        rig.source(from).manifest("from", fromPort) + destination().manifest("to", toPort),
        "source: {datastore: from, table: "
            + shape.table()
            + source
            + "}, destination: {datastore: to, "
            + destination
            + "}, channel: {concurrency: 4, "
            + channel
            + "}");
  }

  /** Two pipes of the servers' own clients, side by side, on half the table each. */
  String pipes() {
    return Rig.sideBySide(2, which -> pipe(shape.half(which)));
  }

  /** It makes the table too. */
  String pgDump() {
    return "pg_dump --no-owner -t "
        + shape.table()
        + " "
        + url("postgres", rig.source(from))
        + " | psql -Xq "
        + url("postgres", destination());
  }

  String pgloader() {
    Path commands =
        rig.write(
            "job.load",
            "LOAD DATABASE FROM "
                + url("mysql", rig.source(from))
                + " INTO "
                + url("postgresql", destination())
                + " WITH data only, prefetch rows = 10000, batch rows = 10000, workers = 4,"
                + " concurrency = 2 INCLUDING ONLY TABLE NAMES MATCHING '"
                + shape.table()
                + "' ALTER SCHEMA 'source' RENAME TO 'public';");
    return "pgloader --root-dir \"$TMPDIR/pgloader/\" " + commands;
  }

  String pgcopydb() {
    Path filter = rig.write("filter.ini", "[include-only-table]\npublic." + shape.table() + "\n");
    return "PGCOPYDB_SPLIT_TABLES_LARGER_THAN=100MB pgcopydb copy table-data --restart"
        + " --not-consistent --table-jobs 4 --filters "
        + filter
        + " --source "
        + url("postgres", rig.source(from))
        + " --target "
        + url("postgres", destination());
  }

  private String pipe(String condition) {
    boolean hex = shape == Shape.BLOBS && from != Product.POSTGRES && to == Product.POSTGRES;
    String select =
        "SELECT "
            + (hex ? "id, concat(char(92), 'x', hex(content))" : "*")
            + " FROM "
            + shape.table()
            + " WHERE "
            + condition;
    String read =
        from == Product.POSTGRES
            ? client(rig.source(from), "COPY (" + select + ") TO STDOUT")
            : client(rig.source(from), select);
    // MariaDB's client prints NULL as that word.
    String write;
    if (to == Product.POSTGRES) {
      write =
          "COPY "
              + shape.table()
              + " FROM STDIN"
              + (from != Product.POSTGRES ? " (NULL 'NULL')" : "");
    } else if (shape == Shape.BLOBS) {
      write =
          "LOAD DATA LOCAL INFILE '/dev/stdin' INTO TABLE "
              + shape.table()
              + " CHARACTER SET binary"
              + (from == Product.POSTGRES ? " (id, @c) SET content = unhex(substr(@c, 3))" : "");
    } else {
      write =
          "LOAD DATA LOCAL INFILE '/dev/stdin' INTO TABLE "
              + shape.table()
              + (from != Product.POSTGRES ? " FIELDS ENCLOSED BY '~'" : "");
    }
    return read + " | " + client(destination(), write);
  }

  static String client(Database database, String sql) {
    ServerAddress server = database.server();
    return database.sql("client", server.host(), server.port(), server.user(), database.name())
        + " \""
        + sql
        + "\"";
  }

  private static String url(String scheme, Database database) {
    ServerAddress server = database.server();
    return scheme
        + "://"
        + server.user()
        + ":"
        + server.password()
        + "@"
        + server.host()
        + ":"
        + server.port()
        + "/"
        + database.name();
  }

  static String name(Product product) {
    return switch (product) {
      case POSTGRES -> "PostgreSQL";
      case MYSQL -> "MySQL";
      case MARIADB -> "MariaDB";
    };
  }
}
