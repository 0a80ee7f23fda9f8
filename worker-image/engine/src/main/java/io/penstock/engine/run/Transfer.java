package io.penstock.engine.run;

import static java.util.Objects.requireNonNull;

import io.penstock.engine.Failure;
import io.penstock.engine.connector.Destination;
import io.penstock.engine.connector.Feed;
import io.penstock.engine.connector.Sink;
import io.penstock.engine.plan.Blueprint;
import io.penstock.engine.plan.ColumnMatching;
import io.penstock.engine.plan.Reference;
import io.penstock.engine.plan.SourceTable;
import io.penstock.engine.plan.TargetTable;
import io.penstock.engine.value.Column;
import io.penstock.engine.value.ColumnPair;
import io.penstock.job.Reason;
import io.penstock.job.ValueRules;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A feed and its sink, with their columns paired.
 *
 * @param columns none while the table has yet to be created
 */
public record Transfer(
    Feed feed,
    Sink sink,
    SourceTable source,
    Sink.@Nullable Creation creation,
    @Nullable TargetTable target,
    List<ColumnPair> columns) {
  /** Checks a feed against its sink, for a run that has yet to be planned. It writes nothing. */
  public static Transfer planned(Feed feed, Sink sink) {
    SourceTable source = feed.describe(sink.columns());
    Transfer unpaired =
        new Transfer(
            feed, sink, source, sink.creation(source, feed::layout).orElse(null), null, List.of());
    if (unpaired.mustBeCreated()) {
      return unpaired;
    }
    Transfer paired = unpaired.paired();
    sink.checkOldRows(source);
    return paired;
  }

  /** The same for a table that must be there by now. */
  static Transfer existing(Feed feed, Sink sink) {
    return new Transfer(feed, sink, feed.describe(sink.columns()), null, null, List.of()).paired();
  }

  public Optional<Blueprint> blueprint() {
    return Optional.ofNullable(creation).map(Sink.Creation::blueprint);
  }

  public boolean mustBeCreated() {
    return target == null && creation != null && !creation.blueprint().create().isEmpty();
  }

  /** The same once its table exists. */
  Transfer created() {
    if (!mustBeCreated()) {
      return this;
    }
    requireNonNull(creation).create().run();
    return paired();
  }

  public boolean isEmpty() {
    return mustBeCreated() || sink.isEmpty();
  }

  /**
   * Whether incremental marks are to be ignored, as they are no longer true of a table that has
   * been emptied.
   */
  public boolean startsAfresh(boolean empty, Destination destination) {
    return mustBeCreated() || (empty && !destination.mayMoveRowsOn());
  }

  /** The destination table's full name. */
  public String name() {
    return target == null ? blueprint().orElseThrow().table() : target.name();
  }

  public boolean refersToItself() {
    return target != null && target.refersToItself();
  }

  /** Its foreign keys to some transfers, which are in a plan's order. */
  List<Reference> referencesAmong(List<Transfer> all) {
    List<String> names = all.stream().map(Transfer::name).toList();
    return requireNonNull(target).foreignKeys().stream()
        .filter(key -> names.contains(key.parent()))
        .flatMap(
            key -> {
              int parent = names.indexOf(key.parent());
              return key.among(columnNames(), parent, all.get(parent).columnNames()).stream();
            })
        .toList();
  }

  public List<Column> sourceColumns() {
    return columns.stream().map(ColumnPair::source).toList();
  }

  List<String> columnNames() {
    return columns.stream().map(pair -> pair.target().name()).toList();
  }

  /** The zones that its values depend on, if any do. */
  String zones(ValueRules rules) {
    return columns.stream().anyMatch(ColumnPair::crossesZones)
        ? rules.sourceZone().normalized() + " " + rules.destinationZone().normalized()
        : "";
  }

  void checkAccess() {
    List<String> missing = sink.missingPrivileges(columns);
    if (!missing.isEmpty()) {
      throw Failure.permanent(
          Reason.PermissionDenied,
          "the destination's login needs to be granted " + String.join(", and ", missing));
    }
    List<String> obstacles = sink.remarks().obstacles();
    if (!obstacles.isEmpty()) {
      throw Failure.mismatch(obstacles.get(0));
    }
  }

  private Transfer paired() {
    TargetTable table = sink.describe(source);
    List<ColumnPair> pairs = ColumnMatching.match(source, table);
    sink.check(pairs);
    return new Transfer(feed, sink, source, creation, table, pairs);
  }
}
