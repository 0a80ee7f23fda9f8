package io.penstock.cli.stream;

import io.penstock.cli.InProcess;
import io.penstock.testing.OtherServers;
import io.penstock.testing.ServerAddress;
import io.penstock.testing.contract.LoggedValuesContract;
import java.util.stream.Stream;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** The binlogs of the old servers, which are followed by file and offset. */
@Tag("wider")
@ParameterizedClass
@MethodSource("servers")
class OldBinlogsTest extends BinlogContract {
  private final ServerAddress server;

  OldBinlogsTest(ServerAddress server) {
    super(server);
    this.server = server;
  }

  static Stream<ServerAddress> servers() {
    return OtherServers.named(OtherServers.SOURCES);
  }

  @Nested
  class Values extends LoggedValuesContract {
    Values() {
      super(new InProcess(), server);
    }
  }
}
