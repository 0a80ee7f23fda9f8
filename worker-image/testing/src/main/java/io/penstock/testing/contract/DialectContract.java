package io.penstock.testing.contract;

import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.penstock.testing.Product;
import io.penstock.testing.ServerAddress;
import io.penstock.testing.SharedServers;
import io.penstock.testing.harness.Subject;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicContainer;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The part of the suite that depends on a server's SQL and types. PostgreSQL is the other end
 * wherever two products must meet.
 */
public abstract class DialectContract {
  private final Subject command;
  private final ServerAddress server;

  protected DialectContract(Subject command, ServerAddress server) {
    this.command = command;
    this.server = server;
  }

  @TestFactory
  Stream<DynamicNode> listedValuesArriveUnchangedOrAreDirty() {
    return routes()
        .map(
            ends ->
                DynamicContainer.dynamicContainer(
                    nameOf(ends), ListedValues.tests(command, ends.get(0), ends.get(1))));
  }

  @TestFactory
  Stream<DynamicNode> randomValuesComeBackUnchangedOrAreDirty() {
    return routes()
        .map(
            ends ->
                dynamicTest(
                    nameOf(ends), () -> RandomValues.check(command, ends.get(0), ends.get(1))));
  }

  @TestFactory
  Stream<DynamicNode> createdTablesHoldEveryValue() {
    return routes()
        .map(
            ends ->
                dynamicTest(
                    nameOf(ends),
                    () -> WholeTypes.throughCreatedTable(command, ends.get(0), ends.get(1))));
  }

  @ParameterizedTest
  @ValueSource(strings = {"CSV", "JSONLines", "Parquet"})
  void everyValueComesBackFromFiles(String format, @TempDir Path folder) {
    WholeTypes.throughFiles(command, server, format, folder);
  }

  private static ServerAddress postgres() {
    return SharedServers.of(Product.POSTGRES);
  }

  private static String nameOf(List<ServerAddress> ends) {
    return ends.get(0) + " to " + ends.get(1);
  }

  ServerAddress ofAnotherProduct() {
    return server.product() == Product.POSTGRES ? SharedServers.of(Product.MARIADB) : postgres();
  }

  private Stream<List<ServerAddress>> routes() {
    return Stream.of(
            List.of(server, server), List.of(server, postgres()), List.of(postgres(), server))
        .distinct();
  }

  @Nested
  class Schemas extends SchemaContract {
    Schemas() {
      super(command, server);
    }
  }

  @Nested
  class Modes extends ModesContract {
    Modes() {
      super(command, server);
    }
  }

  @Nested
  class DirtyRows extends DirtyRowsContract {
    DirtyRows() {
      super(command, server);
    }
  }

  @Nested
  class ForeignKeys extends ForeignKeysContract {
    ForeignKeys() {
      super(command, server);
    }
  }

  @Nested
  class CreationFrom extends CreationContract {
    CreationFrom() {
      super(command, server, postgres());
    }
  }

  @Nested
  class CreationIn extends CreationContract {
    CreationIn() {
      super(command, ofAnotherProduct(), server);
    }
  }

  @Nested
  class Overwrites extends OverwriteContract {
    Overwrites() {
      super(command, server);
    }
  }

  @Nested
  class Indexes extends IndexesContract {
    Indexes() {
      super(command, server);
    }
  }

  @Nested
  class Mirrors extends MirrorContract {
    Mirrors() {
      super(command, ofAnotherProduct(), server);
    }
  }

  @Nested
  class Triggers extends TriggersContract {
    Triggers() {
      super(command, server);
    }
  }

  @TestFactory
  Stream<DynamicNode> noValueIsTakenForATriggersDoing() {
    return routes()
        .filter(ends -> ends.get(1).equals(server))
        .map(
            ends ->
                dynamicTest(
                    nameOf(ends), () -> WholeTypes.pastATrigger(command, ends.get(0), server)));
  }
}
