package io.penstock.job;

import static java.util.Objects.requireNonNull;

import java.time.ZoneId;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A Datastore with its defaults filled in. It names Secrets and holds none. */
public sealed interface Location {
  Common common();

  /** Each host:port that quotas know it by; none for a volume. */
  default List<String> endpoints() {
    return this instanceof Remote remote ? List.of(remote.address().toString()) : List.of();
  }

  /** What it holds, apart from how that is reached. */
  String content();

  /** Every key that a worker must read. */
  Stream<@Nullable SecretKey> secrets();

  /** One that a server holds. */
  sealed interface Remote extends Location {
    Address address();
  }

  /** One that holds files. */
  sealed interface Storage extends Location {}

  /** One whose files are in a folder of a server. */
  sealed interface FileServer extends Remote, Storage {
    String root();

    @Override
    default String content() {
      return root();
    }
  }

  /** With no {@code ledgerPath}, each output folder holds its own ledger. */
  record Common(
      String datastore, int connectRetries, ZoneId timeZone, @Nullable String ledgerPath) {}

  record SecretKey(String secret, String key) {}

  record Address(String host, int port) {
    @Override
    public String toString() {
      return host + ":" + port;
    }
  }

  record Login(SecretKey username, SecretKey password) {}

  record Tls(TlsMode mode, @Nullable SecretKey ca) {}

  /**
   * A database.
   *
   * @param address that of its first server; with port 0 for one that runs inside the worker
   * @param url the JDBC URL, or all servers of a ZooKeeper quorum; otherwise null
   */
  record Database(
      Common common,
      Product product,
      Address address,
      @Nullable String url,
      String database,
      @Nullable Login login,
      Tls tls,
      @Nullable String ledgerSchema,
      @Nullable String movedFrom)
      implements Remote {
    @Override
    public String content() {
      return database;
    }

    @Override
    public List<String> endpoints() {
      return product == Product.HBASE
          ? List.of(requireNonNull(url).split(",", -1))
          : Remote.super.endpoints();
    }

    @Override
    public Stream<@Nullable SecretKey> secrets() {
      return login == null
          ? Stream.ofNullable(tls.ca)
          : Stream.of(login.username, login.password, tls.ca);
    }
  }

  record Volume(
      Common common, @Nullable String claimName, @Nullable String localPath, @Nullable Long fsGroup)
      implements Storage {

    /** A claim's folder may be reached from the command line under any path. */
    @Override
    public String content() {
      return "";
    }

    @Override
    public Stream<@Nullable SecretKey> secrets() {
      return Stream.empty();
    }
  }

  /**
   * A bucket.
   *
   * @param url null for Amazon's own service
   * @param keys null for the ambient identity
   */
  record S3(
      Common common,
      Address address,
      @Nullable String url,
      String region,
      String bucket,
      boolean pathStyle,
      String root,
      @Nullable Login keys,
      @Nullable SecretKey ca)
      implements Remote, Storage {
    @Override
    public String content() {
      return bucket + "/" + root;
    }

    @Override
    public Stream<@Nullable SecretKey> secrets() {
      return keys == null ? Stream.ofNullable(ca) : Stream.of(keys.username, keys.password, ca);
    }
  }

  record Ftp(Common common, Address address, String root, Login login, Tls tls)
      implements FileServer {

    @Override
    public Stream<@Nullable SecretKey> secrets() {
      return Stream.of(login.username, login.password, tls.ca);
    }
  }

  /** Its secret is the password, or with a private key that key's passphrase. */
  record Sftp(
      Common common,
      Address address,
      String root,
      SecretKey username,
      @Nullable SecretKey secret,
      @Nullable SecretKey privateKey,
      String knownHosts)
      implements FileServer {

    @Override
    public Stream<@Nullable SecretKey> secrets() {
      return Stream.of(username, secret, privateKey);
    }
  }

  record Hdfs(
      Common common,
      Address address,
      boolean https,
      String root,
      String user,
      @Nullable SecretKey ca)
      implements FileServer {

    @Override
    public Stream<@Nullable SecretKey> secrets() {
      return Stream.ofNullable(ca);
    }
  }
}
