package io.penstock.testing.stores;

import static java.util.Objects.requireNonNull;

import io.penstock.files.s3.S3Bucket;
import io.penstock.files.s3.S3Store;
import java.io.IOException;
import java.net.URI;
import software.amazon.awssdk.services.s3.S3Client;

/** A running S3 service, with a key pair that may do anything there. */
public record S3Server(String endpoint, String accessKeyId, String secretAccessKey) {
  /** The variable that names one, as {@code http://key:secret@host:port}. */
  public static final String VARIABLE = "PENSTOCK_TEST_S3";

  public static final String BUCKET = "penstock-test";

  public static S3Server ofEnvironment() {
    URI url =
        URI.create(
            requireNonNull(
                System.getenv(VARIABLE), VARIABLE + " is not set; see docs/development.md"));
    String[] keys = url.getUserInfo().split(":", 2);
    return new S3Server(
        url.getScheme() + "://" + url.getHost() + ":" + url.getPort(), keys[0], keys[1]);
  }

  public ScratchFolder folder(String name) throws IOException {
    S3Bucket bucket =
        new S3Bucket(endpoint, "us-east-1", BUCKET, true, name, accessKeyId, secretAccessKey, null);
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
            client
                .listMultipartUploads(request -> request.bucket(BUCKET).prefix(name + "/"))
                .uploads()
                .size());
  }
}
