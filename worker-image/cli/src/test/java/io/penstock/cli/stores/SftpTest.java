package io.penstock.cli.stores;

import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.cli.InProcess;
import io.penstock.cli.importing.DataXJobs;
import io.penstock.testing.contract.StoreContract;
import io.penstock.testing.harness.Route;
import io.penstock.testing.stores.LocalSftpServer;
import io.penstock.testing.stores.ScratchFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("wider")
class SftpTest extends StoreContract {
  private static LocalSftpServer server;

  @TempDir Path outside;

  SftpTest() {
    super(new InProcess());
  }

  @BeforeAll
  static void startServer() throws Exception {
    server = new LocalSftpServer();
  }

  @AfterAll
  static void stopServer() throws IOException {
    server.close();
  }

  @Override
  protected ScratchFolder newFolder() {
    return server.folder(outside.resolve("root"));
  }

  @Test
  void aWrongLoginIsRefused() {
    assertAWrongLoginIsNamedAndNotShown(ScratchFolder.PASSWORD);
  }

  @Test
  void importedJobsRunOnceTheyHaveTheHostsKey(@TempDir Path jobs) throws IOException {
    String knownHosts =
        "  sftp:\n    knownHosts: '[127.0.0.1]:" + server.port() + " " + server.hostKey() + "'\n";
    new DataXJobs(jobs, manifests -> manifests.replace("  sftp:\n", knownHosts))
        .throughStore(
            source,
            destination,
            "ftp",
            "'protocol': 'sftp', 'host': '127.0.0.1', 'port': '"
                + server.port()
                + "', 'username': 'tester', 'password': '"
                + ScratchFolder.PASSWORD
                + "'",
            "'path': '" + outside.toRealPath() + "/out', 'fileName': 'day'",
            "'path': '" + outside.toRealPath() + "/out/day*'");
    assertExportedAsTsv(ScratchFolder.volume(outside), "out", jobs);
  }

  @Test
  void oneLineCopiesThereAndBack(@TempDir Path local) throws IOException {
    Path hosts =
        Files.writeString(
            local.resolve("hosts"),
            "other ssh-rsa AAAA\n[127.0.0.1]:" + server.port() + " " + server.hostKey() + "\n");
    String url =
        "sftp://tester:"
            + ScratchFolder.PASSWORD
            + "@127.0.0.1:"
            + server.port()
            + outside.toRealPath()
            + "/there.csv?knownHosts="
            + hosts;
    new InProcess()
        .run("copy", Files.writeString(local.resolve("a.csv"), "id\n1\n").toString(), url)
        .succeeded();
    new InProcess().run("copy", url, local.resolve("back.csv").toString()).succeeded();
    assertThat(local.resolve("back.csv")).hasContent("id\n1\n");
  }

  @Test
  void theHostsKeyIsChecked() {
    folder().put("in/a.csv", "id\n1\n");
    useStore(folder().manifest("files").replace(server.hostKey(), server.anotherKey()));
    load("in").failed("ConnectionFailed", "not among knownHosts");
    useStore(folder().manifest("files").replace("[127.0.0.1]", "[elsewhere]"));
    load("in").failed("ConnectionFailed", "not among knownHosts");
    useStore(folder().manifest("files").replaceFirst(", knownHosts: '.*'", ""));
    assertThat(load("in").err()).contains("knownHosts is required");
    assertThat(destinationRows()).isEmpty();
  }

  @Test
  void aPrivateKeyNeedsNoPasswordAndALinkCannotLeadOut() throws Exception {
    folder().put("a.csv", "id\n1\n");
    useStore(
        folder()
            .manifest("files")
            .replace(
                "password: " + ScratchFolder.PASSWORD,
                "ssh-privatekey: " + Route.quoted(server.privateKey()))
            .replace("knownHosts", "privateKey: {secretName: files-login}, knownHosts"));
    load("a.csv").succeeded().counted(1, 0, 0);
    Files.createSymbolicLink(
        outside.resolve("root/link.csv"),
        Files.writeString(outside.resolve("secret.csv"), "id\n2\n"));
    load("link.csv").failed("PermissionDenied", "leads out");
    assertThat(destinationRows()).containsExactly("1|NULL");
  }
}
