package io.penstock.databases.ddl;

import io.penstock.databases.dialect.NewDefinition;
import io.penstock.databases.dialect.Syntax;
import io.penstock.engine.schema.Expression;
import io.penstock.engine.schema.Omission;
import io.penstock.engine.schema.TableDdl;
import io.penstock.engine.schema.TableDefinition;
import io.penstock.engine.value.Column;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One product's statements for a new table. Each piece of the source is carried in its own SQL
 * where that applies, or else by its meaning, or else is listed.
 */
public abstract class TableDesign implements Translator.Spelling {
  protected static final String BROKEN = "the validity of constraints that copied rows break";

  protected final Syntax syntax;
  protected final NewDefinition table;
  protected final TableDefinition source;
  protected final String quotedName;
  protected final List<String> shared = new ArrayList<>();
  protected final Set<String> generated = new HashSet<>();
  private final List<TableDdl.Step> steps = new ArrayList<>();
  private final List<Omission> omissions;

  protected TableDesign(Syntax syntax, NewDefinition table) {
    this.syntax = syntax;
    this.table = table;
    this.source = table.definition();
    this.quotedName = syntax.quote(table.name());
    this.omissions = new ArrayList<>(source.leftOut());
  }

  protected final Translator translator() {
    return new Translator(table, syntax, this);
  }

  /** Some of the source's own SQL, if all that it names is copied and keeps its type. */
  protected final Optional<String> renamed(
      String sql, Lexer lexer, Function<TableDefinition.Name, @Nullable String> objects) {
    Map<String, String> renamed = new HashMap<>();
    for (String name : lexer.columnsIn(sql, source.declared().keySet())) {
      Optional<Column> copy = table.copyOf(name).filter(this::keepsItsType);
      if (copy.isEmpty()) {
        return Optional.empty();
      }
      if (!copy.get().name().equals(name)) {
        renamed.put(name, syntax.quote(copy.get().name()));
      }
    }
    return Optional.of(lexer.rename(sql, renamed::get, objects));
  }

  protected abstract boolean keepsItsType(Column column);

  /** A key's clause, from FOREIGN KEY on. One that cannot be had is listed. */
  protected final Optional<String> foreignKey(TableDefinition.ForeignKey key, boolean ownProduct) {
    TableDefinition.Parent parent = key.copied();
    List<String> columns = table.copiesOf(key.columns());
    if (parent == null || columns.isEmpty()) {
      return omit("foreign keys whose columns or parent are not all copied", key.name());
    }
    if (!ownProduct && !(key.portable() && parent.unique() && key.on().equals(source.name()))) {
      return omit("foreign keys", key.name());
    }
    return Optional.of(
        "FOREIGN KEY ("
            + syntax.quoteAll(columns)
            + ") REFERENCES "
            + syntax.quote(table.relatives().apply(parent.table()).name())
            + " ("
            + syntax.quoteAll(
                parent.columns().stream().map(column -> table.spell(column.name())).toList())
            + ")"
            + key.clauses());
  }

  /** The column's default by its meaning, unless it is NULL or cannot be had. */
  protected final Optional<String> translatedDefault(
      Column column, TableDefinition.Formula initial) {
    return initial.meaning().equals(Expression.Literal.NULL)
        ? Optional.empty()
        : Optional.of(initial.meaning())
            .filter(meaning -> meaning.columns().findAny().isEmpty())
            .flatMap(meaning -> translator().valueOf(column, meaning))
            .or(() -> omit("defaults", column.name()));
  }

  protected final <T> Optional<T> omit(String kind, String piece) {
    omissions.add(source.omission(kind, piece));
    return Optional.empty();
  }

  /** Adds a step that the table can do without. */
  protected final void attempt(
      TableDdl.Stage stage, String makes, String sql, String kind, String piece) {
    steps.add(new TableDdl.Step(stage, makes, sql, source.omission(kind, piece)));
  }

  protected final void require(TableDdl.Stage stage, String makes, String sql) {
    steps.add(new TableDdl.Step(stage, makes, sql, null));
  }

  protected final boolean hasSteps() {
    return !steps.isEmpty();
  }

  protected final TableDdl result(List<String> create, List<String> heirOf) {
    return new TableDdl(
        table.name().toString(),
        true,
        shared.stream().distinct().toList(),
        create,
        steps,
        heirOf,
        generated,
        omissions);
  }
}
