package io.penstock.testing.stores;

import io.penstock.engine.Logins;
import io.penstock.files.s3.S3Bucket;
import io.penstock.files.s3.S3Store;
import io.penstock.job.Location;
import io.penstock.testing.OtherServers;
import java.io.IOException;
import java.net.URI;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.stream.Stream;
import software.amazon.awssdk.services.s3.S3Client;

/** A running S3 service, with a key pair that may do anything there. */
public record S3Server(String endpoint, String accessKeyId, String secretAccessKey) {
  /** The variable that names some, each as {@code http://key:secret@host:port}. */
  public static final String VARIABLE = "PENSTOCK_TEST_S3";

  public static final String BUCKET = "penstock-test";

  private static final Location.Login KEYS =
      new Location.Login(
          new Location.SecretKey("keys", "id"), new Location.SecretKey("keys", "secret"));

  public static Stream<S3Server> ofEnvironment() {
    return OtherServers.addresses(VARIABLE).map(URI::create).map(S3Server::parse);
  }

  /** Leaves the keys out. */
  @Override
  public String toString() {
    return endpoint;
  }

  private static S3Server parse(URI url) {
    String[] keys = url.getUserInfo().split(":", 2);
    return new S3Server(
        url.getScheme() + "://" + url.getHost() + ":" + url.getPort(), keys[0], keys[1]);
  }

  public ScratchFolder folder(String name) throws IOException {
    S3Bucket bucket =
        new S3Bucket(
            new Location.S3(
                new Location.Common("test", 0, ZoneOffset.UTC, null),
                new Location.Address("", 0),
                endpoint,
                "us-east-1",
                BUCKET,
                true,
                name,
                KEYS,
                null),
            new Logins(Map.of(KEYS.username(), accessKeyId, KEYS.password(), secretAccessKey)));
    S3Client client = bucket.connect();
    if (client.listBuckets().buckets().stream().noneMatch(each -> each.name().equals(BUCKET))) {
      client.createBucket(request -> request.bucket(BUCKET));
    }
    return new ScratchFolder(
        "s3: {endpoint: '"
            + endpoint
            + "', bucket: "
            + BUCKET
            + ", pathStyle: true, root: "
            + name
            + ", credentials: {secretName: NAME-login}}",
        "{accessKeyId: " + accessKeyId + ", secretAccessKey: " + secretAccessKey + "}",
        new S3Store(bucket),
        () ->
            client.listMultipartUploads(request -> request.bucket(BUCKET)).uploads().stream()
                .filter(upload -> upload.key().startsWith(name + "/"))
                .toList()
                .size());
  }
}
