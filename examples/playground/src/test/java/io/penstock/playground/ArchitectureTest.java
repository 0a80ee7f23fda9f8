package io.penstock.playground;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Instant;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArchitectureTest {
  private static final JavaClasses SOURCE =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("io.penstock");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          job          | api operator engine databases files cli io.fabric8.. com.fasterxml..
          api..        | operator engine databases files cli
          operator..   | engine databases files cli java.sql..
          engine..     | api databases files cli io.fabric8.. java.sql.. org.postgresql.. com.mysql..
          databases..  | api files cli io.fabric8..
          files..      | api databases cli io.fabric8.. java.sql..
          cli..        | operator io.fabric8.. java.sql..
          cli.importing | cli.run databases files java.net.http.. java.nio.channels..
          """)
  void layersKeepToThemselves(String layer, String forbidden) {
    noClasses()
        .that()
        .resideInAPackage("io.penstock." + layer)
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            Stream.of(forbidden.split(" ", -1))
                .map(name -> name.endsWith("..") ? name : "io.penstock." + name + "..")
                .toArray(String[]::new))
        .check(SOURCE);
  }

  @Test
  void packagesHaveNoCycles() {
    slices().matching("io.penstock.(**)").should().beFreeOfCycles().check(SOURCE);
  }

  /** So a new product, store or format touches no shared package. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          databases.postgres | org.postgresql..                 | cli.run
          databases.mysql    | com.mysql..                      | cli.run
          databases.clickhouse | io.penstock.databases.clickhouse | cli.run
          databases.sqlserver | com.microsoft.sqlserver..       | cli.run
          databases.oracle   | oracle..                         | cli.run
          files.s3           | software.amazon..                | files
          files.ftp          | org.apache.commons.net.ftp..         | files
          files.sftp         | com.jcraft..                     | files
          files.parquet      | org.apache.parquet..             | files
          """)
  void aPartIsKnownOnlyWhereItIsRegistered(String part, String library, String registry) {
    noClasses()
        .that()
        .resideOutsideOfPackages(
            "io.penstock." + part,
            "io.penstock." + registry,
            "io.penstock.testing..",
            "io.penstock.playground..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("io.penstock." + part, library)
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

  /** In these packages, only reconcilers and their helpers do I/O. */
  @Test
  void decisionsHaveNeitherAClientNorAClock() {
    noClasses()
        .that()
        .resideInAnyPackage(
            "io.penstock.job",
            "io.penstock.api..",
            "io.penstock.operator.(admission|job|quota|schedule)",
            "io.penstock.engine.(plan|slice)")
        .and()
        .haveNameNotMatching(
            ".*(Reconciler|JobPass|JobWriter|AttemptPods|Access|ScheduleRecords).*")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "io.fabric8.kubernetes.client.dsl..", "io.javaoperatorsdk..", "java.net.http..")
        .orShould()
        .dependOnClassesThat()
        .areAssignableTo(KubernetesClient.class)
        .orShould()
        .callMethod(Instant.class, "now")
        .check(SOURCE);
  }
}
