package io.penstock.api;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Collection;
import java.util.Map;

/** Writes the docs' field reference from the CRDs. */
final class FieldReference {
  private FieldReference() {}

  static String markdown(Collection<ObjectNode> crds) {
    StringBuilder page =
        new StringBuilder(
            "# Field reference\n\n"
                + "Generated from the CRDs by `make generate`. The API version is"
                + " `penstock.io/v1alpha1`.\n\n"
                + "Unless a field has a limit of its own, a list or map may have 1,000 entries, a"
                + " map's key 317 characters, and a text 4,096. SQL, parameters and annotations may"
                + " have a million.\n");
    for (ObjectNode crd : crds) {
      JsonNode schema = CrdGeneration.schema(crd);
      page.append("\n## ")
          .append(crd.at("/spec/names/kind").asText())
          .append("\n\n")
          .append(schema.get("description").asText());
      page.append("\n\n| Field | Type | Default | Meaning |\n|---|---|---|---|\n");
      rows(page, "spec", schema.at("/properties/spec"));
      rows(page, "status", schema.at("/properties/status"));
    }
    return page.toString();
  }

  private static void rows(StringBuilder page, String path, JsonNode parent) {
    for (Map.Entry<String, JsonNode> field : parent.path("properties").properties()) {
      String name = path + "." + field.getKey();
      JsonNode schema = field.getValue();
      String description = schema.required("description").asText();
      // One type serves both ends of a job.
      if (description.startsWith(
          name.startsWith("spec.source.") ? "Destination only. " : "Source only. ")) {
        continue;
      }
      boolean required =
          parent
              .path("required")
              .valueStream()
              .anyMatch(each -> each.asText().equals(field.getKey()));
      page.append(
          "| `%s` | %s | %s | %s |\n"
              .formatted(
                  name,
                  type(schema),
                  required ? "required" : schema.path("default").asText(""),
                  description.replaceFirst("^(Source|Destination) only. ", "")));
      if (!field.getKey().equals("affinity") && !name.equals("spec.jobTemplate.spec")) {
        rows(page, name, schema);
        rows(page, name + "[]", schema.path("items"));
      }
    }
  }

  private static String type(JsonNode schema) {
    if (schema.has("enum")) {
      return schema.get("enum").valueStream().map(JsonNode::asText).collect(joining(", "));
    }
    if (schema.has("items")) {
      return "list of " + type(schema.get("items"));
    }
    String type =
        schema.has("additionalProperties")
            ? "map"
            : schema.path("type").asText("string or integer");
    if (schema.has("maximum")) {
      return type + ", " + schema.get("minimum").asLong() + " to " + schema.get("maximum").asLong();
    }
    return schema.has("minimum") ? type + ", from " + schema.get("minimum").asLong() : type;
  }
}
