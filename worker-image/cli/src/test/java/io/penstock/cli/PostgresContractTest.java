package io.penstock.cli;

import io.penstock.testing.Product;
import io.penstock.testing.contract.ConnectorContract;

class PostgresContractTest extends ConnectorContract {
  PostgresContractTest() {
    super(Penstock::execute, Product.POSTGRES);
  }
}
