package io.penstock.cli.importing;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.penstock.api.CronSyncJobSpec;
import io.penstock.api.SyncJobSpec;
import io.penstock.api.resolve.ClusterDefaults;
import io.penstock.api.resolve.InvalidSpecException;
import io.penstock.api.resolve.Resolver;
import io.penstock.api.resolve.Schedule;
import io.penstock.cli.manifest.ManifestPrinter;
import io.penstock.cli.manifest.SpecReader;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;
import org.jspecify.annotations.Nullable;

/** The manifests of some job files. It connects to nothing. */
public final class Import {
  private static final String GAPS = "penstock.io/untranslated";

  /**
   * What the command line says.
   *
   * @param timeZone for jobs that name none
   * @param schedule makes CronSyncJobs
   */
  public record Options(
      @Nullable String timeZone,
      @Nullable String schedule,
      Map<String, String> variables,
      boolean withSecrets) {}

  private final Options options;
  private final Datastores datastores;
  private final ResourceNames jobNames = new ResourceNames();
  private final Set<String> usedDatastores = new HashSet<>();
  private final List<ManifestPrinter.Manifest> jobs = new ArrayList<>();
  private final List<Remarks> remarks = new ArrayList<>();

  public Import(List<Path> paths, Options options) {
    this.options = options;
    this.datastores = new Datastores(options.withSecrets);
    Set<Path> seen = new HashSet<>();
    paths.stream()
        .flatMap(path -> JobFiles.in(path).stream())
        .filter(file -> seen.add(file.toAbsolutePath().normalize()))
        .toList()
        .forEach(this::add);
  }

  public List<ManifestPrinter.Manifest> manifests() {
    return Stream.concat(datastores.manifests(usedDatastores).stream(), jobs.stream()).toList();
  }

  public List<Remarks> remarks() {
    return List.copyOf(remarks);
  }

  private void add(Path file) {
    Remarks own = new Remarks(file.toString());
    remarks.add(own);
    Variables variables = new Variables(options.variables, options.schedule != null);
    try {
      Setting root = new Setting(JobFiles.read(file), "", own, variables);
      List<ObjectNode> specs =
          new JobTranslator(ForeignJob.of(root), datastores).translate(options.timeZone);
      variables
          .undefined()
          .forEach(
              name ->
                  root.toDo(
                      "give ${"
                          + name
                          + "} a value in spec.parameters, or with -p; if it is plain text, write"
                          + " $${"
                          + name
                          + "}"));
      for (ObjectNode spec : specs) {
        add(jobNames.take(FilenameUtils.getBaseName(file.toString())), spec, variables, own);
      }
    } catch (Untranslatable e) {
      e.tell(own);
    }
  }

  /** A job with a gap is suspended, so that applying it copies nothing until someone has looked. */
  private void add(String name, ObjectNode job, Variables variables, Remarks own) {
    ObjectNode spec =
        options.schedule == null
            ? job
            : JsonNodeFactory.instance
                .objectNode()
                .put("schedule", options.schedule)
                .set("timeZone", job.at("/channel/timeZone"));
    variables
        .parameters()
        .forEach((key, value) -> spec.withObjectProperty("parameters").put(key, value));
    if (options.schedule != null) {
      spec.putObject("jobTemplate").set("spec", job);
    }
    try {
      check(name, spec, variables.undefined());
    } catch (InvalidSpecException e) {
      throw new Untranslatable("", "its manifest would be refused: " + e.getMessage());
    }
    usedDatastores.addAll(job.findValuesAsText("datastore"));
    boolean whole = own.gaps().isEmpty();
    if (!whole) {
      spec.put("suspend", true);
      own.add(
          Remarks.Level.TO_DO,
          "",
          name + " is printed with suspend: true; mend what was not translated, then remove that");
    }
    jobs.add(
        new ManifestPrinter.Manifest(
            options.schedule == null ? "SyncJob" : "CronSyncJob",
            null,
            name,
            Map.of(),
            whole ? Map.of() : Map.of(GAPS, String.join(", ", own.gaps())),
            spec));
  }

  private void check(String name, ObjectNode spec, List<String> undefined) {
    SyncJobSpec job;
    if (options.schedule == null) {
      job = SpecReader.read(spec, SyncJobSpec.class);
    } else {
      Schedule schedule = new Schedule(name, SpecReader.read(spec, CronSyncJobSpec.class));
      job = schedule.at(schedule.after(Instant.now())).spec();
    }
    Map<String, String> values = new HashMap<>(requireNonNullElse(job.parameters(), Map.of()));
    undefined.forEach(key -> values.put(key, "1"));
    Resolver.resolve(
        "default", name, job.forRun(values, null), datastores::standIn, ClusterDefaults.BUILT_IN);
  }
}
