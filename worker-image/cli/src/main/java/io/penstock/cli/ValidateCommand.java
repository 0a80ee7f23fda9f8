package io.penstock.cli;

import io.penstock.api.DatastoreSpec;
import io.penstock.api.StoreSpecs;
import io.penstock.api.SyncJobSpec;
import io.penstock.api.resolve.InvalidSpecException;
import io.penstock.api.resolve.Schedule;
import io.penstock.cli.manifest.Manifests;
import io.penstock.cli.manifest.Resource;
import io.penstock.cli.run.Connectors;
import io.penstock.job.Job;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "validate",
    description = "Checks manifests without connecting to anything.",
    footer = {"%nExample:", "  kubectl kustomize overlays/prod | penstock validate -f -"})
final class ValidateCommand implements Callable<Integer> {
  @CommandLine.Spec private CommandLine.Model.CommandSpec command;
  @Mixin private ManifestOptions options;

  @Override
  public Integer call() {
    Manifests manifests = options.read();
    if (manifests.count() == 0) {
      throw new InvalidSpecException(
          "the files hold no SyncJob, CronSyncJob, Datastore or ConnectionQuota");
    }
    int exitStatus = Penstock.SUCCESS;
    List<Resource<SyncJobSpec>> jobs = new ArrayList<>(options.chosen(manifests));
    for (Resource<Schedule> cron : options.chosenSchedules(manifests)) {
      Schedule.Run next = options.runAt(cron, cron.spec().after(Instant.now()));
      jobs.add(cron.with(options.withRunKey(next.spec())));
    }
    for (Resource<SyncJobSpec> job : jobs) {
      try {
        check(job, manifests);
      } catch (InvalidSpecException e) {
        command.commandLine().getErr().println("penstock: " + e.reason() + ": " + e.getMessage());
        exitStatus = Penstock.BAD_INPUT;
      }
    }
    if (exitStatus == Penstock.SUCCESS) {
      command
          .commandLine()
          .getOut()
          .println(
              manifests.count()
                  + (manifests.count() == 1 ? " resource is" : " resources are")
                  + " valid");
    }
    return exitStatus;
  }

  /**
   * Secrets, and at times all Datastores, are kept elsewhere than the jobs. What is given is
   * checked.
   */
  private void check(Resource<SyncJobSpec> job, Manifests manifests) {
    if (!manifests.hasDatastores()) {
      try {
        options.resolve(job, name -> Optional.of(standIn(job.spec(), name, true)));
      } catch (InvalidSpecException asPostgres) {
        options.resolve(job, name -> Optional.of(standIn(job.spec(), name, false)));
      }
      note(job, "its Datastores are not among the files, so they were not checked");
      return;
    }
    Job resolved = options.resolve(job, manifests.datastores(job.namespace()));
    List<String> absent =
        resolved.secretNames().stream()
            .filter(name -> !manifests.hasSecret(job.namespace(), name))
            .toList();
    if (absent.isEmpty()) {
      job.check(spec -> new Connectors(resolved, manifests.storedSecrets(job.namespace()), null));
    } else {
      note(job, "the Secrets " + absent + " are not among the files, so they were not checked");
    }
  }

  private void note(Resource<SyncJobSpec> job, String note) {
    command.commandLine().getErr().println("note: " + job.origin() + ": " + note);
  }

  /** A Datastore of the kind that the job takes it for. */
  private static DatastoreSpec standIn(SyncJobSpec job, String name, boolean postgres) {
    boolean holdsFiles =
        (job.source() != null
                && job.source().files() != null
                && name.equals(job.source().datastore()))
            || (job.destination() != null
                && job.destination().files() != null
                && name.equals(job.destination().datastore()));
    DatastoreSpec.Server server =
        holdsFiles
            ? null
            : new DatastoreSpec.Server(
                "unknown",
                null,
                name,
                new DatastoreSpec.Credentials("unknown", null, null),
                null,
                null,
                null);
    return new DatastoreSpec(
        postgres ? server : null,
        postgres ? null : server,
        null,
        null,
        null,
        null,
        null,
        holdsFiles ? new StoreSpecs.Volume("unknown", null, null) : null,
        null,
        null,
        null,
        null,
        null,
        null,
        null);
  }
}
