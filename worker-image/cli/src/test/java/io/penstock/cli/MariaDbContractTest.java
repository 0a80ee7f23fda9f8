package io.penstock.cli;

import io.penstock.testing.Product;
import io.penstock.testing.SharedServers;
import io.penstock.testing.contract.ConnectorContract;
import io.penstock.testing.contract.HiddenChildrenContract;
import org.junit.jupiter.api.Nested;

class MariaDbContractTest extends ConnectorContract {
  MariaDbContractTest() {
    super(new InProcess(), SharedServers.of(Product.MARIADB));
  }

  @Nested
  class HiddenChildren extends HiddenChildrenContract {
    HiddenChildren() {
      super(new InProcess(), SharedServers.of(Product.MARIADB));
    }
  }
}
