package io.penstock.api.resolve;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.penstock.api.DatastoreSpec;
import io.penstock.api.StoreSpecs;
import io.penstock.job.Location;
import io.penstock.job.Product;
import io.penstock.job.TlsMode;
import java.net.URL;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Checks a Datastore and fills in its defaults. */
public record DatastoreResolver(Location.Common common, String path) {
  private static final Pattern RESOURCE_NAME = Pattern.compile("[a-z0-9]([-a-z0-9.]*[a-z0-9])?");
  private static final Location.Tls NO_TLS = new Location.Tls(TlsMode.Disable, null);
  private static final Pattern SECRET_KEY = Pattern.compile("(?!\\.\\.)[-._a-zA-Z0-9]+");
  private static final Pattern URL =
      Pattern.compile(
          "(?:(?<scheme>[a-zA-Z]+)://)?(?<host>[A-Za-z0-9._-]+|\\[[0-9A-Fa-f:.]+])(?::(?<port>\\d{1,5}))?/?");

  /** A job's {@code connectRetries} and {@code timeZone}, where set, win over the Datastore's. */
  public static Location resolve(
      String name,
      DatastoreSpec spec,
      @Nullable Integer connectRetries,
      @Nullable ZoneId timeZone) {
    String root = "Datastore \"" + name + "\": spec";

    int ownRetries =
        Fields.ranged(
            root + ".connectRetries",
            spec.connectRetries(),
            DatastoreSpec.DEFAULT_CONNECT_RETRIES,
            0,
            DatastoreSpec.MOST_CONNECT_RETRIES);
    ZoneId ownZone =
        Fields.zone(
            root + ".timeZone",
            requireNonNullElse(spec.timeZone(), DatastoreSpec.DEFAULT_TIME_ZONE));
    String ledgerPath =
        spec.ledgerPath() == null
            ? null
            : FilePaths.inside(root + ".ledgerPath", spec.ledgerPath());

    Location.Common common =
        new Location.Common(
            name,
            requireNonNullElse(connectRetries, ownRetries),
            requireNonNullElse(timeZone, ownZone),
            ledgerPath);
    List<Kind<?>> kinds =
        List.of(
            new Kind<>("postgres", spec.postgres(), (at, it) -> at.database(it, Product.POSTGRES)),
            new Kind<>("mysql", spec.mysql(), (at, it) -> at.database(it, Product.MYSQL)),
            new Kind<>(
                "clickhouse", spec.clickhouse(), (at, it) -> at.database(it, Product.CLICKHOUSE)),
            new Kind<>("hbase", spec.hbase(), DatastoreResolver::hbase),
            new Kind<>(
                "sqlserver", spec.sqlserver(), (at, it) -> at.database(it, Product.SQLSERVER)),
            new Kind<>("oracle", spec.oracle(), DatastoreResolver::oracle),
            new Kind<>("jdbc", spec.jdbc(), DatastoreResolver::jdbc),
            new Kind<>("volume", spec.volume(), DatastoreResolver::volume),
            new Kind<>("s3", spec.s3(), DatastoreResolver::s3),
            new Kind<>("ftp", spec.ftp(), DatastoreResolver::ftp),
            new Kind<>("sftp", spec.sftp(), DatastoreResolver::sftp),
            new Kind<>("hdfs", spec.hdfs(), DatastoreResolver::hdfs));
    List<Kind<?>> given = kinds.stream().filter(kind -> kind.spec != null).toList();
    Fields.check(
        given.size() == 1,
        root + " needs exactly one of " + kinds.stream().map(Kind::field).collect(joining(", ")));
    Location location = given.get(0).resolve(common, root);
    Fields.check(
        ledgerPath == null || (!ledgerPath.isEmpty() && location instanceof Location.Storage),
        root + ".ledgerPath must be a folder below the root of files; a database has ledgerSchema");
    return location;
  }

  private record Kind<T>(
      String field, @Nullable T spec, BiFunction<DatastoreResolver, T, Location> resolver) {
    Location resolve(Location.Common common, String root) {
      return resolver.apply(
          new DatastoreResolver(common, root + "." + field), requireNonNull(spec));
    }
  }

  private Location database(DatastoreSpec.Server server, Product product) {
    String movedFrom = Fields.blankAsUnset(server.movedFrom());
    Fields.check(
        movedFrom == null || movedFrom.matches("\\S+:\\d{1,5}"),
        path + ".movedFrom must be a host and a port, as in db-old:" + product.usualPort());
    Location.Tls tls = tls(server.tls());
    boolean plainHttp = product == Product.CLICKHOUSE && tls.mode() == TlsMode.Disable;
    return new Location.Database(
        common,
        product,
        address(server.host(), server.port(), plainHttp ? 8123 : product.usualPort()),
        null,
        Fields.required(path + ".database", server.database()),
        login(server.credentials()),
        tls,
        Fields.blankAsUnset(server.ledgerSchema()),
        movedFrom);
  }

  private Location oracle(DatastoreSpec.Oracle oracle) {
    String service = Fields.required(path + ".service", oracle.service());
    Fields.check(
        service.matches("[\\w.$-]+"),
        path + ".service must be a bare name, such as ERP or erp.example.com");
    return database(
        new DatastoreSpec.Server(
            oracle.host(),
            oracle.port(),
            service,
            oracle.credentials(),
            oracle.tls(),
            oracle.ledgerSchema(),
            null),
        Product.ORACLE);
  }

  private Location jdbc(DatastoreSpec.Jdbc jdbc) {
    JdbcAddress url =
        JdbcAddress.parse(path + ".url", Fields.required(path + ".url", jdbc.url()).strip());
    return new Location.Database(
        common,
        Product.JDBC,
        url.address(),
        url.text(),
        url.database(),
        jdbc.credentials() == null ? null : login(jdbc.credentials()),
        NO_TLS,
        Fields.blankAsUnset(jdbc.ledgerSchema()),
        null);
  }

  private Location hbase(DatastoreSpec.HBase hbase) {
    List<Location.Address> quorum = new ArrayList<>();
    for (String server :
        Fields.required(path + ".zookeeperQuorum", hbase.zookeeperQuorum()).split(",", -1)) {
      Matcher url = URL.matcher(server.strip());
      Fields.check(
          url.matches() && url.group("scheme") == null,
          path + ".zookeeperQuorum must be hosts with their ports, as in zk-0:2181,zk-1:2181");
      quorum.add(address(url, Product.HBASE.usualPort()));
    }
    String namespace = requireNonNullElse(hbase.namespace(), DatastoreSpec.HBase.DEFAULT_NAMESPACE);
    String znode = requireNonNullElse(hbase.znode(), DatastoreSpec.HBase.DEFAULT_ZNODE);
    Fields.check(
        namespace.matches("\\w+"), path + ".namespace may hold only letters, digits and _");
    Fields.check(znode.matches("(/[\\w-]+)+"), path + ".znode must be a path such as /hbase");
    return new Location.Database(
        common,
        Product.HBASE,
        quorum.get(0),
        quorum.stream().map(Location.Address::toString).distinct().collect(joining(",")),
        znode + ":" + namespace,
        null,
        NO_TLS,
        null,
        null);
  }

  private Location volume(StoreSpecs.Volume volume) {
    String localPath = Fields.blankAsUnset(volume.localPath());
    Fields.check(
        (volume.claimName() == null) != (localPath == null),
        path + " needs exactly one of claimName and localPath");
    Fields.check(
        volume.claimName() == null || RESOURCE_NAME.matcher(volume.claimName()).matches(),
        path
            + ".claimName must be a PersistentVolumeClaim's name: lower-case letters, digits, - and"
            + " .");
    return new Location.Volume(
        common,
        volume.claimName(),
        localPath,
        Fields.optional(path + ".fsGroup", volume.fsGroup(), 1, Integer.MAX_VALUE));
  }

  private Location s3(StoreSpecs.S3 s3) {
    StoreSpecs.KeyPair keys = s3.credentials();
    Fields.check(
        (keys == null) == Boolean.TRUE.equals(s3.ambientIdentity()),
        path + " needs exactly one of credentials and ambientIdentity");
    String region = requireNonNullElse(s3.region(), StoreSpecs.S3.DEFAULT_REGION);
    Fields.check(
        region.matches("[A-Za-z0-9_-]+"), path + ".region must be a name such as eu-central-1");
    String bucket = Fields.required(path + ".bucket", s3.bucket());
    Fields.check(
        bucket.matches("[A-Za-z0-9][A-Za-z0-9._-]*"),
        path + ".bucket must be the bare name; a folder in it goes into root");
    String endpoint = Fields.blankAsUnset(s3.endpoint());
    Matcher url = URL.matcher(endpoint == null ? "s3." + region + ".amazonaws.com" : endpoint);
    Fields.check(
        url.matches() && requireNonNullElse(url.group("scheme"), "https").matches("https?"),
        path
            + ".endpoint must be a URL such as https://host:9000, with no login, bucket or path in"
            + " it");
    String scheme = requireNonNullElse(url.group("scheme"), "https");
    return new Location.S3(
        common,
        address(url, scheme.equals("https") ? 443 : 80),
        endpoint == null ? null : scheme + "://" + endpoint.replaceAll("^\\w+://|/$", ""),
        region,
        bucket,
        Boolean.TRUE.equals(s3.pathStyle()),
        FilePaths.inside(path + ".root", requireNonNullElse(s3.root(), "")),
        keys == null
            ? null
            : new Location.Login(
                secretKey(
                    ".credentials",
                    keys.secretName(),
                    requireNonNullElse(keys.accessKeyIdKey(), StoreSpecs.KeyPair.DEFAULT_ID_KEY)),
                secretKey(
                    ".credentials",
                    keys.secretName(),
                    requireNonNullElse(
                        keys.secretAccessKeyKey(), StoreSpecs.KeyPair.DEFAULT_SECRET_KEY))),
        authority(".ca", s3.ca()));
  }

  private Location ftp(StoreSpecs.Ftp ftp) {
    return new Location.Ftp(
        common,
        address(ftp.host(), ftp.port(), 21),
        serverFolder(ftp.root()),
        login(ftp.credentials()),
        tls(ftp.tls()));
  }

  private Location sftp(StoreSpecs.Sftp sftp) {
    StoreSpecs.PrivateKey key = sftp.privateKey();
    String knownHosts = Fields.blankAsUnset(sftp.knownHosts());
    if (knownHosts == null) {
      throw new InvalidSpecException(
          path
              + ".knownHosts is required; put in the lines that `ssh-keyscan -p PORT HOST` prints,"
              + " once you have checked their fingerprints");
    }
    Location.Login login = login(sftp.credentials());
    return new Location.Sftp(
        common,
        address(sftp.host(), sftp.port(), 22),
        serverFolder(sftp.root()),
        login.username(),
        key == null ? login.password() : passphrase(key),
        key == null
            ? null
            : secretKey(
                ".privateKey",
                key.secretName(),
                requireNonNullElse(key.key(), StoreSpecs.PrivateKey.DEFAULT_KEY)),
        knownHosts);
  }

  private Location.@Nullable SecretKey passphrase(StoreSpecs.PrivateKey key) {
    return key.passphraseKey() == null
        ? null
        : secretKey(".privateKey", key.secretName(), key.passphraseKey());
  }

  private Location hdfs(StoreSpecs.Hdfs hdfs) {
    Matcher url = URL.matcher(Fields.required(path + ".defaultFS", hdfs.defaultFS()));
    String scheme = url.matches() ? requireNonNullElse(url.group("scheme"), "") : "";
    Fields.check(
        scheme.matches("hdfs|s?webhdfs|https?"),
        path
            + ".defaultFS must be hdfs://host:8020, webhdfs://host:9870 or swebhdfs://host:9871; a"
            + " folder goes into root");
    boolean https = scheme.matches("swebhdfs|https");
    return new Location.Hdfs(
        common,
        scheme.equals("hdfs")
            ? address(url.group("host"), hdfs.webPort(), StoreSpecs.Hdfs.DEFAULT_WEB_PORT)
            : address(url, https ? 9871 : StoreSpecs.Hdfs.DEFAULT_WEB_PORT),
        https,
        FilePaths.inside(path + ".root", requireNonNullElse(hdfs.root(), "")),
        requireNonNullElse(hdfs.user(), StoreSpecs.Hdfs.DEFAULT_USER),
        authority(".ca", hdfs.ca()));
  }

  /** Absolute, or else inside the login's own folder. */
  private String serverFolder(@Nullable String root) {
    return root == null
        ? ""
        : (root.startsWith("/") ? "/" : "") + FilePaths.inside(path + ".root", root);
  }

  private Location.Address address(Matcher url, int usualPort) {
    return address(
        url.group("host"),
        url.group("port") == null ? null : Integer.valueOf(url.group("port")),
        usualPort);
  }

  private Location.Address address(@Nullable String given, @Nullable Integer port, int usualPort) {
    String host = Fields.required(path + ".host", given);
    Fields.check(
        host.matches(DatastoreSpec.Server.HOST_PATTERN),
        path + ".host must be a bare name or address; port and login have fields of their own");
    return new Location.Address(
        host.contains(":") ? "[" + host.replaceAll("[\\[\\]]", "") + "]" : host,
        Fields.ranged(path + ".port", port, usualPort, 1, 65_535));
  }

  private Location.Login login(DatastoreSpec.@Nullable Credentials given) {
    DatastoreSpec.Credentials login = Fields.required(path + ".credentials", given);
    return new Location.Login(
        secretKey(
            ".credentials",
            login.secretName(),
            requireNonNullElse(
                login.usernameKey(), DatastoreSpec.Credentials.DEFAULT_USERNAME_KEY)),
        secretKey(
            ".credentials",
            login.secretName(),
            requireNonNullElse(
                login.passwordKey(), DatastoreSpec.Credentials.DEFAULT_PASSWORD_KEY)));
  }

  private Location.Tls tls(DatastoreSpec.@Nullable Tls given) {
    DatastoreSpec.Tls tls = requireNonNullElse(given, new DatastoreSpec.Tls(null, null));
    return new Location.Tls(
        requireNonNullElse(tls.mode(), TlsMode.VerifyFull), authority(".tls.ca", tls.ca()));
  }

  private Location.@Nullable SecretKey authority(
      String field, DatastoreSpec.@Nullable Authority ca) {
    return ca == null
        ? null
        : secretKey(
            field,
            ca.secretName(),
            requireNonNullElse(ca.key(), DatastoreSpec.Authority.DEFAULT_KEY));
  }

  /** Both parts become file names in the worker, so they are held to Kubernetes' own rules. */
  private Location.SecretKey secretKey(String field, @Nullable String secretName, String key) {
    String secret = Fields.required(path + field + ".secretName", secretName);
    Fields.check(
        RESOURCE_NAME.matcher(secret).matches(),
        path + field + ".secretName must be a Secret's name: lower-case letters, digits, - and .");
    Fields.check(
        SECRET_KEY.matcher(key).matches(),
        path + field + " names a key that no Secret can have: use letters, digits, -, _ and .");
    return new Location.SecretKey(secret, key);
  }
}
