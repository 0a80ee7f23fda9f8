package io.penstock.databases.ddl;

import io.penstock.engine.schema.TableDefinition;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Splits the SQL that a catalog prints, which is far more regular than what people write. */
public final class Lexer {
  /** Names are quoted only where they must be, and a backslash is a character like any other. */
  public static final Lexer STANDARD = new Lexer('"', "'(?:[^']++|'')*+'");

  /**
   * Every column's name is in backticks, and a text may have a prefix, as in {@code _utf8mb4'a'}
   * and {@code b'01'}.
   */
  public static final Lexer BACKTICKS = new Lexer('`', "(?:_\\w+|b)?'(?:[^'\\\\]++|''|\\\\.)*+'");

  private static final Pattern ESCAPE = Pattern.compile("(?s)''|\\\\.");

  public enum Kind {
    TEXT(1),
    NUMBER(2),
    NAME(3),
    SYMBOL(4);

    /** Its group in the pattern of a token. */
    private final int group;

    Kind(int group) {
      this.group = group;
    }
  }

  /** {@code parts} has a text's value, or the parts of a qualified name, without their quotes. */
  public record Token(Kind kind, String sql, List<String> parts, int start, int end) {
    public boolean is(String word) {
      return sql.equalsIgnoreCase(word);
    }

    public String value() {
      return parts.get(parts.size() - 1);
    }
  }

  private final String quote;
  private final Pattern part;
  private final Pattern token;

  private Lexer(char quote, String text) {
    this.quote = String.valueOf(quote);
    this.part =
        Pattern.compile("Q(?:[^Q]++|QQ)++Q|[\\p{L}_][\\p{L}\\p{N}_$]*+".replace('Q', quote));
    // The last part of an operator's qualified name is its symbol.
    this.token =
        Pattern.compile(
            "(?s)(%s)|(\\d++(?:\\.\\d*+)?(?:[eE][-+]?\\d++)?)|((?:%2$s)(?:\\.(?:%2$s|[-+*/<>=~!@#%%^&|?]++))*+)|(::|[<>=!|~]++|\\S)"
                .formatted(text, part.pattern()));
  }

  public List<Token> split(String sql) {
    return token
        .matcher(sql)
        .results()
        .map(
            match -> {
              Kind kind =
                  Stream.of(Kind.values())
                      .filter(each -> match.group(each.group) != null)
                      .findFirst()
                      .orElseThrow();
              String text = match.group();
              return new Token(
                  kind,
                  text,
                  switch (kind) {
                    case TEXT ->
                        List.of(
                            unescape(text.substring(text.indexOf('\'') + 1, text.length() - 1)));
                    case NAME -> partsOf(text);
                    case NUMBER, SYMBOL -> List.of(text);
                  },
                  match.start(),
                  match.end());
            })
        .toList();
  }

  /** The columns that some SQL may name. */
  public List<String> columnsIn(String sql, Set<String> columns) {
    List<Token> tokens = split(sql);
    return IntStream.range(0, tokens.size())
        .filter(place -> mayBeAColumn(tokens, place))
        .mapToObj(place -> tokens.get(place).value())
        .filter(columns::contains)
        .distinct()
        .toList();
  }

  /** The objects that it names together with their schemas. */
  public List<TableDefinition.Name> objectsIn(String sql) {
    List<Token> tokens = split(sql);
    return IntStream.range(0, tokens.size())
        .mapToObj(place -> objectAt(tokens, place))
        .flatMap(Optional::stream)
        .distinct()
        .toList();
  }

  /**
   * The same SQL with other names, which come quoted. A function that returns null leaves a name as
   * it is.
   */
  public String rename(
      String sql,
      Function<String, @Nullable String> column,
      Function<TableDefinition.Name, @Nullable String> object) {
    List<Token> tokens = split(sql);
    StringBuilder renamed = new StringBuilder(sql);
    for (int place = tokens.size() - 1; place >= 0; place--) {
      Token old = tokens.get(place);
      String name =
          mayBeAColumn(tokens, place)
              ? column.apply(old.value())
              : objectAt(tokens, place).map(object).orElse(null);
      if (name != null) {
        renamed.replace(
            old.start, old.end, old.kind == Kind.TEXT ? "'" + name.replace("'", "''") + "'" : name);
      }
    }
    return renamed.toString();
  }

  private boolean mayBeAColumn(List<Token> tokens, int place) {
    Token name = tokens.get(place);
    if (name.kind != Kind.NAME || name.parts.size() > 1) {
      return false;
    }
    return this == BACKTICKS
        ? name.sql.startsWith(quote)
        : !(place > 0 && tokens.get(place - 1).is("::"))
            && !(place + 1 < tokens.size() && tokens.get(place + 1).is("("));
  }

  /** A text such as {@code 'shop.ids'::regclass} names one too. */
  private Optional<TableDefinition.Name> objectAt(List<Token> tokens, int place) {
    Token name = tokens.get(place);
    if (name.kind == Kind.TEXT
        && place + 2 < tokens.size()
        && tokens.get(place + 1).is("::")
        && tokens.get(place + 2).sql.matches("reg[a-z]+")) {
      return objectsIn(name.value()).stream().findFirst();
    }
    return name.kind == Kind.NAME && name.parts.size() == 2
        ? Optional.of(new TableDefinition.Name(name.parts.get(0), name.value()))
        : Optional.empty();
  }

  private List<String> partsOf(String name) {
    List<String> parts = new ArrayList<>();
    Matcher next = part.matcher(name);
    for (int start = 0; start < name.length(); ) {
      String text =
          next.region(start, name.length()).lookingAt() ? next.group() : name.substring(start);
      parts.add(
          text.startsWith(quote)
              ? text.substring(1, text.length() - 1).replace(quote + quote, quote)
              : text);
      start += text.length() + 1;
    }
    return parts;
  }

  private String unescape(String text) {
    return this == STANDARD
        ? text.replace("''", "'")
        : ESCAPE
            .matcher(text)
            .replaceAll(
                escape ->
                    Matcher.quoteReplacement(
                        switch (escape.group().charAt(1)) {
                          case 'n' -> "\n";
                          case 'r' -> "\r";
                          case '0' -> "\0";
                          case 'Z' -> "\u001a";
                          default -> escape.group().substring(1);
                        }));
  }
}
