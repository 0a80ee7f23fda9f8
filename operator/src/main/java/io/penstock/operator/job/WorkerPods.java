package io.penstock.operator.job;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.Affinity;
import io.fabric8.kubernetes.api.model.CapabilitiesBuilder;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.ContainerPortBuilder;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.HTTPGetActionBuilder;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.LabelSelectorBuilder;
import io.fabric8.kubernetes.api.model.LocalObjectReference;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.OwnerReferenceBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.PodSecurityContextBuilder;
import io.fabric8.kubernetes.api.model.PodSpecBuilder;
import io.fabric8.kubernetes.api.model.Probe;
import io.fabric8.kubernetes.api.model.ProbeBuilder;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.fabric8.kubernetes.api.model.ResourceRequirementsBuilder;
import io.fabric8.kubernetes.api.model.SeccompProfileBuilder;
import io.fabric8.kubernetes.api.model.SecurityContextBuilder;
import io.fabric8.kubernetes.api.model.Toleration;
import io.fabric8.kubernetes.api.model.TopologySpreadConstraintBuilder;
import io.fabric8.kubernetes.api.model.VolumeMount;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.penstock.api.Grant;
import io.penstock.api.SyncJob;
import io.penstock.api.WorkerSpec;
import io.penstock.api.resolve.Wire;
import io.penstock.api.worker.Assignment;
import io.penstock.job.Job;
import io.penstock.job.Location;
import io.penstock.job.Stage;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The ConfigMap and pods of one attempt. Pure. */
record WorkerPods(ObjectMeta job, int attempt, @Nullable Stage stage) {
  static final String CONTAINER = "worker";
  static final String PORT_NAME = "http";
  static final Map<String, String> COMPONENT = Map.of("app.kubernetes.io/name", "penstock-worker");

  private static final int PORT = 8080;

  private static final String ASSIGNMENT_FILE = "assignment.json";
  private static final String RESULT_FILE = "/dev/termination-log";

  /** A restart loses little, so a pod need not wait Kubernetes' usual five minutes for its node. */
  private static final long NODE_PATIENCE_SECONDS = 10;

  /**
   * The UID's end keeps it apart from an earlier job of this name, and from others whose names
   * begin alike.
   */
  String configName() {
    return shorten(job.getName().replace('.', '-'), 38)
        + "-"
        + job.getUid().substring(job.getUid().lastIndexOf('-') + 1)
        + "-"
        + number();
  }

  String podName(int index) {
    return configName() + "-" + index;
  }

  Map<String, String> selector() {
    return Map.of("penstock.io/job-uid", job.getUid(), "penstock.io/attempt", number());
  }

  private String number() {
    return (stage == Stage.Restore ? "r" : "") + attempt;
  }

  ConfigMap config(Job resolved, Grant grant) {
    return new ConfigMapBuilder()
        .withMetadata(metadata(configName(), Map.of(), Map.of()))
        .withImmutable(true)
        .addToData(
            ASSIGNMENT_FILE,
            Wire.write(
                new Assignment(
                    grant.bytesPerThread() == null
                        ? resolved
                        : resolved.slowedTo(grant.bytesPerThread()),
                    job.getUid(),
                    attempt,
                    grant.workerThreads(),
                    stage)))
        .build();
  }

  Pod pod(
      Job resolved,
      WorkerSpec placement,
      Grant grant,
      int index,
      PodSettings settings,
      @Nullable String ambientServiceAccount) {
    WorkerVolumes volumes =
        new WorkerVolumes(
            resolved,
            configName(),
            requireNonNullElse(placement.ephemeralStorage(), settings.tmpSize()));
    boolean ambient =
        resolved.locations().stream()
            .anyMatch(location -> location instanceof Location.S3 s3 && s3.keys() == null);

    PodSpecBuilder spec =
        new PodSpecBuilder()
            .withRestartPolicy("Never")
            .withServiceAccountName(ambient ? ambientServiceAccount : null)
            .withAutomountServiceAccountToken(false)
            .withEnableServiceLinks(false)
            .withTerminationGracePeriodSeconds(15L)
            .withSecurityContext(
                new PodSecurityContextBuilder()
                    .withRunAsNonRoot(true)
                    .withFsGroup(volumes.group())
                    .withFsGroupChangePolicy(volumes.group() == null ? null : "OnRootMismatch")
                    .withSeccompProfile(
                        new SeccompProfileBuilder().withType("RuntimeDefault").build())
                    .build())
            .withImagePullSecrets(
                settings.pullSecrets().stream().map(LocalObjectReference::new).toList())
            .withNodeSelector(requireNonNullElse(placement.nodeSelector(), Map.of()))
            .withTolerations(tolerations(requireNonNullElse(placement.tolerations(), List.of())))
            .withPriorityClassName(placement.priorityClassName())
            .withContainers(container(resolved, placement, index, settings, volumes.mounts()))
            .withVolumes(volumes.volumes());
    if (placement.affinity() != null && placement.affinity().isObject()) {
      spec.withAffinity(
          new KubernetesSerialization().convertValue(placement.affinity(), Affinity.class));
    }
    if (grant.workerThreads().size() > 1) {
      spec.addToTopologySpreadConstraints(
          new TopologySpreadConstraintBuilder()
              .withTopologyKey("kubernetes.io/hostname")
              .withMaxSkew(1)
              .withWhenUnsatisfiable("ScheduleAnyway")
              .withLabelSelector(new LabelSelectorBuilder().withMatchLabels(selector()).build())
              .build());
    }
    return settings.applyTo(
        new PodBuilder()
            .withMetadata(
                metadata(
                    podName(index),
                    requireNonNullElse(placement.labels(), Map.of()),
                    requireNonNullElse(placement.annotations(), Map.of())))
            .withSpec(spec.build())
            .build());
  }

  private static Container container(
      Job resolved,
      WorkerSpec placement,
      int index,
      PodSettings settings,
      List<VolumeMount> mounts) {

    return new ContainerBuilder()
        .withName(CONTAINER)
        .withImage(settings.image())
        .withImagePullPolicy(settings.pullPolicy())
        .withArgs("worker")
        .withEnv(
            new EnvVar("JAVA_TOOL_OPTIONS", "-Xmx" + resolved.heapMb() + "m", null),
            new EnvVar(
                Assignment.FILE_VARIABLE,
                WorkerVolumes.ASSIGNMENT_FOLDER + "/" + ASSIGNMENT_FILE,
                null),
            new EnvVar(Assignment.SECRETS_VARIABLE, WorkerVolumes.SECRETS_FOLDER, null),
            new EnvVar(Assignment.VOLUMES_VARIABLE, WorkerVolumes.CLAIMS_FOLDER, null),
            new EnvVar(Assignment.RESULT_VARIABLE, RESULT_FILE, null),
            new EnvVar(Assignment.INDEX_VARIABLE, String.valueOf(index), null),
            new EnvVar(Assignment.PORT_VARIABLE, String.valueOf(PORT), null))
        .withPorts(new ContainerPortBuilder().withName(PORT_NAME).withContainerPort(PORT).build())
        .withResources(resources(resolved.resources(), placement, settings))
        .withSecurityContext(
            new SecurityContextBuilder()
                .withAllowPrivilegeEscalation(false)
                .withReadOnlyRootFilesystem(true)
                .withCapabilities(new CapabilitiesBuilder().withDrop("ALL").build())
                .build())
        .withStartupProbe(health(2, 150))
        .withLivenessProbe(health(10, 4))
        .withTerminationMessagePath(RESULT_FILE)
        .withVolumeMounts(mounts)
        .build();
  }

  private static ResourceRequirements resources(
      Job.Resources size, WorkerSpec placement, PodSettings settings) {
    Map<String, Quantity> both =
        new HashMap<>(Map.of("memory", new Quantity(size.memoryMb() + "Mi")));
    Optional.ofNullable(placement.ephemeralStorage())
        .ifPresent(disk -> both.put("ephemeral-storage", new Quantity(disk)));
    ResourceRequirementsBuilder resources =
        new ResourceRequirementsBuilder()
            .addToRequests(both)
            .addToLimits(both)
            .addToRequests("cpu", new Quantity(size.milliCpu() + "m"));
    Optional.ofNullable(placement.cpuLimit())
        .or(() -> Optional.ofNullable(settings.cpuLimit()))
        .ifPresent(cpu -> resources.addToLimits("cpu", new Quantity(cpu)));
    return resources.build();
  }

  /** The kubelet ends a frozen worker, which has no peer to notice if it is alone. */
  private static Probe health(int periodSeconds, int failures) {
    return new ProbeBuilder()
        .withHttpGet(
            new HTTPGetActionBuilder()
                .withPath("/healthz")
                .withPort(new IntOrString(PORT_NAME))
                .build())
        .withPeriodSeconds(periodSeconds)
        .withTimeoutSeconds(5)
        .withFailureThreshold(failures)
        .withTerminationGracePeriodSeconds(5L)
        .build();
  }

  private static List<Toleration> tolerations(List<WorkerSpec.Toleration> given) {
    Stream<Toleration> lostNodes =
        Stream.of("node.kubernetes.io/not-ready", "node.kubernetes.io/unreachable")
            .filter(taint -> given.stream().noneMatch(each -> taint.equals(each.key())))
            .map(
                taint -> new Toleration("NoExecute", taint, "Exists", NODE_PATIENCE_SECONDS, null));
    // The first that matches counts, so a catch-all must come later.
    return Stream.concat(
            lostNodes,
            given.stream()
                .map(
                    each ->
                        new Toleration(
                            each.effect(),
                            each.key(),
                            each.operator(),
                            each.tolerationSeconds(),
                            each.value())))
        .toList();
  }

  /**
   * What a job that is being deleted owns may be deleted at once, so it owns nothing that cleans up
   * after it.
   */
  private ObjectMeta metadata(
      String name, Map<String, String> labels, Map<String, String> annotations) {
    return new ObjectMetaBuilder()
        .withNamespace(job.getNamespace())
        .withName(name)
        .addToLabels(labels)
        .addToLabels(selector())
        .addToLabels(COMPONENT)
        .addToLabels("penstock.io/job", shorten(job.getName(), 63))
        .addToAnnotations(annotations)
        .withOwnerReferences(
            stage == Stage.Clean || stage == Stage.Restore
                ? List.of()
                : List.of(
                    new OwnerReferenceBuilder()
                        .withApiVersion(HasMetadata.getApiVersion(SyncJob.class))
                        .withKind("SyncJob")
                        .withName(job.getName())
                        .withUid(job.getUid())
                        .withController(true)
                        .build()))
        .build();
  }

  private static String shorten(String name, int length) {
    return name.substring(0, Math.min(length, name.length())).replaceFirst("[-.]+$", "");
  }
}
