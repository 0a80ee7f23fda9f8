package io.penstock.cli;

import io.penstock.testing.OtherServers;
import io.penstock.testing.Product;
import io.penstock.testing.ServerAddress;
import io.penstock.testing.contract.ConnectorContract;
import io.penstock.testing.contract.HiddenChildrenContract;
import java.util.stream.Stream;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * The whole contract on each MySQL and MariaDB server that {@link OtherServers#DATABASES} names.
 */
@Tag("wider")
@ParameterizedClass
@MethodSource("servers")
class OtherMysqlTest extends ConnectorContract {
  private final ServerAddress server;

  OtherMysqlTest(ServerAddress server) {
    super(new InProcess(), server);
    this.server = server;
  }

  static Stream<ServerAddress> servers() {
    return OtherServers.named(OtherServers.DATABASES)
        .filter(server -> server.product() != Product.POSTGRES);
  }

  @Nested
  class HiddenChildren extends HiddenChildrenContract {
    HiddenChildren() {
      super(new InProcess(), server);
    }
  }
}
