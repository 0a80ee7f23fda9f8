package io.penstock.cli.migration;

import io.penstock.testing.OtherServers;
import io.penstock.testing.Product;
import io.penstock.testing.ServerAddress;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

@Tag("wider")
@ParameterizedClass
@MethodSource("servers")
class OtherMysqlMigrationTest extends MysqlContract {
  OtherMysqlMigrationTest(ServerAddress server) {
    super(server);
  }

  static Stream<ServerAddress> servers() {
    return OtherServers.named(OtherServers.DATABASES)
        .filter(server -> server.product() != Product.POSTGRES);
  }
}
