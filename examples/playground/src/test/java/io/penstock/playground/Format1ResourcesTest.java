package io.penstock.playground;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.penstock.api.ConnectionQuota;
import io.penstock.api.CronSyncJob;
import io.penstock.api.Datastore;
import io.penstock.api.Phase;
import io.penstock.api.SyncJob;
import io.penstock.api.SyncJobStatus;
import io.penstock.api.resolve.ClusterDefaults;
import io.penstock.api.resolve.Resolver;
import io.penstock.job.Job;
import io.penstock.testing.Database;
import io.penstock.testing.Product;
import io.penstock.testing.ServerAddress;
import io.penstock.testing.SharedServers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.junit.jupiter.api.Test;

/** Resources that version 0.1.0 stored, with their statuses, open whole and go on. */
class Format1ResourcesTest {
  private static final String NAMESPACE = "released";
  private static final String STORED_PORT = "25432";
  private static final KubernetesSerialization YAML = new KubernetesSerialization();
  private static final Map<String, Class<? extends HasMetadata>> TYPES =
      Map.of(
          "SyncJob",
          SyncJob.class,
          "CronSyncJob",
          CronSyncJob.class,
          "Datastore",
          Datastore.class,
          "ConnectionQuota",
          ConnectionQuota.class);

  @Test
  void neitherTheTypesNorTheSchemasLoseAField() throws IOException {
    for (JsonNode stored : documents(fixture("resources.yaml"))) {
      String kind = stored.get("kind").asText();
      assertThat(YAML.unmarshal(YAML.asJson(typed(stored)), JsonNode.class)).isEqualTo(stored);
      JsonNode schema =
          YAML.unmarshal(
                  Files.readString(
                      Path.of(
                          System.getProperty("penstock.root"),
                          "crds/yaml",
                          kind.toLowerCase(Locale.ROOT) + "s.yaml")),
                  JsonNode.class)
              .at("/spec/versions/0/schema/openAPIV3Schema/properties");
      Stream.of("spec", "status")
          .forEach(part -> assertKept(stored.path(part), schema.path(part), kind + "." + part));
    }
  }

  /** Another digest would restart a job that is running when the operator is upgraded. */
  @Test
  void aJobResolvesToTheDigestsThatItsStatusHolds() throws IOException {
    List<HasMetadata> stored =
        documents(fixture("resources.yaml")).stream().map(Format1ResourcesTest::typed).toList();
    SyncJob running = (SyncJob) named(stored, "running");
    Job job =
        Resolver.resolve(
            NAMESPACE,
            "running",
            running.getSpec(),
            name -> Optional.of(((Datastore) named(stored, name)).getSpec()),
            ClusterDefaults.BUILT_IN);
    assertThat(Resolver.digests(job, running.getSpec()))
        .usingRecursiveComparison()
        .ignoringFields("settings")
        .isEqualTo(running.getStatus().run().digests());
  }

  @Test
  void everyJobGoesOnFromItsStatus() throws IOException {
    ServerAddress server = SharedServers.of(Product.POSTGRES);
    try (Database source = server.createDatabase("resources1_from", "");
        Database destination = server.createDatabase("resources1_to", "");
        EmbeddedCluster cluster = new EmbeddedCluster(ClusterDefaults.BUILT_IN, 60)) {
      source.execute(
          "CREATE TABLE items (id bigint PRIMARY KEY, v text)",
          "INSERT INTO items SELECT n, 'v' || n FROM " + source.series(60));
      destination.execute(fixture("destination.sql"), "ALTER TABLE failed DROP CONSTRAINT picky");
      List<JsonNode> stored =
          documents(fixture("resources.yaml").replace(STORED_PORT, String.valueOf(server.port())));
      KubernetesClient client = cluster.client();
      cluster.restartOperator(
          () -> {
            Stream.of("from", "to")
                .forEach(
                    name ->
                        client
                            .resource(
                                new SecretBuilder()
                                    .withNewMetadata()
                                    .withName(name + "-login")
                                    .withNamespace(NAMESPACE)
                                    .endMetadata()
                                    .addToStringData("username", server.user())
                                    .addToStringData("password", server.password())
                                    .build())
                            .create());
            stored.forEach(resource -> restore(client, resource));
          });
      var jobs = client.resources(SyncJob.class).inNamespace(NAMESPACE);
      String faster =
          "{\"spec\": {\"suspend\": false, \"channel\": {\"concurrency\": 1, \"throttle\":"
              + " {\"rowsPerSecond\": 1000}}}}";
      Stream.of("running", "suspended")
          .forEach(
              name -> jobs.withName(name).patch(PatchContext.of(PatchType.JSON_MERGE), faster));
      jobs.withName("failed")
          .patch(
              PatchContext.of(PatchType.JSON_MERGE),
              "{\"metadata\": {\"annotations\": {\"penstock.io/retry\": \"1\"}}}");

      for (String name : List.of("succeeded", "running", "waiting", "suspended", "failed")) {
        SyncJobStatus status =
            await(name)
                .atMost(Duration.ofMinutes(2))
                .until(
                    () -> jobs.withName(name).require().getStatus(),
                    now -> now.phase() == Phase.Succeeded);
        assertThat(status.reason() + status.progress().rowsWritten()).isEqualTo("Completed60");
        assertThat(destination.checksum(name, "id", "v"))
            .isEqualTo(source.checksum("items", "id", "v"));
      }
      // The schedule's next run starts from the stored mark.
      await()
          .atMost(Duration.ofMinutes(2))
          .until(
              () ->
                  jobs.list().getItems().stream()
                      .filter(
                          job ->
                              job.getMetadata().getName().startsWith("scheduled")
                                  && job.getStatus() != null)
                      .anyMatch(
                          job ->
                              job.getStatus().phase() == Phase.Succeeded
                                  && job.getStatus().progress().rowsRead() == 0));
      assertThat(destination.checksum("scheduled", "id", "v"))
          .isEqualTo(source.checksum("items", "id", "v"));
    }
  }

  /** The API server drops a field that the schema lacks, and refuses a word that its list lacks. */
  private static void assertKept(JsonNode value, JsonNode schema, String path) {
    assertThat(schema.isMissingNode())
        .as(path + " is unknown")
        .isEqualTo(schema.isMissingNode() && value.isMissingNode());
    if (schema.has("enum")) {
      assertThat(schema.get("enum")).as(path).contains(value);
    }
    if (value.isArray()) {
      value.forEach(item -> assertKept(item, schema.path("items"), path));
    }
    value
        .properties()
        .forEach(
            field ->
                assertKept(
                    field.getValue(),
                    schema.has("additionalProperties")
                        ? schema.get("additionalProperties")
                        : schema.path("properties").path(field.getKey()),
                    path + "." + field.getKey()));
  }

  private static void restore(KubernetesClient client, JsonNode stored) {
    HasMetadata resource = typed(stored);
    resource.getMetadata().setResourceVersion(null);
    resource
        .getMetadata()
        .getOwnerReferences()
        .forEach(
            owner ->
                owner.setUid(
                    client
                        .resources(CronSyncJob.class)
                        .inNamespace(NAMESPACE)
                        .withName(owner.getName())
                        .require()
                        .getMetadata()
                        .getUid()));
    HasMetadata created = client.resource(resource).create();
    if (stored.has("status")) {
      HasMetadata withStatus = typed(stored);
      withStatus.setMetadata(created.getMetadata());
      client.resource(withStatus).updateStatus();
    }
  }

  private static HasMetadata named(List<HasMetadata> resources, String name) {
    return resources.stream()
        .filter(each -> each.getMetadata().getName().equals(name))
        .findFirst()
        .orElseThrow();
  }

  private static HasMetadata typed(JsonNode stored) {
    return YAML.convertValue(stored, TYPES.get(stored.get("kind").asText()));
  }

  private static List<JsonNode> documents(String yaml) {
    return Stream.of(yaml.split("(?m)^---\n", -1))
        .filter(text -> !text.isBlank())
        .map(text -> YAML.unmarshal(text, JsonNode.class))
        .toList();
  }

  private static String fixture(String name) throws IOException {
    return IOUtils.resourceToString("/format-1/" + name, UTF_8);
  }
}
