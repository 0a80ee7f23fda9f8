package io.penstock.cli.importing;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Turns one job into the specs of its SyncJobs. */
final class JobTranslator {
  private static final Pattern BY_THE_CLOCK =
      Pattern.compile(
          "(?i)\\b((now|curdate|curtime|sysdate|from_unixtime|unix_timestamp)(?=\\s*\\()|(current_(date|time|timestamp)|localtime(stamp)?)\\b)");

  private final ForeignJob job;
  private final Datastores datastores;
  private final Set<String> zonesOfUrls = new TreeSet<>();

  JobTranslator(ForeignJob job, Datastores datastores) {
    this.job = job;
    this.datastores = datastores;
  }

  List<ObjectNode> translate(@Nullable String givenZone) {
    Reading reading =
        job.reader().plugin() == ForeignJob.Plugin.HBASE
            ? new HBaseSteps(job.reader(), datastores).asReader()
            : job.reader().plugin().isDatabase()
                ? new DatabaseReader(
                        new DatabaseServers(job.reader(), datastores, zonesOfUrls::add))
                    .translate()
                : new FilesReader(new FileServers(job.reader(), datastores)).translate();
    Writing writing =
        job.writer().plugin() == ForeignJob.Plugin.HBASE
            ? new HBaseSteps(job.writer(), datastores).asWriter(reading)
            : job.writer().plugin().isDatabase()
                ? new DatabaseWriter(
                        new DatabaseServers(job.writer(), datastores, zonesOfUrls::add))
                    .translate()
                : new FilesWriter(new FileServers(job.writer(), datastores)).translate();
    ObjectNode spec = JsonNodeFactory.instance.objectNode();
    spec.putObject("source");
    spec.set("destination", writing.destination());
    pairColumns(writing.choose(reading), writing, spec);

    // DataX's driver settings read a zero date as NULL, and it leaves rounding to the server.
    ObjectNode conversions = spec.putObject("conversions").put("excessPrecision", "Round");
    if (job.reader().plugin() == ForeignJob.Plugin.MYSQL) {
      conversions.put("zeroDates", "SetNull");
    }
    ObjectNode channel =
        new ChannelSettings(job)
            .translate(
                reading.mostThreads(),
                Optional.ofNullable(givenZone)
                    .or(
                        () ->
                            zonesOfUrls.stream()
                                .filter(zone -> zonesOfUrls.size() == 1)
                                .findFirst()));
    spec.set("channel", channel);
    zonesOfUrls.stream()
        .filter(zone -> !zone.equals(channel.get("timeZone").asText()))
        .forEach(
            zone ->
                job.root()
                    .note(
                        "left out a JDBC URL's time zone "
                            + zone
                            + ": times without a zone arrive as they are, and are taken as "
                            + channel.get("timeZone").asText()
                            + " where one is needed"));
    checkSources(reading, writing.destination());
    if (!channel.get("timeZone").asText().matches("(Etc/)?(UTC|GMT|Z)([+-]0+(:00)?)?")) {
      checkTimes(reading, writing.destination());
    }
    job.root().reportUnread();
    return reading.sources().stream()
        .map(source -> spec.deepCopy().<ObjectNode>set("source", source))
        .toList();
  }

  /** DataX pairs columns by position. Where it lists both ends, the pairs are written out. */
  private void pairColumns(Reading reading, Writing writing, ObjectNode spec) {
    List<ObjectNode> read = reading.columns();
    List<String> written = writing.columns();
    if (!read.isEmpty() && !written.isEmpty() && read.size() != written.size()) {
      throw job.writer()
          .parameter()
          .at("column")
          .refusal("the reader has " + read.size() + " columns and the writer " + written.size());
    }
    Set<String> taken = new HashSet<>();
    for (int index = 0; index < read.size(); index++) {
      ObjectNode column = read.get(index);
      String from = column.path("from").asText("");
      boolean nameless = from.matches("\\d*") || !taken.add(from.toLowerCase(Locale.ROOT));
      String ownName = nameless ? "column" + (index + 1) : from;
      String name = written.isEmpty() ? ownName : written.get(index);
      spec.withArrayProperty("columns")
          .addObject()
          .put("name", name)
          .setAll(from.equals(name) ? column.<ObjectNode>without("from") : column);
    }
    if (written.isEmpty() ? job.writer().plugin().isDatabase() : read.isEmpty()) {
      (written.isEmpty() ? List.of("*") : written)
          .forEach(writing.destination().putArray("columnOrder")::add);
    }
  }

  /**
   * Penstock's sessions run in UTC. Where that would choose other rows, the job must not run as it
   * is.
   */
  private void checkTimes(Reading reading, ObjectNode destination) {
    Setting reader = job.reader().parameter();
    String remedy =
        " goes by the session's zone, which is now UTC; name the zone in the SQL, or use a"
            + " parameter";
    Reading inUtc =
        job.reader().plugin().runsInUtc() ? reading : new Reading(List.of(), List.of(), 1);
    for (ObjectNode source : inUtc.sources()) {
      String filter = source.path("where").asText() + source.path("query").asText();
      byTheClock(filter).ifPresent(function -> reader.cannot(function + remedy));
      if (filter.matches("(?s).*('\\d{4}-\\d\\d-\\d\\d|\\$\\{).*")) {
        reader.toDo(
            "if its SQL compares a TIMESTAMP or timestamptz column with a literal, add the"
                + " literal's offset; without one it is in UTC");
      }
    }
    byTheClock(
            inUtc.columns().stream()
                .map(column -> column.path("expression").asText())
                .collect(joining(" ")))
        .ifPresent(function -> reader.at("column").toDo(function + remedy));
    if (job.reader().plugin().isDatabase() && destination.has("files")) {
      reader
          .at("column")
          .toDo(
              "a TIMESTAMP or timestamptz column is written in UTC, with its offset; for local"
                  + " time, give it an expression");
    }
    byTheClock(destination.path("preSql").toString() + destination.path("postSql"))
        .filter(function -> job.writer().plugin().runsInUtc())
        .ifPresent(function -> job.writer().parameter().cannot(function + remedy));
  }

  private static Optional<String> byTheClock(String sql) {
    return BY_THE_CLOCK.matcher(sql).results().map(MatchResult::group).findFirst();
  }

  private void checkSources(Reading reading, ObjectNode destination) {
    Setting reader = job.reader().parameter();
    if (reading.sources().isEmpty()) {
      throw reader.refusal("it names nothing to read");
    }
    if (reading.sources().size() == 1) {
      return;
    }
    reader.note(
        "each path, or each server's queries, is a SyncJob of its own, with its own limits");
    if (destination.has("preSql")
        || destination.has("postSql")
        || destination.path("mode").asText().equals("Overwrite")) {
      reader.cannot(
          "it becomes "
              + reading.sources().size()
              + " SyncJobs, each of which would run the writer's preSql, postSql or truncate; keep"
              + " that in one of them, or join the paths into one pattern");
    }
  }

  /**
   * A translated reader.
   *
   * @param sources each is a spec.source; several where one SyncJob cannot read them all
   * @param columns the entries of spec.columns, without names; none for all columns
   * @param mostThreads how many slices DataX could have cut, where that is known
   */
  record Reading(List<ObjectNode> sources, List<ObjectNode> columns, int mostThreads) {}

  /**
   * A translated writer.
   *
   * @param destination a spec.destination
   * @param columns their names in order; none if the job does not say
   * @param places which of the reader's columns fills each; none if they are in one order
   */
  record Writing(ObjectNode destination, List<String> columns, List<Integer> places) {
    Writing(ObjectNode destination, List<String> columns) {
      this(destination, columns, List.of());
    }

    /** The reader with only those columns that are written, in their order. */
    Reading choose(Reading reading) {
      return places.isEmpty()
          ? reading
          : new Reading(
              reading.sources,
              places.stream().map(place -> reading.columns.get(place).deepCopy()).toList(),
              reading.mostThreads);
    }
  }
}
