package io.penstock.cli.migration;

import io.penstock.testing.Product;
import io.penstock.testing.SharedServers;

class MariaDbMigrationTest extends MysqlContract {
  MariaDbMigrationTest() {
    super(SharedServers.of(Product.MARIADB));
  }
}
