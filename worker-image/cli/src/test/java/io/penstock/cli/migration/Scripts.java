package io.penstock.cli.migration;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.penstock.testing.Database;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.Uncheck;

/** The schemas among the test's resources. */
final class Scripts {
  private Scripts() {}

  static String text(String name) {
    return Uncheck.get(() -> IOUtils.resourceToString("/migration/" + name + ".sql", UTF_8));
  }

  static void run(Database database, String name) {
    database.execute(text(name).split(";\n", -1));
  }
}
