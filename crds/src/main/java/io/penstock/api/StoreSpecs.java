package io.penstock.api;

import static io.penstock.api.StoreSpecs.Hdfs.DEFAULT_USER;
import static io.penstock.api.StoreSpecs.Hdfs.DEFAULT_WEB_PORT;
import static io.penstock.api.StoreSpecs.KeyPair.DEFAULT_ID_KEY;
import static io.penstock.api.StoreSpecs.KeyPair.DEFAULT_SECRET_KEY;
import static io.penstock.api.StoreSpecs.PrivateKey.DEFAULT_KEY;
import static io.penstock.api.StoreSpecs.S3.DEFAULT_REGION;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import org.jspecify.annotations.Nullable;

/** The kinds of Datastore that hold files. */
public final class StoreSpecs {
  private static final String ROOT =
      "The folder that jobs' paths are inside of, and cannot leave; ";
  private static final String HOST = "The server's name or address, without a port.";
  private static final String CA =
      "The PEM certificates to trust for HTTPS; the JVM's trust store if unset.";

  private StoreSpecs() {}

  @JsonInclude(JsonInclude.Include.NON_NULL)
  @ValidationRule(
      value = "has(self.claimName) != has(self.localPath)",
      message = "set exactly one of claimName and localPath")
  public record Volume(
      @Size(min = 1, max = 253)
          @JsonPropertyDescription(
              "A PersistentVolumeClaim in the same namespace. Only for the operator.")
          @Nullable String claimName,
      @Size(min = 1) @JsonPropertyDescription("A folder. Only for the command line.")
          @Nullable String localPath,
      @Min(1)
          @JsonPropertyDescription(
              "As on a pod: Kubernetes gives the volume's files to this group, so that workers can"
                  + " write them.")
          @Nullable Long fsGroup) {}

  @JsonInclude(JsonInclude.Include.NON_NULL)
  @ValidationRule(
      value = "has(self.credentials) != (has(self.ambientIdentity) && self.ambientIdentity)",
      message = "set exactly one of credentials and ambientIdentity")
  public record S3(
      @JsonPropertyDescription(
              "The service's URL, such as https://oss-cn-hangzhou.aliyuncs.com; Amazon S3 if"
                  + " unset.")
          @Nullable String endpoint,
      @Default(DEFAULT_REGION) @JsonPropertyDescription("The region that requests are signed for.")
          @Nullable String region,
      @Required @Size(min = 1, max = 255) @JsonPropertyDescription("The bucket's name.")
          @Nullable String bucket,
      @Default("false")
          @JsonPropertyDescription(
              "Puts the bucket into the path instead of the host name, as most servers of your own"
                  + " need.")
          @Nullable Boolean pathStyle,
      @JsonPropertyDescription(ROOT + "the whole bucket if unset.") @Nullable String root,
      @JsonPropertyDescription("The key pair, from a Secret in the same namespace.")
          @Nullable KeyPair credentials,
      @JsonPropertyDescription(
              "Uses the pod's or the machine's cloud identity instead. On a cluster, the chart must"
                  + " allow it.")
          @Nullable Boolean ambientIdentity,
      @JsonPropertyDescription(CA) DatastoreSpec.@Nullable Authority ca) {
    public static final String DEFAULT_REGION = "us-east-1";
  }

  @JsonInclude(JsonInclude.Include.NON_NULL)
  public record KeyPair(
      @Required @Size(min = 1) @JsonPropertyDescription("The Secret's name.")
          @Nullable String secretName,
      @Default(DEFAULT_ID_KEY) @JsonPropertyDescription("The key that holds the access key's id.")
          @Nullable String accessKeyIdKey,
      @Default(DEFAULT_SECRET_KEY)
          @JsonPropertyDescription("The key that holds the secret access key.")
          @Nullable String secretAccessKeyKey) {
    public static final String DEFAULT_ID_KEY = "accessKeyId";
    public static final String DEFAULT_SECRET_KEY = "secretAccessKey";
  }

  @JsonInclude(JsonInclude.Include.NON_NULL)
  public record Ftp(
      @Required
          @Size(max = 253)
          @Pattern(DatastoreSpec.Server.HOST_PATTERN)
          @JsonPropertyDescription(HOST)
          @Nullable String host,
      @Default("21") @Min(1) @Max(65_535) @JsonPropertyDescription("The server's port.")
          @Nullable Integer port,
      @JsonPropertyDescription(ROOT + "the login's own if unset.") @Nullable String root,
      @Required @JsonPropertyDescription("The login, from a Secret in the same namespace.")
          DatastoreSpec.@Nullable Credentials credentials,
      @JsonPropertyDescription(
              "How commands and data are encrypted, through AUTH TLS; VerifyFull if unset.")
          DatastoreSpec.@Nullable Tls tls) {}

  @JsonInclude(JsonInclude.Include.NON_NULL)
  public record Sftp(
      @Required
          @Size(max = 253)
          @Pattern(DatastoreSpec.Server.HOST_PATTERN)
          @JsonPropertyDescription(HOST)
          @Nullable String host,
      @Default("22") @Min(1) @Max(65_535) @JsonPropertyDescription("The server's port.")
          @Nullable Integer port,
      @JsonPropertyDescription(ROOT + "the login's own if unset.") @Nullable String root,
      @Required
          @JsonPropertyDescription(
              "The login, from a Secret in the same namespace. With privateKey it needs no"
                  + " password.")
          DatastoreSpec.@Nullable Credentials credentials,
      @JsonPropertyDescription("Logs in with a key instead of a password.")
          @Nullable PrivateKey privateKey,
      @Required
          @Size(min = 1, max = 65_536)
          @JsonPropertyDescription(
              "The server's keys, as lines of a known_hosts file, which ssh-keyscan prints.")
          @Nullable String knownHosts) {}

  @JsonInclude(JsonInclude.Include.NON_NULL)
  public record PrivateKey(
      @Required @Size(min = 1) @JsonPropertyDescription("The Secret's name.")
          @Nullable String secretName,
      @Default(DEFAULT_KEY) @JsonPropertyDescription("The key that holds the private key.")
          @Nullable String key,
      @JsonPropertyDescription("The key that holds its passphrase, if it has one.")
          @Nullable String passphraseKey) {
    public static final String DEFAULT_KEY = "ssh-privatekey";
  }

  @JsonInclude(JsonInclude.Include.NON_NULL)
  public record Hdfs(
      @Required
          @Size(min = 1)
          @JsonPropertyDescription(
              "The NameNode, as hdfs://host:8020, or its WebHDFS address as webhdfs://host:9870 or"
                  + " swebhdfs://host:9871.")
          @Nullable String defaultFS,
      @Default("" + DEFAULT_WEB_PORT)
          @Min(1)
          @Max(65_535)
          @JsonPropertyDescription("The WebHDFS port of a NameNode that is named with hdfs://.")
          @Nullable Integer webPort,
      @JsonPropertyDescription(ROOT + "/ if unset.") @Nullable String root,
      @Default(DEFAULT_USER)
          @JsonPropertyDescription("The user, under Hadoop's simple authentication.")
          @Nullable String user,
      @JsonPropertyDescription(CA) DatastoreSpec.@Nullable Authority ca) {
    public static final int DEFAULT_WEB_PORT = 9870;
    public static final String DEFAULT_USER = "penstock";
  }
}
