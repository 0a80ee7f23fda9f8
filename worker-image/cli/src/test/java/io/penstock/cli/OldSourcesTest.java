package io.penstock.cli;

import io.penstock.testing.OtherServers;
import io.penstock.testing.ServerAddress;
import io.penstock.testing.contract.OldServerContract;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

@Tag("wider")
@ParameterizedClass
@MethodSource("servers")
class OldSourcesTest extends OldServerContract {
  OldSourcesTest(ServerAddress server) {
    super(new InProcess(), server);
  }

  static Stream<ServerAddress> servers() {
    return OtherServers.named(OtherServers.SOURCES);
  }
}
