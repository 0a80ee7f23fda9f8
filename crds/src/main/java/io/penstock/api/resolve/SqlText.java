package io.penstock.api.resolve;

import io.penstock.job.Product;
import io.penstock.job.Product.Lexeme;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Cuts SQL into code, literals and the rest, as the server would under Penstock's session settings.
 */
final class SqlText {
  enum Kind {
    CODE,
    /** A string in which only the quote is special. */
    PLAIN_STRING,
    /** A string in which the backslash is special too. */
    ESCAPED_STRING,
    COMMENT,
    /** A quoted name or a dollar-quoted body. */
    OTHER
  }

  record Piece(Kind kind, String text) {}

  private static final Pattern DOLLAR_QUOTE = Pattern.compile("\\$([\\p{L}_][\\p{L}\\d_]*)?\\$");

  private final String path;
  private final String sql;
  private final Product product;
  private final List<Piece> pieces = new ArrayList<>();
  private int codeStart;
  private int position;

  private SqlText(String path, String sql, Product product) {
    this.path = path;
    this.sql = sql;
    this.product = product;
  }

  static List<Piece> cut(String path, String sql, Product product) {
    SqlText text = new SqlText(path, sql, product);
    while (text.position < sql.length()) {
      text.step();
    }
    text.pieces.add(new Piece(Kind.CODE, sql.substring(text.codeStart)));
    return text.pieces;
  }

  private void step() {
    char next = sql.charAt(position);
    boolean backslashes = product.has(Lexeme.BACKSLASH_STRINGS);
    if (next == '\'' || (next == '"' && backslashes)) {
      boolean escaped =
          backslashes
              || (product.has(Lexeme.E_STRINGS)
                  && (followsEscapePrefix() || continuesEscapedString()));
      take(escaped ? Kind.ESCAPED_STRING : Kind.PLAIN_STRING, quoteEnd(next, escaped));
    } else if (next == product.nameQuote()) {
      take(Kind.OTHER, quoteEnd(next, product.has(Lexeme.BACKSLASH_NAMES)));
    } else if (next == '[' && product.has(Lexeme.BRACKET_NAMES)) {
      take(Kind.OTHER, quoteEnd(']', false));
    } else if (startsLineComment()) {
      int end = position;
      while (end < sql.length()
          && sql.charAt(end) != '\n'
          && (product.has(Lexeme.HASH_COMMENTS) || sql.charAt(end) != '\r')) {
        end++;
      }
      take(Kind.COMMENT, end);
    } else if (sql.startsWith("/*", position)) {
      take(Kind.COMMENT, blockCommentEnd());
    } else if (product.has(Lexeme.DOLLAR_QUOTES) && next == '$' && !isWordAt(position - 1)) {
      takeDollarQuoted();
    } else {
      position++;
    }
  }

  private boolean startsLineComment() {
    boolean dashes = sql.startsWith("--", position);
    if (!product.has(Lexeme.HASH_COMMENTS)) {
      return dashes;
    }
    return sql.charAt(position) == '#'
        || (dashes && (position + 2 == sql.length() || sql.charAt(position + 2) <= ' '));
  }

  private boolean followsEscapePrefix() {
    return position > codeStart
        && sql.regionMatches(true, position - 1, "E", 0, 1)
        && !isWordAt(position - 2);
  }

  /**
   * PostgreSQL joins strings that only white space and comments separate, and the first one's rules
   * go on.
   */
  private boolean continuesEscapedString() {
    if (!sql.substring(codeStart, position).isBlank()) {
      return false;
    }
    for (int index = pieces.size() - 1; index >= 0; index--) {
      Piece piece = pieces.get(index);
      if (piece.kind != Kind.COMMENT && !piece.text.isBlank()) {
        return piece.kind == Kind.ESCAPED_STRING;
      }
    }
    return false;
  }

  private boolean isWordAt(int index) {
    return index >= 0 && (Character.isLetterOrDigit(sql.charAt(index)) || sql.charAt(index) == '_');
  }

  private int quoteEnd(char quote, boolean escaped) {
    for (int index = position + 1; index < sql.length(); index++) {
      char next = sql.charAt(index);
      if ((escaped && next == '\\')
          || (next == quote && sql.startsWith(String.valueOf(quote), index + 1))) {
        index++;
      } else if (next == quote) {
        return index + 1;
      }
    }
    throw unclosed("quote (" + quote + ")");
  }

  private int blockCommentEnd() {
    int depth = 1;
    for (int index = position + 2; index < sql.length(); index++) {
      if (product.has(Lexeme.NESTED_COMMENTS) && sql.startsWith("/*", index)) {
        depth++;
        index++;
      } else if (sql.startsWith("*/", index)) {
        index++;
        if (--depth == 0) {
          return index + 1;
        }
      }
    }
    throw unclosed("comment");
  }

  private void takeDollarQuoted() {
    Matcher tag = DOLLAR_QUOTE.matcher(sql).region(position, sql.length());
    if (!tag.lookingAt()) {
      position++;
      return;
    }
    int closing = sql.indexOf(tag.group(), tag.end());
    if (closing < 0) {
      throw unclosed("quote (" + tag.group() + ")");
    }
    take(Kind.OTHER, closing + tag.group().length());
  }

  private void take(Kind kind, int end) {
    pieces.add(new Piece(Kind.CODE, sql.substring(codeStart, position)));
    pieces.add(new Piece(kind, sql.substring(position, end)));
    position = end;
    codeStart = end;
  }

  private InvalidSpecException unclosed(String what) {
    return new InvalidSpecException(
        path + " has an unclosed " + what + " at character " + (position + 1));
  }
}
