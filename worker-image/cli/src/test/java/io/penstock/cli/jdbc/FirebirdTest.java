package io.penstock.cli.jdbc;

import io.penstock.testing.OtherServers;
import java.net.URI;
import org.junit.jupiter.api.Tag;

@Tag("wider")
class FirebirdTest extends JdbcContract {
  @Override
  protected JdbcEnd newEnd() {
    URI server = OtherServers.one(OtherServers.FIREBIRD);
    String[] login = server.getUserInfo().split(":", 2);
    return new JdbcEnd(
        "jdbc:firebird://" + server.getHost() + ":" + server.getPort() + server.getPath(),
        login[0],
        login[1]);
  }

  @Override
  boolean setsDefaults() {
    return false;
  }

  @Override
  String silentColumn() {
    return "v varchar(9) CHARACTER SET ASCII";
  }

  @Override
  String changedSilently() {
    return "订单";
  }
}
