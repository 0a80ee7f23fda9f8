package io.penstock.playground;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerState;
import io.fabric8.kubernetes.api.model.ContainerStateBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.PodStatusBuilder;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeMount;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import io.penstock.api.worker.Assignment;
import io.penstock.cli.Penstock;
import io.penstock.testing.ServerAddress;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;

/**
 * Stands in for a kubelet: it runs each pod as a process, with its volumes as folders. A pod with a
 * node selector is never placed.
 */
public final class ProcessKubelet implements AutoCloseable {
  /** The mock deletes a pod at once, where a real cluster keeps it until its process has ended. */
  private static final String FINALIZER = "playground.penstock.io/process";

  private final KubernetesClient client;
  private final Path folder;
  private final Map<String, Process> processes = new ConcurrentHashMap<>();
  private final ExecutorService actions = Executors.newSingleThreadExecutor();
  private final SharedIndexInformer<Pod> informer;

  ProcessKubelet(KubernetesClient client) {
    this.client = client;
    try {
      this.folder = Files.createTempDirectory("penstock-pods");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    this.informer =
        client
            .pods()
            .inAnyNamespace()
            .inform(
                new ResourceEventHandler<>() {
                  @Override
                  public void onAdd(Pod pod) {
                    actions.execute(() -> start(pod));
                  }

                  @Override
                  public void onUpdate(Pod before, Pod pod) {
                    if (pod.isMarkedForDeletion()) {
                      process(pod).ifPresent(Process::destroy);
                    }
                  }

                  @Override
                  public void onDelete(Pod pod, boolean stale) {
                    process(pod).ifPresent(Process::destroy);
                  }
                });
  }

  public Optional<Process> process(Pod pod) {
    return Optional.ofNullable(processes.get(pod.getMetadata().getUid()));
  }

  /** The folder that stands for a PersistentVolumeClaim. */
  public Path claim(String namespace, String name) throws IOException {
    return Files.createDirectories(folder.resolve("claims").resolve(namespace).resolve(name));
  }

  public String log(Pod pod) throws IOException {
    return Files.readString(folder.resolve(pod.getMetadata().getUid()).resolve("log"));
  }

  @Override
  public void close() {
    informer.close();
    actions.shutdownNow();
    processes.values().forEach(process -> process.destroyForcibly().onExit().join());
    FileUtils.deleteQuietly(folder.toFile());
  }

  private void start(Pod pod) {
    if (!pod.getSpec().getNodeSelector().isEmpty()) {
      return;
    }
    Container container = pod.getSpec().getContainers().get(0);
    Path root = folder.resolve(pod.getMetadata().getUid());
    int port = ServerAddress.freePort();
    Path result = inside(root, container.getTerminationMessagePath());
    try {
      Files.createDirectories(result.getParent());
      mountVolumes(pod, container, root);
      List<String> command =
          new ArrayList<>(
              List.of(
                  Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                  "-XX:TieredStopAtLevel=1",
                  "-XX:+UseSerialGC",
                  "-cp",
                  System.getProperty("java.class.path"),
                  Penstock.class.getName()));
      command.addAll(container.getArgs());
      ProcessBuilder builder =
          new ProcessBuilder(command)
              .redirectErrorStream(true)
              .redirectOutput(root.resolve("log").toFile());
      container
          .getEnv()
          .forEach(
              variable ->
                  builder
                      .environment()
                      .put(
                          variable.getName(),
                          variable.getValue().startsWith("/")
                              ? inside(root, variable.getValue()).toString()
                              : variable.getValue()));
      // All pods share the loopback address, so each needs a port of its own.
      builder.environment().put(Assignment.PORT_VARIABLE, String.valueOf(port));
      Pod placed =
          change(
              pod,
              live -> {
                live.addFinalizer(FINALIZER);
                live.getSpec().setNodeName("playground");
                live.getSpec().getContainers().get(0).getPorts().get(0).setContainerPort(port);
              });
      if (placed != null) {
        Process process = builder.start();
        processes.put(pod.getMetadata().getUid(), process);
        report(
            pod,
            "Running",
            new ContainerStateBuilder()
                .withNewRunning()
                .withStartedAt(Instant.now().toString())
                .endRunning()
                .build());
        CompletableFuture<?> unused =
            process.onExit().thenRunAsync(() -> exited(pod, process.exitValue(), result), actions);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void exited(Pod pod, int status, Path result) {
    try {
      String message = Files.exists(result) ? Files.readString(result) : "";
      report(
          pod,
          status == 0 ? "Succeeded" : "Failed",
          new ContainerStateBuilder()
              .withNewTerminated()
              .withExitCode(status)
              .withMessage(message)
              .endTerminated()
              .build());
      change(pod, live -> live.removeFinalizer(FINALIZER));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void mountVolumes(Pod pod, Container container, Path root) throws IOException {
    for (VolumeMount mount : container.getVolumeMounts()) {
      Volume volume =
          pod.getSpec().getVolumes().stream()
              .filter(each -> each.getName().equals(mount.getName()))
              .findFirst()
              .orElseThrow();
      if (volume.getPersistentVolumeClaim() != null) {
        Path link = inside(root, mount.getMountPath());
        Files.createDirectories(link.getParent());
        Files.createSymbolicLink(
            link,
            claim(
                pod.getMetadata().getNamespace(),
                volume.getPersistentVolumeClaim().getClaimName()));
        continue;
      }
      Path target = Files.createDirectories(inside(root, mount.getMountPath()));
      for (Map.Entry<String, String> file :
          files(pod.getMetadata().getNamespace(), volume).entrySet()) {
        Files.writeString(target.resolve(file.getKey()), file.getValue());
      }
    }
  }

  private Map<String, String> files(String namespace, Volume volume) {
    if (volume.getConfigMap() != null) {
      return client
          .configMaps()
          .inNamespace(namespace)
          .withName(volume.getConfigMap().getName())
          .require()
          .getData();
    }
    Secret secret =
        volume.getSecret() == null
            ? null
            : client
                .secrets()
                .inNamespace(namespace)
                .withName(volume.getSecret().getSecretName())
                .get();
    Map<String, String> files = new HashMap<>();
    if (secret != null) {
      secret
          .getData()
          .forEach(
              (key, value) -> files.put(key, new String(Base64.getDecoder().decode(value), UTF_8)));
      files.putAll(secret.getStringData());
    }
    return files;
  }

  private void report(Pod pod, String phase, ContainerState state) {
    Pod live = client.resource(pod).get();
    if (live != null) {
      String startTime =
          live.getStatus() == null
              ? Instant.now().truncatedTo(ChronoUnit.SECONDS).toString()
              : live.getStatus().getStartTime();
      live.setStatus(
          new PodStatusBuilder()
              .withPhase(phase)
              .withPodIP("127.0.0.1")
              .withStartTime(startTime)
              .addNewContainerStatus()
              .withName(pod.getSpec().getContainers().get(0).getName())
              .withState(state)
              .endContainerStatus()
              .build());
      live.getMetadata().setResourceVersion(null);
      client.resource(live).updateStatus();
    }
  }

  private @Nullable Pod change(Pod pod, Consumer<Pod> edit) {
    try {
      return client
          .resource(pod)
          .unlock()
          .edit(
              live -> {
                Pod copy = new PodBuilder(live).build();
                edit.accept(copy);
                return copy;
              });
    } catch (KubernetesClientException e) {
      if (client.resource(pod).get() != null) {
        return change(pod, edit);
      }
      return null;
    }
  }

  private static Path inside(Path root, String absolute) {
    return root.resolve(absolute.substring(1));
  }
}
