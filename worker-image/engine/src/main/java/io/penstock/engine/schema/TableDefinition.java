package io.penstock.engine.schema;

import static java.util.Objects.requireNonNull;

import io.penstock.engine.value.Column;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a source table has besides its rows. Columns have their names in the source. Each piece has
 * its product's own SQL, for a copy within that product, and its meaning, for any other.
 *
 * @param product such as postgres, mysql or mariadb; empty for files
 * @param version that product's major version
 * @param names the name under which each column is copied, if it is
 * @param fixed the columns that a mask gives one value, as they are to be created
 * @param traits what only its own product has
 * @param objects the types, sequences and functions that its SQL names
 * @param leftOut what the source has and this does not say
 */
public record TableDefinition(
    String product,
    int version,
    Name name,
    Map<String, String> names,
    Map<String, Column> fixed,
    Map<String, Declared> declared,
    List<Index> indexes,
    List<Check> checks,
    List<ForeignKey> foreignKeys,
    String comment,
    List<Trait> traits,
    Map<Name, Dependency> objects,
    List<Omission> leftOut) {
  public static final TableDefinition NONE =
      new TableDefinition(
          "",
          0,
          new Name("", ""),
          Map.of(),
          Map.of(),
          Map.of(),
          List.of(),
          List.of(),
          List.of(),
          "",
          List.of(),
          Map.of(),
          List.of());

  /** That of a table, or of any other object of a schema. */
  public record Name(String schema, String name) {
    @Override
    public String toString() {
      return schema + "." + name;
    }
  }

  public record Formula(String sql, Expression meaning) {}

  /**
   * One column.
   *
   * @param type empty where an expression replaces its values
   * @param collation empty for a type without one
   * @param exact whether two of its texts are equal only if all their characters are
   * @param sql its own product's definition of it, after its name
   * @param initial its default
   * @param formula null unless it is generated
   * @param stamped whether each update of its row sets it to the time
   * @param inherited whether it has it only from a parent table
   */
  public record Declared(
      String type,
      String collation,
      boolean exact,
      String sql,
      @Nullable Formula initial,
      @Nullable Formula formula,
      @Nullable Counter counter,
      boolean stamped,
      boolean inherited,
      String comment) {}

  /**
   * What numbers a column.
   *
   * @param next null if the login may not see it
   * @param identity the clause that makes it an identity column in its own product, if it is one
   */
  public record Counter(@Nullable BigInteger next, String identity) {}

  /**
   * A key or index.
   *
   * @param on the table, or one of its partitions
   * @param method empty for one that finds equal values, and otherwise like FULLTEXT
   * @param caveat what else no other product keeps of it, if anything
   * @param constraint whether its SQL is that of a constraint
   */
  public record Index(
      Name on,
      String name,
      Index.Kind kind,
      String method,
      List<Part> parts,
      @Nullable Expression filter,
      String caveat,
      boolean constraint,
      String sql) {
    public enum Kind {
      PRIMARY,
      UNIQUE,
      PLAIN
    }

    /** With a {@code prefix} above 0, only so many characters or bytes of the value count. */
    public record Part(Expression value, int prefix, boolean descending) {}

    /** Its kind, as an omission names it. */
    public String inWords() {
      return kind == Index.Kind.PLAIN ? "indexes" : "unique indexes";
    }

    /** None unless all its parts are columns. */
    public List<String> columns() {
      return parts.stream().allMatch(part -> part.value instanceof Expression.Reference)
          ? parts.stream().map(part -> ((Expression.Reference) part.value).column()).toList()
          : List.of();
    }

    /** Whether it holds the whole values of some columns, for all rows. */
    public boolean isPlain() {
      return method.isEmpty()
          && filter == null
          && !columns().isEmpty()
          && parts.stream().allMatch(part -> part.prefix == 0);
    }
  }

  /**
   * It is {@code implied} if it comes with a column's type, or from a parent table, wherever those
   * are kept.
   */
  public record Check(Name on, String name, Formula condition, boolean valid, Implied implied) {
    public enum Implied {
      NO,
      BY_TYPE,
      BY_PARENT
    }
  }

  /**
   * A foreign key.
   *
   * @param clauses what follows the parent's columns in its own product
   * @param portable whether every product has those
   * @param copied the parent as the job copies it; null until that is known
   */
  public record ForeignKey(
      Name on,
      String name,
      List<String> columns,
      Name parent,
      List<String> parentColumns,
      String clauses,
      boolean portable,
      boolean valid,
      @Nullable Parent copied) {}

  /**
   * A table under the job's name for it, with some columns as they are copied. They are {@code
   * unique} if they are one of its keys.
   */
  public record Parent(String table, List<Column> columns, boolean unique) {}

  /** A clause or statement. {@code kind} names it in an omission. */
  public record Trait(Place place, String kind, String sql) {
    public enum Place {
      /** Between CREATE and TABLE. */
      PREFIX,
      /** The full name of a table that it inherits from. */
      PARENT,
      /** The job's name for that table, where it is copied as it stands. */
      COPIED_PARENT,
      PARTITIONING,
      /** The statement that creates a partition. Its own parent's comes before it. */
      PARTITION,
      OPTIONS,
      AFTER_LOAD
    }
  }

  /**
   * An object that the destination must have.
   *
   * @param digest equal for two functions that are written alike
   * @param extension the one that it belongs to, if any
   * @param create none if it cannot be made
   * @param owner the column whose own sequence it is, if any
   */
  public record Dependency(
      Dependency.Kind kind, String digest, String extension, List<String> create, String owner) {
    public enum Kind {
      TYPE,
      SEQUENCE,
      COLLATION,
      OTHER
    }
  }

  /** Under the names that its columns are copied with; none unless they all are. */
  public List<String> primaryKey() {
    return indexes.stream()
        .filter(
            index ->
                index.kind == Index.Kind.PRIMARY
                    && index.on.equals(name)
                    && names.keySet().containsAll(index.columns()))
        .findFirst()
        .map(
            index ->
                index.columns().stream().map(column -> requireNonNull(names.get(column))).toList())
        .orElse(List.of());
  }

  public List<Trait> traits(Trait.Place place) {
    return traits.stream().filter(trait -> trait.place == place).toList();
  }

  /** That of one of its pieces. */
  public Omission omission(String kind, String piece) {
    return new Omission(kind, piece.isEmpty() ? name.name : name.name + "." + piece);
  }
}
