package io.penstock.playground;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.penstock.api.ConnectionQuota;
import io.penstock.api.Phase;
import io.penstock.api.resolve.ClusterDefaults;
import io.penstock.cli.Penstock;
import io.penstock.job.Reason;
import io.penstock.testing.Database;
import io.penstock.testing.Product;
import io.penstock.testing.ServerAddress;
import io.penstock.testing.SharedServers;
import io.penstock.testing.harness.CommandProcess;
import io.penstock.testing.harness.CommandRunner;
import io.penstock.testing.stores.ScratchFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs the manifests of docs/tasks, with the tests' own servers as their Datastores. */
class TaskPagesTest {
  private static final CommandRunner COMMAND = Penstock::execute;
  private static final Path PAGES = Path.of(System.getProperty("penstock.root"), "docs", "tasks");
  private static final String ORDERS = "CREATE TABLE orders (id int PRIMARY KEY, total int)";

  @TempDir Path folder;

  @Test
  void migrate() throws IOException {
    try (Database shop = SharedServers.logging(Product.MARIADB).address().createDatabase();
        Database warehouse = postgres()) {
      shop.execute(
          "CREATE TABLE orders (id int AUTO_INCREMENT PRIMARY KEY, total int)",
          "INSERT INTO orders VALUES (1, 10), (2, 20)");
      String file =
          save(shop.manifest("shop") + warehouse.manifest("warehouse") + resources("migrate"));
      COMMAND.run("plan", "-f", file).succeeded();
      try (CommandProcess stream = new CommandProcess(Path.of(file))) {
        await()
            .atMost(Duration.ofMinutes(1))
            .ignoreExceptions()
            .until(() -> warehouse.count("orders") == 2);
        shop.execute("DELETE FROM orders WHERE id = 1");
        await().atMost(Duration.ofMinutes(1)).until(() -> warehouse.count("orders") == 1);
        stream.signal("TERM");
        stream.await();
      }
      shop.execute("INSERT INTO orders VALUES (3, 30)");
      COMMAND
          .run(
              "run",
              "-f",
              save(
                  Files.readString(Path.of(file))
                      .replace("changes: {}", "changes: {stopWhenCaughtUp: true}")))
          .succeeded();
      COMMAND.run("clean", "-f", file, "--all", "--yes").succeeded();
      warehouse.execute("INSERT INTO orders (total) VALUES (40)");
      assertThat(warehouse.rows("TABLE orders ORDER BY 1")).containsExactly("2|20", "3|30", "4|40");
    }
  }

  @Test
  void reportingCopy() throws IOException {
    try (Database shop = postgres();
        Database warehouse = postgres()) {
      shop.execute(
          "CREATE TABLE orders (id int PRIMARY KEY, updated_at timestamptz)",
          "INSERT INTO orders SELECT n, now() - n * interval '1 day' FROM generate_series(1, 50)"
              + " n");
      String file =
          save(
              shop.manifest("shop")
                  + warehouse.manifest("warehouse")
                  + resources("reporting-copy"));
      COMMAND.run("run", "-o", "json", "-f", file).succeeded().counted(50, 0, 0);
      shop.execute("UPDATE orders SET updated_at = now() WHERE id = 50");
      COMMAND.run("run", "-f", file).succeeded();
      assertThat(warehouse.rows("TABLE orders ORDER BY 1"))
          .isEqualTo(shop.rows("TABLE orders ORDER BY 1"));
      assertThat(COMMAND.run("runs", "-f", file).succeeded().out().lines()).hasSize(3);
    }
  }

  @Test
  void refreshStaging() throws IOException {
    try (Database shop = postgres();
        Database staging = postgres()) {
      shop.execute(
          "CREATE TABLE customers (id int PRIMARY KEY, email text UNIQUE, phone text)",
          "CREATE TABLE orders (id int PRIMARY KEY, customer int REFERENCES customers)",
          "CREATE TABLE audit_log (what text)",
          "INSERT INTO customers VALUES (1, 'a@real', '1'), (2, 'b@real', '2')",
          "INSERT INTO orders VALUES (1, 1), (2, 2)");
      String file =
          save(shop.manifest("shop") + staging.manifest("staging") + resources("refresh-staging"));
      COMMAND.run("run", "-f", file).succeeded();
      shop.execute("DELETE FROM orders WHERE id = 2", "DELETE FROM customers WHERE id = 2");
      COMMAND.run("run", "-f", file).succeeded();
      assertThat(staging.rows("SELECT *, to_regclass('audit_log') FROM customers"))
          .singleElement()
          .asString()
          .matches("1\\|\\p{XDigit}{32}@example.com\\|555-0100\\|NULL");
    }
  }

  @Test
  void partnerFiles() throws IOException {
    try (Database warehouse = postgres()) {
      warehouse.execute("CREATE TABLE prices (sku text PRIMARY KEY, price numeric(6,2))");
      ScratchFolder partner =
          ScratchFolder.volume(folder.resolve("partner"))
              .put("outbox/prices-1.csv", "SKU;Price\r\na;1,50\r\nb;free\r\n");
      Files.setLastModifiedTime(
          folder.resolve("partner/outbox/prices-1.csv"),
          FileTime.from(Instant.now().minusSeconds(600)));
      String file =
          save(
              partner.manifest("partner")
                  + warehouse.manifest("warehouse")
                  + resources("partner-files"));
      String key =
          COMMAND.run("run", "-o", "json", "-f", file).succeeded().counted(1, 1, 0).text("/runKey");
      COMMAND.run("run", "-o", "json", "-f", file).succeeded().counted(0, 0, 0);
      Path mended =
          Files.writeString(
              folder.resolve("rejects.csv"),
              COMMAND
                  .run("rejects", "-f", file, "--run-key", key)
                  .succeeded()
                  .out()
                  .replace("free", "0"));
      COMMAND
          .run("rejects", "-f", file, "--run-key", key, "--replay", mended.toString())
          .succeeded();
      assertThat(warehouse.rows("TABLE prices ORDER BY 1")).containsExactly("a|1.50", "b|0.00");
    }
  }

  @Test
  void lake() throws IOException {
    try (Database shop = postgres()) {
      shop.execute(
          "CREATE TABLE events (id int PRIMARY KEY, kind text, at timestamptz)",
          "INSERT INTO events VALUES (1, 'a', '2026-01-30 12:00Z')");
      ScratchFolder lake = ScratchFolder.volume(folder.resolve("lake"));
      String file = save(shop.manifest("shop") + lake.manifest("lake") + resources("lake"));
      COMMAND.run("run", "-f", file).succeeded();
      shop.execute("INSERT INTO events VALUES (2, 'b', '2026-01-31 12:00Z')");
      COMMAND.run("run", "-o", "json", "-f", file).succeeded().counted(1, 0, 0);
      assertThat(lake.dataFiles("events"))
          .map(path -> path.replaceFirst("part-.*\\.", ""))
          .containsExactly("events/day=2026-01-30/parquet", "events/day=2026-01-31/parquet");
    }
  }

  @Test
  void fromDataX() throws IOException {
    try (Database shop = SharedServers.of(Product.MARIADB).createDatabase();
        Database warehouse = postgres()) {
      shop.execute(ORDERS, "INSERT INTO orders VALUES (1, 10)");
      warehouse.execute(ORDERS);
      String job = blocks("from-datax", "json").get(0);
      for (Map.Entry<String, Database> end :
          Map.of("reader", shop, "loader", warehouse).entrySet()) {
        ServerAddress server = end.getValue().server();
        job =
            job.replace(
                    end.getKey() + "\", \"password\": \"change-me",
                    server.user() + "\", \"password\": \"" + server.password())
                .replaceFirst(
                    (end.getValue().equals(shop) ? "shop" : "warehouse") + "-db[^\"]*",
                    server.host() + ":" + server.port() + "/" + end.getValue().name());
      }
      String imported =
          COMMAND
              .run(
                  "import",
                  Files.writeString(folder.resolve("orders.json"), job).toString(),
                  "--time-zone",
                  "Asia/Shanghai",
                  "--with-secrets")
              .succeeded()
              .out();
      COMMAND.run("run", "-f", save(imported)).succeeded();
      assertThat(warehouse.rows("TABLE orders")).containsExactly("1|10");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"quota", "tenants"})
  void aJobRunsWithinItsQuota(String page) throws IOException {
    try (EmbeddedCluster cluster = new EmbeddedCluster(ClusterDefaults.BUILT_IN, 4);
        Tenant tenant =
            new Tenant(
                cluster.client(),
                cluster::create,
                SharedServers.of(Product.MARIADB),
                SharedServers.of(Product.POSTGRES))) {
      tenant.source.execute(
          ORDERS, "INSERT INTO orders SELECT n, n FROM " + tenant.source.series(5000));
      tenant.create(tenant.source.manifest("shop") + tenant.destination.manifest("warehouse"));
      String all =
          resources(page)
              .replace("shop-db.example.com:3306", endpointOf(tenant.source))
              .replace("warehouse-db.example.com:5432", endpointOf(tenant.destination));
      int job = all.lastIndexOf("apiVersion");
      tenant.create(all.substring(0, job));
      await()
          .atMost(Duration.ofMinutes(1))
          .until(
              () ->
                  cluster.client().resources(ConnectionQuota.class).list().getItems().stream()
                      .allMatch(quota -> quota.getStatus() != null));
      tenant.create(all.substring(job));
      if (page.equals("tenants")) {
        tenant.awaitState("orders", Phase.Pending, "NamespaceNotAllowed");
        cluster
            .client()
            .namespaces()
            .withName(tenant.namespace)
            .edit(
                namespace ->
                    namespace
                        .edit()
                        .editMetadata()
                        .addToLabels("data-access", "shop")
                        .endMetadata()
                        .build());
      }
      assertThat(tenant.awaitState("orders", Phase.Succeeded, "Completed").concurrency().granted())
          .isEqualTo(page.equals("quota") ? 4 : 3);
      assertThat(tenant.destination.count("orders")).isEqualTo(5000);
    }
  }

  @Test
  void aJobSaysWhileItRunsThatItsReaderLacksLockTables() {
    try (EmbeddedCluster cluster = new EmbeddedCluster(ClusterDefaults.BUILT_IN, 4);
        Tenant tenant =
            new Tenant(
                cluster.client(),
                cluster::create,
                SharedServers.of(Product.MARIADB),
                SharedServers.of(Product.POSTGRES))) {
      tenant.table("t", 20_000);
      tenant.create(tenant.source.manifestAs("reader", tenant.source.login("SELECT ON t")));
      tenant.create(
          Tenant.job("t", "channel: {throttle: {rowsPerSecond: 100}}")
              .replace("datastore: from", "datastore: reader"));

      tenant.awaitStatus(
          "t",
          status -> status.is(Reason.Copying) && status.message().contains("lacks LOCK TABLES"));
    }
  }

  /** A page's resources, without its Datastores and Secrets. */
  private static String resources(String page) throws IOException {
    return blocks(page, "yaml").stream()
        .flatMap(block -> Stream.of(block.split("---\n")))
        .filter(document -> !document.matches("(?s).*\nkind: (Secret|Datastore)\n.*"))
        .collect(joining("---\n"));
  }

  private static List<String> blocks(String page, String language) throws IOException {
    return Pattern.compile("(?sm)^```" + language + "\n(.*?)```")
        .matcher(Files.readString(PAGES.resolve(page + ".md")))
        .results()
        .map(block -> block.group(1))
        .toList();
  }

  private static String endpointOf(Database database) {
    return database.server().host() + ":" + database.server().port();
  }

  private static Database postgres() {
    return SharedServers.of(Product.POSTGRES).createDatabase();
  }

  private String save(String manifest) throws IOException {
    return Files.writeString(folder.resolve("job.yaml"), manifest).toString();
  }
}
