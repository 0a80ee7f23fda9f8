package io.penstock.testing.harness;

import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.Database;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import org.apache.commons.lang3.function.Failable;

/**
 * A source that never holds still: money moves between accounts, accounts get new keys, and orders
 * come and go with their two lines. Each transaction counts itself in an account's row and in a
 * table of its own.
 */
public final class BusyBank implements AutoCloseable {
  private static final int ACCOUNTS = 600;

  private final AtomicBoolean open = new AtomicBoolean(true);
  private final CompletableFuture<Void> writer;

  public BusyBank(Database database) {
    createTables(database);
    database.execute(
        "INSERT INTO accounts SELECT 10 * n, n, 1000, 0 FROM " + database.series(ACCOUNTS),
        "INSERT INTO clock VALUES (1, 0)",
        "INSERT INTO orders SELECT n FROM " + database.series(50),
        "INSERT INTO items SELECT n, 1 + n % 50 FROM " + database.series(100),
        database.sql("analyze", "accounts"));
    writer =
        CompletableFuture.runAsync(
            () -> Failable.run(() -> write(database)), task -> new Thread(task).start());
  }

  public static void createTables(Database database) {
    database.execute(
        "CREATE TABLE accounts (id bigint PRIMARY KEY, owner int NOT NULL UNIQUE, balance int,"
            + " changes int)",
        "CREATE TABLE clock (id int PRIMARY KEY, changes int)",
        "CREATE TABLE orders (id int PRIMARY KEY)",
        "CREATE TABLE items (id int PRIMARY KEY, order_id int)");
  }

  /** The copy is one of the states that the source has had. */
  public static void assertOneState(Function<String, List<String>> query) {
    assertThat(
            query.apply(
                "SELECT count(*), count(DISTINCT owner), sum(balance), sum(changes) - (SELECT"
                    + " changes FROM clock) FROM accounts"))
        .containsExactly(ACCOUNTS + "|" + ACCOUNTS + "|" + 1000 * ACCOUNTS + "|0");
    assertThat(query.apply("SELECT count(*), min(id) - (SELECT changes FROM clock) FROM orders"))
        .containsExactly("50|1");
    assertThat(
            query.apply(
                "SELECT count(*), count(o.id) FROM items i LEFT JOIN orders o ON o.id ="
                    + " i.order_id"))
        .containsExactly("100|100");
  }

  @Override
  public void close() {
    open.set(false);
    writer.join();
  }

  private void write(Database database) throws SQLException {
    Random random = new Random(1);
    try (Connection connection = database.server().connect(database.name());
        Statement statement = connection.createStatement()) {
      connection.setAutoCommit(false);
      for (int change = 1; open.get(); change++) {
        for (String sql :
            List.of(
                "UPDATE accounts SET balance = balance - 7, changes = changes + 1 WHERE owner = "
                    + random.nextInt(1, ACCOUNTS + 1),
                "UPDATE accounts SET balance = balance + 7, id = "
                    + (10 * random.nextInt(ACCOUNTS) + 1)
                    + " WHERE owner = 1",
                "UPDATE clock SET changes = " + change,
                "DELETE FROM items WHERE order_id = " + change,
                "DELETE FROM orders WHERE id = " + change,
                "INSERT INTO orders VALUES (" + (50 + change) + ")",
                "INSERT INTO items SELECT "
                    + (99 + 2 * change)
                    + " + n, "
                    + (50 + change)
                    + " FROM (SELECT 0 AS n UNION SELECT 1) two")) {
          statement.execute(sql);
        }
        connection.commit();
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(10));
      }
    }
  }
}
