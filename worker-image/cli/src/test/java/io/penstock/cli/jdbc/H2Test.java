package io.penstock.cli.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.cli.InProcess;
import io.penstock.testing.harness.Jobs;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class H2Test extends JdbcContract {
  @TempDir static Path folder;

  @Override
  protected JdbcEnd newEnd() {
    return new JdbcEnd("jdbc:h2:" + folder + "/db;WRITE_DELAY=0", "app", "secret");
  }

  @Override
  String silentColumn() {
    return "v time(0)";
  }

  @Override
  String changedSilently() {
    return "10:00:00.5";
  }

  @Test
  void anUnknownTypeIsRefusedUnlessItIsLeftOutAndThePlanSaysThatThereIsNoSnapshot() {
    JdbcEnd end = newEnd();
    end.execute(
        "CREATE TABLE a (id int, shape geometry)",
        "INSERT INTO a VALUES (1, 'POINT (1 2)')",
        "CREATE TABLE b (id int)");
    try (Jobs jobs = new Jobs(new InProcess())) {
      jobs.useDatastores(end.manifest("from") + end.manifest("to"));
      jobs.run().failed("SchemaMismatch", "\"SHAPE\" has the type GEOMETRY");
      assertThat(jobs.command("plan", "columns: [{name: id}]").succeeded().out())
          .contains("the source has no snapshots");
      assertThat(jobs.run("columns: [{name: id}]").succeeded().text("/message"))
          .contains("the source has no snapshots");
      jobs.useDatastores(end.manifest("from").replace("jdbc:h2", "jdbc:h3") + end.manifest("to"));
      jobs.run().failed("ConnectionFailed", "no driver takes jdbc:h3: URLs", "PENSTOCK_DRIVERS");
    }
  }
}
