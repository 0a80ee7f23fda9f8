package io.penstock.api.resolve;

import static java.util.Objects.requireNonNullElse;

import io.penstock.api.ChannelSpec;
import io.penstock.api.ColumnSpec;
import io.penstock.api.ConversionsSpec;
import io.penstock.api.DatastoreSpec;
import io.penstock.api.DestinationSpec;
import io.penstock.api.Reasons;
import io.penstock.api.SourceSpec;
import io.penstock.api.SyncJobSpec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns a manifest into a {@link ResolvedJob}, or says what is wrong with it. Pure. */
public final class Resolver {
  private Resolver() {}

  /**
   * Resolves a job.
   *
   * @param datastores looks up a Datastore of the job's namespace by name
   * @throws InvalidSpecException if the job cannot work
   */
  public static ResolvedJob resolve(
      String namespace,
      String name,
      SyncJobSpec spec,
      Function<String, Optional<DatastoreSpec>> datastores,
      ClusterDefaults defaults) {
    SourceSpec source = Fields.required("spec.source", spec.source());
    DestinationSpec destination = Fields.required("spec.destination", spec.destination());
    ChannelSpec channel = requireNonNullElse(spec.channel(), ChannelResolver.UNSET);
    ResolvedJob.Channel resolvedChannel = ChannelResolver.resolve(channel, defaults);
    Fields.optional("spec.retries", spec.retries(), 0, SyncJobSpec.MOST_RETRIES);
    Fields.optional(
        "spec.deadlineMinutes", spec.deadlineMinutes(), 1, SyncJobSpec.MOST_DEADLINE_MINUTES);
    Fields.optional(
        "spec.expectedMinutes", spec.expectedMinutes(), 1, SyncJobSpec.MOST_DEADLINE_MINUTES);
    String runKey = Fields.blankAsUnset(spec.runKey());
    Fields.check(
        runKey == null || runKey.length() <= SyncJobSpec.LONGEST_RUN_KEY,
        "spec.runKey is longer than 253 characters");

    Map<String, Optional<DatastoreSpec>> known = new HashMap<>();
    Function<String, Optional<DatastoreSpec>> once =
        reference -> known.computeIfAbsent(reference, datastores);
    ChannelSpec.ConnectRetries retries =
        requireNonNullElse(channel.connectRetries(), new ChannelSpec.ConnectRetries(null, null));
    ResolvedJob.Database from =
        database("source", source.datastore(), once, retries.source(), channel.timeZone());
    ResolvedJob.Database to =
        database(
            "destination",
            destination.datastore(),
            once,
            retries.destination(),
            channel.timeZone());
    Parameters parameters = new Parameters(requireNonNullElse(spec.parameters(), Map.of()));
    ResolvedJob.Selection selection = selection(source, spec.columns(), parameters, from.product());
    ResolvedJob.Target target = target(destination, selection, channel, parameters, to.product());
    Fields.check(
        !(from.endpoint().equalsIgnoreCase(to.endpoint())
            && from.database().equals(to.database())
            && Objects.equals(selection.schema(), target.schema())
            && target.table().equals(selection.table())),
        "source and destination are the same table; set spec.destination.table or another"
            + " datastore");
    ConversionsSpec conversions =
        requireNonNullElse(spec.conversions(), new ConversionsSpec(null, null, null));
    return new ResolvedJob(
        namespace,
        name,
        runKey,
        from,
        selection,
        to,
        target,
        conversions,
        resolvedChannel,
        PodsResolver.resolve(spec.worker(), defaults));
  }

  /** How many transient failures in a row are tried again. Editing it restarts no worker. */
  public static int retries(SyncJobSpec spec) {
    return requireNonNullElse(spec.retries(), SyncJobSpec.DEFAULT_RETRIES);
  }

  private static ResolvedJob.Database database(
      String side,
      @Nullable String reference,
      Function<String, Optional<DatastoreSpec>> datastores,
      @Nullable Integer connectRetries,
      @Nullable String timeZone) {
    String name = Fields.required("spec." + side + ".datastore", reference);
    Fields.optional(
        "spec.channel.connectRetries." + side,
        connectRetries,
        0,
        DatastoreSpec.MOST_CONNECT_RETRIES);
    String zone = timeZone == null ? null : Fields.zone("spec.channel.timeZone", timeZone);
    DatastoreSpec datastore =
        datastores
            .apply(name)
            .orElseThrow(
                () ->
                    new InvalidSpecException(
                        Reasons.DATASTORE_NOT_FOUND,
                        "Datastore \""
                            + name
                            + "\" was not found in the job's namespace; create it, or correct spec."
                            + side
                            + ".datastore"));
    return DatastoreResolver.resolve(name, datastore, connectRetries, zone);
  }

  private static ResolvedJob.Selection selection(
      SourceSpec source,
      @Nullable List<ColumnSpec> columns,
      Parameters parameters,
      ResolvedJob.Product product) {
    String table = parameters.inName("spec.source.table", source.table());
    String query = parameters.inFragment("spec.source.query", source.query(), product);
    Fields.check(
        (table == null) != (query == null), "spec.source needs exactly one of table and query");
    Fields.check(
        columns == null || !columns.isEmpty(),
        "spec.columns is empty; leave it out to copy every column");
    List<ColumnSpec> resolved = new ArrayList<>();
    Set<String> names = new HashSet<>();
    for (ColumnSpec column : Fields.list("spec.columns", columns, SyncJobSpec.MOST_COLUMNS)) {
      String path = "spec.columns[" + resolved.size() + "]";
      String name = Fields.required(path + ".name", column.name());
      Fields.check(names.add(name), "spec.columns names \"" + name + "\" twice");
      Fields.check(
          Stream.of(column.from(), column.value(), column.expression())
                  .filter(Objects::nonNull)
                  .count()
              <= 1,
          path + " takes at most one of from, value and expression");
      String value =
          column.value() == null ? null : parameters.inValue(path + ".value", column.value());
      resolved.add(
          new ColumnSpec(
              name,
              column.from(),
              value,
              parameters.inFragment(path + ".expression", column.expression(), product)));
    }
    return new ResolvedJob.Selection(
        parameters.inName("spec.source.schema", source.schema()),
        table,
        query,
        parameters.inFragment("spec.source.where", source.where(), product),
        Fields.blankAsUnset(source.splitKey()),
        List.copyOf(resolved));
  }

  private static ResolvedJob.Target target(
      DestinationSpec destination,
      ResolvedJob.Selection source,
      ChannelSpec channel,
      Parameters parameters,
      ResolvedJob.Product product) {
    String named = parameters.inName("spec.destination.table", destination.table());
    String table =
        Fields.required(
            "with a source.query, spec.destination.table", named == null ? source.table() : named);
    DestinationSpec.Mode mode = requireNonNullElse(destination.mode(), DestinationSpec.Mode.Insert);
    boolean overwrite = mode == DestinationSpec.Mode.Overwrite;
    String overwriteWhere =
        parameters.inFragment(
            "spec.destination.overwriteWhere", destination.overwriteWhere(), product);
    Fields.check(
        overwrite || overwriteWhere == null,
        "spec.destination.overwriteWhere needs mode Overwrite");
    Fields.check(
        !overwrite || source.where() == null || overwriteWhere != null,
        "Overwrite from a filtered source needs spec.destination.overwriteWhere, which selects the"
            + " rows to replace; write \"1 = 1\" to replace them all");
    int channelTimeout =
        Fields.ranged(
            "spec.channel.sqlTimeoutMinutes",
            channel.sqlTimeoutMinutes(),
            ChannelSpec.DEFAULT_TIMEOUT_MINUTES,
            1,
            ChannelSpec.LONGEST_TIMEOUT_MINUTES);
    return new ResolvedJob.Target(
        parameters.inName("spec.destination.schema", destination.schema()),
        table,
        mode,
        Fields.list("spec.destination.keys", destination.keys(), 32),
        overwriteWhere,
        Boolean.TRUE.equals(destination.allowEmpty()),
        statements("spec.destination.preSql", destination.preSql(), parameters, product),
        statements("spec.destination.postSql", destination.postSql(), parameters, product),
        Fields.ranged(
            "spec.destination.sqlTimeoutMinutes",
            destination.sqlTimeoutMinutes(),
            channelTimeout,
            1,
            ChannelSpec.LONGEST_TIMEOUT_MINUTES));
  }

  private static List<String> statements(
      String path,
      @Nullable List<String> statements,
      Parameters parameters,
      ResolvedJob.Product product) {
    return Fields.list(path, statements, DestinationSpec.MOST_STATEMENTS).stream()
        .map(sql -> parameters.inStatement(path, sql, product))
        .toList();
  }
}
