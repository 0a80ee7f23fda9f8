package io.penstock.files.s3;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.apache.commons.io.function.Uncheck;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.CompleteMultipartUploadRequest;
import software.amazon.awssdk.services.s3.model.CompleteMultipartUploadResponse;
import software.amazon.awssdk.services.s3.model.CreateMultipartUploadRequest;
import software.amazon.awssdk.services.s3.model.CreateMultipartUploadResponse;
import software.amazon.awssdk.services.s3.model.UploadPartRequest;
import software.amazon.awssdk.services.s3.model.UploadPartResponse;

class S3UploadTest {
  /** Cloudflare R2 refuses an upload whose parts, but for the last, differ in size. */
  @Test
  void partsHaveOneSizeHoweverTheyAreWritten() throws IOException {
    List<byte[]> parts = new ArrayList<>();
    S3Client service =
        new S3Client() {
          @Override
          public CreateMultipartUploadResponse createMultipartUpload(
              CreateMultipartUploadRequest request) {
            return CreateMultipartUploadResponse.builder().uploadId("id").build();
          }

          @Override
          public UploadPartResponse uploadPart(UploadPartRequest request, RequestBody body) {
            parts.add(Uncheck.get(() -> body.contentStreamProvider().newStream().readAllBytes()));
            return UploadPartResponse.builder().eTag("tag").build();
          }

          @Override
          public CompleteMultipartUploadResponse completeMultipartUpload(
              CompleteMultipartUploadRequest request) {
            return CompleteMultipartUploadResponse.builder().build();
          }

          @Override
          public String serviceName() {
            return "s3";
          }

          @Override
          public void close() {}
        };
    Random random = new Random(1);
    byte[] content = new byte[50 << 20];
    random.nextBytes(content);
    try (S3Upload upload = new S3Upload(service, "bucket", "key", () -> {})) {
      for (int from = 0, length; from < content.length; from += length) {
        length = Math.min(content.length - from, random.nextInt(20 << 20));
        upload.write(content, from, length);
      }
      upload.seal();
      upload.publish();
    }
    assertThat(parts)
        .map(part -> part.length)
        .containsExactly(16 << 20, 16 << 20, 16 << 20, 2 << 20);
    ByteBuffer joined = ByteBuffer.allocate(content.length);
    parts.forEach(joined::put);
    assertThat(Arrays.equals(joined.array(), content)).isTrue();
  }
}
