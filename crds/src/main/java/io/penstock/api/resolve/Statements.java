package io.penstock.api.resolve;

import static java.util.stream.Collectors.joining;

import io.penstock.job.Product;
import io.penstock.job.Statement;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/** Tells statements apart by the keywords that open them, outside literals and comments. */
final class Statements {
  private static final Set<String> SETTINGS = Set.of("SET", "RESET", "USE");
  private static final Set<String> REPEATABLE =
      Set.of("TRUNCATE", "ANALYZE", "VACUUM", "OPTIMIZE", "REINDEX", "REFRESH");
  private static final Set<String> BLOCKS = Set.of("DO", "BEGIN", "IF", "EXECUTE");
  private static final int OPENING_WORDS = 5;

  private Statements() {}

  /** Dropping a table defines it only for a job that then creates it. */
  static Statement read(String path, String sql, Product product, boolean createsTables) {
    String code =
        SqlText.cut(path, sql, product).stream()
            .map(piece -> piece.kind() == SqlText.Kind.CODE ? piece.text() : " ")
            .collect(joining());
    List<List<String>> openings =
        Stream.of(code.toUpperCase(Locale.ROOT).split(";", -1))
            .map(
                each ->
                    Stream.of(each.split("\\W+", -1))
                        .filter(word -> !word.isEmpty())
                        .limit(OPENING_WORDS)
                        .toList())
            .filter(words -> !words.isEmpty())
            .toList();
    boolean single = openings.size() == 1;
    Statement.Kind kind = Statement.Kind.OTHER;
    if (openings.stream().anyMatch(words -> defines(words, createsTables))) {
      kind = Statement.Kind.DEFINITION;
    } else if (single
        && SETTINGS.contains(openings.get(0).get(0))
        && openings.get(0).indexOf("STATEMENT") != 1) {
      kind = Statement.Kind.SETTING;
    } else if (single && REPEATABLE.contains(openings.get(0).get(0))) {
      kind = Statement.Kind.REPEATABLE;
    }
    return new Statement(sql, kind, single);
  }

  private static boolean defines(List<String> words, boolean createsTables) {
    return switch (words.get(0)) {
      case "CREATE", "ALTER", "RENAME" -> words.contains("TABLE") || words.contains("UNIQUE");
      case "DROP" ->
          words.contains("TRIGGER")
              || words.contains("RULE")
              || (createsTables && (words.contains("TABLE") || words.contains("SCHEMA")));
      default -> BLOCKS.contains(words.get(0)) && !words.equals(List.of("BEGIN"));
    };
  }
}
