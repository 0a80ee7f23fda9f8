package io.penstock.job;

import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** The kinds of database, each with what must be known of it before connecting. */
public enum Product {
  POSTGRES(
      5432,
      '"',
      Set.of(Mode.values()),
      Set.of(Feature.values()),
      Lexeme.E_STRINGS,
      Lexeme.DOLLAR_QUOTES,
      Lexeme.NESTED_COMMENTS),
  MYSQL(
      3306,
      '`',
      Set.of(Mode.values()),
      Set.of(Feature.values()),
      Lexeme.BACKSLASH_STRINGS,
      Lexeme.HASH_COMMENTS),
  CLICKHOUSE(
      8443,
      '`',
      Set.of(Mode.Insert, Mode.Upsert, Mode.Overwrite),
      Set.of(Feature.SQL, Feature.TAKES_CHANGES),
      Lexeme.BACKSLASH_STRINGS,
      Lexeme.BACKSLASH_NAMES,
      Lexeme.DOLLAR_QUOTES,
      Lexeme.NESTED_COMMENTS),
  HBASE(2181, '"', Set.of(Mode.Insert, Mode.Upsert), Set.of()),
  SQLSERVER(
      1433,
      '"',
      allBut(Mode.Mirror),
      Set.of(Feature.SQL, Feature.SNAPSHOTS),
      Lexeme.BRACKET_NAMES,
      Lexeme.NESTED_COMMENTS),
  ORACLE(1521, '"', allBut(Mode.Mirror), Set.of(Feature.SQL, Feature.SNAPSHOTS)),
  JDBC(0, '"', allBut(Mode.Mirror), Set.of(Feature.SQL));

  public enum Feature {
    SQL,
    SNAPSHOTS,
    /** It can be the source of a real-time job. */
    LOGS_CHANGES,
    TAKES_CHANGES,
    /** A load can do without its indexes, foreign keys and triggers. */
    DEFERS_CHECKS
  }

  /**
   * How its SQL, under Penstock's session settings, departs from the standard's quotes and
   * comments.
   */
  public enum Lexeme {
    /** Strings stand in either kind of quote, and a backslash escapes. */
    BACKSLASH_STRINGS,
    /** A backslash escapes in a quoted name too. */
    BACKSLASH_NAMES,
    /** A name may also stand in square brackets. */
    BRACKET_NAMES,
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

  @SuppressWarnings("ImmutableEnumChecker") // None of the sets changes.
  private final Set<Mode> modes;

  @SuppressWarnings("ImmutableEnumChecker")
  private final Set<Feature> features;

  @SuppressWarnings("ImmutableEnumChecker")
  private final Set<Lexeme> lexemes;

  Product(
      int usualPort, char nameQuote, Set<Mode> modes, Set<Feature> features, Lexeme... lexemes) {
    this.usualPort = usualPort;
    this.nameQuote = nameQuote;
    this.modes = modes;
    this.features = features;
    this.lexemes = Set.of(lexemes);
  }

  /** Its field in a Datastore. */
  public String field() {
    return name().toLowerCase(Locale.ROOT);
  }

  public int usualPort() {
    return usualPort;
  }

  public char nameQuote() {
    return nameQuote;
  }

  /** Those in which it can be written. */
  public List<Mode> modes() {
    return modes.stream().sorted().toList();
  }

  public boolean has(Feature feature) {
    return features.contains(feature);
  }

  public boolean has(Lexeme lexeme) {
    return lexemes.contains(lexeme);
  }

  private static Set<Mode> allBut(Mode mode) {
    return EnumSet.complementOf(EnumSet.of(mode));
  }
}
