package io.penstock.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.api.resolve.ClusterDefaults;
import io.penstock.api.resolve.Resolver;
import io.penstock.cli.manifest.ManifestFiles;
import io.penstock.cli.manifest.Manifests;
import io.penstock.job.Job;
import io.penstock.job.Location;
import io.penstock.job.Reason;
import io.penstock.testing.harness.CommandRunner;
import io.penstock.testing.harness.Result;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Manifests as people write them. */
class ManifestsTest {
  private static final CommandRunner COMMAND = Penstock::execute;
  private static final Path ROOT = Path.of(System.getProperty("penstock.root"));
  private static final String CLEAN =
      """
      apiVersion: v1
      kind: Secret
      metadata: {name: login}
      stringData: {username: u, password: 0123marker}
      ---
      apiVersion: penstock.io/v1alpha1
      kind: Datastore
      metadata: {name: shop}
      spec:
        mysql: {host: db, database: shop, credentials: {secretName: login}}
      ---
      apiVersion: penstock.io/v1alpha1
      kind: SyncJob
      metadata: {name: orders}
      spec:
        source: {datastore: shop, table: a}
        destination: {datastore: shop, table: b}
      """;

  @TempDir Path folder;

  static Stream<byte[]> sameMeaning() {
    return Stream.concat(
        Stream.of(CLEAN.getBytes(StandardCharsets.UTF_16)),
        Stream.of(
                "\uFEFF" + CLEAN.replace("\n", "\r\n").stripTrailing(),
                "# first\n---\n---\n"
                    + CLEAN
                    + "---\napiVersion: apps/v1\nkind: Deployment\nspec: {whatever: 1}\n---\n",
                CLEAN
                    .replace("source: {", "source: &end {")
                    .replace("destination: {datastore: shop,", "destination: {<<: *end,"),
                CLEAN.replace(
                    "stringData: {username: u, password: 0123marker}",
                    "data: {username: dQ==, password: MDEyM21hcmtlcg==}"),
                CLEAN + "  channel:\n  columns:\n")
            .map(text -> text.getBytes(UTF_8)));
  }

  @ParameterizedTest
  @MethodSource("sameMeaning")
  void theWayAFileIsSavedDoesNotMatter(byte[] content) throws IOException {
    assertThat(meaning(content)).isEqualTo(meaning(CLEAN.getBytes(UTF_8))).endsWith("0123marker");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          table: a}            | table: a, splitPK: id}           | unknown field spec.source.splitPK; the nearest is "splitKey"
          table: b}            | table: b, writerMode: Upsert}    | unknown field spec.destination.writerMode
          host: db             | host: db, secretName: login      | write it as credentials.secretName
          host: db             | host: db, username: me           | a login goes into a Secret
          {name: orders}       | {name: film_actor}               | as in "film-actor"
          table: b}            | table: b, mode: upsert}          | spec.destination.mode must be one of Insert, Ignore
          table: b}            | table: b, preSql: TRUNCATE b}    | spec.destination.preSql must be a list
          table: b}            | table: b, sqlTimeoutMinutes: 1h} | must be a whole number
          table: b}            | table: b, table: c}              | a key is repeated
          datastore: shop, table: a | datastore: shpo, table: a   | Datastore "shpo" was not found
          kind: SyncJob        | kind: Syncjob                    | the nearest is "SyncJob"
          {name: orders}       | {name: Orders}                   | lower-case
          {name: orders}       | {name: orders, namespce: x}      | the nearest is "namespace"
          host: db             | host: 'u:0123marker@db'          | bare name or address
          host: db             | password: 0123marker, host: db   | unknown field spec.mysql.password
          password: 0123marker | password: *0123marker            | line 4
          password: 0123marker | password: "0123marker            | not valid YAML
          password: 0123marker | pass: 0123marker                 | has no key "password"
          stringData           | data                             | not base64
          """)
  void aMistakeIsNamedAndThePasswordIsNot(String right, String wrong, String message)
      throws IOException {
    Path file = Files.writeString(folder.resolve("job.yaml"), CLEAN.replace(right, wrong));
    for (String command : List.of("validate", "run")) {
      Result result = COMMAND.run(command, "-f", file.toString());
      assertThat(result.exitStatus()).isEqualTo(2);
      assertThat(result.err()).contains("job.yaml", message).doesNotContain("marker");
    }
  }

  @Test
  void aliasesCannotBlowUp() throws IOException {
    String laughs =
        IntStream.range(1, 30)
            .mapToObj(
                level ->
                    "a"
                        + level
                        + ": &a"
                        + level
                        + " [*a"
                        + (level - 1)
                        + ", *a"
                        + (level - 1)
                        + "]\n")
            .collect(joining("", "a0: &a0 [x]\n", ""));
    assertThat(
            COMMAND
                .run(
                    "validate",
                    "-f",
                    Files.writeString(folder.resolve("big.yaml"), laughs).toString())
                .err())
        .contains("counting its aliases");
  }

  @Test
  void everyReasonHasATroubleshootingEntry() throws IOException {

    String[] entries =
        Stream.of(Reason.values()).map(reason -> "| `" + reason + "`").toArray(String[]::new);
    assertThat(Files.readString(ROOT.resolve("docs/troubleshooting.md"))).contains(entries);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "copy",
        "run",
        "runs",
        "clean",
        "validate",
        "plan",
        "verify",
        "rejects",
        "backfill",
        "import",
        "completion"
      })
  void eachCommandHasAnExampleAndCompletes(String command) {
    assertThat(COMMAND.run(command, "--help").succeeded().out())
        .containsPattern("(?s)Examples?:.*penstock " + command);
    assertThat(COMMAND.run("completion").succeeded().out())
        .contains("_picocli_penstock_" + command);
  }

  @Test
  void badUsageExitsWithTwo() {
    assertThat(
            Stream.of(COMMAND.run(), COMMAND.run("run"), COMMAND.run("run", "-f", "missing.yaml"))
                .map(Result::exitStatus))
        .containsOnly(2);
  }

  @Test
  void everyManifestInTheExamplesAndDocsIsValid() throws IOException {
    Path examples = ROOT.resolve("examples");
    COMMAND
        .run(
            "validate",
            "-f",
            examples.resolve("quickstart").toString(),
            "-f",
            examples.resolve("jobs").toString())
        .succeeded();
    for (String example : List.of("gitops/base", "shop", "files")) {
      COMMAND.run("validate", "-f", examples.resolve(example).toString()).succeeded();
    }
    List<Path> pages;
    try (Stream<Path> docs = Files.walk(ROOT.resolve("docs"))) {
      pages =
          Stream.concat(
                  Stream.of(ROOT.resolve("README.md")),
                  docs.filter(page -> page.toString().endsWith(".md")))
              .toList();
    }
    int found = 0;
    for (Path page : pages) {
      for (MatchResult block :
          Pattern.compile("(?s)```yaml\n(apiVersion: (penstock|v1).*?)```")
              .matcher(Files.readString(page))
              .results()
              .toList()) {
        COMMAND
            .run(
                "validate",
                "-f",
                Files.writeString(folder.resolve(page.getFileName() + ".yaml"), block.group(1))
                    .toString())
            .succeeded();
        found++;
      }
    }
    assertThat(found).isPositive();
  }

  @Test
  void everyLinkInTheDocsLeadsToAFileAndAHeading() throws IOException {
    try (Stream<Path> docs = Files.walk(ROOT.resolve("docs"))) {
      for (Path page :
          Stream.concat(
                  Stream.of(ROOT.resolve("README.md"), ROOT.resolve("CHANGELOG.md")),
                  docs.filter(each -> each.toString().endsWith(".md")))
              .toList()) {
        for (MatchResult link :
            Pattern.compile("]\\((?!https?:)([^)#]*)#?([^)]*)\\)")
                .matcher(Files.readString(page))
                .results()
                .toList()) {
          Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
          assertThat(target).as("%s in %s", link.group(), page).exists();
          if (!link.group(2).isEmpty()) {
            assertThat(Files.readAllLines(target))
                .as("%s in %s", link.group(), page)
                .filteredOn(line -> line.startsWith("#"))
                .map(
                    line ->
                        line.toLowerCase(Locale.ROOT)
                            .replaceAll("[^\\w -]", "")
                            .strip()
                            .replace(' ', '-'))
                .contains(link.group(2));
          }
        }
      }
    }
  }

  private String meaning(byte[] content) throws IOException {
    Manifests manifests =
        Manifests.of(
            ManifestFiles.read(List.of(Files.write(folder.resolve("job.yaml"), content))),
            "default");
    Job job =
        Resolver.resolve(
            "default",
            "orders",
            manifests.jobs().get(0).spec(),
            manifests.datastores("default"),
            ClusterDefaults.BUILT_IN);
    return job
        + manifests
            .secrets("default")
            .read(((Location.Database) job.locations().get(0)).login().password());
  }
}
