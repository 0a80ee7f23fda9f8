package io.penstock.cli;

import io.penstock.testing.Product;
import io.penstock.testing.SharedServers;
import io.penstock.testing.contract.ConnectorContract;

class MariaDbContractTest extends ConnectorContract {
  MariaDbContractTest() {
    super(new InProcess(), SharedServers.of(Product.MARIADB));
  }
}
