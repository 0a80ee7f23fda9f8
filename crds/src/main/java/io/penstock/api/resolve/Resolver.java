package io.penstock.api.resolve;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.penstock.api.ChannelSpec;
import io.penstock.api.ConversionsSpec;
import io.penstock.api.DatastoreSpec;
import io.penstock.api.DestinationSpec;
import io.penstock.api.FilesSpec;
import io.penstock.api.RunMemo;
import io.penstock.api.SourceSpec;
import io.penstock.api.SyncJobSpec;
import io.penstock.api.WorkerSpec;
import io.penstock.job.Digests;
import io.penstock.job.Input;
import io.penstock.job.Job;
import io.penstock.job.Location;
import io.penstock.job.Output;
import io.penstock.job.Product;
import io.penstock.job.Reason;
import io.penstock.job.Spelling;
import io.penstock.job.ValueRules;
import io.penstock.job.Verify;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Turns a manifest into a {@link Job}, or says what is wrong with it. Pure. */
public final class Resolver {
  private Resolver() {}

  /**
   * Resolves a job.
   *
   * @param datastores looks up a Datastore of the job's namespace by name
   * @throws InvalidSpecException if the job cannot work
   */
  public static Job resolve(
      String namespace,
      String name,
      SyncJobSpec spec,
      Function<String, Optional<DatastoreSpec>> datastores,
      ClusterDefaults defaults) {
    SourceSpec source = Fields.required("spec.source", spec.source());
    DestinationSpec destination = Fields.required("spec.destination", spec.destination());
    ChannelSpec channel = requireNonNullElse(spec.channel(), ChannelResolver.UNSET);
    Job.Channel resolvedChannel = ChannelResolver.resolve(channel, defaults);
    Fields.optional("spec.retries", spec.retries(), 0, SyncJobSpec.MOST_RETRIES);
    Fields.optional(
        "spec.deadlineMinutes", spec.deadlineMinutes(), 1, SyncJobSpec.MOST_DEADLINE_MINUTES);
    Fields.optional(
        "spec.expectedMinutes", spec.expectedMinutes(), 1, SyncJobSpec.MOST_DEADLINE_MINUTES);
    Fields.optional(
        "spec.ttlSecondsAfterFinished", spec.ttlSecondsAfterFinished(), 0, Integer.MAX_VALUE);
    String runKey = Fields.blankAsUnset(spec.runKey());
    Fields.check(
        runKey == null || runKey.length() <= SyncJobSpec.LONGEST_RUN_KEY,
        "spec.runKey is longer than 253 characters");

    ChannelSpec.ConnectRetries retries =
        requireNonNullElse(channel.connectRetries(), new ChannelSpec.ConnectRetries(null, null));
    Parameters parameters = new Parameters(requireNonNullElse(spec.parameters(), Map.of()));
    SourceResolver reading =
        new SourceResolver(
            source,
            parameters,
            datastore ->
                locate("source", datastore, datastores, retries.source(), channel.timeZone()));
    Location to =
        locate(
            "destination",
            Fields.required("spec.destination.datastore", destination.datastore()),
            datastores,
            retries.destination(),
            channel.timeZone());
    RealTimeRules.check(spec, source, destination, channel);
    Input from = reading.resolve(name, spec.columns());
    Output into = new TargetResolver(destination, to, from, parameters, spec).resolve(channel);
    ProductRules.check(from, into);
    return new Job(
        Fields.blankAsUnset(defaults.clusterName()),
        namespace,
        name,
        runKey,
        Fingerprint.of(spec, from, into),
        from,
        into,
        rules(spec, from, to),
        requireNonNullElse(spec.verify(), Verify.None),
        resolvedChannel,
        PodsResolver.resolve(spec.worker(), defaults));
  }

  /**
   * The same for the operator, whose pods have no local paths, and a cloud identity only if the
   * chart gives them one.
   */
  public static Job resolveForPods(
      String namespace,
      String name,
      SyncJobSpec spec,
      Function<String, Optional<DatastoreSpec>> datastores,
      ClusterDefaults defaults) {
    Job job = resolve(namespace, name, spec, datastores, defaults);
    for (Location location : job.locations()) {
      String datastore = "Datastore \"" + location.common().datastore() + "\"";
      Fields.check(
          !(location instanceof Location.Volume volume && volume.localPath() != null),
          datastore
              + " has volume.localPath, which is for the command line; on a cluster, name a"
              + " PersistentVolumeClaim in volume.claimName");
      Fields.check(
          !(location instanceof Location.S3 s3 && s3.keys() == null)
              || defaults.ambientServiceAccount() != null,
          datastore
              + " asks for ambientIdentity, which this cluster does not allow; give it credentials,"
              + " or have an administrator set the chart's worker.ambientServiceAccount");
      if (location instanceof Location.Database database && database.product() == Product.JDBC) {
        List<String> allowed = requireNonNullElse(defaults.jdbcUrls(), List.of());
        Fields.check(
            database.address().port() > 0
                && allowed.stream()
                    .anyMatch(
                        template -> JdbcAddress.fits(requireNonNull(database.url()), template)),
            datastore
                + " has a JDBC URL that this cluster does not allow; "
                + (allowed.isEmpty()
                    ? ""
                    : "write it like " + String.join(" or ", allowed) + ", or ")
                + "have an administrator add its driver, and its form to the chart's"
                + " worker.jdbcUrls");
      }
    }
    return job;
  }

  /** What tells whether a job has been edited since an attempt began. */
  public static RunMemo.Digests digests(Job job, SyncJobSpec spec) {
    return new RunMemo.Digests(
        job.fingerprint(),
        Digests.of(
            Wire.write(job) + Wire.write(requireNonNullElse(spec.worker(), WorkerSpec.UNSET))),
        Digests.of(Wire.write(job.locations())));
  }

  /** How many transient failures in a row are tried again. Editing it restarts no worker. */
  public static int retries(SyncJobSpec spec) {
    return requireNonNullElse(spec.retries(), SyncJobSpec.DEFAULT_RETRIES);
  }

  private static Location locate(
      String side,
      String name,
      Function<String, Optional<DatastoreSpec>> datastores,
      @Nullable Integer connectRetries,
      @Nullable String timeZone) {
    Fields.optional(
        "spec.channel.connectRetries." + side,
        connectRetries,
        0,
        DatastoreSpec.MOST_CONNECT_RETRIES);
    ZoneId zone = timeZone == null ? null : Fields.zone("spec.channel.timeZone", timeZone);
    DatastoreSpec datastore =
        datastores
            .apply(name)
            .orElseThrow(
                () ->
                    new InvalidSpecException(
                        Reason.DatastoreNotFound,
                        String.format(
                            "Datastore \"%s\" was not found in the job's namespace; create it, or"
                                + " correct spec.%s.datastore",
                            name, side)));
    return DatastoreResolver.resolve(name, datastore, connectRetries, zone);
  }

  private static ValueRules rules(SyncJobSpec spec, Input from, Location to) {
    ConversionsSpec conversions =
        requireNonNullElse(spec.conversions(), new ConversionsSpec(null, null, null));
    FilesSpec files = requireNonNull(spec.source()).files();
    return new ValueRules(
        conversions.zeroDates() == ConversionsSpec.ZeroDates.SetNull,
        conversions.nulCharacters() == ConversionsSpec.NulCharacters.Strip,
        conversions.excessPrecision() == ConversionsSpec.ExcessPrecision.Round,
        from.locations().get(0).common().timeZone(),
        to.common().timeZone(),
        files == null ? Spelling.PLAIN : FilesResolver.spelling(files));
  }
}
