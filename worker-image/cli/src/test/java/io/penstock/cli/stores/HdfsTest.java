package io.penstock.cli.stores;

import io.penstock.cli.Penstock;
import io.penstock.testing.contract.StoreContract;
import io.penstock.testing.stores.LocalHdfsServer;
import io.penstock.testing.stores.ScratchFolder;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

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
  void aUserWithoutRightsIsRefused() {
    sourceOf(1);
    useStore(folder().manifest("files").replaceFirst("user: [^}]*", "user: stranger"));
    export().failed("PermissionDenied", "stranger");
  }
}
