package io.penstock.databases.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Map.entry;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import io.penstock.databases.ddl.ExpressionParser;
import io.penstock.databases.ddl.Lexer;
import io.penstock.databases.dialect.ColumnInfo;
import io.penstock.databases.dialect.Syntax;
import io.penstock.databases.dialect.TableInfo;
import io.penstock.databases.dialect.TableName;
import io.penstock.databases.session.Errors;
import io.penstock.databases.session.Session;
import io.penstock.engine.schema.Expression;
import io.penstock.engine.schema.Expression.Operator;
import io.penstock.engine.schema.Omission;
import io.penstock.engine.schema.TableDefinition;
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
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.commons.lang3.Strings;
import org.jspecify.annotations.Nullable;

/**
 * Reads all that a table has besides its rows, from SHOW CREATE TABLE. It prints ? in place of what
 * three bytes of UTF-8 cannot hold, so such parts are asked for or left out.
 */
final class MysqlDefinitions {
  private static final Pattern JSON_CHECK = Pattern.compile("json_valid\\(`(.+)`\\)");

  /** MySQL prints an expression's character of four bytes so. */
  private static final String LOST = "????";

  private static final Pattern COUNTER = Pattern.compile(" AUTO_INCREMENT=(\\d+)");
  private static final Pattern OPTION =
      Pattern.compile(
          " `?(ROW_FORMAT|KEY_BLOCK_SIZE|STATS_\\w+|PAGE_COMPRESS\\w+|COMPRESSION)`?=\\S+");
  private static final Set<String> AFTER_A_DEFAULT =
      Set.of("ON", "COMMENT", "CHECK", "INVISIBLE", "WITHOUT", "/");
  private static final Map<String, Operator> FUNCTIONS =
      Map.ofEntries(
          entry("current_timestamp", Operator.NOW),
          entry("now", Operator.NOW),
          entry("curdate", Operator.TODAY),
          entry("uuid", Operator.NEW_UUID),
          entry("abs", Operator.ABS),
          entry("coalesce", Operator.COALESCE),
          entry("ifnull", Operator.COALESCE),
          entry("if", Operator.CASE),
          entry("concat", Operator.CONCAT),
          entry("char_length", Operator.CHARACTERS));

  private final Session session;
  private final Syntax syntax;
  private final TableInfo table;
  private final Name name;
  private final Map<String, Declared> declared = new HashMap<>();
  private final List<Index> indexes = new ArrayList<>();
  private final List<Check> checks = new ArrayList<>();
  private final List<ForeignKey> foreignKeys = new ArrayList<>();
  private final List<Trait> traits = new ArrayList<>();
  private final List<Omission> leftOut = new ArrayList<>();

  private MysqlDefinitions(Session session, Syntax syntax, TableInfo table) {
    this.syntax = syntax;
    this.session = session;
    this.table = table;
    this.name = new Name(table.name().schema(), table.name().name());
  }

  static TableDefinition of(Session session, Syntax syntax, TableInfo table) throws SQLException {
    MysqlDefinitions parts = new MysqlDefinitions(session, syntax, table);
    try {
      parts.read(MysqlKeys.definition(session, syntax, table.name()));
    } catch (SQLException e) {
      if (new MysqlErrors().kindOf(e) != Errors.Kind.PERMISSION) {
        throw e;
      }
      parts.readTheCatalog();
    }
    session.forEach(
        "SELECT TRIGGER_NAME FROM information_schema.TRIGGERS WHERE EVENT_OBJECT_SCHEMA = ? AND"
            + " EVENT_OBJECT_TABLE = ?",
        row -> parts.omit("triggers", row.getString(1)),
        table.name().schema(),
        table.name().name());
    MysqlVersion version = session.call(MysqlVersion::of);
    return new TableDefinition(
        version.mariaDb() ? Mysql.MARIADB : Mysql.MYSQL,
        version.number().getMajor(),
        parts.name,
        Map.of(),
        Map.of(),
        parts.declared,
        parts.indexes,
        parts.checks,
        parts.foreignKeys,
        table.comment(),
        parts.traits,
        Map.of(),
        parts.leftOut);
  }

  /** As far as the login may see them. */
  static List<Omission> besideTables(Session session, String schema) throws SQLException {
    return session.list(
        """
        SELECT CONCAT(LOWER(TABLE_TYPE), 's'), TABLE_NAME FROM information_schema.TABLES WHERE TABLE_SCHEMA = ? AND TABLE_TYPE IN ('VIEW', 'SEQUENCE')
        UNION ALL SELECT 'routines', ROUTINE_NAME FROM information_schema.ROUTINES WHERE ROUTINE_SCHEMA = ?
        UNION ALL SELECT 'events', EVENT_NAME FROM information_schema.EVENTS WHERE EVENT_SCHEMA = ?
        """,
        row -> new Omission(row.getString(1), row.getString(2)),
        schema,
        schema,
        schema);
  }

  /** MariaDB's JSON is text with a check. Such columns get their own name for it. */
  static List<ColumnInfo> withJson(Session session, TableName table, List<ColumnInfo> columns)
      throws SQLException {
    if (columns.stream().noneMatch(column -> column.column().declaredType().equals("longtext"))
        || !session.call(Mysql::isMariaDb)) {
      return columns;
    }
    Set<String> json =
        checks(session, table).values().stream()
            .map(JSON_CHECK::matcher)
            .filter(Matcher::matches)
            .map(check -> check.group(1).replace("``", "`"))
            .collect(toSet());
    return columns.stream()
        .map(
            each ->
                json.contains(each.name())
                    ? new ColumnInfo(
                        new Column(each.name(), each.type(), "json", each.column().nullable()),
                        each.fill(),
                        each.collation(),
                        each.sequence())
                    : each)
        .toList();
  }

  private static Map<String, String> checks(Session session, TableName table) throws SQLException {
    Map<String, String> clauses = new LinkedHashMap<>();
    session.forEach(
        "SELECT CONSTRAINT_NAME, CHECK_CLAUSE FROM information_schema.CHECK_CONSTRAINTS WHERE"
            + " CONSTRAINT_SCHEMA = ? AND TABLE_NAME = ?",
        row -> clauses.put(row.getString(1), row.getString(2)),
        table.schema(),
        table.name());
    return clauses;
  }

  private void read(List<String> lines) throws SQLException {
    List<String> inner = lines.stream().skip(1).takeWhile(line -> !line.startsWith(")")).toList();
    String options = lines.get(inner.size() + 1).split(" COMMENT='", 2)[0];
    Matcher counter = COUNTER.matcher(options);
    BigInteger next = counter.find() ? new BigInteger(counter.group(1)) : BigInteger.ONE;
    for (String each : inner) {
      Line line = Line.of(Strings.CS.removeEnd(each.strip(), ","));
      if (each.strip().startsWith("`")) {
        column(line, next);
      } else if (line.after("REFERENCES") > 0) {
        foreignKey(line);
      } else if (line.after("KEY") > 0) {
        index(line);
      } else if (line.after("CHECK") > 0) {
        checks.add(
            new Check(
                name,
                line.token(1).value(),
                new Formula(
                    exact(line.from(line.after("CHECK"))),
                    formula(line.sql(line.after("CHECK"))).meaning()),
                !each.contains("NOT ENFORCED"),
                Check.Implied.NO));
      } else {
        omit("periods", "");
      }
    }

    boolean innoDb = options.contains("ENGINE=InnoDB");
    if (lines.get(inner.size() + 1).endsWith("WITH SYSTEM VERSIONING")) {
      omit("system versioning", "");
      return;
    }
    if (!innoDb) {
      omit("storage engines other than InnoDB", "");
    }
    String collation =
        session
            .strings(
                "SELECT TABLE_COLLATION FROM information_schema.TABLES" + MysqlCatalog.THIS_TABLE,
                name.schema(),
                name.name())
            .get(0);
    traits.add(
        new Trait(
            Trait.Place.OPTIONS,
            "storage options",
            " COLLATE="
                + collation
                + OPTION
                    .matcher(innoDb ? options : "")
                    .results()
                    .map(MatchResult::group)
                    .collect(joining())));
    String partitioning = String.join("\n", lines.subList(inner.size() + 2, lines.size()));
    if (partitioning.contains(LOST)) {
      omit("partitions", "");
    } else if (!partitioning.isEmpty()) {
      traits.add(
          new Trait(
              Trait.Place.PARTITIONING,
              "partitions",
              "\n" + partitioning.replaceAll(" ENGINE = \\w+", "")));
    }
  }

  /** A login with rights on single columns may not see the table's definition. */
  private void readTheCatalog() {
    omit("defaults, checks and foreign keys that the login may not see", "");
    for (ColumnInfo column : table.columns()) {
      declared.put(
          column.name(),
          new Declared(
              column.column().declaredType(),
              column.collation(),
              isExact(column),
              "",
              null,
              null,
              isNumbered(column) ? new Counter(null, "") : null,
              false,
              false,
              ""));
    }
    table.indexes().stream()
        .filter(index -> index.exact() || index.primary())
        .forEach(
            index ->
                indexes.add(
                    new Index(
                        name,
                        index.name(),
                        index.primary()
                            ? Index.Kind.PRIMARY
                            : index.unique() ? Index.Kind.UNIQUE : Index.Kind.PLAIN,
                        "",
                        index.columns().stream()
                            .map(
                                column ->
                                    new Index.Part(new Expression.Reference(column), 0, false))
                            .toList(),
                        null,
                        "",
                        false,
                        "")));
  }

  /** A column whose line names one of the source's sequences has no SQL of its own. */
  private void column(Line line, BigInteger next) throws SQLException {
    if (!table.columnNames().contains(line.token(0).value())) {
      return;
    }
    ColumnInfo column = table.column(line.token(0).value());
    int start = line.after("DEFAULT");
    int end =
        IntStream.range(start + 1, line.size())
            .filter(place -> AFTER_A_DEFAULT.contains(line.sql(place)))
            .findFirst()
            .orElse(line.size());
    Formula initial = start == 0 ? null : formula(line.between(start, end));
    boolean garbled =
        start > 0
            && line.between(start, end).matches("(?s)'.*[?\uFFFD].*'|0x\\p{XDigit}+")
            && !(column.type() instanceof ValueType.Bits);
    if (garbled) {
      initial = defaultOf(column);
    }
    boolean lostLabels =
        column.type() instanceof ValueType.Choice choice && choice.mayHaveLostLabels();
    if (lostLabels) {
      omit("the limits of enums", column.name());
    }
    if (initial == null
        && column.fill() == ColumnInfo.Fill.REQUIRED
        && column.type() instanceof ValueType.Choice choice
        && !choice.many()
        && !choice.labels().get(0).contains("?")) {
      initial =
          new Formula(
              "", new Expression.Literal(Expression.Literal.Kind.TEXT, choice.labels().get(0)));
    }
    Counter counter =
        !isNumbered(column)
            ? null
            : new Counter(column.sequence() == null ? next : nextOf(column.sequence()), "");
    int check = line.after("CHECK");
    if (check > 0 && !column.column().holdsJson()) {
      checks.add(
          new Check(name, column.name(), formula(line.sql(check)), true, Check.Implied.BY_TYPE));
    }
    // A character set's default collation differs between versions.
    String whole =
        !garbled
            ? line.from(1)
            : line.between(1, start)
                + " "
                + requireNonNull(initial).sql()
                + (end < line.size() ? " " + line.from(end) : "");
    String sql =
        line.after("COLLATE") > 0
            ? whole
            : whole.replaceFirst(" CHARACTER SET \\w+", "$0 COLLATE " + column.collation());
    declared.put(
        column.name(),
        new Declared(
            lostLabels ? "" : column.column().declaredType(),
            column.collation(),
            isExact(column),
            sql.contains("nextval(")
                    || lostLabels
                    || (garbled && requireNonNull(initial).sql().isEmpty())
                ? ""
                : exact(sql),
            initial,
            line.after("AS") > 0 && line.token(line.after("AS")).is("(")
                ? formula(line.sql(line.after("AS")))
                : null,
            counter,
            line.after("UPDATE") > 0,
            false,
            line.after("COMMENT") > 0 ? line.token(line.after("COMMENT")).value() : ""));
  }

  /**
   * Only a query gives it exactly. For a column that is NOT NULL, some versions need a row for
   * that.
   */
  private Formula defaultOf(ColumnInfo column) throws SQLException {
    boolean bytes = column.type() instanceof ValueType.Binary;
    String value = "DEFAULT(t." + syntax.quote(column.name()) + ")";
    String hex = "HEX(" + (bytes ? value : "CONVERT(" + value + " USING utf8mb4)") + ")";
    String from = syntax.quote(table.name()) + " t";
    String found =
        session
            .strings(
                "SELECT COALESCE((SELECT "
                    + hex
                    + " FROM "
                    + from
                    + " LIMIT 1), (SELECT "
                    + hex
                    + " FROM (SELECT 1) one LEFT JOIN "
                    + from
                    + " ON FALSE), '')")
            .get(0);
    if (found.isEmpty() || bytes) {
      return new Formula(found.isEmpty() ? "" : "0x" + found, Expression.Unknown.ANY);
    }
    String text = new String(HexFormat.of().parseHex(found), UTF_8);
    return new Formula(
        syntax.textLiteral(text), new Expression.Literal(Expression.Literal.Kind.TEXT, text));
  }

  private static String exact(String sql) {
    return sql.contains(LOST) ? "" : sql;
  }

  private @Nullable BigInteger nextOf(String sequence) throws SQLException {
    try {
      return new BigInteger(
          session.strings("SELECT next_not_cached_value FROM " + sequence).get(0));
    } catch (SQLException e) {
      if (new MysqlErrors().kindOf(e) != Errors.Kind.PERMISSION) {
        throw e;
      }
      return null;
    }
  }

  private void index(Line line) {
    String first = line.sql(0);
    boolean primary = first.equals("PRIMARY");
    int list = line.after("KEY") + (primary ? 0 : 1);
    List<Index.Part> parts =
        line.items(list).stream()
            .map(
                part ->
                    new Index.Part(
                        formula(part.sql(0)).meaning(),
                        part.size() > 1 && part.token(1).is("(")
                            ? Integer.parseInt(part.items(1).get(0).sql(0))
                            : 0,
                        part.after("DESC") > 0))
            .toList();
    indexes.add(
        new Index(
            name,
            primary ? first : line.token(list - 1).value(),
            primary
                ? Index.Kind.PRIMARY
                : first.equals("UNIQUE") ? Index.Kind.UNIQUE : Index.Kind.PLAIN,
            first.matches("PRIMARY|UNIQUE|KEY") ? "" : first,
            parts,
            null,
            "",
            false,
            exact(line.from(list))));
  }

  private void foreignKey(Line line) {
    int parent = line.after("REFERENCES");
    List<String> path = line.token(parent).parts();
    IntFunction<List<String>> names =
        list -> line.items(list).stream().map(item -> item.token(0).value()).toList();
    foreignKeys.add(
        new ForeignKey(
            name,
            line.token(1).value(),
            names.apply(parent - 2),
            new Name(path.size() > 1 ? path.get(0) : name.schema(), line.token(parent).value()),
            names.apply(parent + 1),
            parent + 2 < line.size() ? " " + line.from(parent + 2) : "",
            true,
            true,
            null));
  }

  private Formula formula(String sql) {
    return sql.contains(LOST)
        ? new Formula("", Expression.Unknown.ANY)
        : ExpressionParser.read(
            sql,
            Lexer.BACKTICKS,
            FUNCTIONS,
            word ->
                sql.contains("`" + word.replace("`", "``") + "`")
                        && table.columnNames().contains(word)
                    ? word
                    : null);
  }

  private void omit(String kind, String piece) {
    leftOut.add(new Omission(kind, name.name() + (piece.isEmpty() ? "" : "." + piece)));
  }

  private static boolean isNumbered(ColumnInfo column) {
    return column.fill() == ColumnInfo.Fill.NUMBERED || column.fill() == ColumnInfo.Fill.SURROGATE;
  }

  private static boolean isExact(ColumnInfo column) {
    return column.collation().matches(".*(nopad|0900)_bin");
  }

  /**
   * Some SQL as its words, where all that is in brackets counts as one. {@code ends} has where each
   * ends.
   */
  private record Line(String text, List<Lexer.Token> words, List<Integer> ends) {
    static Line of(String text) {
      List<Lexer.Token> words = new ArrayList<>();
      List<Integer> ends = new ArrayList<>();
      int depth = 0;
      for (Lexer.Token token : Lexer.BACKTICKS.split(text)) {
        if (depth == 0) {
          words.add(token);
          ends.add(0);
        }
        depth += token.is("(") ? 1 : token.is(")") ? -1 : 0;
        ends.set(ends.size() - 1, token.end());
      }
      return new Line(text, words, ends);
    }

    int size() {
      return words.size();
    }

    Lexer.Token token(int place) {
      return words.get(place);
    }

    /** The place that follows a keyword, or 0. */
    int after(String keyword) {
      return IntStream.range(0, size())
              .filter(place -> token(place).is(keyword))
              .findFirst()
              .orElse(-1)
          + 1;
    }

    String sql(int place) {
      return between(place, place + 1);
    }

    String from(int place) {
      return between(place, size());
    }

    String between(int start, int end) {
      return text.substring(token(start).start(), ends.get(end - 1));
    }

    /** Those of the list in brackets at a place. */
    List<Line> items(int place) {
      Line all = of(sql(place).substring(1, sql(place).length() - 1));
      List<Line> items = new ArrayList<>();
      for (int start = 0, end = 0; end <= all.size(); end++) {
        if (end == all.size() || all.token(end).is(",")) {
          items.add(of(all.between(start, end)));
          start = end + 1;
        }
      }
      return items;
    }
  }
}
