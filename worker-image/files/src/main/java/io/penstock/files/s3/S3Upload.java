package io.penstock.files.s3;

import io.penstock.files.store.Store;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.io.output.CloseShieldOutputStream;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.NoSuchUploadException;

/**
 * A multipart upload, even of a small file, since a later attempt can abort that and so shut this
 * one out. Each part waits in a temporary file, so that memory does not grow with the threads.
 */
final class S3Upload extends OutputStream implements Store.Upload {
  private static final long FIRST_PART_BYTES = 16 << 20;

  /** Cloudflare R2 takes only parts of one size, so they grow late: by then a file has 80 GB. */
  private static final int EVEN_PARTS = 5000;

  /** With these, the service's 10,000 parts hold about 1 TB. */
  private static final long LATER_PART_BYTES = 192 << 20;

  private final S3Client client;
  private final String bucket;
  private final String key;
  private final String id;
  private final Closeable afterwards;
  private final List<CompletedPart> parts = new ArrayList<>();
  private final Path buffer;
  private final FileChannel part;
  private final MessageDigest digest = DigestUtils.getMd5Digest();
  private boolean published;

  /** {@code afterwards} is closed once the service has no such upload any more. */
  S3Upload(S3Client client, String bucket, String key, Closeable afterwards) throws IOException {
    this.afterwards = afterwards;
    this.client = client;
    this.bucket = bucket;
    this.key = key;
    this.id =
        S3Store.call(() -> client.createMultipartUpload(request -> request.bucket(bucket).key(key)))
            .uploadId();
    this.buffer = Files.createTempFile("penstock", null);
    this.part = FileChannel.open(buffer, StandardOpenOption.WRITE);
  }

  static void abort(S3Client client, String bucket, String key, String id) throws IOException {
    S3Store.call(
        () -> {
          try {
            return client.abortMultipartUpload(
                request -> request.bucket(bucket).key(key).uploadId(id));
          } catch (NoSuchUploadException gone) {
            return gone;
          }
        });
  }

  @Override
  public OutputStream stream() {
    return CloseShieldOutputStream.wrap(this);
  }

  @Override
  public void write(int value) throws IOException {
    write(new byte[] {(byte) value}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    for (int from = offset; from < offset + length; ) {
      if (part.position() == partBytes()) {
        sendPart();
      }
      int fitting = (int) Math.min(offset + length - from, partBytes() - part.position());
      digest.update(bytes, from, fitting);
      Channels.newOutputStream(part).write(bytes, from, fitting);
      from += fitting;
    }
  }

  private long partBytes() {
    return parts.size() < EVEN_PARTS ? FIRST_PART_BYTES : LATER_PART_BYTES;
  }

  @Override
  public void seal() throws IOException {
    sendPart();
  }

  void copyPart(String source, long from, long to) throws IOException {
    addPart(
        S3Store.call(
                () ->
                    client.uploadPartCopy(
                        request ->
                            request
                                .sourceBucket(bucket)
                                .sourceKey(source)
                                .copySourceRange("bytes=" + from + "-" + (to - 1))
                                .destinationBucket(bucket)
                                .destinationKey(key)
                                .uploadId(id)
                                .partNumber(parts.size() + 1)))
            .copyPartResult()
            .eTag());
  }

  @Override
  public void publish() throws IOException {
    S3Store.call(
        () ->
            client.completeMultipartUpload(
                request ->
                    request
                        .bucket(bucket)
                        .key(key)
                        .uploadId(id)
                        .multipartUpload(upload -> upload.parts(parts))));
    published = true;
  }

  @Override
  public void close() throws IOException {
    part.close();
    Files.deleteIfExists(buffer);
    if (!published) {
      abort(client, bucket, key, id);
    }
    afterwards.close();
  }

  private void sendPart() throws IOException {
    String checksum = Base64.getEncoder().encodeToString(digest.digest());
    addPart(
        S3Store.call(
                () ->
                    client.uploadPart(
                        request ->
                            request
                                .bucket(bucket)
                                .key(key)
                                .uploadId(id)
                                .partNumber(parts.size() + 1)
                                .contentMD5(checksum),
                        RequestBody.fromFile(buffer)))
            .eTag());
    part.truncate(0);
  }

  private void addPart(String tag) {
    parts.add(CompletedPart.builder().partNumber(parts.size() + 1).eTag(tag).build());
  }
}
