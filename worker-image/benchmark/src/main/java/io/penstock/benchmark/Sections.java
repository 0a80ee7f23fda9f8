package io.penstock.benchmark;

import io.penstock.testing.Product;
import io.penstock.testing.Relay;
import io.penstock.testing.ServerAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** What is measured. */
final class Sections {
  private static final List<Product> PRODUCTS = List.of(Product.POSTGRES, Product.MARIADB);
  private static final String PENSTOCK = "Penstock";
  private static final String PIPES = "two native pipes";

  private static final String UNLIMITED = "errorLimit: {unlimited: true}";

  private final Rig rig;
  private final Path chart;

  Sections(Rig rig, Path chart) {
    this.rig = rig;
    this.chart = chart;
  }

  Map<String, Runnable> byName() {
    Map<String, Runnable> sections = new LinkedHashMap<>();
    sections.put("routes", this::routes);
    sections.put(
        "start",
        () ->
            routesOf(Shape.ONE_ROW)
                .forEach(
                    copy ->
                        new Contest(copy.toString())
                            .add(PENSTOCK, () -> copy.exactly(copy.penstock()))
                            .run()));
    sections.put("mysql", on("PENSTOCK_BENCH_MYSQL", this::mysql));
    sections.put("dump", on("PENSTOCK_BENCH_POSTGRES", this::dump));
    sections.put("tls", this::tls);
    sections.put(
        "modes", () -> modes(new Copy(rig, Product.POSTGRES, Product.POSTGRES, Shape.ORDERS)));
    sections.put(
        "modes-mariadb",
        () -> modes(new Copy(rig, Product.MARIADB, Product.MARIADB, Shape.ORDERS)));
    sections.put("indexes", this::indexes);
    sections.put(
        "snapshot",
        () ->
            routesOf(Shape.ORDERS)
                .forEach(
                    copy ->
                        new Contest(copy.toString())
                            .add(
                                "PerSlice",
                                () -> copy.exactly(copy.penstockReading("consistency: PerSlice")))
                            .add("Snapshot", () -> copy.exactly(copy.penstock()))
                            .run()));

    sections.put("dirty", () -> withinEachProduct().forEach(this::dirty));
    sections.put("latency", () -> routesOf(Shape.ORDERS).forEach(this::latency));
    sections.put(
        "shapes",
        () ->
            Stream.of(Shape.NARROW, Shape.WIDE, Shape.BLOBS)
                .flatMap(this::routesOf)
                .forEach(copy -> againstPipes(copy.shape().table() + ", " + copy, copy).run()));
    sections.put(
        "large-rows",
        () ->
            routesOf(Shape.LARGE_ROWS)
                .forEach(
                    copy ->
                        new Contest(copy.toString())
                            .add(
                                "Penstock, -Xmx256m",
                                () -> copy.exactly("JAVA_OPTS=-Xmx256m " + copy.penstock()))
                            .run(1)));
    sections.put("scale", this::scale);
    sections.put("files", new FileCases(rig)::run);
    sections.put("tables", new TableCases(rig)::run);
    sections.put("verify", new TableCases(rig)::verify);
    sections.put("workers", new WorkerCases(rig)::run);
    sections.put("changes", new ChangeCases(rig)::run);

    return sections;
  }

  private void routes() {
    Map<String, Map<String, Measurement>> results = new LinkedHashMap<>();
    routesOf(Shape.ORDERS)
        .forEach(
            copy -> {
              Contest contest = againstPipes(copy.toString(), copy);
              String peer = copy.from() == Product.POSTGRES ? "pgcopydb" : "pgloader";
              if (copy.to() == Product.POSTGRES && Rig.isInstalled(peer)) {
                contest.add(
                    peer,
                    () ->
                        copy.exactly(
                            copy.from() == Product.POSTGRES ? copy.pgcopydb() : copy.pgloader()));
              }
              results.put(copy.toString(), contest.run());
            });
    BarChart.write(chart, "Seconds to copy 2,000,000 rows (shorter is better)", results, PENSTOCK);
  }

  /** Of 300 rows that differ by 1%, one is changed, one is missing and one is extra. */
  private void modes(Copy copy) {
    String fill = copy.shape().fill(copy.destination());
    String settle = copy.destination().sql("settle") + " orders";
    String[] equal = {fill, settle};
    String[] few = {
      fill,
      "UPDATE orders SET customer_id = -1 WHERE id % 300 = 0",
      "UPDATE orders SET id = -id WHERE id % 300 = 1",
      settle
    };
    String[] all = {fill.replace("n * 7919 % 100000", "-1"), settle};
    String upsert = copy.penstock("mode: Upsert", "");
    String overwrite = copy.penstock("mode: Overwrite", "");
    new Contest(copy.toString())
        .add("Insert", () -> copy.exactly(copy.penstock()))
        .add("Upsert, nothing changes", () -> copy.exactly(upsert, equal))
        .add("Upsert, every row changes", () -> copy.exactly(upsert, all))
        .add("Mirror, 1% differ", () -> copy.exactly(copy.penstock("mode: Mirror", ""), few))
        .add("Overwrite, 1% differ", () -> copy.exactly(overwrite, few))
        .add("Overwrite, every row changes", () -> copy.exactly(overwrite, all))
        .run();
  }

  /** pg_dump refuses a server that is newer than itself. */
  private void dump() {
    Copy copy = new Copy(rig, Product.POSTGRES, Product.POSTGRES, Shape.EVENTS);
    new Contest("events, into a new table")
        .add("pg_dump into psql", () -> copy.exactly(copy.pgDump(), "DROP TABLE events"))
        .add(
            "Penstock, createTable",
            () -> copy.exactly(copy.penstock("createTable: true", ""), "DROP TABLE events"))
        .run();
  }

  private void indexes() {
    Copy copy = new Copy(rig, Product.POSTGRES, Product.POSTGRES, Shape.EVENTS);
    againstPipes("events, into an empty table with its indexes", copy)
        .add("Penstock, indexes: Defer", () -> copy.exactly(copy.penstock("indexes: Defer", "")))
        .run();
  }

  private void tls() {
    Copy copy = new Copy(rig, Product.POSTGRES, Product.POSTGRES, Shape.ORDERS);
    new Contest(copy + ", over TLS")
        .add(PIPES, () -> copy.exactly("export PGSSLMODE=require; " + copy.pipes()))
        .add(PENSTOCK, () -> copy.exactly(copy.penstockOverTls()))
        .run();
  }

  private void mysql() {
    Stream.of(
            new Copy(rig, Product.MYSQL, Product.POSTGRES, Shape.ORDERS),
            new Copy(rig, Product.POSTGRES, Product.MYSQL, Shape.ORDERS))
        .forEach(copy -> againstPipes(copy.toString(), copy).run());
  }

  /** A section that needs the server which a variable names. */
  private Runnable on(String variable, Runnable section) {
    return () ->
        Optional.ofNullable(System.getenv(variable))
            .ifPresentOrElse(
                address -> rig.with(ServerAddress.parse(address), section),
                () -> System.err.println("Left out: " + variable + " names no server"));
  }

  /** One row in a hundred is already there, or has a value that its column cannot hold. */
  private void dirty(Copy copy) {
    Copy spoiled = new Copy(rig, copy.from(), copy.to(), Shape.SPOILED_ORDERS);
    String duplicates =
        "INSERT INTO orders (id) SELECT n * 100 FROM "
            + copy.destination().series(Shape.ORDERS.rows() / 100);
    String narrower =
        "ALTER TABLE spoiled_orders " + copy.destination().sql("retype status") + " varchar(9)";
    new Contest(copy.toString())
        .add("clean", () -> copy.exactly(copy.penstock("", UNLIMITED)))
        .add(
            "1% duplicates",
            () -> copy.allButEachHundredth(copy.penstock("", UNLIMITED), duplicates))
        .add(
            "1% too long",
            () -> spoiled.allButEachHundredth(spoiled.penstock("", UNLIMITED), narrower))
        .run();
  }

  private void latency(Copy copy) {
    Duration roundTrip = Duration.ofMillis(5);
    try (Relay reads = new Relay(rig.source(copy.from()).server(), roundTrip);
        Relay writes = new Relay(copy.destination().server(), roundTrip)) {
      new Contest(copy.toString())
          .add("direct", () -> copy.exactly(copy.penstock()))
          .add(
              "5 ms to each server",
              () -> copy.exactly(copy.penstock(reads.port(), writes.port(), "", "")))
          .run();
    }
  }

  private void scale() {
    Contest contest = new Contest("PostgreSQL to PostgreSQL");
    for (Shape shape : List.of(Shape.ORDERS, Shape.ORDERS_TENFOLD)) {
      Copy copy = new Copy(rig, Product.POSTGRES, Product.POSTGRES, shape);
      contest.add(
          String.format(Locale.ROOT, "%,d rows", shape.rows()),
          () -> copy.exactly(copy.penstock()));
    }
    contest.run();
  }

  private static Contest againstPipes(String title, Copy copy) {
    return new Contest(title)
        .add(PIPES, () -> copy.exactly(copy.pipes()))
        .add(PENSTOCK, () -> copy.exactly(copy.penstock()));
  }

  private Stream<Copy> routesOf(Shape shape) {
    return PRODUCTS.stream()
        .flatMap(to -> PRODUCTS.stream().map(from -> new Copy(rig, from, to, shape)));
  }

  private Stream<Copy> withinEachProduct() {
    return routesOf(Shape.ORDERS).filter(copy -> copy.from() == copy.to());
  }
}
