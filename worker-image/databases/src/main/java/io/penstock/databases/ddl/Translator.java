package io.penstock.databases.ddl;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.penstock.databases.dialect.NewDefinition;
import io.penstock.databases.dialect.Syntax;
import io.penstock.engine.schema.Expression;
import io.penstock.engine.schema.Expression.Operator;
import io.penstock.engine.value.Column;
import io.penstock.engine.value.ValueType;
import java.time.YearMonth;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Writes an expression for a new table, where the types of its operands show that it keeps its
 * meaning.
 */
public record Translator(NewDefinition table, Syntax syntax, Spelling spelling) {
  private static final Pattern DATE = Pattern.compile("(?!0000)\\d{4}-(?!00)\\d\\d-(?!00)\\d\\d");
  private static final Pattern TIME = Pattern.compile("\\d+:\\d\\d:\\d\\d(\\.\\d{1,6})?");

  /** What the destination's product writes in a way of its own. */
  public interface Spelling {
    /** Whether a column's texts are equal there just where they are in the source. */
    boolean comparesAlike(Column column);

    String concat(List<String> texts);

    /** An integer with which arithmetic has 64 bits. */
    String widened(String integer);

    String now(ValueType.Timestamp type);

    /** A timestamp in UTC, as a column that is made for an instant takes it. */
    Optional<String> instant(String utc);

    Optional<String> newUuid();
  }

  /** Values that can meet in a comparison. */
  private enum Sort {
    BOOLEAN,
    INTEGER,
    DECIMAL,
    FLOAT,
    TEXT,
    LABEL,
    DATE,
    LOCAL_TIME,
    INSTANT,
    OTHER;

    boolean isExact() {
      return this == INTEGER || this == DECIMAL;
    }

    boolean isNumber() {
      return isExact() || this == FLOAT;
    }
  }

  /** {@code like} is the column whose values these are, if they are one's. */
  private record Typed(String sql, Sort sort, @Nullable Column like) {}

  public Optional<String> condition(Expression meaning) {
    return attempt(() -> truth(meaning));
  }

  /** One of any type, as for an index. */
  public Optional<String> expression(Expression meaning) {
    return attempt(() -> typed(meaning).sql);
  }

  /** A column's default or formula. */
  public Optional<String> valueOf(Column column, Expression meaning) {
    return attempt(
        () -> {
          ValueType type = column.type();
          if (meaning instanceof Expression.Literal literal) {
            return literal(literal, new Typed("", sortOf(column), column)).sql;
          }
          Operator operator = meaning instanceof Expression.Call call ? call.operator() : null;
          if (operator == Operator.NOW && type instanceof ValueType.Timestamp time) {
            return spelling.now(time);
          }
          if ((operator == Operator.NOW || operator == Operator.TODAY)
              && sortOf(column) == Sort.DATE) {
            return Operator.TODAY.sql();
          }
          if (operator == Operator.NEW_UUID
              && (type instanceof ValueType.Uuid || type instanceof ValueType.Text)) {
            return spelling.newUuid().orElseThrow(NotPortable::new);
          }
          Typed value = typed(meaning);
          NotPortable.unless(
              value.sort.isExact()
                  ? sortOf(column).isNumber()
                  : value.sort == sortOf(column) && value.sort != Sort.OTHER);
          return value.sql;
        });
  }

  private static Optional<String> attempt(Supplier<String> writing) {
    try {
      return Optional.of(writing.get());
    } catch (NotPortable e) {
      return Optional.empty();
    }
  }

  private String truth(Expression meaning) {
    Typed value = typed(meaning);
    NotPortable.unless(value.sort == Sort.BOOLEAN || value.sort == Sort.INTEGER);
    return value.sort == Sort.BOOLEAN ? value.sql : "(" + value.sql + " <> 0)";
  }

  private Typed typed(Expression meaning) {
    if (meaning instanceof Expression.Reference reference) {
      Column column = table.copyOf(reference.column()).orElseThrow(NotPortable::new);
      return new Typed(syntax.quote(column.name()), sortOf(column), column);
    }
    if (meaning instanceof Expression.Literal literal) {
      return literal(
          literal,
          new Typed(
              "",
              switch (literal.kind()) {
                case NULL -> Sort.OTHER;
                case BOOLEAN -> Sort.BOOLEAN;
                case NUMBER -> literal.value().contains(".") ? Sort.DECIMAL : Sort.INTEGER;
                case TEXT -> Sort.TEXT;
              },
              null));
    }
    if (meaning instanceof Expression.Call call) {
      return call(call.operator(), call.operands());
    }
    throw new NotPortable();
  }

  private Typed call(Operator operator, List<Expression> operands) {
    return switch (operator) {
      case OR, AND ->
          bool(operands.stream().map(this::truth).collect(joining(" " + operator.sql() + " ")));
      case NOT -> bool("NOT " + truth(operands.get(0)));
      case IS_NULL -> bool(typed(operands.get(0)).sql + " IS NULL");
      case EQUAL, UNEQUAL, IN, LESS, AT_MOST, GREATER, AT_LEAST -> comparison(operator, operands);
      case PLUS, MINUS, TIMES -> arithmetic(operator, operands.stream().map(this::typed).toList());
      case ABS -> function(operator, alike(operands), Sort::isExact, null);
      case COALESCE ->
          function(
              operator, alike(operands), sort -> sort != Sort.OTHER && sort != Sort.LABEL, null);
      case CHARACTERS -> function(operator, alike(operands), Sort.TEXT::equals, Sort.INTEGER);
      case CONCAT -> {
        List<Typed> texts = operands.stream().map(this::typed).toList();
        NotPortable.unless(texts.stream().allMatch(text -> text.sort == Sort.TEXT));
        yield new Typed(spelling.concat(texts.stream().map(Typed::sql).toList()), Sort.TEXT, null);
      }
      case CASE -> choice(operands);
      case AS_TEXT, AS_INTEGER, AS_DECIMAL -> {
        Typed value = typed(operands.get(0));
        NotPortable.unless(
            operator == Operator.AS_DECIMAL
                ? value.sort.isExact()
                : value.sort == (operator == Operator.AS_TEXT ? Sort.TEXT : Sort.INTEGER));
        yield value;
      }
      case NOW, TODAY, NEW_UUID -> throw new NotPortable();
    };
  }

  private Typed comparison(Operator operator, List<Expression> operands) {
    List<Typed> values = alike(operands);
    boolean equality =
        operator == Operator.EQUAL || operator == Operator.UNEQUAL || operator == Operator.IN;
    NotPortable.unless(
        switch (values.get(0).sort) {
          case TEXT ->
              equality
                  && values.stream().anyMatch(value -> value.like != null)
                  && IntStream.range(0, values.size())
                      .allMatch(
                          place ->
                              operands.get(place) instanceof Expression.Literal
                                  || Optional.ofNullable(values.get(place).like)
                                      .filter(spelling::comparesAlike)
                                      .isPresent());
          case LABEL ->
              equality
                  && operands.stream()
                          .filter(operand -> !(operand instanceof Expression.Literal))
                          .count()
                      == 1;
          case OTHER -> false;
          default -> true;
        });
    String others = values.stream().skip(1).map(Typed::sql).collect(joining(", "));
    return bool(
        values.get(0).sql
            + " "
            + operator.sql()
            + " "
            + (operator == Operator.IN ? "(" + others + ")" : others));
  }

  /** MySQL keeps 30 digits of a product's fraction, which a number of no size could pass. */
  private Typed arithmetic(Operator operator, List<Typed> values) {
    NotPortable.unless(
        values.stream()
            .allMatch(
                value ->
                    value.sort.isExact()
                        && !(operator == Operator.TIMES
                            && value.like != null
                            && value.like.type() instanceof ValueType.Decimal decimal
                            && (decimal.precision() == 0 || decimal.scale() > 10))));
    boolean whole = values.stream().allMatch(value -> value.sort == Sort.INTEGER);
    String first =
        values.get(0).sort == Sort.INTEGER && values.get(1).sort == Sort.INTEGER
            ? spelling.widened(values.get(0).sql)
            : values.get(0).sql;
    return new Typed(
        Stream.concat(Stream.of(first), values.stream().skip(1).map(Typed::sql))
            .collect(joining(" " + operator.sql() + " ", "(", ")")),
        whole ? Sort.INTEGER : Sort.DECIMAL,
        null);
  }

  private static Typed function(
      Operator operator, List<Typed> values, Predicate<Sort> takes, @Nullable Sort gives) {
    NotPortable.unless(takes.test(values.get(0).sort));
    return new Typed(
        values.stream().map(Typed::sql).collect(joining(", ", operator.sql() + "(", ")")),
        gives == null ? commonSort(values) : gives,
        null);
  }

  private Typed choice(List<Expression> operands) {
    int last = operands.size() - 1;
    List<Typed> values =
        alike(
            IntStream.rangeClosed(0, last)
                .filter(place -> place % 2 == 1 || place == last)
                .mapToObj(operands::get)
                .toList());
    NotPortable.unless(values.get(0).sort != Sort.LABEL);
    return new Typed(
        IntStream.range(0, last / 2)
            .mapToObj(
                branch ->
                    "WHEN " + truth(operands.get(2 * branch)) + " THEN " + values.get(branch).sql)
            .collect(joining(" ", "(CASE ", " ELSE " + values.get(last / 2).sql + " END)")),
        commonSort(values),
        null);
  }

  /** Operands of one sort, or numbers. A literal takes the sort of the others. */
  private List<Typed> alike(List<Expression> operands) {
    NotPortable.unless(!operands.isEmpty());
    List<@Nullable Typed> computed =
        operands.stream()
            .<@Nullable Typed>map(
                operand -> operand instanceof Expression.Literal ? null : typed(operand))
            .toList();
    Typed model =
        computed.stream()
            .filter(Objects::nonNull)
            .findFirst()
            .orElseGet(() -> typed(operands.get(0)));
    List<Typed> values =
        IntStream.range(0, operands.size())
            .mapToObj(
                place ->
                    operands.get(place) instanceof Expression.Literal literal
                        ? literal(literal, model)
                        : requireNonNull(computed.get(place)))
            .toList();
    NotPortable.unless(
        values.stream()
            .allMatch(
                value ->
                    value.sort == model.sort || (value.sort.isNumber() && model.sort.isNumber())));
    return values;
  }

  private static Sort commonSort(List<Typed> values) {
    return values.stream().map(Typed::sort).max(Comparator.naturalOrder()).orElseThrow();
  }

  private static Typed bool(String sql) {
    return new Typed("(" + sql + ")", Sort.BOOLEAN, null);
  }

  /** MySQL prints the default of a number in quotes. */
  private Typed literal(Expression.Literal literal, Typed beside) {
    String value = literal.value();
    if (literal.kind() == Expression.Literal.Kind.NULL) {
      return new Typed("NULL", beside.sort, null);
    }
    if (beside.sort.isNumber()) {
      NotPortable.unless(value.matches("-?\\d+(\\.\\d+)?"));
      return new Typed(
          value,
          value.contains(".") && beside.sort == Sort.INTEGER ? Sort.DECIMAL : beside.sort,
          null);
    }
    if (beside.sort == Sort.BOOLEAN) {
      NotPortable.unless(value.matches("[01]"));
      return new Typed(value.equals("1") ? "TRUE" : "FALSE", Sort.BOOLEAN, null);
    }
    NotPortable.unless(
        !value.contains("\0")
            && (literal.kind() == Expression.Literal.Kind.TEXT || beside.sort == Sort.OTHER));
    String text = syntax.textLiteral(value);
    ValueType type = beside.like == null ? ValueType.ANY_TEXT : beside.like.type();
    return new Typed(
        switch (beside.sort) {
          case LABEL -> when(((ValueType.Choice) type).labels().contains(value), text);
          case DATE -> when(isDate(value), text);
          case LOCAL_TIME -> when(isTimestamp(value) && table.load().keepsTheZone(), text);
          case INSTANT ->
              Optional.of(value.replaceFirst("\\+00$", ""))
                  .filter(Translator::isTimestamp)
                  .flatMap(spelling::instant)
                  .orElseThrow(NotPortable::new);
          case OTHER ->
              when(beside.like != null && !table.isRetyped(beside.like), other(value, type));
          default -> text;
        },
        beside.sort,
        null);
  }

  /** The default of a type that no expression may use. */
  private String other(String value, ValueType type) {
    if (type instanceof ValueType.Bits bits) {
      return when(
          value.matches("[01]+") && bits.fixed() && bits.width() <= Long.SIZE,
          "B'" + StringUtils.leftPad(value, (int) Math.min(Long.SIZE, bits.width()), '0') + "'");
    }
    if (type instanceof ValueType.Binary binary) {
      return when(value.matches("(\\\\x)?") && !binary.fixed() && !binary.structured(), "''");
    }
    return when(
        !(type instanceof ValueType.Time) || TIME.matcher(value).matches(),
        syntax.textLiteral(value));
  }

  private static String when(boolean holds, String sql) {
    NotPortable.unless(holds);
    return sql;
  }

  private static boolean isDate(String text) {
    return DATE.matcher(text).matches()
        && YearMonth.parse(text.substring(0, 7)).isValidDay(Integer.parseInt(text.substring(8)));
  }

  private static boolean isTimestamp(String text) {
    String[] parts = text.split(" ", 2);
    return isDate(parts[0]) && (parts.length == 1 || TIME.matcher(parts[1]).matches());
  }

  /**
   * A column whose type the job has chosen keeps its sort only if that type is known to be of it.
   */
  private Sort sortOf(Column column) {
    Sort own = sortOf(column.type());
    String chosen = table.chosenType(column).orElse("").toLowerCase(Locale.ROOT);
    if (chosen.matches("bool(ean)?")
        && (own == Sort.INTEGER || column.type() instanceof ValueType.Bits)) {
      return Sort.BOOLEAN;
    }
    return chosen.isEmpty()
            || chosen.matches(
                switch (own) {
                  case INTEGER ->
                      "(tiny|small|medium|big)?int(eger|[248])?( unsigned)?|(numeric|decimal).*";
                  case DECIMAL -> "(numeric|decimal).*";
                  case TEXT, LABEL -> "(tiny|medium|long)?text|(varchar|character varying).*";
                  default -> "";
                })
        ? own
        : Sort.OTHER;
  }

  private static Sort sortOf(ValueType type) {
    if (type instanceof ValueType.Timestamp timestamp) {
      return timestamp.zoned() ? Sort.INSTANT : Sort.LOCAL_TIME;
    }
    if (type instanceof ValueType.Choice choice) {
      return choice.many() ? Sort.OTHER : Sort.LABEL;
    }
    return Map.<Class<?>, Sort>of(
            ValueType.Bool.class,
            Sort.BOOLEAN,
            ValueType.Int.class,
            Sort.INTEGER,
            ValueType.Decimal.class,
            Sort.DECIMAL,
            ValueType.Floating.class,
            Sort.FLOAT,
            ValueType.Text.class,
            Sort.TEXT,
            ValueType.Date.class,
            Sort.DATE)
        .getOrDefault(type.getClass(), Sort.OTHER);
  }
}
