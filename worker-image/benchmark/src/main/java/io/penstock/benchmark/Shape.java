package io.penstock.benchmark;

import static java.util.stream.Collectors.joining;

import io.penstock.testing.Database;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A source table, with the same values on both servers. */
enum Shape {
  ORDERS(2_000_000),
  ORDERS_TENFOLD(20_000_000),
  /** One row in a hundred has a longer status than all the others. */
  SPOILED_ORDERS(2_000_000),
  CHANGING_ORDERS(500_000),
  /** A random UUID key and three more indexes, as an application has them. On PostgreSQL only. */
  EVENTS(1_000_000),
  NARROW(3_000_000),
  WIDE(200_000),
  BLOBS(25_000),
  /** 10,000 narrow rows, then 100 of 8 MB. */
  LARGE_ROWS(10_100),
  ONE_ROW(1);

  private static final int WIDE_GROUPS = 33;

  private final int rows;

  Shape(int rows) {
    this.rows = rows;
  }

  int rows() {
    return rows;
  }

  String table() {
    return name().toLowerCase(Locale.ROOT);
  }

  String create(Database database) {
    return "CREATE TABLE "
        + table()
        + " (id "
        + (this == EVENTS ? "uuid" : "bigint")
        + " PRIMARY KEY, "
        + switch (this) {
          case ORDERS, ORDERS_TENFOLD, SPOILED_ORDERS, CHANGING_ORDERS, ONE_ROW ->
              "customer_id int, status varchar(16), amount decimal(12,2), ratio double precision,"
                  + " created_at "
                  + database.sql("zoneless timestamp")
                  + "(6), ship_date date, note varchar(200)";
          case EVENTS ->
              "account_id bigint NOT NULL, email varchar(80) NOT NULL, kind varchar(20) NOT NULL,"
                  + " happened_at timestamp(6) NOT NULL, payload varchar(200)";
          case NARROW -> "n int";
          case WIDE ->
              IntStream.range(0, WIDE_GROUPS)
                  .mapToObj(
                      group ->
                          "n"
                              + group
                              + " int, d"
                              + group
                              + " decimal(10,2), t"
                              + group
                              + " varchar(20)")
                  .collect(joining(", "));
          case BLOBS, LARGE_ROWS -> "content " + database.sql("long bytes");
        }
        + ")";
  }

  String[] indexes() {
    return Stream.of("account_id, happened_at", "email", "happened_at")
        .filter(columns -> this == EVENTS)
        .map(columns -> "CREATE INDEX ON events (" + columns + ")")
        .toArray(String[]::new);
  }

  /** A condition for one of its two halves. */
  String half(int which) {
    return (which == 0 ? "id <= " : "id > ")
        + (this == EVENTS ? "'80000000-0000-0000-0000-000000000000'" : rows / 2);
  }

  String fill(Database database) {
    return insert(database, database.series(rows));
  }

  /** Inserts a row for each n of a table expression. */
  String insert(Database database, String numbers) {
    return "INSERT INTO "
        + table()
        + (this == EVENTS ? " SELECT md5(n::text)::uuid, " : " SELECT n, ")
        + switch (this) {
          case ORDERS, ORDERS_TENFOLD, SPOILED_ORDERS, CHANGING_ORDERS, ONE_ROW -> orders(database);
          case EVENTS ->
              "n * 7919 % 200003, left(md5((n % 300007)::text), 14) || '@example.com',"
                  + " (ARRAY['view', 'click', 'order', 'refund'])[1 + n % 4], timestamp"
                  + " '2026-01-01' + n * interval '7.000123 seconds', repeat(md5((-n)::text), 3)";
          case NARROW -> "n * 7919 % 100000";
          case WIDE ->
              IntStream.range(0, WIDE_GROUPS)
                  .mapToObj(
                      group ->
                          "n * 7919 % 100003 + "
                              + group
                              + ", n * 104729 % 100000 / 100.0, concat('text ', n + "
                              + group
                              + ")")
                  .collect(joining(", "));
          // Digests, so that the values do not compress.
          case BLOBS ->
              bytes(
                  database,
                  IntStream.range(0, 64)
                      .mapToObj(part -> database.sql("long digest", part))
                      .collect(joining(", ", "concat(", ")")));
          case LARGE_ROWS ->
              bytes(database, "repeat(md5(concat(n)), CASE WHEN n > 10000 THEN 524288 ELSE 1 END)");
        }
        + " FROM "
        + numbers;
  }

  private static String bytes(Database database, String hex) {
    return database.sql("bytes of hex", hex);
  }

  private String orders(Database database) {
    String status = database.sql("order status");
    return String.join(
        ", ",
        "n * 7919 % 100000",
        this == SPOILED_ORDERS
            ? "CASE WHEN n % 100 = 0 THEN 'lost in transit' ELSE " + status + " END"
            : status,
        "n * 104729 % 10000000 / 100.0",
        database.sql("order score"),
        "TIMESTAMP '2024-01-01 00:00:00' + " + database.sql("order delay"),
        "DATE '2024-01-01' + " + database.sql("order days"),
        "CASE WHEN n % 10 <> 0 THEN concat('order ', n, ' ', "
            + database.sql("short digest", "n")
            + ", CASE WHEN n % 4 = 1 THEN ' 订单已发货 café Größe ' ELSE ' leave at the door ' END, "
            + database.sql("short digest", "n + 2000000")
            + ", ' thanks') END");
  }
}
