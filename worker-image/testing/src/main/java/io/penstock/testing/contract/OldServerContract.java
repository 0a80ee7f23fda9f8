package io.penstock.testing.contract;

import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.Product;
import io.penstock.testing.ServerAddress;
import io.penstock.testing.SharedServers;
import io.penstock.testing.harness.End;
import io.penstock.testing.harness.Route;
import io.penstock.testing.harness.Subject;
import io.penstock.testing.harness.TableEnd;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** The suite for a server that lacks SKIP LOCKED and checks. PostgreSQL is the other end. */
public abstract class OldServerContract {
  private final Subject command;
  private final ServerAddress server;
  private final ServerAddress postgres = SharedServers.of(Product.POSTGRES);

  protected OldServerContract(Subject command, ServerAddress server) {
    this.command = command;
    this.server = server;
  }

  @TestFactory
  Stream<DynamicTest> listedValuesArriveUnchangedOrAreDirty() {
    return ListedValues.tests(command, server, postgres);
  }

  @Test
  void createdTablesHoldEveryValue() {
    WholeTypes.throughCreatedTable(command, server, postgres);
  }

  @Test
  void asADestinationItKeepsAPortableLedgerAndNamesWhatItCannotHold() {
    try (Route route = new Route(command, postgres, server)) {
      route
          .source()
          .execute(
              "CREATE TABLE a (id int PRIMARY KEY CHECK (id > 0), v text DEFAULT 'none')",
              "INSERT INTO a SELECT n FROM generate_series(1, 500) n");
      String[] job = {"destination.createTable: true", "verify: Checksum", "runKey: only"};
      assertThat(route.run(job).succeeded().counted(500, 0, 0).text("/message"))
          .contains("checks", "defaults");
      assertThat(route.run(job).succeeded().text("/reason")).isEqualTo("AlreadyCompleted");
      assertThat(route.destination().count("b")).isEqualTo(500);
    }
  }

  @Nested
  class Slicing extends SlicingContract {
    Slicing() {
      super(command, server);
    }
  }

  @Nested
  class Creation extends CreationContract {
    Creation() {
      super(command, server, postgres);
    }
  }

  @Nested
  class Verifications extends VerificationContract {
    Verifications() {
      super(command, server, postgres);
    }
  }

  @Nested
  class AsSource extends SourceContract {
    AsSource() {
      super(command);
    }

    @Override
    End newEnd() {
      return new TableEnd(server);
    }
  }
}
