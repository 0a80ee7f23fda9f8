package io.penstock.cli.stores;

import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.cli.InProcess;
import io.penstock.cli.importing.DataXJobs;
import io.penstock.testing.Relay;
import io.penstock.testing.contract.StoreContract;
import io.penstock.testing.stores.S3Server;
import io.penstock.testing.stores.ScratchFolder;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("wider")
@ParameterizedClass
@MethodSource("io.penstock.testing.stores.S3Server#ofEnvironment")
class S3Test extends StoreContract {
  private final S3Server server;

  S3Test(S3Server server) {
    super(new InProcess());
    this.server = server;
  }

  @Override
  protected ScratchFolder newFolder() throws IOException {
    return server.folder(folderName());
  }

  @Test
  void aWrongLoginIsRefused() {
    assertAWrongLoginIsNamedAndNotShown(server.secretAccessKey());
  }

  @ParameterizedTest
  @ValueSource(strings = {"s3", "oss"})
  void importedJobsRun(String plugin, @TempDir Path jobs) throws IOException {
    new DataXJobs(jobs, manifests -> manifests)
        .throughStore(
            source,
            destination,
            plugin,
            "'endpoint': '"
                + server.endpoint()
                + "', 'accessId': '"
                + server.accessKeyId()
                + "', 'accessKey': '"
                + server.secretAccessKey()
                + "', 'bucket': '"
                + S3Server.BUCKET
                + "'",
            "'object': '" + folderName() + "/out/day'",
            "'object': ['" + folderName() + "/out/day*']");
    assertExportedAsTsv(folder(), "out", jobs);
  }

  @Test
  void aFileOfSeveralPartsComesBack() {
    source.execute(
        "CREATE TABLE a AS SELECT n AS id, repeat(md5(n::text), 600) AS v FROM "
            + source.series(1000));
    export("destination.mode: Overwrite").succeeded();
    assertExported();
    load("out").succeeded();
    assertSameRows("id", "v");
  }

  /** System properties come first in the SDK's chain, so no metadata service is asked. */
  @Test
  void theAmbientIdentityServesOnlyWhereTheDatastoreAsks() {
    folder().put("a.csv", "id\n1\n");
    System.setProperty("aws.accessKeyId", server.accessKeyId());
    System.setProperty("aws.secretAccessKey", server.secretAccessKey());
    try {
      aWrongLoginIsRefused();
      useStore(folder().manifest("files").replace(", credentials: {secretName: files-login}", ""));
      assertThat(load("a.csv").err()).contains("exactly one of credentials and ambientIdentity");
      useStore(
          folder()
              .manifest("files")
              .replace("credentials: {secretName: files-login}", "ambientIdentity: true"));
      load("a.csv").succeeded().counted(1, 0, 0);
    } finally {
      System.clearProperty("aws.accessKeyId");
      System.clearProperty("aws.secretAccessKey");
    }
    assertThat(destinationRows()).containsExactly("1|NULL");
  }

  /** A bucket with Object Lock refuses a write that has none. A copy sends no bytes to sum. */
  @Test
  void everyWriteCarriesAChecksum() {
    sourceOf(3);
    URI address = URI.create(server.endpoint());
    List<String> writes = new CopyOnWriteArrayList<>();
    try (Relay relay = new Relay(address.getHost(), address.getPort())) {
      relay.onClientData(
          data -> {
            if (data.startsWith("PUT ") && !data.contains("x-amz-copy-source: ")) {
              writes.add(data);
            }
            return Relay.Action.FORWARD;
          });
      useStore(
          folder()
              .manifest("files")
              .replace(server.endpoint(), "http://127.0.0.1:" + relay.port()));
      export().succeeded();
    }
    assertThat(writes).isNotEmpty().allMatch(request -> request.contains("Content-MD5: "));
    assertExported();
  }
}
