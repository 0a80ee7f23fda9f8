package io.penstock.cli;

import io.penstock.testing.OtherServers;
import io.penstock.testing.ServerAddress;
import io.penstock.testing.contract.DialectContract;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** The SQL and the types of each server that {@link OtherServers#DIALECTS} names. */
@Tag("wider")
@Tag("dialects")
@ParameterizedClass
@MethodSource("servers")
class DialectsTest extends DialectContract {
  DialectsTest(ServerAddress server) {
    super(new InProcess(), server);
  }

  static Stream<ServerAddress> servers() {
    return OtherServers.named(OtherServers.DIALECTS);
  }
}
