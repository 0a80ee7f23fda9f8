package io.penstock.cli.stores;

import io.penstock.cli.Penstock;
import io.penstock.cli.importing.DataXJobs;
import io.penstock.testing.contract.StoreContract;
import io.penstock.testing.stores.LocalHdfsServer;
import io.penstock.testing.stores.ScratchFolder;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("wider")
class HdfsTest extends StoreContract {
  private static LocalHdfsServer server;

  HdfsTest() {
    super(Penstock::execute);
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
  }

  @Test
  void aUserWithoutRightsIsRefused() {
    sourceOf(1);
    useStore(folder().manifest("files").replaceFirst("user: [^}]*", "user: stranger"));
    export().failed("PermissionDenied", "stranger");
  }
}
