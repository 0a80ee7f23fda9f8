package io.penstock.engine.plan;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import io.penstock.engine.Failure;
import io.penstock.engine.schema.Remarks;
import io.penstock.engine.schema.SourceSchema;
import io.penstock.engine.schema.TableDdl;
import io.penstock.engine.schema.TargetSchema;
import io.penstock.engine.spi.DestinationTable;
import io.penstock.engine.spi.SourceTable;
import io.penstock.engine.spi.StoredRows;
import io.penstock.engine.value.Column;
import io.penstock.engine.value.ColumnPair;
import io.penstock.job.ValueRules;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToIntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A source table and its destination, with their columns paired.
 *
 * @param ddl what is left to do for a table that Penstock creates
 * @param columns none while the table has yet to be created or altered
 */
public record TableCopy(
    SourceTable from,
    DestinationTable to,
    SourceSchema source,
    TargetSchema target,
    List<ColumnPair> columns,
    @Nullable TableDdl ddl) {
  /** For a run that has yet to be planned. It writes nothing. */
  public static TableCopy planned(SourceTable from, DestinationTable to) {
    SourceSchema source = from.describe(to.columns());
    TableDdl ddl = to.ddl(source, from::definition).orElse(null);
    return ddl == null || ddl.beforeLoad().isEmpty()
        ? paired(from, to, source, ddl)
        : new TableCopy(
            from,
            to,
            source,
            ddl.isNew() ? TargetSchema.toCreate(ddl.table()) : to.describe(source),
            List.of(),
            ddl);
  }

  /** For a table that must be there by now. */
  public static TableCopy existing(SourceTable from, DestinationTable to) {
    return paired(from, to, from.describe(to.columns()), null);
  }

  private static TableCopy paired(
      SourceTable from, DestinationTable to, SourceSchema source, @Nullable TableDdl ddl) {
    TargetSchema target = to.describe(source);
    return new TableCopy(from, to, source, target, ColumnMatching.match(source, target), ddl);
  }

  /** The destination table's full name. */
  public String name() {
    return target.name();
  }

  public List<Column> sourceColumns() {
    return columns.stream().map(ColumnPair::source).toList();
  }

  public List<String> columnNames() {
    return columns.stream().map(pair -> pair.target().name()).toList();
  }

  /** The pairs that fill some of the destination's columns. */
  public List<ColumnPair> pairsFor(List<String> names) {
    return names.stream().map(name -> columns.get(columnNames().indexOf(name))).toList();
  }

  /** Whether both ends print and send each value alike, so that equal rows have equal bytes. */
  public boolean hasSameTypes() {
    return columns.stream()
        .allMatch(
            pair ->
                pair.source().type().equals(pair.target().type())
                    && pair.source().declaredType().equals(pair.target().declaredType()));
  }

  /**
   * Whether each of the source's rows is one row of the destination, with the same key and bytes,
   * whose write may be left out if it is there.
   */
  public boolean isRowForRow(StoredRows stored) {
    return stored.sparesEqualRows()
        && hasSameTypes()
        && source.whole()
        && !target.refersToItself()
        && !stored.uniqueKey().isEmpty()
        && Set.copyOf(source.key())
            .equals(
                pairsFor(stored.uniqueKey()).stream()
                    .map(pair -> pair.source().name())
                    .collect(toSet()));
  }

  public Remarks check() {
    return awaitsDdl() && !mustBeCreated() ? Remarks.NONE : to.check(source, columns);
  }

  public boolean awaitsDdl() {
    return columns.isEmpty();
  }

  public boolean mustBeCreated() {
    return awaitsDdl() && requireNonNull(ddl).isNew();
  }

  /** The same once its table exists, and has the columns that it is to get. */
  public TableCopy created() {
    if (!awaitsDdl()) {
      return this;
    }
    to.create(requireNonNull(ddl));
    TableCopy copy = paired(from, to, from.describe(to.columns()), ddl);
    if (!ddl.isNew()) {
      copy.check().enforce();
    }
    return copy;
  }

  /**
   * Creates the tables of some copies, each after those that it inherits from, and returns them in
   * the same order.
   */
  public static List<TableCopy> created(List<TableCopy> copies, UnaryOperator<TableCopy> step) {
    Map<String, TableCopy> byName =
        copies.stream().collect(toMap(copy -> copy.from.name(), copy -> copy));
    ToIntFunction<TableCopy> ancestors =
        copy ->
            Reach.from(
                    Set.of(copy.from.name()),
                    name ->
                        Stream.ofNullable(byName.get(name))
                            .flatMap(each -> Stream.ofNullable(each.ddl))
                            .flatMap(ddl -> ddl.heirOf().stream()))
                .size();
    Failure.forEach(
            copies.stream().sorted(Comparator.comparingInt(ancestors)).toList(),
            TableCopy::name,
            step)
        .forEach(copy -> byName.put(copy.from.name(), copy));
    return copies.stream().map(copy -> requireNonNull(byName.get(copy.from.name()))).toList();
  }

  /** The indexes of its parents among some full names. */
  List<Integer> parentsAmong(List<String> names) {
    return target.parents().stream()
        .map(names::indexOf)
        .filter(index -> index >= 0)
        .sorted()
        .toList();
  }

  /** The zones that its values depend on, if any do. */
  String zones(ValueRules rules) {
    return columns.stream().anyMatch(ColumnPair::crossesZones)
        ? rules.sourceZone().normalized() + " " + rules.destinationZone().normalized()
        : "";
  }

  public Optional<ColumnPair> pairOf(@Nullable String name) {
    return columns.stream().filter(pair -> pair.source().name().equals(name)).findFirst();
  }
}
