package io.penstock.engine.run;

import static java.util.Objects.requireNonNull;

import io.penstock.engine.Failure;
import io.penstock.engine.Reason;
import io.penstock.engine.connector.Destination;
import io.penstock.engine.connector.Feed;
import io.penstock.engine.connector.Sink;
import io.penstock.engine.plan.Blueprint;
import io.penstock.engine.plan.ColumnMatching;
import io.penstock.engine.plan.SourceTable;
import io.penstock.engine.plan.TargetTable;
import io.penstock.engine.value.Column;
import io.penstock.engine.value.ColumnPair;
import io.penstock.engine.value.ValueRules;
import java.util.List;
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
    @Nullable Blueprint blueprint,
    @Nullable TargetTable target,
    List<ColumnPair> columns) {
  /** Checks a feed against its sink. It writes nothing. */
  public static Transfer of(Feed feed, Sink sink, boolean mayCreate) {
    SourceTable source = feed.describe(sink.columns());
    Blueprint blueprint = mayCreate ? sink.blueprint(source, feed::layout).orElse(null) : null;
    Transfer unpaired = new Transfer(feed, sink, source, blueprint, null, List.of());
    return unpaired.mustBeCreated() ? unpaired : unpaired.paired();
  }

  public boolean mustBeCreated() {
    return target == null && blueprint != null && !blueprint.create().isEmpty();
  }

  /** The same once its table exists. */
  Transfer created() {
    if (!mustBeCreated()) {
      return this;
    }
    sink.create(requireNonNull(blueprint));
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
    return target == null ? requireNonNull(blueprint).table() : target.name();
  }

  public boolean refersToItself() {
    return target != null && target.refersToItself();
  }

  public List<Column> sourceColumns() {
    return columns.stream().map(ColumnPair::source).toList();
  }

  public List<Column> targetColumns() {
    return columns.stream().map(ColumnPair::target).toList();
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

  void checkPrivileges() {
    List<String> missing = sink.missingPrivileges(columns);
    if (!missing.isEmpty()) {
      throw Failure.permanent(
          Reason.PermissionDenied,
          "the destination's login needs to be granted " + String.join(", and ", missing));
    }
  }

  private Transfer paired() {
    TargetTable table = sink.describe(source);
    List<ColumnPair> pairs = ColumnMatching.match(source, table);
    sink.check(pairs);
    return new Transfer(feed, sink, source, blueprint, table, pairs);
  }
}
