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
import io.penstock.testing.SelfSigned;
import io.penstock.testing.SharedServers;
import java.nio.file.Path;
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
    stranger = SelfSigned.issue(folder, "stranger");
    certificate = SelfSigned.issue(folder, "server");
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
}
