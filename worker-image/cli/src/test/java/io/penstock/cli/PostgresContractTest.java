package io.penstock.cli;

import io.penstock.testing.contract.ConnectorContract;
import io.penstock.testing.Product;
class PostgresContractTest extends ConnectorContract {
  PostgresContractTest() {
    super(Penstock::execute, Product.POSTGRES);
  }
}
