package io.penstock.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import io.penstock.job.TlsMode;
import org.jspecify.annotations.Nullable;

@JsonInclude(JsonInclude.Include.NON_NULL)
@ValidationRule(
    value =
        "[has(self.postgres), has(self.mysql), has(self.clickhouse), has(self.hbase),"
            + " has(self.sqlserver), has(self.oracle), has(self.jdbc), has(self.volume),"
            + " has(self.s3), has(self.ftp), has(self.sftp), has(self.hdfs)].filter(set,"
            + " set).size() == 1",
    message =
        "set exactly one of postgres, mysql, clickhouse, hbase, sqlserver, oracle, jdbc, volume,"
            + " s3, ftp, sftp and hdfs")
public record DatastoreSpec(
    @JsonPropertyDescription("A PostgreSQL database.") @Nullable Server postgres,
    @JsonPropertyDescription("A MySQL or MariaDB database.") @Nullable Server mysql,
    @JsonPropertyDescription("A ClickHouse database, reached through its HTTP interface.")
        @Nullable Server clickhouse,
    @JsonPropertyDescription("A namespace of an HBase cluster.") @Nullable HBase hbase,
    @JsonPropertyDescription("A SQL Server database.") @Nullable Server sqlserver,
    @JsonPropertyDescription("An Oracle database. It needs Oracle's driver.")
        @Nullable Oracle oracle,
    @JsonPropertyDescription("Any other database, through its own JDBC driver.")
        @Nullable Jdbc jdbc,
    @JsonPropertyDescription("Files on a volume.") StoreSpecs.@Nullable Volume volume,
    @JsonPropertyDescription("Files in a bucket of S3, OSS or a compatible service.")
        StoreSpecs.@Nullable S3 s3,
    @JsonPropertyDescription("Files on an FTP or FTPS server.") StoreSpecs.@Nullable Ftp ftp,
    @JsonPropertyDescription("Files on an SFTP server.") StoreSpecs.@Nullable Sftp sftp,
    @JsonPropertyDescription("Files in HDFS, reached through WebHDFS.")
        StoreSpecs.@Nullable Hdfs hdfs,
    @Size(min = 1, max = FilesSpec.LONGEST_PATH)
        @JsonPropertyDescription(
            "For files: a folder under the root that holds the ledgers of all exports. If unset,"
                + " each output folder holds its own.")
        @Nullable String ledgerPath,
    @Default("" + DEFAULT_CONNECT_RETRIES)
        @Min(0)
        @Max(MOST_CONNECT_RETRIES)
        @JsonPropertyDescription(
            "How often a failed connection is tried again. A refused login is never tried again.")
        @Nullable Integer connectRetries,
    @Default(DEFAULT_TIME_ZONE)
        @JsonPropertyDescription(
            "The zone of its zoneless times. It applies only where a value crosses"
                + " between a zoned and a zoneless type.")
        @Nullable String timeZone) {
  public static final int DEFAULT_CONNECT_RETRIES = 1;
  public static final int MOST_CONNECT_RETRIES = 10;
  public static final String DEFAULT_TIME_ZONE = "UTC";
  private static final String LOGIN = "The login, from a Secret in the same namespace.";
  private static final String HOST = "The server's name or address, without a port.";
  private static final String TLS = "How the connection is encrypted; VerifyFull if unset.";
  private static final String LEDGER =
      "The schema that holds a destination's ledger; the login's default schema if unset.";

  @JsonInclude(JsonInclude.Include.NON_NULL)
  public record Server(
      @Required @Size(max = 253) @Pattern(HOST_PATTERN) @JsonPropertyDescription(HOST)
          @Nullable String host,
      @Min(1)
          @Max(65_535)
          @JsonPropertyDescription(
              "The server's port. If unset, 5432 for PostgreSQL, 3306 for MySQL, 1433 for SQL"
                  + " Server, and 8443 for ClickHouse, or 8123 without TLS.")
          @Nullable Integer port,
      @Required @Size(min = 1) @JsonPropertyDescription("The database's name.")
          @Nullable String database,
      @Required @JsonPropertyDescription(LOGIN) @Nullable Credentials credentials,
      @JsonPropertyDescription(TLS) @Nullable Tls tls,
      @JsonPropertyDescription(LEDGER) @Nullable String ledgerSchema,
      @Size(max = 300)
          @JsonPropertyDescription(
              "The host:port of another server whose data this source now has. The runs and marks"
                  + " that were made there then go on here.")
          @Nullable String movedFrom) {
    public static final String HOST_PATTERN =
        "^([A-Za-z0-9._-]+|\\[?[0-9A-Fa-f]*:[0-9A-Fa-f]*:[0-9A-Fa-f:.]*\\]?)$";
  }

  @JsonInclude(JsonInclude.Include.NON_NULL)
  public record HBase(
      @Required
          @Size(min = 1, max = 2000)
          @JsonPropertyDescription("The ZooKeeper servers, as in zk-0:2181,zk-1:2181.")
          @Nullable String zookeeperQuorum,
      @Default(DEFAULT_NAMESPACE)
          @Size(min = 1, max = 253)
          @JsonPropertyDescription("The namespace of the tables, and of a destination's ledger.")
          @Nullable String namespace,
      @Default(DEFAULT_ZNODE)
          @Size(min = 1, max = 253)
          @JsonPropertyDescription("The cluster's zookeeper.znode.parent.")
          @Nullable String znode) {
    public static final String DEFAULT_NAMESPACE = "default";
    public static final String DEFAULT_ZNODE = "/hbase";
  }

  @JsonInclude(JsonInclude.Include.NON_NULL)
  public record Oracle(
      @Required @Size(max = 253) @Pattern(Server.HOST_PATTERN) @JsonPropertyDescription(HOST)
          @Nullable String host,
      @Min(1) @Max(65_535) @JsonPropertyDescription("The listener's port; 1521 if unset.")
          @Nullable Integer port,
      @Required @Size(min = 1, max = 253) @JsonPropertyDescription("The service's name.")
          @Nullable String service,
      @Required @JsonPropertyDescription(LOGIN) @Nullable Credentials credentials,
      @JsonPropertyDescription(TLS) @Nullable Tls tls,
      @JsonPropertyDescription(LEDGER) @Nullable String ledgerSchema) {}

  @JsonInclude(JsonInclude.Include.NON_NULL)
  public record Jdbc(
      @Required
          @Size(min = 1, max = 2000)
          @JsonPropertyDescription(
              "The URL, with no password in it. On a cluster it must fit one of the chart's"
                  + " worker.jdbcUrls.")
          @Nullable String url,
      @JsonPropertyDescription(LOGIN) @Nullable Credentials credentials,
      @JsonPropertyDescription(LEDGER) @Nullable String ledgerSchema) {}

  @JsonInclude(JsonInclude.Include.NON_NULL)
  public record Credentials(
      @Required @Size(min = 1) @JsonPropertyDescription("The Secret's name.")
          @Nullable String secretName,
      @Default(DEFAULT_USERNAME_KEY) @JsonPropertyDescription("The key that holds the user name.")
          @Nullable String usernameKey,
      @Default(DEFAULT_PASSWORD_KEY) @JsonPropertyDescription("The key that holds the password.")
          @Nullable String passwordKey) {
    public static final String DEFAULT_USERNAME_KEY = "username";
    public static final String DEFAULT_PASSWORD_KEY = "password";
  }

  @JsonInclude(JsonInclude.Include.NON_NULL)
  public record Tls(
      @Default("VerifyFull")
          @JsonPropertyDescription(
              "VerifyFull checks the certificate and the host name, VerifyCA the certificate alone."
                  + " Require encrypts without checking, Prefer encrypts if the server can, Disable"
                  + " never does.")
          @Nullable TlsMode mode,
      @JsonPropertyDescription("The PEM certificates to trust; the JVM's trust store if unset.")
          @Nullable Authority ca) {}

  @JsonInclude(JsonInclude.Include.NON_NULL)
  public record Authority(
      @Required @Size(min = 1) @JsonPropertyDescription("The Secret's name.")
          @Nullable String secretName,
      @Default(DEFAULT_KEY) @JsonPropertyDescription("The key that holds the certificates.")
          @Nullable String key) {
    public static final String DEFAULT_KEY = "ca.crt";
  }
}
