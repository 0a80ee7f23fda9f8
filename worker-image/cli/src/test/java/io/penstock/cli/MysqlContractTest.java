package io.penstock.cli;

import io.penstock.testing.Product;
import io.penstock.testing.SharedServers;
import io.penstock.testing.contract.ConnectorContract;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;

@EnabledIfEnvironmentVariable(
    named = SharedServers.MYSQL_VARIABLE,
    matches = ".+",
    disabledReason = "left out: PENSTOCK_TEST_MYSQL names no server")
class MysqlContractTest extends ConnectorContract {
  MysqlContractTest() {
    super(Penstock::execute, Product.MYSQL);
  }
}
