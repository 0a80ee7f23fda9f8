package io.penstock.cli;

import io.penstock.testing.Product;
import io.penstock.testing.contract.ConnectorContract;

class MariaDbContractTest extends ConnectorContract {
  MariaDbContractTest() {
    super(Penstock::execute, Product.MARIADB);
  }
}
