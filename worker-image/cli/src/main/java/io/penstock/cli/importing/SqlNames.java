package io.penstock.cli.importing;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.penstock.job.Product;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** Reads the names and column lists that DataX pastes into its SQL. */
record SqlNames(Product product) {
  private static final String BARE = "(?:[\\p{L}\\p{N}_$]|\\$\\{[\\w.-]+})";
  private static final Pattern NOT_A_NAME =
      Pattern.compile(
          "(?i)\\d+(e\\d+)?|0x\\p{XDigit}+|\\$\\{[\\w.-]+}|null|true|false|(current|utc)_(date|time|timestamp|user)|localtime(stamp)?");
  private static final Pattern RANGE = Pattern.compile("(.*)\\[(\\d{1,4})-(\\d{1,4})](.*)");

  /** A table's name, and its schema or else "". */
  record Table(String schema, String name) {}

  /**
   * The name that some SQL is, without its quotes. PostgreSQL reads one that has none in lower
   * case.
   */
  Optional<String> name(String sql) {
    String text = sql.strip();
    if (product.has(Product.Lexeme.BRACKET_NAMES) && text.matches("\\[[^]]+]")) {
      return Optional.of(text.substring(1, text.length() - 1));
    }
    String quote =
        product == Product.CLICKHOUSE && text.startsWith("\"")
            ? "\""
            : String.valueOf(product.nameQuote());
    if (text.matches(quote + "([^" + quote + "]++|" + quote + quote + ")++" + quote)) {
      return Optional.of(text.substring(1, text.length() - 1).replace(quote + quote, quote));
    }
    if (!text.matches("(?:\\$\\{[\\w.-]+}|" + BARE + ")++")
        || (NOT_A_NAME.matcher(text).matches() && !text.startsWith("$"))
        || (product == Product.ORACLE && text.matches("(?i)sysdate|systimestamp|rowid|rownum"))) {
      return Optional.empty();
    }
    return Optional.of(
        product == Product.POSTGRES
            ? Pattern.compile("\\$\\{[^}]*}|[A-Z]")
                .matcher(text)
                .replaceAll(
                    found ->
                        Matcher.quoteReplacement(
                            found.group().length() == 1
                                ? found.group().toLowerCase(Locale.ROOT)
                                : found.group()))
            : text);
  }

  Optional<Table> table(String sql) {
    List<String> parts = split(sql, '.');
    List<String> names = parts.stream().flatMap(part -> name(part).stream()).toList();
    return names.size() != parts.size() || names.size() > 2 || names.isEmpty()
        ? Optional.empty()
        : Optional.of(
            new Table(names.size() == 2 ? names.get(0) : "", names.get(names.size() - 1)));
  }

  /** The tables of a list, where t_[0-31] stands for 32. */
  List<String> tables(String list) {
    return split(list, ',').stream()
        .flatMap(
            table -> {
              Matcher range = RANGE.matcher(table);
              if (!range.matches()) {
                return Stream.of(table);
              }
              int width = range.group(2).startsWith("0") ? range.group(2).length() : 0;
              int one = Integer.parseInt(range.group(2));
              int other = Integer.parseInt(range.group(3));
              return IntStream.rangeClosed(Math.min(one, other), Math.max(one, other))
                  .mapToObj(
                      number ->
                          range.group(1)
                              + StringUtils.leftPad(String.valueOf(number), width, '0')
                              + range.group(4));
            })
        .toList();
  }

  /** An entry of spec.columns, but for its name, for an entry of a SELECT list. */
  ObjectNode column(String selected) {
    ObjectNode column = JsonNodeFactory.instance.objectNode();
    String sql = withoutAlias(selected);
    if (sql.matches("-?\\d+(\\.\\d+)?")) {
      return column.put("value", sql);
    }
    if (sql.matches("'([^'\\\\]++|'')*+'")) {
      return column.put("value", sql.substring(1, sql.length() - 1).replace("''", "'"));
    }
    return name(sql)
        .filter(name -> !name.contains("${"))
        .map(name -> column.put("from", name))
        .orElseGet(() -> column.put("expression", sql));
  }

  /** Cuts at a character that is outside quotes and brackets. */
  List<String> split(String sql, char separator) {
    List<String> parts = new ArrayList<>();
    int depth = 0;
    int start = 0;
    char quote = 0;
    for (int index = 0; index < sql.length(); index++) {
      char next = sql.charAt(index);
      if (quote != 0) {
        index +=
            next == '\\' && product.has(Product.Lexeme.BACKSLASH_STRINGS) && quote != '`' ? 1 : 0;
        quote = next == quote ? 0 : quote;
      } else if ("'\"`".indexOf(next) >= 0) {
        quote = next;
      } else if ("([{)]}".indexOf(next) >= 0) {
        depth += "([{".indexOf(next) >= 0 ? 1 : -1;
      } else if (next == separator && depth == 0) {
        parts.add(sql.substring(start, index));
        start = index + 1;
      }
    }
    parts.add(sql.substring(start));
    return parts.stream().map(String::strip).filter(part -> !part.isEmpty()).toList();
  }

  /** Columns pair by position, so an alias means nothing. */
  private String withoutAlias(String sql) {
    List<String> words = split(sql, ' ');
    int count = words.size();
    if (count > 2 && words.get(count - 2).equalsIgnoreCase("as")) {
      return String.join(" ", words.subList(0, count - 2));
    }
    boolean bareAlias =
        count == 2
            && name(words.get(1)).isPresent()
            && !words.get(1).matches("(?i)isnull|notnull")
            && !words.get(0).matches("(?i)not|binary|distinct|.*[-+*/%|&<>=~!^:]")
            && !words.get(1).matches("(?i)precision|varying");
    return bareAlias ? words.get(0) : sql;
  }
}
