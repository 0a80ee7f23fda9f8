package io.penstock.engine.schema;

import java.util.List;
import java.util.stream.Stream;

/**
 * What a default, formula or condition says, in the few terms that can be shown to mean the same in
 * every product.
 */
public sealed interface Expression {

  static Expression of(Operator operator, Expression... operands) {
    return new Call(operator, List.of(operands));
  }

  /** The source columns that it reads. */
  default Stream<String> columns() {
    if (this instanceof Call call) {
      return call.operands.stream().flatMap(Expression::columns);
    }
    return this instanceof Reference reference ? Stream.of(reference.column) : Stream.empty();
  }

  /** One that only its own product understands. */
  record Unknown() implements Expression {
    public static final Expression ANY = new Unknown();
  }

  /** A column, by its name in the source. */
  record Reference(String column) implements Expression {}

  record Literal(Kind kind, String value) implements Expression {
    public static final Expression NULL = new Literal(Kind.NULL, "");

    public enum Kind {
      NULL,
      BOOLEAN,
      NUMBER,
      TEXT
    }
  }

  record Call(Operator operator, List<Expression> operands) implements Expression {}

  enum Operator {
    OR("OR"),
    AND("AND"),
    NOT("NOT"),
    IS_NULL("IS NULL"),
    EQUAL("="),
    UNEQUAL("<>"),
    LESS("<"),
    AT_MOST("<="),
    GREATER(">"),
    AT_LEAST(">="),
    /** The first operand is among the others. */
    IN("IN"),
    PLUS("+"),
    MINUS("-"),
    TIMES("*"),
    ABS("ABS"),
    COALESCE("COALESCE"),
    /** Conditions and their values in turn, and last the value for all else. */
    CASE("CASE"),
    /** NULL if any operand is. */
    CONCAT("CONCAT"),
    CHARACTERS("CHAR_LENGTH"),
    /** These three casts change no value of their own kind. */
    AS_TEXT(""),
    AS_INTEGER(""),
    AS_DECIMAL(""),
    NOW("CURRENT_TIMESTAMP"),
    TODAY("CURRENT_DATE"),
    NEW_UUID("");

    private final String sql;

    Operator(String sql) {
      this.sql = sql;
    }

    /** As standard SQL writes it. */
    public String sql() {
      return sql;
    }
  }
}
