package io.penstock.cli;

import io.penstock.testing.OtherServers;
import io.penstock.testing.Product;
import io.penstock.testing.ServerAddress;
import io.penstock.testing.contract.ConnectorContract;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** The whole contract on each PostgreSQL server that {@link OtherServers#DATABASES} names. */
@Tag("wider")
@Tag("postgres")
@ParameterizedClass
@MethodSource("servers")
class OtherPostgresTest extends ConnectorContract {
  OtherPostgresTest(ServerAddress server) {
    super(new InProcess(), server);
  }

  static Stream<ServerAddress> servers() {
    return OtherServers.named(OtherServers.DATABASES)
        .filter(server -> server.product() == Product.POSTGRES);
  }
}
