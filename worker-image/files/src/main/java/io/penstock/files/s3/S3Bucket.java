package io.penstock.files.s3;

import io.penstock.engine.Logins;
import io.penstock.files.store.Refused;
import io.penstock.files.store.Stores;
import io.penstock.job.Location;
import java.net.URI;
import java.time.Duration;
import javax.net.ssl.TrustManager;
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

/** A bucket and the way to it. */
public record S3Bucket(Location.S3 location, Logins logins) {
  /**
   * Nothing but the ambient identity comes from the machine's own settings or its metadata service.
   */
  public S3Client connect() throws Refused {
    TrustManager[] trust = Stores.trustManagers(logins.text(location.ca()));
    S3ClientBuilder client =
        S3Client.builder()
            .region(Region.of(location.region()))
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
                service ->
                    service
                        .pathStyleAccessEnabled(location.pathStyle())
                        .chunkedEncodingEnabled(false));
    return (location.url() == null ? client : client.endpointOverride(URI.create(location.url())))
        .build();
  }

  private AwsCredentialsProvider credentials() throws Refused {
    Location.Login keys = location.keys();
    if (keys == null) {
      return DefaultCredentialsProvider.builder().build();
    }
    String accessKeyId = logins.word(keys.username());
    String secretAccessKey = logins.word(keys.password());
    if (!accessKeyId.matches("\\p{Graph}+") || secretAccessKey.isBlank()) {
      throw new Refused("a key in its Secret is empty or has spaces in it; correct the Secret");
    }
    return StaticCredentialsProvider.create(
        AwsBasicCredentials.create(accessKeyId, secretAccessKey));
  }

  String name() {
    return location.bucket();
  }
}
