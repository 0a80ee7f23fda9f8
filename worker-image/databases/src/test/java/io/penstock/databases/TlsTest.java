package io.penstock.databases;

import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.engine.Failure;
import io.penstock.engine.spi.Source;
import io.penstock.job.TlsMode;
import io.penstock.testing.Database;
import io.penstock.testing.LocalServer;
import io.penstock.testing.MariaDbServer;
import io.penstock.testing.PostgresServer;
import io.penstock.testing.Product;
import io.penstock.testing.SharedServers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.KeyStore;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Each mode against real servers, with a certificate issued to "localhost". */
class TlsTest {
  @TempDir static Path folder;
  private static String certificate;
  private static String stranger;

  @BeforeAll
  static void issueCertificates() throws Exception {
    stranger = issue("stranger");
    certificate = issue("server");
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRES", "MARIADB"})
  void aServerWithoutTlsIsRefusedByName(Product product) {
    try (Database database = SharedServers.of(product).createDatabase()) {
      database.execute("CREATE TABLE a (id int)");
      for (TlsMode mode : List.of(TlsMode.VerifyFull, TlsMode.VerifyCA, TlsMode.Require)) {
        assertThat(connect(database, "127.0.0.1", mode, null))
            .contains("PERMANENT", "does not offer TLS", "tls.mode");
      }
      assertThat(connect(database, "127.0.0.1", TlsMode.Prefer, null)).isEqualTo("connected");
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRES", "MARIADB"})
  void eachModeChecksWhatItSays(Product product) {
    Path key = folder.resolve("server.key");
    Path chain = folder.resolve("server.crt");
    try (LocalServer server =
            product == Product.POSTGRES
                ? new PostgresServer("ssl=on", "ssl_cert_file=" + chain, "ssl_key_file=" + key)
                : new MariaDbServer("--ssl-cert=" + chain, "--ssl-key=" + key);
        Database database = server.address().createDatabase()) {
      database.execute("CREATE TABLE a (id int)");
      assertThat(connect(database, "localhost", TlsMode.VerifyFull, certificate))
          .isEqualTo("connected");
      assertThat(connect(database, "127.0.0.1", TlsMode.VerifyFull, certificate))
          .contains("PERMANENT", "cannot be verified");
      assertThat(connect(database, "127.0.0.1", TlsMode.VerifyCA, certificate))
          .isEqualTo("connected");
      assertThat(connect(database, "localhost", TlsMode.VerifyCA, stranger))
          .contains("PERMANENT", "tls.ca");
      assertThat(connect(database, "localhost", TlsMode.VerifyFull, null))
          .contains("PERMANENT", "tls.ca");
      assertThat(connect(database, "localhost", TlsMode.VerifyFull, "nonsense"))
          .contains("no PEM certificate");
      assertThat(connect(database, "127.0.0.1", TlsMode.Require, null)).isEqualTo("connected");
    }
  }

  private static String connect(Database database, String host, TlsMode mode, String trusted) {
    Ends ends = new Ends(database, database);
    ends.host = host;
    ends.tls = mode;
    ends.trusted = trusted;
    try (Source source = ends.source()) {
      Ends.table(source).describe(List.of());
      return "connected";
    } catch (Failure e) {
      return e.kind() + ": " + e.getMessage();
    }
  }

  private static String issue(String name) throws Exception {
    Path store = folder.resolve(name + ".p12");
    Process keytool =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString(),
                "-genkeypair",
                "-alias",
                "k",
                "-keyalg",
                "RSA",
                "-dname",
                "CN=localhost",
                "-ext",
                "san=dns:localhost",
                "-keystore",
                store.toString(),
                "-storepass",
                "throwaway")
            .redirectErrorStream(true)
            .start();
    assertThat(keytool.waitFor()).isZero();
    KeyStore keys = KeyStore.getInstance(store.toFile(), "throwaway".toCharArray());
    Path key =
        Files.writeString(
            folder.resolve(name + ".key"),
            pem("PRIVATE KEY", keys.getKey("k", "throwaway".toCharArray()).getEncoded()));
    Files.setPosixFilePermissions(key, PosixFilePermissions.fromString("rw-------"));
    return Files.readString(
        Files.writeString(
            folder.resolve(name + ".crt"),
            pem("CERTIFICATE", keys.getCertificate("k").getEncoded())));
  }

  private static String pem(String kind, byte[] encoded) {
    return "-----BEGIN "
        + kind
        + "-----\n"
        + Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(encoded)
        + "\n-----END "
        + kind
        + "-----\n";
  }
}
