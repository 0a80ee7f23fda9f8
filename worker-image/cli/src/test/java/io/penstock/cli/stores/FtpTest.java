package io.penstock.cli.stores;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.cli.InProcess;
import io.penstock.cli.importing.DataXJobs;
import io.penstock.testing.contract.StoreContract;
import io.penstock.testing.harness.Route;
import io.penstock.testing.stores.LocalFtpServer;
import io.penstock.testing.stores.ScratchFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("wider")
class FtpTest extends StoreContract {
  private static final String KEYTOOL =
      Path.of(System.getProperty("java.home"), "bin", "keytool").toString();

  @TempDir Path home;
  private LocalFtpServer server;

  FtpTest() {
    super(new InProcess());
  }

  @Override
  protected ScratchFolder newFolder() throws IOException {
    server = new LocalFtpServer(home, null);
    return server.folder("root", "host: 127.0.0.1, tls: {mode: Disable}");
  }

  @AfterEach
  void stopServer() {
    server.close();
  }

  @Test
  void aWrongLoginIsRefused() {
    assertAWrongLoginIsNamedAndNotShown(ScratchFolder.PASSWORD);
  }

  @Test
  void importedJobsRun(@TempDir Path jobs) throws IOException {
    new DataXJobs(jobs, manifests -> manifests)
        .throughStore(
            source,
            destination,
            "ftp",
            "'protocol': 'ftp', 'host': '127.0.0.1', 'port': "
                + server.port()
                + ", 'username': 'tester', 'password': '"
                + ScratchFolder.PASSWORD
                + "', 'connectPattern': 'PASV'",
            "'path': '/root/out/', 'fileName': 'day'",
            "'path': ['/root/out']");
    assertExportedAsTsv(folder(), "out", jobs);
  }

  @Test
  void anUploadThatBreaksOffLeavesNothingUnderItsName() {
    source.execute(
        "CREATE TABLE a AS SELECT n AS id, (SELECT string_agg(md5(n || '-' || m), '') FROM"
            + " generate_series(1, 99) m) AS v FROM "
            + source.series(9));
    server.breakTransfersAfter(8000);
    export("destination.files.compression: gzip", "retries: 0").failed("StoreFailed");
    assertThat(folder().dataFiles("out")).isEmpty();
    server.breakTransfersAfter(Integer.MAX_VALUE);
    export("destination.files.compression: gzip").succeeded();
    load("out").succeeded().counted(9, 0, 0);
    assertExported();
    assertSameRows("id", "v");
  }

  @Test
  void aDownloadThatBreaksOffIsTakenUpAgainOrElseFails() {
    folder().put("in/a.csv", "id,v\n" + "1,abcdefg\n".repeat(1000));
    server.breakTransfersAfter(2005);
    load("in").succeeded().counted(1000, 0, 0);
    server.breakTransfersAfter(0);
    load("in", "retries: 0").failed("StoreFailed", "after 0 of 10005 bytes");
    assertThat(destinationRows()).hasSize(1000).containsOnly("1|abcdefg");
  }

  @Test
  void eachTlsModeChecksWhatItSays() throws Exception {
    useStore(server.folder("root", "host: 127.0.0.1").manifest("files"));
    load("in").failed("ConnectionFailed", "does not offer TLS");
    useStore(server.folder("root", "host: 127.0.0.1, tls: {mode: Prefer}").manifest("files"));
    load("in").failed("FileNotFound");

    Path keys = home.resolve("keys.p12");
    keytool(
        keys,
        "-genkeypair",
        "-keyalg",
        "EC",
        "-dname",
        "CN=localhost",
        "-ext",
        "san=dns:localhost");
    String authority =
        "apiVersion: v1\nkind: Secret\nmetadata: {name: ca}\nstringData: {ca.crt: "
            + Route.quoted(keytool(keys, "-exportcert", "-rfc"))
            + "}\n---\n";
    sourceOf(2000);
    try (LocalFtpServer secure = new LocalFtpServer(home, keys)) {
      for (String refused :
          List.of("host: localhost", "host: 127.0.0.1, tls: {ca: {secretName: ca}}")) {
        useStore(authority + secure.folder("root", refused).manifest("files"));
        export().failed("ConnectionFailed", "cannot be verified");
      }
      assertThat(folder().dataFiles("out")).isEmpty();
      useStore(
          authority
              + secure
                  .folder("root", "host: localhost, tls: {ca: {secretName: ca}}")
                  .manifest("files"));
      export("channel.concurrency: 1").succeeded();
      useStore(secure.folder("root", "host: 127.0.0.1, tls: {mode: Require}").manifest("files"));
      load("out").succeeded();
    }
    assertSameRows("id", "v");
    assertExported();
  }

  private static String keytool(Path store, String... arguments) throws IOException {
    Process process =
        new ProcessBuilder(
                Route.with(
                    arguments,
                    KEYTOOL,
                    "-keystore",
                    store.toString(),
                    "-storepass",
                    LocalFtpServer.STORE_PASSWORD,
                    "-alias",
                    "server"))
            .start();
    return new String(process.getInputStream().readAllBytes(), UTF_8);
  }

  @Test
  void aFolderThatTheServerFailsToListIsNotTakenForEmpty() {
    folder().put("in/open/a.csv", "id,v\n1,a\n").put("in/closed/b.csv", "id,v\n2,b\n");
    load("in/*/*.csv").failed("PermissionDenied", "in/closed");
    assertThat(destinationRows()).isEmpty();
  }

  /** The server reports a file that is new with its local time, or with UTC. */
  @ParameterizedTest
  @CsvSource({"-05:00, -5", "-05:00, 0", "+08:00, 8", "+08:00, 0"})
  void aNewFileIsYoungWhateverTheServersClockShows(String zone, int hoursAhead) throws IOException {
    useStore(folder().manifest("files").replace("spec: {", "spec: {timeZone: '" + zone + "', "));
    for (int hoursOld : List.of(0, 2)) {
      folder().put("in/" + hoursOld + ".csv", "id,v\n" + hoursOld + ",x\n");
      Files.setLastModifiedTime(
          home.resolve("root/in/" + hoursOld + ".csv"),
          FileTime.from(Instant.now().plus(Duration.ofHours(hoursAhead - hoursOld))));
    }
    load("in", "source.files.minAge: 1h").succeeded();
    assertThat(destinationRows()).containsExactly("2|x");
  }
}
