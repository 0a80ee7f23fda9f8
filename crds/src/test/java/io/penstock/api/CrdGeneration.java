package io.penstock.api;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.crdv2.generator.CRDGenerator;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Makes each resource's CRD from its Java type, and adds what annotations cannot say. */
final class CrdGeneration {
  private static final KubernetesSerialization YAML = new KubernetesSerialization();

  /** The fields that hold SQL or a value, and so may be long. */
  private static final Set<String> LONG =
      Set.of(
          "query",
          "where",
          "overwriteWhere",
          "preSql",
          "postSql",
          "expression",
          "parameters",
          "annotations");

  /** The whole numbers that have 64 bits. */
  private static final Set<String> WIDE =
      Set.of(
          "records",
          "rowsPerSecond",
          "bytesPerThread",
          "startingDeadlineSeconds",
          "fsGroup",
          "tolerationSeconds");

  private CrdGeneration() {}

  static Map<String, ObjectNode> byFileName(Path scratch) throws IOException {
    ObjectNode datastore = generate(Datastore.class, "Where data lives.", scratch);
    columns(datastore, "PostgreSQL string .spec.postgres.host", "MySQL string .spec.mysql.host");

    ObjectNode job = generate(SyncJob.class, "One copy from a source to a destination.", scratch);
    columns(
        job,
        "Phase string .status.phase",
        "Reason string .status.reason",
        "Threads integer .status.concurrency.actual",
        "Slices string .status.progress.slices",
        "Rows integer .status.progress.rowsWritten",
        "Dirty integer .status.progress.rowsDirty",
        "Percent integer .status.progress.percentDone",
        "Duration string .status.duration",
        "Source string .spec.source.datastore wide",
        "Destination string .spec.destination.datastore wide",
        "Waiting-For string .status.waitingFor wide");
    ObjectNode quota =
        generate(
            ConnectionQuota.class,
            "A database server's budget of connections, shared by all namespaces.",
            scratch);
    columns(
        quota,
        "Max-Reads integer .spec.maxReadConnections",
        "Reads integer .status.readInUse",
        "Max-Writes integer .spec.maxWriteConnections",
        "Writes integer .status.writeInUse",
        "Waiting integer .status.waiting");
    schema(quota)
        .withObject("/properties/spec/properties/endpoints/items")
        .put("pattern", ConnectionQuotaSpec.ENDPOINT_PATTERN);

    ObjectNode cron = generate(CronSyncJob.class, "A schedule of SyncJobs.", scratch);
    columns(
        cron,
        "Schedule string .spec.schedule",
        "Zone string .spec.timeZone",
        "Suspend boolean .spec.suspend",
        "Ready string .status.conditions[?(@.type==\"Ready\")].status",
        "Missed string .status.conditions[?(@.type==\"MissedSchedule\")].status",
        "Last date .status.lastScheduleTime",
        "Next string .status.nextScheduleTime");
    schema(cron)
        .putArray("x-kubernetes-validations")
        .addObject()
        .put("rule", "self.metadata.name.size() <= " + CronSyncJobSpec.LONGEST_NAME)
        .put("message", "the name may have at most 63 characters");
    // Flux and Helm take a resource with no status for healthy.
    Stream.of(job, cron)
        .forEach(
            crd ->
                schema(crd)
                    .withObject("/properties/status")
                    .putObject("default")
                    .put("observedGeneration", -1));
    Map<String, ObjectNode> files = new LinkedHashMap<>();
    for (ObjectNode crd : List.of(datastore, job, cron, quota)) {
      files.put(crd.at("/spec/names/plural").asText() + ".yaml", crd);
    }
    return files;
  }

  static String yaml(ObjectNode crd) {
    return "# Generated from the Java types by `make generate`.\n"
        + YAML.asYaml(crd).replaceFirst("^---\n", "");
  }

  static ObjectNode schema(ObjectNode crd) {
    return (ObjectNode) crd.at("/spec/versions/0/schema/openAPIV3Schema");
  }

  private static ObjectNode generate(
      Class<? extends HasMetadata> type, String description, Path scratch) throws IOException {
    new CRDGenerator()
        .inOutputDir(scratch.toFile())
        .customResourceClasses(type)
        .forCRDVersions("v1")
        .detailedGenerate();
    ObjectNode crd =
        YAML.unmarshal(
            Files.readString(scratch.resolve(HasMetadata.getFullResourceName(type) + "-v1.yml")),
            ObjectNode.class);
    schema(crd).put("description", description).putArray("required").add("spec");
    bound(schema(crd).withObject("/properties/spec"), "spec", true);
    return crd;
  }

  /**
   * Bounds each number, text, list and map that has no bound of its own. A rule on keys would cost
   * too much inside nested lists.
   */
  private static void bound(ObjectNode schema, String field, boolean outsideLists) {
    if (schema.path("type").asText().equals("string") && !schema.has("enum")) {
      schema.putIfAbsent("maxLength", schema.numberNode(LONG.contains(field) ? 1_000_000 : 4096));
    }
    if (schema.path("type").asText().equals("integer") && !WIDE.contains(field)) {
      schema.putIfAbsent("maximum", schema.numberNode(Integer.MAX_VALUE));
    }
    if (schema.get("items") instanceof ObjectNode items) {
      schema.putIfAbsent("maxItems", schema.numberNode(1000));
      bound(items, field, false);
    }
    if (schema.get("additionalProperties") instanceof ObjectNode values) {
      schema.put("maxProperties", 1000);
      bound(values, field, outsideLists);
      if (outsideLists) {
        schema
            .withArray("x-kubernetes-validations")
            .addObject()
            .put("rule", "self.all(key, size(key) <= 317)")
            .put("message", "a key may have at most 317 characters");
      }
    }
    schema
        .path("properties")
        .properties()
        .forEach(each -> bound((ObjectNode) each.getValue(), each.getKey(), outsideLists));
  }

  private static void columns(ObjectNode crd, String... columns) {
    ArrayNode list = ((ObjectNode) crd.at("/spec/versions/0")).putArray("additionalPrinterColumns");
    Stream.concat(Stream.of(columns), Stream.of("Age date .metadata.creationTimestamp"))
        .map(column -> column.split(" ", -1))
        .forEach(
            parts ->
                list.addObject()
                    .put("name", parts[0])
                    .put("type", parts[1])
                    .put("jsonPath", parts[2])
                    .put("priority", parts.length - 3));
  }
}
