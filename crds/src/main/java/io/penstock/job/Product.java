package io.penstock.job;

import java.util.EnumSet;
import java.util.Set;

/** The kinds of SQL database, each with what must be known of it before connecting. */
public enum Product {
  POSTGRES(5432, '"', EnumSet.of(Lexeme.E_STRINGS, Lexeme.DOLLAR_QUOTES, Lexeme.NESTED_COMMENTS)),
  MYSQL(3306, '`', EnumSet.of(Lexeme.BACKSLASH_STRINGS, Lexeme.HASH_COMMENTS));

  /**
   * How its SQL, under Penstock's session settings, departs from the standard's quotes and
   * comments.
   */
  public enum Lexeme {
    /** Strings stand in either kind of quote, and a backslash escapes. */
    BACKSLASH_STRINGS,
    /** A backslash escapes only in a string that has an E before it. */
    E_STRINGS,
    DOLLAR_QUOTES,
    NESTED_COMMENTS,
    /**
     * A # starts a comment, two dashes do so only before a space, and only a line feed ends one.
     */
    HASH_COMMENTS
  }

  private final int usualPort;
  private final char nameQuote;

  @SuppressWarnings("ImmutableEnumChecker") // It is never changed.
  private final Set<Lexeme> lexemes;

  Product(int usualPort, char nameQuote, Set<Lexeme> lexemes) {
    this.usualPort = usualPort;
    this.nameQuote = nameQuote;
    this.lexemes = lexemes;
  }

  public int usualPort() {
    return usualPort;
  }

  public char nameQuote() {
    return nameQuote;
  }

  public boolean has(Lexeme lexeme) {
    return lexemes.contains(lexeme);
  }
}
