package io.penstock.playground;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.penstock.testing.ServerAddress;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;

/**
 * The cluster in KUBECONFIG, with the chart installed. Its settings are described in
 * docs/development.md.
 */
final class RealCluster {
  static final String NAMESPACE = "penstock";
  static final String CHART =
      Path.of(System.getProperty("penstock.root"), "charts", "penstock").toString();

  private static KubernetesClient client;

  private RealCluster() {}

  static synchronized KubernetesClient client() {
    if (client == null) {
      setting("KUBECONFIG");
      KubernetesClient connected = new KubernetesClientBuilder().build();
      run(
          "",
          "helm",
          "upgrade",
          "--install",
          "penstock",
          CHART,
          "-n",
          NAMESPACE,
          "--create-namespace",
          "--reset-values",
          "--wait",
          "--timeout",
          "4m");
      run(
          "",
          "kubectl",
          "label",
          "--overwrite",
          "namespace",
          NAMESPACE,
          "pod-security.kubernetes.io/enforce=restricted");
      client = connected;
    }
    return client;
  }

  static Tenant tenant(String fromSetting, String toSetting) {
    return new Tenant(
        client(),
        (namespace, manifest) -> run(manifest, "kubectl", "apply", "-n", namespace, "-f", "-"),
        ServerAddress.parse(setting(fromSetting)),
        ServerAddress.parse(setting(toSetting)));
  }

  static String setting(String name) {
    return requireNonNull(System.getenv(name), name + " is not set; see docs/development.md");
  }

  static String run(String input, String... command) {
    Outcome outcome = attempt(input, command);
    assertThat(outcome.status()).as(String.join(" ", command) + ": " + outcome.output()).isZero();
    return outcome.output();
  }

  record Outcome(int status, String output) {}

  static Outcome attempt(String input, String... command) {
    try {
      Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
      try (OutputStream in = process.getOutputStream()) {
        in.write(input.getBytes(UTF_8));
      }
      String output = new String(process.getInputStream().readAllBytes(), UTF_8);
      return new Outcome(process.onExit().join().exitValue(), output);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
