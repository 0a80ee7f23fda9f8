package io.penstock.databases.mysql;

import static java.util.Objects.requireNonNull;

import io.penstock.databases.ddl.Lexer;
import io.penstock.databases.ddl.TableDesign;
import io.penstock.databases.dialect.NewDefinition;
import io.penstock.databases.dialect.Syntax;
import io.penstock.databases.session.Session;
import io.penstock.engine.schema.Expression;
import io.penstock.engine.schema.Expression.Operator;
import io.penstock.engine.schema.TableDdl;
import io.penstock.engine.schema.TableDdl.Stage;
import io.penstock.engine.schema.TableDefinition;
import io.penstock.engine.schema.TableDefinition.Check;
import io.penstock.engine.schema.TableDefinition.Counter;
import io.penstock.engine.schema.TableDefinition.Declared;
import io.penstock.engine.schema.TableDefinition.ForeignKey;
import io.penstock.engine.schema.TableDefinition.Formula;
import io.penstock.engine.schema.TableDefinition.Index;
import io.penstock.engine.schema.TableDefinition.Trait;
import io.penstock.engine.value.Column;
import io.penstock.engine.value.ValueType;
import java.math.BigInteger;
import java.sql.SQLException;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Designs a MySQL or MariaDB table. */
final class MysqlDdl extends TableDesign {
  /** The most exact that MySQL has before 8.0.17. */
  private static final String PADDING_COLLATION = "utf8mb4_bin";

  /**
   * A foreign key often has the name of its index, so among a table's parts it has this in front.
   */
  static final String FOREIGN_KEY = "FOREIGN KEY ";

  private static final int LONGEST_NAME = 64;
  private static final int LONGEST_COLUMN_COMMENT = 1024;
  private static final int LONGEST_TABLE_COMMENT = 2048;

  private final boolean mariaDb;
  private final String exactCollation;
  private final Set<String> collationsHere;
  private final Set<String> constraintsOfOthers;
  private final MysqlColumnTypes types;

  /** Whether the table's lines and options apply here as they stand. */
  private final boolean ownProduct;

  private final boolean keepsExpressions;
  private final @Nullable Column numbered;

  MysqlDdl(Session session, Syntax syntax, NewDefinition table) throws SQLException {
    super(syntax, table);
    this.mariaDb = session.call(Mysql::isMariaDb);
    this.keepsExpressions = session.call(MysqlVersion::of).keepsExpressions();
    this.collationsHere = collations(session);
    // Every other collation takes some distinct texts for equal, if only by trailing spaces.
    this.exactCollation =
        Stream.of(mariaDb ? "utf8mb4_nopad_bin" : "utf8mb4_0900_bin")
            .filter(collationsHere::contains)
            .findFirst()
            .orElse(PADDING_COLLATION);
    this.constraintsOfOthers =
        source.foreignKeys().isEmpty() && source.checks().isEmpty()
            ? Set.of()
            : Set.copyOf(
                session.strings(
                    "SELECT LOWER(CONSTRAINT_NAME) FROM information_schema.TABLE_CONSTRAINTS WHERE"
                        + " TABLE_SCHEMA = ? AND TABLE_NAME <> ? AND CONSTRAINT_TYPE IN ('FOREIGN"
                        + " KEY'"
                        + (mariaDb ? ")" : ", 'CHECK')"),
                    table.name().schema(),
                    table.name().name()));
    this.ownProduct =
        source.product().equals(mariaDb ? Mysql.MARIADB : Mysql.MYSQL)
            && source.traits(Trait.Place.OPTIONS).stream()
                .anyMatch(options -> collationsHere.contains(options.sql().split("[ =]", -1)[2]));
    this.types = new MysqlColumnTypes(syntax, table, mariaDb, this::omit);
    this.numbered =
        table.columns().stream()
            .filter(
                column ->
                    table.declared(column).map(Declared::counter).isPresent()
                        && types.of(column.name()).matches("(?i)\\w*int\\b.*"))
            .min(Comparator.comparing(column -> !table.primaryKey().contains(column.name())))
            .orElse(null);
  }

  TableDdl ddl() {
    if (exactCollation.equals(PADDING_COLLATION) && !ownProduct) {
      omit("keys that differ only in trailing spaces", "");
    }
    Stream.of(table.primaryKey(), table.conflictKey()).forEach(types::fitIntoKey);
    source.foreignKeys().forEach(this::fitColumnsOf);
    List<String> lines =
        new ArrayList<>(
            table.columns().stream()
                .map(column -> syntax.quote(column.name()) + " " + column(column))
                .toList());
    lines.addAll(indexes());
    source.checks().forEach(check -> check(check).ifPresent(lines::add));
    source.foreignKeys().forEach(this::foreignKey);
    source.traits().stream()
        .filter(trait -> !types.fromThisFamily() && trait.kind().matches("inheritance|comments"))
        .forEach(trait -> omit(trait.kind(), ""));

    String comment = syntax.textLiteral(fitted(source.comment(), LONGEST_TABLE_COMMENT, ""));
    Optional<BigInteger> next =
        Optional.ofNullable(numbered)
            .flatMap(table::declared)
            .map(Declared::counter)
            .map(Counter::next)
            .filter(counter -> counter.compareTo(BigInteger.ONE) > 0);
    String create =
        "CREATE "
            + table.body(syntax, lines)
            + " ENGINE=InnoDB"
            + (ownProduct
                ? source.traits(Trait.Place.OPTIONS).get(0).sql()
                : " CHARSET=utf8mb4 COLLATE=" + exactCollation)
            + next.map(counter -> " AUTO_INCREMENT=" + counter).orElse("")
            + (hasSteps()
                ? " COMMENT=" + syntax.textLiteral(NewDefinition.UNFINISHED)
                : source.comment().isEmpty() ? "" : " COMMENT=" + comment)
            + partitioning();
    if (hasSteps()) {
      require(Stage.LAST, "", alter("COMMENT=" + comment));
    }
    return result(List.of(create), List.of());
  }

  String typeOf(Column column) {
    return types.of(column.name());
  }

  @Override
  protected boolean keepsItsType(Column column) {
    return !table.isRetyped(column)
        && table.declared(column).filter(declared -> !declared.type().isEmpty()).isPresent();
  }

  @Override
  public boolean comparesAlike(Column column) {
    return table
        .declared(column)
        .filter(
            declared ->
                keepsCollation(declared)
                    || (declared.exact() && !exactCollation.equals(PADDING_COLLATION)))
        .isPresent();
  }

  @Override
  public String concat(List<String> texts) {
    return "CONCAT(" + String.join(", ", texts) + ")";
  }

  @Override
  public String widened(String integer) {
    return integer;
  }

  /**
   * Another product's instant is kept as a DATETIME in the destination's zone, whatever a session's
   * is.
   */
  @Override
  public String now(ValueType.Timestamp type) {
    return (type.zoned() && !types.fromThisFamily() && keepsUtc()
            ? "(UTC_TIMESTAMP(%s))"
            : "CURRENT_TIMESTAMP(%s)")
        .formatted(Math.min(6, type.precision()));
  }

  @Override
  public Optional<String> instant(String utc) {
    return Optional.of(syntax.textLiteral(utc))
        .filter(literal -> types.fromThisFamily() || keepsUtc());
  }

  @Override
  public Optional<String> newUuid() {
    return Optional.of("(UUID())");
  }

  /**
   * Newer MariaDB lists its UCA 14 collations without the character set that columns name them
   * with.
   */
  private static Set<String> collations(Session session) throws SQLException {
    return Set.copyOf(
        session.strings(
            "SELECT IF(COLLATION_NAME LIKE 'uca%', CONCAT(CHARACTER_SET_NAME, '_', COLLATION_NAME),"
                + " COLLATION_NAME) FROM"
                + " information_schema.COLLATION_CHARACTER_SET_APPLICABILITY"));
  }

  private boolean keepsUtc() {
    return table.load().rules().destinationZone().normalized().equals(ZoneOffset.UTC);
  }

  private boolean keepsCollation(Declared declared) {
    return types.fromThisFamily() && collationsHere.contains(declared.collation());
  }

  private Optional<String> own(String sql) {
    return ownProduct && !sql.isEmpty()
        ? renamed(sql, Lexer.BACKTICKS, name -> null)
        : Optional.empty();
  }

  /** No check or formula may read the column that the server numbers. */
  private Optional<Expression> allowed(Expression meaning) {
    return Optional.of(meaning)
        .filter(
            each ->
                each.columns()
                    .flatMap(name -> table.copyOf(name).stream())
                    .noneMatch(column -> column.equals(numbered)));
  }

  private Optional<String> ownLine(Column column) {
    return table
        .declared(column)
        .filter(
            declared ->
                keepsItsType(column)
                    && types.of(column.name()).equals(declared.type())
                    && (declared.collation().isEmpty() || keepsCollation(declared))
                    && (declared.formula() != null
                        || declared.sql().contains(" NOT NULL") == table.isRequired(column)))
        .flatMap(declared -> own(declared.sql()));
  }

  private String column(Column column) {
    String type = types.of(column.name());
    String required = table.isRequired(column) ? " NOT NULL" : " NULL";
    boolean isText =
        type.matches("(?i)((var)?char|\\w*text|enum|set)\\b.*")
            && !type.matches("(?i).*(collate|character set|charset).*");
    Declared declared = table.declared(column).orElse(null);
    String collation =
        declared != null && keepsCollation(declared)
            ? declared.collation()
            : ownProduct ? exactCollation : "";
    String start = type + (isText && !collation.isEmpty() ? " COLLATE " + collation : "");
    if (declared == null) {
      return start + required;
    }
    Optional<String> line = ownLine(column);
    if (line.isPresent()) {
      Optional.ofNullable(declared.formula()).ifPresent(formula -> generated.add(column.name()));
      return line.get();
    }
    if (isText
        && (types.fromThisFamily()
            ? !declared.collation().isEmpty() && !keepsCollation(declared)
            : !declared.exact()
                && column.type() instanceof ValueType.Text text
                && !text.padded())) {
      omit("collations", column.name());
    }
    String comment =
        declared.comment().isEmpty()
            ? ""
            : " COMMENT "
                + syntax.textLiteral(
                    fitted(declared.comment(), LONGEST_COLUMN_COMMENT, column.name()));
    Optional<String> formula =
        Optional.ofNullable(declared.formula())
            .flatMap(
                own ->
                    allowed(own.meaning())
                        .filter(meaning -> !table.primaryKey().contains(column.name()))
                        .flatMap(meaning -> translator().valueOf(column, meaning))
                        .or(() -> omit("formulas, whose values are copied", column.name())));
    if (formula.isPresent()) {
      generated.add(column.name());
      return start + " GENERATED ALWAYS AS (" + formula.get() + ") STORED" + comment;
    }
    return start
        + (column.equals(numbered) ? " NOT NULL" : required)
        + filling(column, type, declared)
        + comment;
  }

  private String filling(Column column, String type, Declared declared) {
    if (declared.counter() != null) {
      if (!column.equals(numbered) || declared.counter().next() == null) {
        omit(
            column.equals(numbered)
                ? "counters that the login may not read"
                : "the numbering of a second column, or of one that is no integer",
            column.name());
      }
      return column.equals(numbered) ? " AUTO_INCREMENT" : "";
    }
    Formula initial = declared.initial();
    Optional<String> sql =
        initial == null
            ? Optional.empty()
            : types.fromThisFamily() && keepsItsType(column) && initial.sql().startsWith("'")
                ? Optional.of(initial.sql())
                : translatedDefault(column, initial);
    // Only a literal or the time needs no brackets, and in a long type not even those.
    boolean bare =
        sql.filter(
                text ->
                    text.matches("(?s)[-\\d.]+|TRUE|FALSE|B?'.*'|CURRENT_TIMESTAMP.*")
                        && !type.matches("(?i)\\w*(text|blob)|json"))
            .isPresent();
    if (sql.isPresent() && !bare && !keepsExpressions) {
      sql = omit("defaults", column.name());
    }
    return sql.map(text -> " DEFAULT " + (bare ? text : "(" + text + ")")).orElse("")
        + (declared.stamped() && column.type() instanceof ValueType.Timestamp time
            ? " ON UPDATE " + now(time)
            : "");
  }

  private String fitted(String comment, int longest, String piece) {
    if (comment.length() > longest) {
      omit("the ends of long comments", piece);
    }
    return StringUtils.truncate(comment, longest);
  }

  /**
   * Returns the lines of those that the load or the numbering needs. The plain ones are built in
   * one scan.
   */
  private List<String> indexes() {
    List<String> lines = new ArrayList<>();
    Map<String, String> together = new LinkedHashMap<>();
    boolean numberedLeads = numbered == null;
    for (Index index : source.indexes()) {
      String name = table.spell(index.name());
      Optional<String> parts =
          index.on().equals(source.name())
              ? own(index.sql())
                  .filter(sql -> !(index.kind() == Index.Kind.PRIMARY && !index.isPlain()))
                  .or(() -> translated(index))
              : Optional.empty();
      if (parts.isEmpty()) {
        omit(index.inWords(), index.name());
        continue;
      }
      if (!index.caveat().isEmpty()) {
        omit(index.caveat(), index.name());
      }
      String line =
          switch (index.kind()) {
                case PRIMARY -> "PRIMARY KEY";
                case UNIQUE -> "UNIQUE KEY " + syntax.quote(name);
                case PLAIN -> (index.method() + " KEY ").stripLeading() + syntax.quote(name);
              }
              + " "
              + parts.get();
      boolean leads =
          !numberedLeads
              && index.isPlain()
              && table.copiesOf(index.columns()).indexOf(requireNonNull(numbered).name()) == 0;
      numberedLeads |= leads;
      if (leads || index.kind() == Index.Kind.PRIMARY || table.isConflictKey(index)) {
        lines.add(line);
      } else if (index.kind() == Index.Kind.PLAIN
          && index.method().isEmpty()
          && !index.columns().isEmpty()) {
        together.put(name, "ADD " + line);
      } else {
        attempt(Stage.INDEXES, name, alter("ADD " + line), index.inWords(), index.name());
      }
    }
    if (!table.conflictKey().isEmpty()
        && source.indexes().stream().noneMatch(table::isConflictKey)) {
      lines.add("UNIQUE (" + syntax.quoteAll(table.conflictKey()) + ")");
    }
    if (!numberedLeads) {
      lines.add("KEY (" + syntax.quote(requireNonNull(numbered).name()) + ")");
    }
    if (!together.isEmpty()) {
      attempt(
          Stage.INDEXES,
          together.keySet().iterator().next(),
          alter(String.join(", ", together.values())),
          "indexes",
          String.join(" and ", together.keySet()));
    }
    return lines;
  }

  /**
   * An index of all rows serves the queries of one of some. Where that would be too strict, or
   * values are too long, MySQL indexes an expression, and MariaDB can only hash long values.
   */
  private Optional<String> translated(Index index) {
    List<String> columns = table.copiesOf(index.columns());
    boolean unique = index.kind() != Index.Kind.PLAIN;
    if (index.kind() == Index.Kind.PRIMARY) {
      return Optional.of("(" + syntax.quoteAll(columns) + ")").filter(sql -> !columns.isEmpty());
    }
    boolean filtered = unique && index.filter() != null && !leavesOutOnlyNulls(index);
    Optional<String> filter =
        filtered ? translator().condition(requireNonNull(index.filter())) : Optional.of("");
    if (filter.isEmpty()
        || (mariaDb && (filtered || columns.isEmpty()))
        || columns.stream().anyMatch(name -> types.of(name).equals("json"))
        || !(index.method().isEmpty()
            || (types.fromThisFamily() && index.method().matches("FULLTEXT|SPATIAL")))) {
      return Optional.empty();
    }
    boolean tooLong =
        index.method().isEmpty()
            && index.parts().stream().allMatch(part -> part.prefix() == 0)
            && !types.fits(columns);
    List<String> parts = new ArrayList<>();
    for (Index.Part part : index.parts()) {
      Optional<String> value =
          allowed(part.value())
              .or(() -> Optional.of(part.value()).filter(Expression.Reference.class::isInstance))
              .flatMap(translator()::expression);
      if (value.isEmpty()) {
        return Optional.empty();
      }
      int prefix =
          tooLong
              ? types.prefix(columns.get(parts.size()), columns.size())
              : index.method().isEmpty() ? part.prefix() : 0;
      boolean hashed = unique && tooLong && prefix > 0;
      String sql = hashed && !mariaDb ? "UNHEX(SHA2(" + value.get() + ", 256))" : value.get();
      sql = filtered && parts.isEmpty() ? "IF(" + filter.get() + ", " + sql + ", NULL)" : sql;
      parts.add(
          (sql.equals(value.get()) && part.value() instanceof Expression.Reference
                  ? sql + (prefix > 0 && !hashed ? "(" + prefix + ")" : "")
                  : "(" + sql + ")")
              + (part.descending() && !hashed ? " DESC" : ""));
    }
    return Optional.of("(" + String.join(", ", parts) + ")");
  }

  private static boolean leavesOutOnlyNulls(Index index) {
    return index.parts().stream()
        .anyMatch(
            part ->
                Expression.of(Operator.NOT, Expression.of(Operator.IS_NULL, part.value()))
                    .equals(index.filter()));
  }

  /** Adding one later would copy the table, so it is there from the start. */
  private Optional<String> check(Check check) {
    if (check.implied() == Check.Implied.BY_TYPE
        && table.copyOf(check.name()).flatMap(this::ownLine).isPresent()) {
      return Optional.empty();
    }
    String name =
        mariaDb
            ? StringUtils.truncate(table.spell(check.name()), LONGEST_NAME)
            : constraintName(check.name());
    return own(check.condition().sql())
        .or(
            () ->
                allowed(check.condition().meaning())
                    .filter(meaning -> check.valid() && check.on().equals(source.name()))
                    .flatMap(translator()::condition)
                    .map(sql -> "(" + sql + ")"))
        .filter(sql -> keepsExpressions)
        .map(sql -> "CONSTRAINT " + syntax.quote(name) + " CHECK " + sql)
        .or(() -> omit("checks", check.name()));
  }

  private void fitColumnsOf(ForeignKey key) {
    List<String> columns = table.copiesOf(key.columns());
    if (key.copied() != null && key.portable() && !columns.isEmpty()) {
      IntStream.range(0, types.fromThisFamily() ? 0 : columns.size())
          .forEach(
              place ->
                  types.follow(
                      columns.get(place), requireNonNull(key.copied()).columns().get(place)));
      types.fitIntoKey(columns);
    }
  }

  /**
   * With its checks on, the server would copy the table. A query finds any row that has no parent.
   */
  private void foreignKey(ForeignKey key) {
    foreignKey(key, types.fromThisFamily())
        .ifPresent(
            sql -> {
              String name = constraintName(key.name());
              attempt(
                  Stage.CONSTRAINTS,
                  FOREIGN_KEY + name,
                  "SET foreign_key_checks = 0; "
                      + alter(
                          "ADD CONSTRAINT "
                              + syntax.quote(name)
                              + " "
                              + sql.replaceFirst("\\) MATCH FULL", ")")
                                  .replaceFirst(" DEFERRABLE$", ""))
                      + "; SET foreign_key_checks = 1",
                  "foreign keys",
                  key.name());
              TableDefinition.Parent parent = requireNonNull(key.copied());
              List<String> columns = table.copiesOf(key.columns());
              attempt(
                  Stage.VALIDATION,
                  "",
                  syntax.limit(
                      "SELECT 1 FROM "
                          + quotedName
                          + " c WHERE "
                          + syntax.noneNull("c", columns)
                          + " AND NOT EXISTS (SELECT 1 FROM "
                          + syntax.quote(table.relatives().apply(parent.table()).name())
                          + " p WHERE "
                          + syntax.equal(
                              "p",
                              parent.columns().stream().map(Column::name).toList(),
                              "c",
                              columns)
                          + ")",
                      1),
                  BROKEN,
                  key.name());
            });
  }

  private String constraintName(String own) {
    return table.nameFor(
        own,
        types.fromThisFamily(),
        name -> constraintsOfOthers.contains(name.toLowerCase(Locale.ROOT)),
        LONGEST_NAME);
  }

  /** A job that recurs could bring rows that no range or list has a place for. */
  private String partitioning() {
    return source.traits(Trait.Place.PARTITIONING).stream()
        .findFirst()
        .flatMap(
            trait ->
                own(trait.sql())
                    .filter(
                        sql ->
                            table.columns().size() == source.declared().size()
                                && table.conflictKey().isEmpty())
                    .filter(
                        sql ->
                            !table.load().recurs()
                                || !sql.matches("(?s).*\\bPARTITION BY (RANGE|LIST).*")
                                || sql.matches("(?s).*(MAXVALUE|DEFAULT).*"))
                    .or(() -> omit(trait.kind(), "")))
        .orElse("");
  }

  private String alter(String change) {
    return "ALTER TABLE " + quotedName + " " + change;
  }
}
