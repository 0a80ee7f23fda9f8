package io.penstock.cli;

import io.penstock.testing.MariaDbServer;
import io.penstock.testing.Product;
import io.penstock.testing.SharedServers;
import io.penstock.testing.contract.ListedValues;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** A server with local_infile off gets multi-row INSERTs, which must be as exact as LOAD DATA. */
class InsertFallbackTest {
  private static MariaDbServer server;

  @BeforeAll
  static void start() {
    server = new MariaDbServer("--local-infile=0");
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @TestFactory
  Stream<DynamicTest> valuesArriveUnchangedOrAreDirty() {
    return Stream.of(SharedServers.of(Product.POSTGRES), server.address())
        .flatMap(source -> ListedValues.tests(Penstock::execute, source, server.address()));
  }
}
