package io.penstock.databases.read;

import static java.util.Objects.requireNonNull;

import io.penstock.engine.schema.Omission;
import io.penstock.engine.schema.TableDefinition;
import io.penstock.engine.schema.TableDefinition.Check;
import io.penstock.engine.schema.TableDefinition.Declared;
import io.penstock.engine.schema.TableDefinition.ForeignKey;
import io.penstock.engine.schema.TableDefinition.Index;
import io.penstock.engine.schema.TableDefinition.Name;
import io.penstock.engine.schema.TableDefinition.Parent;
import io.penstock.engine.schema.TableDefinition.Trait;
import io.penstock.engine.value.Column;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * Says what of a source table's definition holds for the rows and columns that a job copies.
 *
 * @param sharded whether it is the first of several shards, whose own constraints need not hold
 *     among them all
 */
record Definitions(Part part, boolean sharded, Function<Name, Optional<SqlSourceTable>> relatives) {
  TableDefinition asCopied() {
    TableDefinition own = part.definition();
    if (own.equals(TableDefinition.NONE)) {
      return own;
    }
    Set<String> masked = part.query().masked();
    Map<String, Column> fixed = part.query().fixed();
    List<Omission> leftOut = new ArrayList<>(own.leftOut());
    masked.stream()
        .filter(name -> !fixed.containsKey(name))
        .forEach(
            name ->
                leftOut.add(
                    own.omission(
                        "the types and NOT NULL of columns that an expression masks", name)));
    Map<String, Declared> declared = new HashMap<>(own.declared());
    declared.replaceAll(
        (name, column) ->
            !masked.contains(name)
                ? column
                : new Declared(
                    fixed.containsKey(name) ? column.type() : "",
                    column.collation(),
                    column.exact(),
                    fixed.containsKey(name) && column.formula() == null ? column.sql() : "",
                    column.initial(),
                    null,
                    column.counter(),
                    column.stamped(),
                    false,
                    column.comment()));

    List<Check> checks = new ArrayList<>();
    for (Check check : own.checks()) {
      if (sharded
          || Masks.mentions(check.condition().sql(), masked)
          || check.condition().meaning().columns().anyMatch(masked::contains)) {
        leftOut.add(
            own.omission(sharded ? "checks of shards" : "checks of masked columns", check.name()));
      } else {
        checks.add(check);
      }
    }
    List<Trait> traits = own.traits().stream().map(this::withItsParent).toList();
    if (sharded
        || own.traits(Trait.Place.PARTITIONING).stream()
            .anyMatch(trait -> Masks.mentions(trait.sql(), masked))) {
      own.traits(Trait.Place.PARTITIONING)
          .forEach(trait -> leftOut.add(own.omission(trait.kind(), "")));
      traits = own.traits(Trait.Place.OPTIONS);
    }
    return new TableDefinition(
        own.product(),
        own.version(),
        own.name(),
        names(part),
        fixed,
        declared,
        own.indexes().stream().map(index -> amongShards(index, own, leftOut)).toList(),
        checks,
        own.foreignKeys().stream()
            .map(
                key ->
                    new ForeignKey(
                        key.on(),
                        key.name(),
                        key.columns(),
                        key.parent(),
                        key.parentColumns(),
                        key.clauses(),
                        key.portable(),
                        key.valid(),
                        parentOf(key).orElse(null)))
            .toList(),
        own.comment(),
        traits,
        own.objects(),
        leftOut);
  }

  /** A masked column stands for its source's, as long as its values are of that kind. */
  private static Map<String, String> names(Part part) {
    SourceQuery query = part.query();
    Map<String, String> names = new HashMap<>(query.origins());
    query.masked().stream()
        .filter(
            name ->
                query.fixed().containsKey(name)
                    || requireNonNull(query.columnsByName().get(name)).type().getClass()
                        == query.table().column(name).type().getClass())
        .forEach(name -> names.put(name, name));
    return names;
  }

  private Index amongShards(Index index, TableDefinition own, List<Omission> leftOut) {
    if (!sharded || index.kind() != Index.Kind.UNIQUE) {
      return index;
    }
    leftOut.add(own.omission("uniqueness that held only within a shard", index.name()));
    return new Index(
        index.on(),
        index.name(),
        Index.Kind.PLAIN,
        index.method(),
        index.parts(),
        index.filter(),
        "",
        false,
        "");
  }

  private Optional<Parent> parentOf(ForeignKey key) {
    return relatives
        .apply(key.parent())
        .filter(parent -> !parent.parts().get(0).query().isFiltered())
        .flatMap(
            parent -> {
              SourceQuery query = parent.parts().get(0).query();
              Map<String, String> names = names(parent.parts().get(0));
              return Optional.of(key.parentColumns())
                  .filter(names.keySet()::containsAll)
                  .map(
                      columns ->
                          new Parent(
                              parent.name(),
                              columns.stream()
                                  .map(
                                      name ->
                                          requireNonNull(
                                              query.columnsByName().get(names.get(name))))
                                  .toList(),
                              query.table().indexes().stream()
                                  .anyMatch(
                                      index ->
                                          index.unique()
                                              && Set.copyOf(index.columns())
                                                  .equals(Set.copyOf(columns)))));
            });
  }

  private Trait withItsParent(Trait trait) {
    if (trait.place() != Trait.Place.PARENT || !part.selection().changed().isEmpty()) {
      return trait;
    }
    String[] name = trait.sql().split("\\.", 2);
    return relatives
        .apply(new Name(name[0], name[1]))
        .filter(parent -> parent.parts().get(0).selection().changed().isEmpty())
        .map(parent -> new Trait(Trait.Place.COPIED_PARENT, trait.kind(), parent.name()))
        .orElse(trait);
  }
}
