package io.penstock.cli.importing;

import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.cli.Penstock;
import io.penstock.testing.Database;
import io.penstock.testing.ServerAddress;
import io.penstock.testing.harness.CommandRunner;
import io.penstock.testing.harness.Route;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.UnaryOperator;

/**
 * Writes DataX jobs, imports them and runs what that prints. Their JSON has single quotes, which
 * DataX takes too.
 */
public record DataXJobs(Path folder, UnaryOperator<String> edit) {
  private static final CommandRunner COMMAND = Penstock::execute;

  /** A database reader or writer. The connection names its tables or queries. */
  static String step(String role, Database database, String parameters, String connection) {
    ServerAddress server = database.server();
    String driver = database.sql("jdbc scheme");
    return "'name': '"
        + driver
        + role
        + "', 'parameter': {'username': '"
        + server.user()
        + "', 'password': '"
        + server.password()
        + "', "
        + parameters
        + ", 'connection': [{'jdbcUrl': ['jdbc:"
        + driver
        + "://"
        + server.host()
        + ":"
        + server.port()
        + "/"
        + database.name()
        + database.sql("jdbc options")
        + "'], "
        + connection
        + "}]}";
  }

  /**
   * Takes table a into a store's folder, twice over, and from there into table b.
   *
   * @param written the writer's keys for the place, and {@code read} the reader's
   */
  public void throughStore(
      Database from, Database to, String plugin, String server, String written, String read)
      throws IOException {
    from.execute(
        "CREATE TABLE a (id int PRIMARY KEY, v text)",
        "INSERT INTO a VALUES (1, 'größe'), (2, NULL), (3, 'a,b')");
    String format =
        server + ", 'fieldDelimiter': '\\t', 'nullFormat': '\\\\N', 'compress': 'gzip', ";
    for (int time = 0; time < 2; time++) {
      run(
          step("reader", from, "'column': ['id', 'v'], 'splitPk': 'id'", "'table': ['a']"),
          "'name': '"
              + plugin
              + "writer', 'parameter': {"
              + format
              + "'writeMode': 'truncate', "
              + written
              + "}");
    }
    run(
        "'name': '"
            + plugin
            + "reader', 'parameter': {"
            + format
            + "'column': [{'index': 1, 'type': 'string'}, {'index': 0, 'type': 'long'}], "
            + read
            + "}",
        step(
            "writer",
            to,
            "'column': ['v', 'id'], 'preSql': ['truncate @table']",
            "'table': ['b']"));
    assertThat(to.rows("SELECT id, quote_nullable(v) FROM b ORDER BY 1"))
        .containsExactly("1|'größe'", "2|NULL", "3|'a,b'");
  }

  /** Returns what the run printed. */
  String run(String reader, String writer, String... options) throws IOException {
    Path job =
        Files.writeString(
            folder.resolve("job.json"),
            "{'job': {'setting': {'speed': {'channel': '2'}}, 'content': [{'reader': {"
                + reader
                + "}, 'writer': {"
                + writer
                + "}}]}}");
    String manifests =
        COMMAND
            .run(
                Route.with(
                    options, "import", job.toString(), "--time-zone", "UTC", "--with-secrets"))
            .succeeded()
            .out();
    Path edited =
        Files.writeString(
            folder.resolve("job.yaml"),
            edit.apply(manifests).replaceFirst("(?m)^  channel:", "  verify: Count\n  channel:"));
    return COMMAND.run("run", "-f", edited.toString()).succeeded().out();
  }
}
