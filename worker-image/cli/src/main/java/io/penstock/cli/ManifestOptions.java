package io.penstock.cli;

import static java.util.Objects.requireNonNullElse;

import io.penstock.api.DatastoreSpec;
import io.penstock.api.SyncJobSpec;
import io.penstock.api.resolve.ClusterDefaults;
import io.penstock.api.resolve.InvalidSpecException;
import io.penstock.api.resolve.Resolver;
import io.penstock.api.resolve.Schedule;
import io.penstock.cli.manifest.ManifestFiles;
import io.penstock.cli.manifest.Manifests;
import io.penstock.cli.manifest.Resource;
import io.penstock.cli.run.Connectors;
import io.penstock.cli.run.LocalJob;
import io.penstock.engine.Names;
import io.penstock.engine.ledger.Registration;
import io.penstock.job.Job;
import io.penstock.job.Location;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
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
  private @Nullable String namespace;

  @Option(
      names = "--job",
      paramLabel = "NAME",
      description = "Takes only this SyncJob or CronSyncJob.")
  private @Nullable String job;

  @Option(names = "--run-key", paramLabel = "KEY", description = "Sets spec.runKey.")
  private @Nullable String runKey;

  @Option(
      names = "--cluster-name",
      paramLabel = "NAME",
      description = "The chart's clusterName, if it is set.")
  private @Nullable String clusterName;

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
    return Manifests.of(ManifestFiles.read(files), requireNonNullElse(namespace, "default"));
  }

  boolean namesNamespace() {
    return namespace != null;
  }

  /** The chosen jobs, with the command line's values in their specs. */
  List<Resource<SyncJobSpec>> chosen(Manifests manifests) {
    return choose(manifests, manifests.jobs())
        .map(each -> each.with(override(each.spec())))
        .toList();
  }

  List<Resource<Schedule>> chosenSchedules(Manifests manifests) {
    return choose(manifests, manifests.schedules())
        .map(each -> each.with(each.<Schedule>check(spec -> new Schedule(each.name(), spec))))
        .toList();
  }

  /** A scheduled run with the command line's parameters. */
  Schedule.Run runAt(Resource<Schedule> cron, Instant time) {
    return cron.check(schedule -> schedule.at(time, parameters));
  }

  /** With the command line's runKey, which stays apart from those of the other times. */
  SyncJobSpec withRunKey(SyncJobSpec scheduled) {
    return runKey == null
        ? scheduled
        : scheduled.forRun(
            requireNonNullElse(scheduled.parameters(), Map.of()),
            scheduled.runKey() + "/" + runKey);
  }

  Job resolve(
      Resource<SyncJobSpec> resource, Function<String, Optional<DatastoreSpec>> datastores) {
    ClusterDefaults usual = ClusterDefaults.BUILT_IN;
    ClusterDefaults defaults =
        new ClusterDefaults(
            usual.threadsPerWorker(),
            usual.bytesPerThread(),
            usual.cpu(),
            usual.memory(),
            maxCpu,
            maxMemory,
            null,
            clusterName,
            null);
    return resource.check(
        spec ->
            Resolver.resolve(resource.namespace(), resource.name(), spec, datastores, defaults));
  }

  /** Every chosen job, ready to connect. One bad manifest stops them all before any starts. */
  List<LocalJob> jobs() {
    return jobs(read());
  }

  /** Schedules count only where no SyncJob is chosen. */
  List<LocalJob> jobs(Manifests manifests) {
    List<Resource<SyncJobSpec>> plain = chosen(manifests);
    List<Resource<SyncJobSpec>> all =
        plain.isEmpty() ? chosenSchedules(manifests).stream().map(this::runOf).toList() : plain;
    if (all.isEmpty()) {
      throw new InvalidSpecException("the manifests hold no SyncJob; add its file with -f");
    }
    return all.stream().map(resource -> connect(resource, manifests, plain.isEmpty())).toList();
  }

  /** Makes each job start a run that it has not had. */
  void takeNewRunKey() {
    if (runKey != null) {
      throw new InvalidSpecException("--new makes its own runKey; leave it or --run-key out");
    }
    runKey = Registration.newKey();
  }

  /** The schedule's own job where the runKey is one of its times, and otherwise a run as of now. */
  private Resource<SyncJobSpec> runOf(Resource<Schedule> cron) {
    String key = requireNonNullElse(runKey, "");
    SyncJobSpec spec = runAt(cron, Schedule.timeOfKey(key).orElseGet(Instant::now)).spec();
    return new Resource<>(
        cron.origin(),
        cron.namespace(),
        Schedule.jobOf(cron.name(), key),
        spec.forRun(requireNonNullElse(spec.parameters(), Map.of()), runKey));
  }

  private LocalJob connect(Resource<SyncJobSpec> resource, Manifests manifests, boolean scheduled) {
    Job resolved = resolve(resource, manifests.datastores(resource.namespace()));
    for (Location location : resolved.locations()) {
      if (location instanceof Location.Volume volume && volume.claimName() != null) {
        throw new InvalidSpecException(
            String.format(
                "%s: Datastore \"%s\" is a PersistentVolumeClaim, which only a pod can mount; for"
                    + " the command line, set volume.localPath instead",
                resource.origin(), location.common().datastore()));
      }
    }
    return new LocalJob(
        resource.spec(),
        resource.check(
            spec -> new Connectors(resolved, manifests.secrets(resource.namespace()), null)),
        scheduled);
  }

  private <S> Stream<Resource<S>> choose(Manifests manifests, List<Resource<S>> candidates) {
    List<String> names =
        Stream.concat(manifests.jobs().stream(), manifests.schedules().stream())
            .map(Resource::name)
            .toList();
    if (job != null && !names.contains(job)) {
      throw new InvalidSpecException(
          "the manifests hold no SyncJob \"" + job + "\"" + Names.suggestion(job, names));
    }
    return candidates.stream().filter(each -> job == null || each.name().equals(job));
  }

  private SyncJobSpec override(SyncJobSpec spec) {
    Map<String, String> merged = new TreeMap<>(requireNonNullElse(spec.parameters(), Map.of()));
    merged.putAll(parameters);
    return spec.forRun(merged, runKey == null ? spec.runKey() : runKey);
  }
}
