package io.penstock.playground;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.fabric8.kubernetes.api.model.Secret;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArchitectureTest {
  private static final JavaClasses SOURCE =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("io.penstock");
  private static final String[] KUBERNETES_CLIENT = {
    "io.fabric8.kubernetes.client",
    "io.fabric8.kubernetes.client.dsl..",
    "io.javaoperatorsdk..",
    "java.net.http.."
  };

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          io.penstock.engine..    | io.penstock.files.. io.fabric8.. io.penstock.api.. io.penstock.databases.. java.sql.. org.postgresql.. com.mysql..
          io.penstock.databases.. | io.fabric8.. io.penstock.api..
          io.penstock.files..     | io.fabric8.. io.penstock.api.. io.penstock.databases.. java.sql..
          io.penstock.cli.importing | java.net.http.. java.nio.channels.. io.penstock.cli.run io.penstock.databases.. io.penstock.files..
          io.penstock.operator..  | io.penstock.files.. java.sql.. io.penstock.engine.. io.penstock.databases..
          io.penstock.cli..       | io.fabric8.. java.sql.. io.penstock.operator..
          io.penstock.databases.jdbc        | org.postgresql.. com.mysql.. io.penstock.databases.postgres io.penstock.databases.mysql
          io.penstock.databases.source      | org.postgresql.. com.mysql.. io.penstock.databases.postgres io.penstock.databases.mysql
          io.penstock.databases.destination | org.postgresql.. com.mysql.. io.penstock.databases.postgres io.penstock.databases.mysql
          """)
  void layersKeepToThemselves(String layer, String forbidden) {
    noClasses()
        .that()
        .resideInAPackage(layer)
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(forbidden.split(" ", -1))
        .check(SOURCE);
  }

  @Test
  void theOperatorNeverSeesASecret() {
    noClasses()
        .that()
        .resideInAPackage("io.penstock.operator..")
        .should()
        .dependOnClassesThat()
        .areAssignableTo(Secret.class)
        .check(SOURCE);
  }

  @Test
  void decisionsHaveNeitherAClientNorAClock() {
    String pure =
        ".*\\.(Timetable|DueTimes|Scheduler|Quotas|Lifecycle|Supervision|WorkerPods|WorkerList|Pauses|PodState|resolve\\.\\w+|plan\\.\\w+)";
    noClasses()
        .that()
        .haveNameMatching(pure)
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(KUBERNETES_CLIENT)
        .orShould()
        .callMethod(Instant.class, "now")
        .check(SOURCE);
  }
}
