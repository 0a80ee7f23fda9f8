package io.penstock.cli.jdbc;

import io.penstock.testing.OtherServers;
import java.net.URI;
import org.junit.jupiter.api.Tag;

@Tag("wider")
@Tag("vendors")
class OracleTest extends JdbcContract {
  @Override
  protected JdbcEnd newEnd() {
    URI server = OtherServers.one(OtherServers.ORACLE);
    String[] login = server.getUserInfo().split(":", 2);
    return new JdbcEnd(
        "jdbc:oracle:thin:@//" + server.getHost() + ":" + server.getPort() + server.getPath(),
        login[0],
        login[1],
        "oracle: {host: %s, port: %s, service: %s, tls: {mode: Disable}, %%s}"
            .formatted(server.getHost(), server.getPort(), server.getPath().substring(1)));
  }

  @Override
  String silentColumn() {
    return "v float(4)";
  }

  @Override
  String changedSilently() {
    return "1.2345";
  }
}
