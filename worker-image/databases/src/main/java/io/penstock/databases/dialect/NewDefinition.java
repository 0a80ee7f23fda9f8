package io.penstock.databases.dialect;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.penstock.engine.schema.Expression;
import io.penstock.engine.schema.Omission;
import io.penstock.engine.schema.TableDefinition;
import io.penstock.engine.value.Column;
import io.penstock.job.Digests;
import io.penstock.job.ValueRules;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.commons.lang3.Strings;

/**
 * A table to be created. Its columns have the names that they will have.
 *
 * @param conflictKey a unique key besides the primary one that the load itself needs; none if there
 *     is none
 * @param chosenTypes those that the job names, by column
 * @param relatives finds another of the job's tables, by the job's name for it
 */
public record NewDefinition(
    TableName name,
    List<Column> columns,
    TableDefinition definition,
    List<String> conflictKey,
    Map<String, String> chosenTypes,
    boolean lowerCase,
    Load load,
    Function<String, Relative> relatives) {

  /**
   * The comment of a created table until it has its keys and indexes. Whichever run next loads it
   * builds them.
   */
  public static final String UNFINISHED = "Created by Penstock; its indexes follow the load";

  /** It is {@code ours} if it has yet to be created or finished. */
  public record Relative(TableName name, boolean ours) {}

  /**
   * What the job will do with the table.
   *
   * @param defersKey whether no two rows can have the same primary key, and nothing looks for one,
   *     so that it may follow the load
   * @param updates whether it updates rows
   * @param recurs whether it may bring rows that the source does not have yet
   * @param streams whether it follows the source's log
   */
  public record Load(
      boolean defersKey, boolean updates, boolean recurs, boolean streams, ValueRules rules) {
    public boolean keepsTheZone() {
      return rules.sourceZone().normalized().equals(rules.destinationZone().normalized());
    }
  }

  /** The name of a column, table or index as it will be. */
  public String spell(String name) {
    return lowerCase ? name.toLowerCase(Locale.ROOT) : name;
  }

  /** The column that takes a source column's values. */
  public Optional<Column> copyOf(String sourceColumn) {
    return Optional.ofNullable(definition.names().get(sourceColumn))
        .map(this::spell)
        .flatMap(name -> columns.stream().filter(column -> column.name().equals(name)).findFirst());
  }

  /** The names of some source columns' copies; none unless all have one. */
  public List<String> copiesOf(List<String> sourceColumns) {
    List<String> copies =
        sourceColumns.stream().flatMap(name -> copyOf(name).stream()).map(Column::name).toList();
    return copies.size() == sourceColumns.size() ? copies : List.of();
  }

  /** The source column that one is a copy of. */
  public Optional<String> originOf(Column column) {
    return definition.names().entrySet().stream()
        .filter(each -> spell(each.getValue()).equals(column.name()))
        .map(Map.Entry::getKey)
        .findFirst();
  }

  public Optional<TableDefinition.Declared> declared(Column column) {
    return originOf(column).map(definition.declared()::get);
  }

  public Optional<String> chosenType(Column column) {
    return Optional.ofNullable(chosenTypes.get(column.name()));
  }

  public boolean isRetyped(Column column) {
    return chosenTypes.containsKey(column.name());
  }

  public List<String> primaryKey() {
    return definition.primaryKey().stream().map(this::spell).toList();
  }

  public boolean isRequired(Column column) {
    return !column.nullable() || primaryKey().contains(column.name());
  }

  public boolean isUnique(Column column) {
    return conflictKey.contains(column.name())
        || definition.indexes().stream()
            .anyMatch(
                index ->
                    index.kind() != TableDefinition.Index.Kind.PLAIN
                        && copiesOf(index.columns()).contains(column.name()));
  }

  /** Whether an index is the one that the load needs, and so is there from the start. */
  public boolean isConflictKey(TableDefinition.Index index) {
    return index.kind() == TableDefinition.Index.Kind.UNIQUE
        && index.isPlain()
        && index.on().equals(definition.name())
        && !conflictKey.isEmpty()
        && Set.copyOf(copiesOf(index.columns())).equals(Set.copyOf(conflictKey));
  }

  /**
   * The name for one of its indexes, constraints or partitions, among those of all the schema's
   * tables. A name that another table may bring too gets this one's in front.
   *
   * @param uniqueInSource whether no other table of the source's schema can have it
   */
  public String nameFor(
      String own, boolean uniqueInSource, Predicate<String> taken, int longestBytes) {
    String plain = spell(own);
    boolean safe =
        (uniqueInSource && name.name().equalsIgnoreCase(definition.name().name()))
            || Strings.CI.startsWith(plain, name.name() + "_");
    if (safe && !taken.test(plain) && plain.getBytes(UTF_8).length <= longestBytes) {
      return plain;
    }
    String longer =
        name.name() + "_" + Strings.CI.removeStart(plain, definition.name().name() + "_");
    if (longer.getBytes(UTF_8).length <= longestBytes && !taken.test(longer)) {
      return longer;
    }
    String end = "_" + Digests.of(name + "." + own).substring(0, 8);
    while (longer.getBytes(UTF_8).length > longestBytes - end.length()) {
      longer = longer.substring(0, longer.offsetByCodePoints(longer.length(), -1));
    }
    return longer + end;
  }

  /**
   * What a table lacks that has only its columns, their types and the indexes that a test lets
   * pass.
   */
  public List<Omission> allBut(Predicate<TableDefinition.Index> carried) {
    List<Omission> all = new ArrayList<>(definition.leftOut());
    for (Column column : columns) {
      declared(column)
          .ifPresent(
              own -> {
                Map.of(
                        "defaults",
                        own.initial() != null
                            && own.counter() == null
                            && !own.initial().meaning().equals(Expression.Literal.NULL),
                        "formulas",
                        own.formula() != null,
                        "counters",
                        own.counter() != null)
                    .forEach(
                        (kind, has) -> {
                          if (has) {
                            all.add(definition.omission(kind, column.name()));
                          }
                        });
              });
    }
    definition.indexes().stream()
        .filter(carried.negate())
        .forEach(index -> all.add(definition.omission(index.inWords(), index.name())));
    definition.checks().forEach(check -> all.add(definition.omission("checks", check.name())));
    definition
        .foreignKeys()
        .forEach(key -> all.add(definition.omission("foreign keys", key.name())));
    return all;
  }

  /** CREATE TABLE from its name on, up to the end of its column list. */
  public String body(Syntax syntax, List<String> lines) {
    return "TABLE "
        + syntax.quote(name)
        + (lines.isEmpty() ? " ()" : " (\n  " + String.join(",\n  ", lines) + "\n)");
  }
}
