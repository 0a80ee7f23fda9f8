package io.penstock.cli.stores;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import io.penstock.cli.InProcess;
import io.penstock.cli.importing.DataXJobs;
import io.penstock.testing.contract.StoreContract;
import io.penstock.testing.stores.LocalHdfsServer;
import io.penstock.testing.stores.ScratchFolder;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("wider")
class HdfsTest extends StoreContract {
  private static LocalHdfsServer server;

  HdfsTest() {
    super(new InProcess());
  }

  @BeforeAll
  static void startServer(@TempDir Path data) throws IOException {
    server = new LocalHdfsServer(Path.of("target", "hadoop").toAbsolutePath(), data);
  }

  @AfterAll
  static void stopServer() {
    server.close();
  }

  @Override
  protected ScratchFolder newFolder() throws IOException {
    return server.folder(folderName());
  }

  @Test
  void importedJobsRunOnceTheyHaveTheWebPort(@TempDir Path jobs) throws IOException {
    String path = "'path': '/" + folderName() + "/dt=20260131";
    new DataXJobs(
            jobs,
            manifests ->
                manifests.replace("  hdfs:\n", "  hdfs:\n    webPort: " + server.webPort() + "\n"))
        .throughStore(
            source,
            destination,
            "hdfs",
            "'defaultFS': 'hdfs://127.0.0.1:8020', 'fileType': 'text', 'hdfsUsername': '"
                + System.getProperty("user.name")
                + "'",
            path
                + "', 'fileName': 'day', 'column': [{'name': 'id', 'type': 'INT'}, {'name': 'v',"
                + " 'type': 'STRING'}]",
            path + "/*'");
    assertExportedAsTsv(folder(), "dt=20260131", jobs);
  }

  @Test
  void aUserWithoutRightsIsRefused() {
    sourceOf(1);
    useStore(folder().manifest("files").replaceFirst("user: [^}]*", "user: stranger"));
    export().failed("PermissionDenied", "stranger");
    assertThat(folder().dataFiles("out")).isEmpty();
  }

  /** HttpFS renames over no file, and says so only in its answer. */
  @Test
  void aRenameThatIsAnsweredWithFalseHasNotHappened() throws IOException {
    HttpClient client = HttpClient.newHttpClient();
    AtomicBoolean refusesAll = new AtomicBoolean();
    HttpServer gateway =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    gateway.createContext(
        "/",
        exchange -> {
          String request =
              exchange.getRequestURI().toString().replace("&renameoptions=OVERWRITE", "");
          HttpResponse<byte[]> answer =
              client
                  .sendAsync(
                      HttpRequest.newBuilder(
                              URI.create(
                                  "http://127.0.0.1:"
                                      + server.webPort()
                                      + (refusesAll.get()
                                          ? request.replace(
                                              "destination=", "destination=%2Fnowhere")
                                          : request)))
                          .method(exchange.getRequestMethod(), HttpRequest.BodyPublishers.noBody())
                          .build(),
                      HttpResponse.BodyHandlers.ofByteArray())
                  .join();
          exchange.getResponseHeaders().set("Content-Type", "application/json");
          exchange.sendResponseHeaders(answer.statusCode(), answer.body().length);
          try (exchange) {
            exchange.getResponseBody().write(answer.body());
          }
        });
    gateway.start();
    try {
      useStore(
          folder()
              .manifest("files")
              .replace(
                  "webPort: " + server.webPort(), "webPort: " + gateway.getAddress().getPort()));
      sourceOf(2);
      export("destination.mode: Overwrite").succeeded();
      source.execute("UPDATE a SET v = 'newer'");
      export("destination.mode: Overwrite").succeeded();
      route.command("verify", exporting("destination.mode: Overwrite")).succeeded();
      refusesAll.set(true);
      export("destination.mode: Overwrite", "retries: 0").failed("StoreFailed", "is refused");
      assertExported();
    } finally {
      gateway.stop(0);
    }
  }
}
