package io.penstock.benchmark;

import io.penstock.testing.Product;
import io.penstock.testing.Relay;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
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
    sections.put("modes", () -> withinEachProduct().forEach(this::modes));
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
    sections.put("mirror", () -> withinEachProduct().forEach(this::mirror));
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
              if (copy.to() == Product.POSTGRES && isInstalled(peer)) {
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

  private void modes(Copy copy) {
    String upsert = copy.penstock("mode: Upsert", "");
    Contest contest =
        new Contest(copy.toString())
            .add("Insert", () -> copy.exactly(copy.penstock()))
            .add("Upsert, empty table", () -> copy.exactly(upsert))
            .add(
                "Upsert, nothing changes",
                () -> copy.exactly(upsert, copy.shape().fill(copy.destination())))
            .add(
                "Upsert, every row changes",
                () ->
                    copy.exactly(
                        upsert,
                        copy.shape().fill(copy.destination()).replace("n * 7919 % 100000", "-1")));
    if (copy.to() == Product.MARIADB) {
      contest.add(
          "Insert, local_infile off",
          () -> {
            Measurement measurement = copy.exactly(copy.penstock(), "SET GLOBAL local_infile = 0");
            copy.destination().execute("SET GLOBAL local_infile = 1");
            return measurement;
          });
    }
    contest.run();
  }

  /** Of 300 rows, one is changed, one is missing and one is extra. */
  private void mirror(Copy copy) {
    String fill = copy.shape().fill(copy.destination());
    new Contest(copy.toString())
        .add("Insert", () -> copy.exactly(copy.penstock()))
        .add(
            "Mirror, 1% differ",
            () ->
                copy.exactly(
                    copy.penstock("mode: Mirror", ""),
                    fill,
                    "UPDATE orders SET customer_id = -1 WHERE id % 300 = 0",
                    "UPDATE orders SET id = -id WHERE id % 300 = 1"))
        .run();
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

  private static boolean isInstalled(String program) {
    boolean installed =
        Stream.of(System.getenv("PATH").split(":", -1))
            .anyMatch(folder -> Files.isExecutable(Path.of(folder, program)));
    if (!installed) {
      System.err.println("Left out: " + program + " is not installed");
    }
    return installed;
  }
}
