package io.penstock.files.s3;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.penstock.files.store.Refused;
import io.penstock.files.store.Store;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.io.function.IOSupplier;
import org.apache.commons.io.input.ProxyInputStream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.ResponseInputStream;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.MultipartUpload;
import software.amazon.awssdk.services.s3.model.S3Exception;

/** A bucket, whose keys up to their last slash count as folders. */
public final class S3Store implements Store {
  private static final int NOT_FOUND = 404;
  private static final int FORBIDDEN = 403;
  private static final long COPY_PART_BYTES = 1L << 30;
  private static final Set<String> WRONG_SETTINGS =
      Set.of(
          "InvalidAccessKeyId",
          "SignatureDoesNotMatch",
          "NoSuchBucket",
          "PermanentRedirect",
          "AuthorizationHeaderMalformed",
          "SecondLevelDomainForbidden");

  private final S3Bucket bucket;
  private final S3Client client;

  public S3Store(S3Bucket bucket) throws IOException {
    this.bucket = bucket;
    this.client = bucket.connect();
  }

  @Override
  public List<Entry> list(String folder, String prefix) throws IOException {
    String start = folderKey(folder);
    return call(
        () -> {
          List<Entry> entries = new ArrayList<>();
          for (ListObjectsV2Response page :
              client.listObjectsV2Paginator(
                  request -> request.bucket(bucket.name()).prefix(start + prefix).delimiter("/"))) {
            page.commonPrefixes()
                .forEach(
                    each ->
                        entries.add(
                            new Entry(
                                each.prefix().substring(start.length(), each.prefix().length() - 1),
                                true,
                                null)));
            page.contents()
                .forEach(
                    each ->
                        entries.add(
                            new Entry(
                                each.key().substring(start.length()),
                                false,
                                stat(each.size(), each.lastModified(), each.eTag()))));
          }
          // Consoles mark a folder with an object of its own name.
          return entries.stream().filter(entry -> !entry.name().isEmpty()).toList();
        });
  }

  /** A refused HEAD has no body to say why, and a listing has. */
  @Override
  public Optional<Stat> stat(String path) throws IOException {
    try {
      HeadObjectResponse head =
          client.headObject(request -> request.bucket(bucket.name()).key(key(path)));
      return Optional.of(stat(head.contentLength(), head.lastModified(), head.eTag()))
          .filter(found -> !String.valueOf(head.contentType()).contains("directory"));
    } catch (SdkException e) {
      if (e instanceof S3Exception refusal && refusal.statusCode() == NOT_FOUND) {
        return Optional.empty();
      }
      call(
          () ->
              client.listObjectsV2(
                  request -> request.bucket(bucket.name()).prefix(key(path)).maxKeys(1)));
      throw translate(e);
    }
  }

  @Override
  public InputStream read(String path, long offset) throws IOException {
    ResponseInputStream<GetObjectResponse> body =
        call(
            () ->
                client.getObject(
                    request ->
                        request
                            .bucket(bucket.name())
                            .key(key(path))
                            .range(offset == 0 ? null : "bytes=" + offset + "-")));
    return new ProxyInputStream(body) {
      private boolean ended;

      @Override
      protected void afterRead(int count) {
        ended |= count < 0;
      }

      /** Closing alone would read the rest. */
      @Override
      public void close() throws IOException {
        if (!ended) {
          body.abort();
        }
        body.close();
      }
    };
  }

  /** MinIO lists uploads only by their whole key, so a note in the scratch folder names each. */
  @Override
  public Upload upload(String path, String scratch) throws IOException {
    String note = Store.join(scratch, "_" + UUID.randomUUID());
    put(note, path.getBytes(UTF_8), scratch);
    return new S3Upload(client, bucket.name(), key(path), () -> delete(note));
  }

  @Override
  public void put(String path, byte[] content, String scratch) throws IOException {
    call(
        () ->
            client.putObject(
                // A bucket with Object Lock takes nothing without a checksum.
                request ->
                    request
                        .bucket(bucket.name())
                        .key(key(path))
                        .contentMD5(Base64.getEncoder().encodeToString(DigestUtils.md5(content))),
                RequestBody.fromBytes(content)));
  }

  @Override
  public void discardUploads(String scratch, String folder, String marker) throws IOException {
    for (String name : fileNames(scratch)) {
      String note = Store.join(scratch, name);
      try {
        String key = key(new String(get(note), UTF_8));
        abortUploads(key, key::equals);
      } catch (IOException e) {
        // Its upload may have ended meanwhile.
        if (stat(note).isPresent()) {
          throw e;
        }
      }
      delete(note);
    }
    abortUploads(folderKey(folder), key -> key.contains(marker));
  }

  private void abortUploads(String prefix, Predicate<String> ours) throws IOException {
    for (MultipartUpload upload :
        call(
            () ->
                client
                    .listMultipartUploadsPaginator(
                        request -> request.bucket(bucket.name()).prefix(prefix))
                    .uploads()
                    .stream()
                    .toList())) {
      if (ours.test(upload.key())) {
        S3Upload.abort(client, bucket.name(), upload.key(), upload.uploadId());
      }
    }
  }

  @Override
  public void move(String from, String to) throws IOException {
    long size = stat(from).orElseThrow(() -> new NoSuchFileException(from)).size();
    if (size <= COPY_PART_BYTES) {
      call(
          () ->
              client.copyObject(
                  request ->
                      request
                          .sourceBucket(bucket.name())
                          .sourceKey(key(from))
                          .destinationBucket(bucket.name())
                          .destinationKey(key(to))));
    } else {
      try (S3Upload copy = new S3Upload(client, bucket.name(), key(to), () -> {})) {
        for (long start = 0; start < size; start += COPY_PART_BYTES) {
          copy.copyPart(key(from), start, Math.min(size, start + COPY_PART_BYTES));
        }
        copy.publish();
      }
    }
    delete(from);
  }

  @Override
  public void delete(String path) throws IOException {
    call(() -> client.deleteObject(request -> request.bucket(bucket.name()).key(key(path))));
  }

  @Override
  public Uploads uploads() {
    return Uploads.HIDDEN;
  }

  @Override
  public void close() {
    client.close();
  }

  static <T> T call(IOSupplier<T> request) throws IOException {
    try {
      return request.get();
    } catch (SdkException | UncheckedIOException e) {
      throw translate(e);
    }
  }

  private static IOException translate(RuntimeException error) {
    if (!(error instanceof S3Exception refusal)) {
      return String.valueOf(error.getMessage()).contains("Unable to load credentials")
          ? new Refused(
              "ambientIdentity found no identity; give the pod's service account or the machine"
                  + " one, or set credentials")
          : new IOException(error.getMessage(), error);
    }
    String code =
        requireNonNullElse(refusal.awsErrorDetails().errorCode(), "status " + refusal.statusCode());
    if (WRONG_SETTINGS.contains(code)) {
      return new Refused(
          "the service answers "
              + code
              + "; check the keys in its Secret, and its bucket, region, endpoint and pathStyle");
    }
    return refusal.statusCode() == FORBIDDEN
        ? new AccessDeniedException(code)
        : new IOException(code + ": " + refusal.awsErrorDetails().errorMessage());
  }

  private static Stat stat(long size, Instant modified, @Nullable String tag) {
    return new Stat(size, modified, size + "@" + String.valueOf(tag).replace("\"", ""));
  }

  private String key(String path) {
    return Store.join(bucket.location().root(), path);
  }

  private String folderKey(String folder) {
    return key(folder).isEmpty() ? "" : key(folder) + "/";
  }
}
