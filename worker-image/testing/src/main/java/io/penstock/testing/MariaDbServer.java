package io.penstock.testing;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/** A real MariaDB, from the machine's installation or the one in {@code MARIADB_HOME}. */
public final class MariaDbServer implements LocalServer {
  private final ServerAddress address =
      new ServerAddress(
          Product.MARIADB, "127.0.0.1", ServerAddress.freePort(), "tester", "tester-password");
  private final Path folder;
  private final List<String> command = new ArrayList<>();
  private Process process;

  /**
   * Starts it with options such as {@code --local-infile=0}. Without them it is quick rather than
   * durable.
   */
  public MariaDbServer(String... options) {
    try {
      folder = Files.createTempDirectory("penstock-mariadb");
      List<String> common =
          List.of(
              "--no-defaults",
              "--user=" + System.getProperty("user.name"),
              "--datadir=" + folder.resolve("data"),
              // A server that starts deletes the temporary tables that it finds, also those of
              // another.
              "--tmpdir=" + folder,
              "--innodb-flush-log-at-trx-commit=2");
      Path server = program("mariadbd");
      List<String> install = new ArrayList<>(List.of(program("mariadb-install-db").toString()));
      install.addAll(common);
      install.addAll(
          List.of(
              "--skip-test-db",
              "--basedir="
                  + requireNonNull(requireNonNull(server.toRealPath().getParent()).getParent())));
      if (launch(install).onExit().join().exitValue() != 0) {
        throw new IOException(Files.readString(folder.resolve("log")));
      }
      Path account =
          Files.writeString(
              folder.resolve("account.sql"),
              "CREATE USER IF NOT EXISTS tester@'%' IDENTIFIED BY 'tester-password';\n"
                  + "GRANT ALL ON *.* TO tester@'%' WITH GRANT OPTION;\n");
      command.add(server.toString());
      command.addAll(common);
      command.addAll(
          List.of(
              "--port=" + address.port(),
              "--bind-address=127.0.0.1",
              "--socket=" + folder.resolve("socket"),
              "--init-file=" + account,
              "--skip-name-resolve",
              "--character-set-server=utf8mb4",
              "--max-allowed-packet=64M"));
      command.addAll(List.of(options));
      process = start();
    } catch (IOException e) {
      throw new IllegalStateException("MariaDB did not start", e);
    }
  }

  /** One of MariaDB's programs. */
  public static Path program(String name) {
    String home = System.getenv("MARIADB_HOME");
    Stream<String> folders =
        home == null || home.isEmpty()
            ? Stream.of((System.getenv("PATH") + ":/usr/sbin:/usr/libexec").split(":", -1))
            : Stream.of("/bin", "/sbin", "/scripts").map(each -> home + each);
    return folders
        .map(each -> Path.of(each, name))
        .filter(Files::isExecutable)
        .findFirst()
        .orElseThrow(
            () -> new IllegalStateException(name + " was not found; `make test` installs MariaDB"));
  }

  @Override
  public ServerAddress address() {
    return address;
  }

  @Override
  public void crashAndRestart() {
    process.destroyForcibly().onExit().join();
    try {
      process = start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
    FileUtils.deleteQuietly(folder.toFile());
  }

  private Process start() throws IOException {
    Process started = launch(command);
    Startup.await(
        "MariaDB",
        () -> {
          if (!started.isAlive()) {
            throw new IllegalStateException("MariaDB has exited; see " + folder.resolve("log"));
          }
          address.connect("").close();
        });
    return started;
  }

  private Process launch(List<String> arguments) throws IOException {
    return new ProcessBuilder(arguments)
        .redirectErrorStream(true)
        .redirectOutput(ProcessBuilder.Redirect.appendTo(folder.resolve("log").toFile()))
        .start();
  }
}
