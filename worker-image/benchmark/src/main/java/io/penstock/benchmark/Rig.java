package io.penstock.benchmark;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.penstock.testing.Database;
import io.penstock.testing.LocalServer;
import io.penstock.testing.MariaDbServer;
import io.penstock.testing.PostgresServer;
import io.penstock.testing.Product;
import io.penstock.testing.SelfSigned;
import io.penstock.testing.ServerAddress;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.Collection;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/**
 * Both servers, with their usual durability, each holding a source and a destination database. They
 * end with the JVM.
 */
final class Rig {
  private final Path command;
  private final Path folder;
  private final LocalServer postgres;
  private final LocalServer mariaDb =
      new MariaDbServer(
          "--innodb-flush-log-at-trx-commit=1",
          "--innodb-buffer-pool-size=1G",
          "--innodb-log-file-size=1G");
  private final Map<Product, Database> sources = new EnumMap<>(Product.class);
  private final Map<Product, Database> destinations = new EnumMap<>(Product.class);
  private final Map<String, String> checksums = new HashMap<>();

  Rig(Path command) throws IOException, GeneralSecurityException {
    this.command = command;
    this.folder = Files.createTempDirectory("penstock-benchmark");
    SelfSigned.issue(folder, "server");
    this.postgres =
        new PostgresServer(
            "fsync=on",
            "synchronous_commit=on",
            "shared_buffers=1GB",
            "max_wal_size=4GB",
            "ssl=on",
            "ssl_cert_file=" + folder.resolve("server.crt"),
            "ssl_key_file=" + folder.resolve("server.key"));
    Runtime.getRuntime().addShutdownHook(new Thread(this::stop));
    for (LocalServer server : List.of(postgres, mariaDb)) {
      sources.put(server.address().product(), server.address().createDatabase("source", ""));
      destinations.put(
          server.address().product(), server.address().createDatabase("destination", ""));
    }
  }

  /** Does work with another server in the place of its product's own. */
  void with(ServerAddress server, Runnable work) {
    Map<Product, Database> ownSources = Map.copyOf(sources);
    Map<Product, Database> ownDestinations = Map.copyOf(destinations);
    try (Database source = server.createDatabase();
        Database destination = server.createDatabase()) {
      sources.put(server.product(), source);
      destinations.put(server.product(), destination);
      work.run();
    } finally {
      sources.clear();
      sources.putAll(ownSources);
      destinations.clear();
      destinations.putAll(ownDestinations);
    }
  }

  Collection<Database> destinations() {
    return destinations.values();
  }

  /** Says so if it is not. */
  static boolean isInstalled(String program) {
    boolean installed =
        Stream.of(System.getenv("PATH").split(":", -1))
            .anyMatch(folder -> Files.isExecutable(Path.of(folder, program)));
    if (!installed) {
      System.err.println("Left out: " + program + " is not installed");
    }
    return installed;
  }

  static String sideBySide(int count, IntFunction<String> command) {
    return IntStream.range(0, count)
            .mapToObj(part -> command.apply(part) + " & all=\"$all $!\"; ")
            .collect(joining())
        + "for each in $all; do wait $each; done";
  }

  Path folder() {
    return folder;
  }

  Path command() {
    return command;
  }

  Database source(Product product) {
    return requireNonNull(sources.get(product));
  }

  Database destination(Product product) {
    return requireNonNull(destinations.get(product));
  }

  String versions() {
    return "PostgreSQL "
        + source(Product.POSTGRES).rows("SHOW server_version").get(0)
        + ", "
        + source(Product.MARIADB).rows("SELECT version()").get(0);
  }

  /** Makes a source table unless it is there, and returns its checksum. */
  String ensure(Product product, Shape shape) {
    return checksums.computeIfAbsent(
        source(product).server() + " " + shape,
        key -> {
          Database database = source(product);
          database
              .execute(shape.create(database), shape.fill(database))
              .execute(shape.indexes())
              .execute(database.sql("settle") + " " + shape.table());
          return checksum(database, shape.table());
        });
  }

  /** A checksum of every value, which is comparable within one product. */
  static String checksum(Database database, String table) {
    String row = database.rows(database.sql("checksum table", table)).get(0);
    return row.substring(row.indexOf('|') + 1);
  }

  /** A script that gives the command a job with some Datastores. */
  String penstock(String verb, String datastores, String spec) {
    String manifest =
        datastores
            + "apiVersion: penstock.io/v1alpha1\n"
            + "kind: SyncJob\n"
            + "metadata: {name: benchmark}\n"
            + "spec: {"
            + spec
            + "}\n";
    return "'"
        + command
        + "' "
        + verb
        + " -f "
        + write("job" + manifest.hashCode() + ".yaml", manifest);
  }

  Path write(String name, String content) {
    try {
      return Files.writeString(folder.resolve(name), content);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Runs a shell script under GNU time. */
  Measurement measure(String script) {
    Path figures = folder.resolve("time");
    Path log = folder.resolve("log");
    try {
      ProcessBuilder builder =
          new ProcessBuilder(
                  "time",
                  "-o",
                  figures.toString(),
                  "-f",
                  "%U %S %M",
                  "bash",
                  "-eo",
                  "pipefail",
                  "-c",
                  script)
              .directory(folder.toFile())
              .redirectErrorStream(true)
              .redirectOutput(log.toFile());
      builder
          .environment()
          .putAll(
              Map.of(
                  "PGPASSWORD",
                  source(Product.POSTGRES).server().password(),
                  "MYSQL_PWD",
                  sources.getOrDefault(Product.MYSQL, source(Product.MARIADB)).server().password(),
                  "PGSSLMODE",
                  "disable",
                  "PGCLIENTENCODING",
                  "UTF8",
                  "TMPDIR",
                  folder.toString()));
      long start = System.nanoTime();
      int status = builder.start().onExit().join().exitValue();
      double seconds = (double) (System.nanoTime() - start) / 1e9;
      if (status != 0) {
        throw new IllegalStateException(script + " failed: " + Files.readString(log));
      }
      String[] parts = Files.readString(figures).strip().split(" ", -1);
      return new Measurement(
          seconds,
          Double.parseDouble(parts[0]) + Double.parseDouble(parts[1]),
          Double.parseDouble(parts[2]) / 1024);
    } catch (IOException e) {
      throw new UncheckedIOException(
          "the benchmark needs GNU time, psql and the mariadb client", e);
    }
  }

  private void stop() {
    postgres.close();
    mariaDb.close();
    FileUtils.deleteQuietly(folder.toFile());
  }
}
