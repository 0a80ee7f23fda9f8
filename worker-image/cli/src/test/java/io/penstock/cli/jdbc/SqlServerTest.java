package io.penstock.cli.jdbc;

import io.penstock.testing.OtherServers;
import java.net.URI;
import org.junit.jupiter.api.Tag;

@Tag("wider")
@Tag("vendors")
class SqlServerTest extends JdbcContract {
  @Override
  protected JdbcEnd newEnd() {
    URI server = OtherServers.one(OtherServers.SQL_SERVER);
    String[] login = server.getUserInfo().split(":", 2);
    String database = server.getPath().substring(1);
    JdbcEnd end =
        new JdbcEnd(
            "jdbc:sqlserver://%s:%s;databaseName=%s;trustServerCertificate=true"
                .formatted(server.getHost(), server.getPort(), database),
            login[0],
            login[1],
            "sqlserver: {host: %s, port: %s, database: %s, tls: {mode: Require}, %%s}"
                .formatted(server.getHost(), server.getPort(), database));
    end.execute("ALTER DATABASE CURRENT SET ALLOW_SNAPSHOT_ISOLATION ON");
    return end;
  }

  @Override
  String identityColumn() {
    return "int IDENTITY";
  }

  @Override
  String timeType() {
    return "datetime2(7)";
  }

  @Override
  String silentColumn() {
    return "v datetime";
  }

  @Override
  String changedSilently() {
    return "2026-01-31 10:00:00.001";
  }
}
