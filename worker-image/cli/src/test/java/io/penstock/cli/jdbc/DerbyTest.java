package io.penstock.cli.jdbc;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.penstock.databases.jdbc.Drivers;
import java.nio.file.Path;
import java.util.Properties;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.io.TempDir;

class DerbyTest extends JdbcContract {
  @TempDir static Path folder;

  @Override
  protected JdbcEnd newEnd() {
    return new JdbcEnd("jdbc:derby:" + folder + "/db;create=true", "app", "secret") {
      @Override
      public void releaseForAnotherProcess() {
        shutDown();
      }
    };
  }

  @Override
  String silentColumn() {
    return "v time";
  }

  @Override
  String changedSilently() {
    return "10:00:00.5";
  }

  @AfterAll
  static void shutDown() {
    String url = "jdbc:derby:" + folder + "/db;shutdown=true";
    assertThatThrownBy(() -> Drivers.of(url).connect(url, new Properties()))
        .hasMessageContaining("shutdown");
  }
}
