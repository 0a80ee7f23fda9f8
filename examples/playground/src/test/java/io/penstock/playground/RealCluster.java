package io.penstock.playground;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.penstock.testing.ServerAddress;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;

/**
 * The cluster in KUBECONFIG, with the chart installed. Its settings are described in
 * docs/development.md.
 */
final class RealCluster {
  static final String NAMESPACE = "penstock";
  static final String CHART =
      System.getProperty(
          "penstock.chart",
          Path.of(System.getProperty("penstock.root"), "charts", "penstock").toString());

  static final String POSTGRES = "PENSTOCK_E2E_POSTGRES";
  static final String MYSQL = "PENSTOCK_E2E_MYSQL";

  private static KubernetesClient client;

  private RealCluster() {}

  static synchronized KubernetesClient client() {
    if (client == null) {
      setting("KUBECONFIG");
      KubernetesClient connected = new KubernetesClientBuilder().build();
      install();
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

  /** Installs or upgrades the chart, with some values over its defaults. */
  static void install(String... values) {
    installChart(CHART, values);
  }

  static void installChart(String chart, String... values) {
    run(
        "",
        Stream.concat(
                Stream.of(
                    "helm",
                    "upgrade",
                    "--install",
                    "penstock",
                    chart,
                    "-n",
                    NAMESPACE,
                    "--create-namespace",
                    "--reset-values",
                    "--force-conflicts",
                    "--wait",
                    "--timeout",
                    "4m"),
                Stream.of(values).map(value -> "--set=" + value))
            .toArray(String[]::new));
  }

  static Pod leader() {
    return await()
        .atMost(Duration.ofMinutes(2))
        .until(
            () -> {
              String holder =
                  client()
                      .leases()
                      .inNamespace(NAMESPACE)
                      .withName("penstock")
                      .require()
                      .getSpec()
                      .getHolderIdentity();
              return client().pods().inNamespace(NAMESPACE).withName(holder).get();
            },
            pod -> pod != null && !pod.isMarkedForDeletion());
  }

  static String kubectl(String... arguments) {
    return run(
        "", Stream.concat(Stream.of("kubectl"), Stream.of(arguments)).toArray(String[]::new));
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
