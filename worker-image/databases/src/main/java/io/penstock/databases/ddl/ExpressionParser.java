package io.penstock.databases.ddl;

import io.penstock.engine.schema.Expression;
import io.penstock.engine.schema.Expression.Operator;
import io.penstock.engine.schema.TableDefinition;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads the meaning of an expression that a catalog has printed. Whatever it does not know makes
 * the whole of it unknown.
 */
public final class ExpressionParser {
  private static final int DEEPEST = 100;
  private static final List<Operator> COMPARISONS =
      List.of(
          Operator.EQUAL,
          Operator.UNEQUAL,
          Operator.LESS,
          Operator.AT_MOST,
          Operator.GREATER,
          Operator.AT_LEAST);
  private static final Pattern NUMBER = Pattern.compile("-?\\d+(\\.\\d+)?");
  private static final Set<String> WORDS_OF_TYPES =
      Set.of("varying", "precision", "with", "without", "time", "zone");

  private final List<Lexer.Token> tokens;
  private final Map<String, Operator> functions;
  private final Function<String, @Nullable String> columns;
  private int next;
  private int depth;

  private ExpressionParser(
      List<Lexer.Token> tokens,
      Map<String, Operator> functions,
      Function<String, @Nullable String> columns) {
    this.tokens = tokens;
    this.functions = functions;
    this.columns = columns;
  }

  /**
   * Reads one.
   *
   * @param functions the product's, by their names in lower case
   * @param columns gives the column that a name stands for, or null
   */
  public static TableDefinition.Formula read(
      String sql,
      Lexer lexer,
      Map<String, Operator> functions,
      Function<String, @Nullable String> columns) {
    ExpressionParser parser = new ExpressionParser(lexer.split(sql), functions, columns);
    try {
      Expression meaning = parser.disjunction();
      NotPortable.unless(parser.next == parser.tokens.size());
      return new TableDefinition.Formula(sql, meaning);
    } catch (NotPortable e) {
      return new TableDefinition.Formula(sql, Expression.Unknown.ANY);
    }
  }

  private Expression disjunction() {
    NotPortable.unless(++depth < DEEPEST);
    Expression all = series(Operator.OR, () -> series(Operator.AND, this::negation));
    depth--;
    return all;
  }

  private Expression series(Operator operator, Supplier<Expression> operand) {
    List<Expression> operands = new ArrayList<>(List.of(operand.get()));
    while (take(operator.sql())) {
      operands.add(operand.get());
    }
    return operands.size() == 1 ? operands.get(0) : new Expression.Call(operator, operands);
  }

  private Expression negation() {
    return take("not") ? Expression.of(Operator.NOT, negation()) : comparison();
  }

  private Expression comparison() {
    Expression left = sum();
    for (Operator operator : COMPARISONS) {
      if (take(operator.sql())) {
        if (operator == Operator.EQUAL && take("any")) {
          return among(left);
        }
        return operator == Operator.UNEQUAL && take("all")
            ? Expression.of(Operator.NOT, among(left))
            : Expression.of(operator, left, sum());
      }
    }
    boolean is = take("is");
    boolean not = take("not");
    Expression test;
    if (is) {
      expect("null");
      test = Expression.of(Operator.IS_NULL, left);
    } else if (take("between")) {
      Expression low = sum();
      expect("and");
      test =
          Expression.of(
              Operator.AND,
              Expression.of(Operator.AT_LEAST, left, low),
              Expression.of(Operator.AT_MOST, left, sum()));
    } else if (take("in")) {
      expect("(");
      test =
          new Expression.Call(
              Operator.IN, Stream.concat(Stream.of(left), list(")").stream()).toList());
    } else {
      NotPortable.unless(!not);
      return left;
    }
    return not ? Expression.of(Operator.NOT, test) : test;
  }

  /** As in {@code ((ARRAY['a', 'b'])::text[])}. */
  private Expression among(Expression left) {
    int brackets = 0;
    while (take("(")) {
      brackets++;
    }
    expect("array");
    expect("[");
    List<Expression> values = list("]");
    for (; brackets > 0; brackets--) {
      if (take("::")) {
        Stream.of("text", "[", "]").forEach(this::expect);
      }
      expect(")");
    }
    return new Expression.Call(
        Operator.IN, Stream.concat(Stream.of(left), values.stream()).toList());
  }

  private Expression sum() {
    Expression left = series(Operator.TIMES, this::cast);
    while (true) {
      Operator operator =
          take("+")
              ? Operator.PLUS
              : take("-") ? Operator.MINUS : take("||") ? Operator.CONCAT : null;
      if (operator == null) {
        return left;
      }
      left = Expression.of(operator, left, series(Operator.TIMES, this::cast));
    }
  }

  private Expression cast() {
    Expression value = term();
    while (take("::")) {
      String type = advance().sql();
      while (next < tokens.size() && WORDS_OF_TYPES.contains(tokens.get(next).sql())) {
        type += " " + advance().sql();
      }
      if (take("[")) {
        expect("]");
        type += "[]";
      }
      value =
          value instanceof Expression.Literal literal
              ? cast(literal, type)
              : Expression.of(
                  switch (type) {
                    case "text", "character varying" -> Operator.AS_TEXT;
                    case "smallint", "integer", "bigint" -> Operator.AS_INTEGER;
                    case "numeric" -> Operator.AS_DECIMAL;
                    default -> throw new NotPortable();
                  },
                  value);
    }
    return value;
  }

  /**
   * A negative number is printed as a text with its type. A cast that may round is not followed.
   */
  private static Expression cast(Expression.Literal literal, String type) {
    boolean whole = type.matches("(small|big)int|integer|real");
    if (literal.kind() == Expression.Literal.Kind.NULL
        || (literal.kind() == Expression.Literal.Kind.TEXT
            && !whole
            && !type.matches("numeric|double precision"))) {
      return literal;
    }
    NotPortable.unless(
        NUMBER.matcher(literal.value()).matches()
            && (whole ? !literal.value().contains(".") : type.matches("numeric|double precision")));
    return new Expression.Literal(Expression.Literal.Kind.NUMBER, literal.value());
  }

  private Expression term() {
    if (take("(")) {
      Expression inner = disjunction();
      expect(")");
      return inner;
    }
    if (take("!")) {
      return Expression.of(Operator.NOT, term());
    }
    if (take("-")) {
      Expression value = cast();
      return value instanceof Expression.Literal number
              && number.kind() == Expression.Literal.Kind.NUMBER
          ? new Expression.Literal(
              number.kind(), new BigDecimal(number.value()).negate().toPlainString())
          : Expression.of(
              Operator.MINUS, new Expression.Literal(Expression.Literal.Kind.NUMBER, "0"), value);
    }
    Lexer.Token token = advance();
    return switch (token.kind()) {
      case TEXT -> {
        // A binary text compares as bytes.
        NotPortable.unless(!token.sql().startsWith("_binary"));
        yield new Expression.Literal(Expression.Literal.Kind.TEXT, token.value());
      }
      case NUMBER -> {
        NotPortable.unless(NUMBER.matcher(token.sql()).matches());
        yield new Expression.Literal(Expression.Literal.Kind.NUMBER, token.sql());
      }
      case NAME -> named(token);
      case SYMBOL -> throw new NotPortable();
    };
  }

  private Expression named(Lexer.Token token) {
    if (token.is("null")) {
      return Expression.Literal.NULL;
    }
    if (token.is("true") || token.is("false")) {
      return new Expression.Literal(Expression.Literal.Kind.BOOLEAN, token.is("true") ? "1" : "0");
    }
    if (token.is("case")) {
      return choice();
    }
    boolean called = take("(");
    String column = called || token.parts().size() > 1 ? null : columns.apply(token.value());
    if (column != null) {
      return new Expression.Reference(column);
    }
    Operator function = functions.get(token.sql().toLowerCase(Locale.ROOT));
    if (function == null) {
      throw new NotPortable();
    }
    return new Expression.Call(function, !called || take(")") ? List.of() : list(")"));
  }

  private Expression choice() {
    List<Expression> operands = new ArrayList<>();
    expect("when");
    do {
      operands.add(disjunction());
      expect("then");
      operands.add(disjunction());
    } while (take("when"));
    operands.add(take("else") ? disjunction() : Expression.Literal.NULL);
    expect("end");
    return new Expression.Call(Operator.CASE, operands);
  }

  private List<Expression> list(String end) {
    List<Expression> items = new ArrayList<>();
    do {
      items.add(disjunction());
    } while (take(","));
    expect(end);
    return items;
  }

  private boolean take(String word) {
    boolean there = next < tokens.size() && tokens.get(next).is(word);
    next += there ? 1 : 0;
    return there;
  }

  private void expect(String word) {
    NotPortable.unless(take(word));
  }

  private Lexer.Token advance() {
    NotPortable.unless(next < tokens.size());
    return tokens.get(next++);
  }
}
