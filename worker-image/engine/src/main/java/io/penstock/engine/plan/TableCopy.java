package io.penstock.engine.plan;

import static java.util.Objects.requireNonNull;

import io.penstock.engine.Failure;
import io.penstock.engine.run.Reference;
import io.penstock.engine.schema.SourceSchema;
import io.penstock.engine.schema.TableDdl;
import io.penstock.engine.schema.TargetSchema;
import io.penstock.engine.spi.Destination;
import io.penstock.engine.spi.DestinationTable;
import io.penstock.engine.spi.SourceTable;
import io.penstock.engine.value.Column;
import io.penstock.engine.value.ColumnPair;
import io.penstock.job.Reason;
import io.penstock.job.ValueRules;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A source table and its destination table, with their columns paired.
 *
 * @param columns none while the table has yet to be created
 */
public record TableCopy(
    SourceTable feed,
    DestinationTable sink,
    SourceSchema source,
    DestinationTable.@Nullable Creation creation,
    @Nullable TargetSchema target,
    List<ColumnPair> columns) {
  /**
   * Checks a source table against its destination table, for a run that has yet to be planned. It
   * writes nothing.
   */
  public static TableCopy planned(SourceTable feed, DestinationTable sink) {
    SourceSchema source = feed.describe(sink.columns());
    TableCopy unpaired =
        new TableCopy(
            feed,
            sink,
            source,
            sink.creation(source, feed::definition).orElse(null),
            null,
            List.of());
    if (unpaired.mustBeCreated()) {
      return unpaired;
    }
    TableCopy paired = unpaired.paired();
    sink.checkOldRows(source);
    return paired;
  }

  /** The same for a table that must be there by now. */
  public static TableCopy existing(SourceTable feed, DestinationTable sink) {
    return new TableCopy(feed, sink, feed.describe(sink.columns()), null, null, List.of()).paired();
  }

  public Optional<TableDdl> ddl() {
    return Optional.ofNullable(creation).map(DestinationTable.Creation::ddl);
  }

  public boolean mustBeCreated() {
    return target == null && creation != null && !creation.ddl().create().isEmpty();
  }

  /** The same once its table exists. */
  public TableCopy created() {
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
    return target == null ? ddl().orElseThrow().table() : target.name();
  }

  public boolean refersToItself() {
    return target != null && target.refersToItself();
  }

  /** Its foreign keys to some tables, which are in a plan's order. */
  public List<Reference> referencesAmong(List<TableCopy> all) {
    List<String> names = all.stream().map(TableCopy::name).toList();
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

  public List<String> columnNames() {
    return columns.stream().map(pair -> pair.target().name()).toList();
  }

  /** The zones that its values depend on, if any do. */
  public String zones(ValueRules rules) {
    return columns.stream().anyMatch(ColumnPair::crossesZones)
        ? rules.sourceZone().normalized() + " " + rules.destinationZone().normalized()
        : "";
  }

  public void checkAccess() {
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

  private TableCopy paired() {
    TargetSchema table = sink.describe(source);
    List<ColumnPair> pairs = ColumnMatching.match(source, table);
    sink.check(pairs);
    return new TableCopy(feed, sink, source, creation, table, pairs);
  }
}
