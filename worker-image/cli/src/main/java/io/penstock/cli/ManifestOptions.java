package io.penstock.cli;

import static java.util.Objects.requireNonNullElse;

import io.penstock.api.DatastoreSpec;
import io.penstock.api.SyncJobSpec;
import io.penstock.api.resolve.ClusterDefaults;
import io.penstock.api.resolve.InvalidSpecException;
import io.penstock.api.resolve.ResolvedJob;
import io.penstock.api.resolve.Resolver;
import io.penstock.cli.manifest.ManifestFiles;
import io.penstock.cli.manifest.Manifests;
import io.penstock.cli.manifest.Resource;
import io.penstock.cli.run.LocalJob;
import io.penstock.cli.run.Wiring;
import io.penstock.engine.Names;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of every command that reads manifests. */
final class ManifestOptions {
  @Option(
      names = {"-f", "--filename"},
      required = true,
      paramLabel = "FILE",
      description = "A manifest file, a folder of them, or - for standard input. It repeats.")
  private List<Path> files = new ArrayList<>();

  @Option(
      names = {"-p", "--parameter"},
      paramLabel = "NAME=VALUE",
      description = "Sets a parameter, over spec.parameters. It repeats.")
  private Map<String, String> parameters = new HashMap<>();

  @Option(
      names = {"-n", "--namespace"},
      paramLabel = "NAME",
      description = "The namespace of resources that name none (default: default).")
  private String namespace = "default";

  @Option(names = "--job", paramLabel = "NAME", description = "Takes only this SyncJob.")
  private @Nullable String job;

  @Option(names = "--run-key", paramLabel = "KEY", description = "Sets spec.runKey.")
  private @Nullable String runKey;

  @Option(
      names = "--max-cpu",
      paramLabel = "CPU",
      description = "The chart's worker.maxCpu, if it was raised.")
  private String maxCpu = ClusterDefaults.BUILT_IN.maxCpu();

  @Option(
      names = "--max-memory",
      paramLabel = "SIZE",
      description = "The chart's worker.maxMemory, if it was raised.")
  private String maxMemory = ClusterDefaults.BUILT_IN.maxMemory();

  Manifests read() {
    return Manifests.of(ManifestFiles.read(files), namespace);
  }

  /** The chosen jobs, with the command line's values in their specs. */
  List<Resource<SyncJobSpec>> chosen(Manifests manifests) {
    List<Resource<SyncJobSpec>> chosen =
        manifests.jobs().stream()
            .filter(each -> job == null || each.name().equals(job))
            .map(this::override)
            .toList();
    if (job != null && chosen.isEmpty()) {
      throw new InvalidSpecException(
          "the manifests hold no SyncJob \""
              + job
              + "\""
              + Names.suggestion(job, manifests.jobs().stream().map(Resource::name).toList()));
    }
    return chosen;
  }

  ResolvedJob resolve(
      Resource<SyncJobSpec> resource, Function<String, Optional<DatastoreSpec>> datastores) {
    ClusterDefaults usual = ClusterDefaults.BUILT_IN;
    ClusterDefaults defaults =
        new ClusterDefaults(
            usual.threadsPerWorker(),
            usual.bytesPerThread(),
            usual.cpu(),
            usual.memory(),
            maxCpu,
            maxMemory);
    return resource.check(
        spec ->
            Resolver.resolve(resource.namespace(), resource.name(), spec, datastores, defaults));
  }

  /** Every chosen job, ready to connect. One bad manifest stops them all before any starts. */
  List<LocalJob> jobs() {
    Manifests manifests = read();
    List<LocalJob> jobs = new ArrayList<>();
    for (Resource<SyncJobSpec> resource : chosen(manifests)) {
      ResolvedJob resolved = resolve(resource, manifests.datastores(resource.namespace()));
      jobs.add(
          new LocalJob(
              resource.spec(),
              resource.check(
                  spec -> new Wiring(resolved, manifests.secrets(resource.namespace())))));
    }
    if (jobs.isEmpty()) {
      throw new InvalidSpecException("the manifests hold no SyncJob; add its file with -f");
    }
    return jobs;
  }

  private Resource<SyncJobSpec> override(Resource<SyncJobSpec> resource) {
    SyncJobSpec spec = resource.spec();
    Map<String, String> merged = new HashMap<>(requireNonNullElse(spec.parameters(), Map.of()));
    merged.putAll(parameters);
    return new Resource<>(
        resource.origin(),
        resource.namespace(),
        resource.name(),
        new SyncJobSpec(
            spec.source(),
            spec.destination(),
            spec.columns(),
            spec.conversions(),
            spec.channel(),
            spec.worker(),
            merged,
            spec.retries(),
            spec.deadlineMinutes(),
            spec.suspend(),
            runKey == null ? spec.runKey() : runKey));
  }
}
