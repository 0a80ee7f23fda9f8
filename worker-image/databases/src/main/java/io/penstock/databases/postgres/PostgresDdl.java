package io.penstock.databases.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.penstock.databases.ddl.Lexer;
import io.penstock.databases.ddl.TableDesign;
import io.penstock.databases.dialect.ColumnInfo;
import io.penstock.databases.dialect.NewDefinition;
import io.penstock.databases.dialect.Syntax;
import io.penstock.databases.dialect.TableName;
import io.penstock.databases.session.Session;
import io.penstock.engine.Failure;
import io.penstock.engine.schema.Expression;
import io.penstock.engine.schema.TableDdl;
import io.penstock.engine.schema.TableDdl.Stage;
import io.penstock.engine.schema.TableDefinition.Check;
import io.penstock.engine.schema.TableDefinition.Counter;
import io.penstock.engine.schema.TableDefinition.Declared;
import io.penstock.engine.schema.TableDefinition.ForeignKey;
import io.penstock.engine.schema.TableDefinition.Formula;
import io.penstock.engine.schema.TableDefinition.Index;
import io.penstock.engine.schema.TableDefinition.Name;
import io.penstock.engine.schema.TableDefinition.Trait;
import io.penstock.engine.value.Column;
import io.penstock.engine.value.ValueType;
import java.math.BigInteger;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Designs a PostgreSQL table. */
final class PostgresDdl extends TableDesign {

  private static final int FIRST_WITH_VIRTUAL_COLUMNS = 18;

  private final boolean ownProduct;
  private final int version;
  private final PostgresPlacement objects;
  private final List<String> afterCreation = new ArrayList<>();
  private final Map<Name, TableName> relations = new HashMap<>();
  private boolean partitioned;

  PostgresDdl(Session session, Syntax syntax, NewDefinition table) throws SQLException {
    super(syntax, table);
    this.ownProduct = source.product().equals(PostgresCatalog.PRODUCT);
    this.version = session.call(connection -> connection.getMetaData().getDatabaseMajorVersion());
    this.objects = new PostgresPlacement(session, syntax, table, shared);
    relations.put(source.name(), table.name());
  }

  TableDdl ddl() {
    checkNames();
    List<String> parents = parents();
    String partitioning = partitioning();
    List<String> lines = new ArrayList<>();
    table.columns().forEach(column -> column(column, !parents.isEmpty()).ifPresent(lines::add));
    source.indexes().forEach(index -> index(index).ifPresent(lines::add));
    if (!table.conflictKey().isEmpty()
        && source.indexes().stream().noneMatch(table::isConflictKey)) {
      lines.add("UNIQUE (" + syntax.quoteAll(table.conflictKey()) + ")");
    }
    source.checks().forEach(check -> check(check, !parents.isEmpty()).ifPresent(lines::add));
    source.foreignKeys().forEach(this::foreignKey);
    stampUpdates();
    for (Trait trait : source.traits(Trait.Place.AFTER_LOAD)) {
      own(trait.sql())
          .ifPresentOrElse(
              sql -> attempt(Stage.CONSTRAINTS, "", sql, trait.kind(), ""),
              () -> omit(trait.kind(), ""));
    }

    List<String> create = new ArrayList<>();
    create.add(
        "CREATE "
            + clause(Trait.Place.PREFIX)
            + table.body(syntax, lines)
            + (parents.isEmpty()
                ? ""
                : parents.stream()
                    .map(parent -> syntax.quote(table.relatives().apply(parent).name()))
                    .collect(joining(", ", " INHERITS (", ")")))
            + partitioning
            + clause(Trait.Place.OPTIONS));
    create.addAll(afterCreation);
    create.addAll(objects.ownerships());
    if (hasSteps()) {
      create.add(comment(NewDefinition.UNFINISHED));
      require(Stage.LAST, "", comment(source.comment()));
    } else if (!source.comment().isEmpty()) {
      create.add(comment(source.comment()));
    }
    return result(create, parents);
  }

  /** The statements that add some columns, and give others new types. */
  TableDdl alteration(List<Column> added, Map<ColumnInfo, Column> retyped) {
    List<String> changes =
        new ArrayList<>(
            added.stream()
                .map(column -> alter("ADD " + syntax.quote(column.name()) + " " + typeOf(column)))
                .toList());
    retyped.forEach(
        (old, column) -> {
          String name = syntax.quote(old.name());
          if (old.type() instanceof ValueType.Choice
              && column.type() instanceof ValueType.Choice choice) {
            choice
                .labels()
                .forEach(
                    label ->
                        changes.add(
                            "ALTER TYPE "
                                + old.column().declaredType()
                                + " ADD VALUE IF NOT EXISTS "
                                + syntax.textLiteral(label)));
          } else {
            changes.add(
                alter(
                    "ALTER "
                        + name
                        + " TYPE "
                        + typeOf(column)
                        + (old.type().getClass() == column.type().getClass()
                            ? ""
                            : " USING " + name + "::" + typeOf(column))));
          }
        });
    return TableDdl.altering(table.name().toString(), shared, changes);
  }

  @Override
  protected boolean keepsItsType(Column column) {
    return !table.isRetyped(column)
        && table.declared(column).filter(declared -> objects.hasAllOf(declared.type())).isPresent();
  }

  @Override
  public boolean comparesAlike(Column column) {
    return table.declared(column).filter(Declared::exact).isPresent();
  }

  @Override
  public String concat(List<String> texts) {
    return "(" + String.join(" || ", texts) + ")";
  }

  @Override
  public String widened(String integer) {
    return integer + "::bigint";
  }

  @Override
  public String now(ValueType.Timestamp type) {
    return "CURRENT_TIMESTAMP";
  }

  @Override
  public Optional<String> instant(String utc) {
    return Optional.of(syntax.textLiteral(utc + "+00"));
  }

  @Override
  public Optional<String> newUuid() {
    return Optional.of("gen_random_uuid()").filter(function -> version >= 13);
  }

  private Optional<String> own(String sql) {
    return ownProduct && !sql.isEmpty() && objects.hasAllOf(sql)
        ? renamed(sql, Lexer.STANDARD, objects::quoted)
        : Optional.empty();
  }

  /** An older server may lack a function, so what can wait for the load then does. */
  private boolean isOlder() {
    return ownProduct && version < source.version();
  }

  private void checkNames() {
    Stream.concat(Stream.of(table.name().name()), table.columns().stream().map(Column::name))
        .filter(name -> name.getBytes(UTF_8).length > PostgresPlacement.LONGEST_NAME_BYTES)
        .findFirst()
        .ifPresent(
            name -> {
              throw Failure.mismatch(
                  "PostgreSQL would cut the name \""
                      + name
                      + "\" to 63 bytes; give it a shorter one in destination.table, an override or"
                      + " spec.columns");
            });
  }

  /** A parent that was there before may have other columns. */
  private List<String> parents() {
    List<String> parents =
        source.traits(Trait.Place.COPIED_PARENT).stream().map(Trait::sql).toList();
    if (!source.traits(Trait.Place.PARENT).isEmpty()
        || !(parents.isEmpty()
            || (ownProduct
                && parents.stream().allMatch(parent -> table.relatives().apply(parent).ours())))) {
      omit("inheritance", "");
      return List.of();
    }
    return parents;
  }

  /**
   * A job that recurs gets a default partition, for the rows of those that the source adds later.
   */
  private String partitioning() {
    List<Trait> partitions = source.traits(Trait.Place.PARTITION);
    Function<Trait, Name> nameOf = partition -> Lexer.STANDARD.objectsIn(partition.sql()).get(0);
    Optional<Trait> whole = source.traits(Trait.Place.PARTITIONING).stream().findFirst();
    Optional<String> clause =
        whole
            .flatMap(trait -> own(trait.sql()))
            .filter(
                sql ->
                    table.conflictKey().isEmpty()
                        || source.indexes().stream().anyMatch(table::isConflictKey))
            .filter(
                sql ->
                    partitions.stream()
                        .allMatch(
                            partition ->
                                renamed(partition.sql(), Lexer.STANDARD, name -> null).isPresent()
                                    && objects.makeSchemaFor(nameOf.apply(partition))));
    if (clause.isEmpty()) {
      whole.ifPresent(trait -> omit(trait.kind(), ""));
      return "";
    }
    partitioned = true;
    for (Trait partition : partitions) {
      relations.put(nameOf.apply(partition), objects.name(nameOf.apply(partition), true));
      afterCreation.add(own(partition.sql()).orElseThrow());
    }
    if (table.load().recurs()
        && !clause.get().startsWith(" PARTITION BY HASH")
        && partitions.stream()
            .noneMatch(
                partition ->
                    Lexer.STANDARD.objectsIn(partition.sql()).get(1).equals(source.name())
                        && !partition.sql().contains(" FOR VALUES "))) {
      afterCreation.add(
          "CREATE TABLE "
              + syntax.quote(objects.name(new Name(source.name().schema(), "default"), false))
              + " PARTITION OF "
              + quotedName
              + " DEFAULT");
    }
    return clause.get();
  }

  private String clause(Trait.Place place) {
    return source.traits(place).stream()
        .filter(trait -> ownProduct)
        .map(Trait::sql)
        .collect(joining());
  }

  private String typeOf(Column column) {
    return table
        .chosenType(column)
        .or(
            () ->
                table
                    .declared(column)
                    .flatMap(
                        declared ->
                            ownProduct && keepsItsType(column) && !declared.type().isEmpty()
                                ? Optional.of(
                                    Lexer.STANDARD.rename(
                                        declared.type(), name -> null, objects::quoted))
                                : Optional.empty()))
        .orElseGet(() -> PostgresColumnTypes.typeFor(column));
  }

  /** A column that comes from a parent has no line of its own. */
  private Optional<String> column(Column column, boolean inherits) {
    String name = syntax.quote(column.name());
    String type = typeOf(column);
    Declared declared = table.declared(column).orElse(null);
    if (declared == null) {
      return Optional.of(name + " " + type + (table.isRequired(column) ? " NOT NULL" : ""));
    }
    if (ownProduct && !keepsItsType(column) && !table.isRetyped(column)) {
      omit("types that the destination lacks", column.name());
    }
    if (!declared.comment().isEmpty()) {
      afterCreation.add(
          "COMMENT ON COLUMN "
              + quotedName
              + "."
              + name
              + " IS "
              + syntax.textLiteral(declared.comment()));
    }
    keepLabels(column);
    String required = isRequired(column, declared) ? " NOT NULL" : "";
    String filling =
        declared.formula() != null
            ? formula(column, declared.formula())
            : declared.counter() != null
                ? numbering(column, type, declared, declared.counter())
                : initial(column, declared);
    if (inherits && declared.inherited()) {
      Stream.of(required, filling)
          .filter(trait -> trait.matches("(?s) (NOT NULL|DEFAULT ).*"))
          .forEach(trait -> afterCreation.add(alter("ALTER " + name + " SET" + trait)));
      return Optional.empty();
    }
    return Optional.of(name + " " + type + collation(column, declared) + required + filling);
  }

  private String collation(Column column, Declared declared) {
    if (declared.collation().endsWith("_ci") && !ownProduct && table.isUnique(column)) {
      omit("letter case being ignored in keys", column.name());
    }
    return !ownProduct || declared.sql().isEmpty()
        ? ""
        : own(declared.sql())
            .filter(sql -> keepsItsType(column))
            .or(() -> omit("collations", column.name()))
            .orElse("");
  }

  /**
   * Where zero dates become NULL, a column gets its NOT NULL only if none has come or is to be
   * expected.
   */
  private boolean isRequired(Column column, Declared declared) {
    boolean mayBeZero =
        table.load().rules().zeroDatesToNull()
            && !ownProduct
            && (column.type() instanceof ValueType.Date
                || column.type() instanceof ValueType.Timestamp);
    if (!mayBeZero || column.nullable() || table.primaryKey().contains(column.name())) {
      return table.isRequired(column);
    }
    String kind = "NOT NULL where zero dates become NULL";
    if (table.load().recurs() || hasAZeroDefault(declared)) {
      omit(kind, column.name());
    } else {
      attempt(
          Stage.CONSTRAINTS,
          "",
          alter("ALTER " + syntax.quote(column.name()) + " SET NOT NULL"),
          kind,
          column.name());
    }
    return false;
  }

  private static boolean hasAZeroDefault(Declared declared) {
    return declared.initial() != null && declared.initial().sql().startsWith("'0000-00-00");
  }

  private String formula(Column column, Formula formula) {
    Optional<String> sql =
        own(formula.sql())
            .map(
                text ->
                    version < FIRST_WITH_VIRTUAL_COLUMNS
                        ? text.replaceFirst("VIRTUAL$", "STORED")
                        : text)
            .or(
                () ->
                    Optional.of(formula.meaning())
                        .filter(
                            meaning ->
                                meaning
                                    .columns()
                                    .allMatch(
                                        name ->
                                            requireNonNull(source.declared().get(name)).formula()
                                                == null))
                        .flatMap(meaning -> translator().valueOf(column, meaning))
                        .map(text -> "(" + text + ") STORED"))
            .or(() -> omit("formulas, whose values are copied", column.name()));
    sql.ifPresent(text -> generated.add(column.name()));
    return sql.map(text -> " GENERATED ALWAYS AS " + text).orElse("");
  }

  private String initial(Column column, Declared declared) {
    Formula initial = declared.initial();
    boolean keepsType = ownProduct && keepsItsType(column);
    if (initial == null
        || (keepsType && initial.sql().isEmpty())
        || (hasAZeroDefault(declared) && table.load().rules().zeroDatesToNull())) {
      return "";
    }
    Optional<String> sql =
        own(initial.sql()).filter(text -> keepsType).or(() -> translatedDefault(column, initial));
    if (sql.isPresent() && isOlder() && !(initial.meaning() instanceof Expression.Literal)) {
      attempt(
          Stage.CONSTRAINTS,
          "",
          alter("ALTER " + syntax.quote(column.name()) + " SET DEFAULT " + sql.get()),
          "defaults",
          column.name());
      return "";
    }
    return sql.map(text -> " DEFAULT " + text).orElse("");
  }

  /**
   * A job that updates rows must be able to set an identity column, unless that is the key by which
   * it finds them.
   */
  private String numbering(Column column, String type, Declared declared, Counter counter) {
    if (counter.next() == null) {
      omit("counters that the login may not read", column.name());
    }
    boolean keepsType = ownProduct && keepsItsType(column);
    Optional<String> serial =
        Optional.ofNullable(declared.initial())
            .filter(initial -> keepsType)
            .flatMap(initial -> own(initial.sql()));
    if (serial.isPresent()) {
      return " DEFAULT " + serial.get();
    }
    String name = syntax.quote(column.name());
    String identity =
        keepsType && !counter.identity().isEmpty()
            ? counter.identity()
            : PostgresColumnTypes.isInteger(type) && table.isRequired(column)
                ? " GENERATED BY DEFAULT AS IDENTITY"
                : "";
    boolean findsRows =
        (table.conflictKey().isEmpty() ? table.primaryKey() : table.conflictKey())
            .contains(column.name());
    if (identity.contains(" ALWAYS ")
        && (table.load().streams() || (table.load().updates() && !findsRows))) {
      omit("GENERATED ALWAYS where the job must update the column", column.name());
      identity = identity.replace(" ALWAYS ", " BY DEFAULT ");
    }
    if (identity.isEmpty()) {
      String sequence =
          syntax.quote(
              objects.name(new Name(source.name().schema(), column.name() + "_seq"), false));
      afterCreation.add("CREATE SEQUENCE " + sequence + " OWNED BY " + quotedName + "." + name);
      afterCreation.add(
          alter("ALTER " + name + " SET DEFAULT nextval(" + syntax.textLiteral(sequence) + ")"));
    }
    if (counter.next() != null
        && counter.next().bitLength() < Long.SIZE
        && (keepsType || counter.next().compareTo(BigInteger.ONE) > 0)) {
      afterCreation.add(
          "SELECT setval(pg_get_serial_sequence("
              + syntax.textLiteral(quotedName)
              + ", "
              + syntax.textLiteral(column.name())
              + "), "
              + counter.next()
              + ", false)");
    }
    return identity;
  }

  /** An ENUM becomes text, which takes any label that its source gains while a job recurs. */
  private void keepLabels(Column column) {
    if (!ownProduct
        && !table.isRetyped(column)
        && column.type() instanceof ValueType.Choice choice
        && !choice.many()
        && !choice.labels().isEmpty()) {
      if (table.load().recurs()
          || choice.mayHaveLostLabels()
          || choice.labels().stream().anyMatch(label -> label.contains("\0"))) {
        omit("the limits of enums", column.name());
      } else {
        constrain(
            source.name(),
            constraintName(column.name() + "_check"),
            "CHECK ("
                + syntax.quote(column.name())
                + " IN ("
                + choice.labels().stream().map(syntax::textLiteral).collect(joining(", "))
                + "))",
            true,
            "the limits of enums",
            column.name());
      }
    }
  }

  /** Returns its line, if the load needs it. */
  private Optional<String> index(Index index) {
    boolean primary = index.kind() == Index.Kind.PRIMARY && index.on().equals(source.name());
    boolean needed = (primary && !table.load().defersKey()) || table.isConflictKey(index);
    TableName on = relations.get(index.on());
    // The load finds rows only by a key that is checked at once.
    Optional<String> own =
        own(index.sql())
            .filter(sql -> !(needed && table.load().updates() && sql.contains(" DEFERRABLE")));
    Optional<String> sql =
        own.or(() -> new IndexTranslator(syntax, table, translator()).translate(index));
    if (on == null || sql.isEmpty()) {
      return omit(index.inWords(), index.name());
    }
    if (own.isEmpty() && !index.caveat().isEmpty()) {
      omit(index.caveat(), index.name());
    }
    TableName name =
        objects.name(
            new Name(index.on().schema(), primary && !ownProduct ? "pkey" : index.name()),
            ownProduct);
    boolean constraint = own.isPresent() ? index.constraint() : index.kind() == Index.Kind.PRIMARY;
    String line = "CONSTRAINT " + syntax.quote(name.name()) + " " + sql.get();
    String statement =
        constraint
            ? "ALTER TABLE " + syntax.quote(on) + " ADD " + line
            : "CREATE "
                + (index.kind() == Index.Kind.UNIQUE ? "UNIQUE " : "")
                + "INDEX "
                + syntax.quote(name.name())
                + " ON "
                + syntax.quote(on)
                + " "
                + sql.get();
    if (needed && constraint) {
      return Optional.of(line);
    }
    if (needed) {
      afterCreation.add(statement);
    } else if (primary) {
      require(Stage.KEYS, name.name(), statement);
    } else {
      attempt(Stage.INDEXES, name.name(), statement, index.inWords(), index.name());
    }
    return Optional.empty();
  }

  /** Returns its line, if it is there from the start. */
  private Optional<String> check(Check check, boolean inherits) {
    boolean byType = check.implied() == Check.Implied.BY_TYPE && ownProduct;
    if (byType && !check.valid()) {
      return omit("checks", check.name());
    }
    if ((check.implied() == Check.Implied.BY_PARENT && inherits)
        || (byType
            && check
                .condition()
                .meaning()
                .columns()
                .allMatch(name -> table.copyOf(name).filter(this::keepsItsType).isPresent()))) {
      return Optional.empty();
    }
    Optional<String> sql =
        own(check.condition().sql())
            .filter(text -> !byType)
            .or(
                () ->
                    translator()
                        .condition(check.condition().meaning())
                        .map(text -> "(" + text + ")"));
    if (sql.isEmpty() || !relations.containsKey(check.on())) {
      return omit("checks", check.name());
    }
    String name = constraintName(check.name());
    if (check.valid() && check.on().equals(source.name()) && !isOlder()) {
      return Optional.of("CONSTRAINT " + syntax.quote(name) + " CHECK " + sql.get());
    }
    constrain(check.on(), name, "CHECK " + sql.get(), check.valid(), "checks", check.name());
    return Optional.empty();
  }

  private void foreignKey(ForeignKey key) {
    if (relations.containsKey(key.on())) {
      foreignKey(key, ownProduct)
          .ifPresent(
              sql ->
                  constrain(
                      key.on(),
                      constraintName(key.name()),
                      sql,
                      key.valid(),
                      "foreign keys",
                      key.name()));
    } else {
      omit("foreign keys", key.name());
    }
  }

  /**
   * A constraint holds for new rows even if old ones break it. A partitioned table's foreign key
   * cannot be added unchecked.
   */
  private void constrain(
      Name on, String name, String sql, boolean valid, String kind, String piece) {
    TableName relation = requireNonNull(relations.get(on));
    String start = "ALTER TABLE " + syntax.quote(relation);
    boolean atOnce = partitioned && valid;
    attempt(
        Stage.CONSTRAINTS,
        (on.equals(source.name()) ? "" : relation.name() + ".") + name,
        start + " ADD CONSTRAINT " + syntax.quote(name) + " " + sql + (atOnce ? "" : " NOT VALID"),
        kind,
        piece);
    if (valid && !atOnce) {
      attempt(
          Stage.VALIDATION,
          "",
          start + " VALIDATE CONSTRAINT " + syntax.quote(name),
          BROKEN,
          piece);
    }
  }

  private String constraintName(String own) {
    return ownProduct
        ? table.spell(own)
        : table.nameFor(own, false, name -> false, PostgresPlacement.LONGEST_NAME_BYTES);
  }

  private void stampUpdates() {
    List<String> stamped =
        table.columns().stream()
            .filter(column -> table.declared(column).filter(Declared::stamped).isPresent())
            .map(Column::name)
            .toList();
    OnUpdateTriggers triggers = new OnUpdateTriggers(syntax, table.name(), generated);
    for (int number = 0; number < stamped.size(); number++) {
      attempt(
          Stage.CONSTRAINTS,
          "",
          triggers.stamping(stamped.get(number), number),
          "ON UPDATE",
          stamped.get(number));
    }
  }

  private String alter(String change) {
    return "ALTER TABLE " + quotedName + " " + change;
  }

  private String comment(String text) {
    return "COMMENT ON TABLE "
        + quotedName
        + " IS "
        + (text.isEmpty() ? "NULL" : syntax.textLiteral(text));
  }
}
