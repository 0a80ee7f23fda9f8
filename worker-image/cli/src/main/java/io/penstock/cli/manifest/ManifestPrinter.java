package io.penstock.cli.manifest;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.Writer;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.representer.Representer;

/** Prints resources as YAML that kubectl and the command read alike. */
public final class ManifestPrinter {
  private static final ObjectMapper MAPPER = new ObjectMapper();

  /** Text that no YAML version takes for a number, a date or the boolean y or n. */
  private static final Pattern PLAIN = Pattern.compile("(?s)\\p{L}.+");

  /** A Secret's spec is its stringData. */
  public record Manifest(
      String kind,
      @Nullable String namespace,
      String name,
      Map<String, String> labels,
      Map<String, String> annotations,
      Object spec) {
    public static Manifest of(String kind, String name, Object spec) {
      return new Manifest(kind, null, name, Map.of(), Map.of(), spec);
    }
  }

  private ManifestPrinter() {}

  public static void print(List<Manifest> manifests, Writer out) {
    DumperOptions options = new DumperOptions();
    options.setDefaultFlowStyle(DumperOptions.FlowStyle.BLOCK);
    options.setSplitLines(false);
    options.setExplicitStart(true);
    options.setNonPrintableStyle(DumperOptions.NonPrintableStyle.ESCAPE);
    new Yaml(new Quoting(options), options)
        .dumpAll(manifests.stream().map(ManifestPrinter::document).iterator(), out);
  }

  /** The same as if they were printed, and read from a file of some name. */
  public static List<ManifestFiles.Document> documents(String file, List<Manifest> manifests) {
    return manifests.stream()
        .map(manifest -> new ManifestFiles.Document(file, (Map<?, ?>) document(manifest)))
        .toList();
  }

  private static Object document(Manifest manifest) {
    boolean secret = manifest.kind.equals("Secret");
    ObjectNode document =
        MAPPER
            .createObjectNode()
            .put("apiVersion", secret ? "v1" : Manifests.API_VERSION)
            .put("kind", manifest.kind);
    ObjectNode metadata = document.putObject("metadata").put("name", manifest.name);
    if (manifest.namespace != null) {
      metadata.put("namespace", manifest.namespace);
    }
    manifest.labels.forEach((key, value) -> metadata.withObjectProperty("labels").put(key, value));
    manifest.annotations.forEach(
        (key, value) -> metadata.withObjectProperty("annotations").put(key, value));
    document.set(secret ? "stringData" : "spec", MAPPER.valueToTree(manifest.spec));
    // Affinity was read as untyped text, and this is its only number.
    document.findValues("affinity").stream()
        .flatMap(affinity -> affinity.findParents("weight").stream())
        .forEach(term -> ((ObjectNode) term).put("weight", term.get("weight").asInt()));
    return MAPPER.convertValue(document, Object.class);
  }

  private static final class Quoting extends Representer {
    Quoting(DumperOptions options) {
      super(options);
      representers.put(
          String.class,
          text ->
              representScalar(
                  Tag.STR,
                  text.toString(),
                  PLAIN.matcher(text.toString()).matches()
                      ? DumperOptions.ScalarStyle.PLAIN
                      : DumperOptions.ScalarStyle.DOUBLE_QUOTED));
    }
  }
}
