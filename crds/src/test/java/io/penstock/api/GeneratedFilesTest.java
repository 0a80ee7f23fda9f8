package io.penstock.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GeneratedFilesTest {
  private static final Path ROOT = Path.of(System.getProperty("penstock.root"));

  @Test
  void committedFilesFollowTheTypes(@TempDir Path scratch) throws IOException {
    Map<String, ObjectNode> crds = CrdGeneration.byFileName(scratch);
    Map<String, String> expected = new LinkedHashMap<>();
    crds.forEach(
        (file, crd) -> {
          expected.put("crds/yaml/" + file, CrdGeneration.yaml(crd));
          expected.put("charts/penstock/files/crds/" + file, CrdGeneration.yaml(crd));
        });
    expected.put("docs/reference.md", FieldReference.markdown(crds.values()));

    for (Map.Entry<String, String> file : expected.entrySet()) {
      Path path = ROOT.resolve(file.getKey());
      if (Boolean.getBoolean("penstock.generate")) {
        Files.createDirectories(path.getParent());
        Files.writeString(path, file.getValue());
      }
      assertThat(path).as("run `make generate`").content(UTF_8).isEqualTo(file.getValue());
    }
  }
}
