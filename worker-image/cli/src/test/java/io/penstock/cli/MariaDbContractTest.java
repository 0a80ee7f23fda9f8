package io.penstock.cli;

import io.penstock.testing.contract.ConnectorContract;
import io.penstock.testing.Product;
class MariaDbContractTest extends ConnectorContract {
  MariaDbContractTest() {
    super(Penstock::execute, Product.MARIADB);
  }
}
