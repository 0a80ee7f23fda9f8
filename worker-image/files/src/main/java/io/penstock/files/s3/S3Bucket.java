package io.penstock.files.s3;

import io.penstock.files.store.Refused;
import io.penstock.files.store.Stores;
import io.penstock.files.store.Trust;
import java.net.URI;
import java.time.Duration;
import javax.net.ssl.TrustManager;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.defaultsmode.DefaultsMode;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.profiles.ProfileFile;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;

/**
 * A bucket and the way to it.
 *
 * @param url null for Amazon's own service
 * @param accessKeyId null for the ambient identity
 */
public record S3Bucket(
    @Nullable String url,
    String region,
    String name,
    boolean pathStyle,
    String root,
    @Nullable String accessKeyId,
    String secretAccessKey,
    @Nullable String trustedCertificates) {
  /**
   * Nothing but the ambient identity comes from the machine's own settings or its metadata service.
   */
  public S3Client connect() throws Refused {
    TrustManager[] trust = Trust.managers(trustedCertificates);
    S3ClientBuilder client =
        S3Client.builder()
            .region(Region.of(region))
            .credentialsProvider(credentials())
            .defaultsMode(DefaultsMode.STANDARD)
            .overrideConfiguration(
                settings -> settings.defaultProfileFile(ProfileFile.aggregator().build()))
            .httpClient(
                UrlConnectionHttpClient.builder()
                    .connectionTimeout(Duration.ofMillis(Stores.CONNECT_TIMEOUT_MILLIS))
                    .socketTimeout(Duration.ofMillis(Stores.TIMEOUT_MILLIS))
                    .tlsTrustManagersProvider(() -> trust)
                    .build())
            // OSS and others know neither chunked signatures nor the newer checksums.
            .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
            .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED)
            .serviceConfiguration(
                service -> service.pathStyleAccessEnabled(pathStyle).chunkedEncodingEnabled(false));
    return (url == null ? client : client.endpointOverride(URI.create(url))).build();
  }

  /** Leaves the keys out. */
  @Override
  public String toString() {
    return "bucket " + name;
  }

  private AwsCredentialsProvider credentials() throws Refused {
    if (accessKeyId == null) {
      return DefaultCredentialsProvider.builder().build();
    }
    if (!accessKeyId.matches("\\p{Graph}+") || secretAccessKey.isBlank()) {
      throw new Refused("a key in its Secret is empty or has spaces in it; correct the Secret");
    }
    return StaticCredentialsProvider.create(
        AwsBasicCredentials.create(accessKeyId, secretAccessKey));
  }
}
