package io.penstock.databases;

import io.penstock.testing.Product;
import io.penstock.testing.SharedServers;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(names = {"POSTGRES", "MARIADB"})
class SplitBalanceTest extends SplitBalanceContract {
  SplitBalanceTest(Product product) {
    super(SharedServers.of(product));
  }
}
