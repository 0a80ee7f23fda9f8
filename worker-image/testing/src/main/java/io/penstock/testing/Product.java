package io.penstock.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.Uncheck;

/**
 * The servers that tests run against. What the contracts need in a product's own SQL is in its
 * files under phrases/.
 */
public enum Product {
  POSTGRES(
      "postgres",
      Trait.BINARY_ROWS,
      Trait.CHECKS_KEYS_AFTER_THE_STATEMENT,
      Trait.READS_BY_PAGES,
      Trait.ROLLS_BACK_DDL,
      Trait.ROW_SECURITY,
      Trait.SHOWS_ALL_FOREIGN_KEYS,
      Trait.SKIPS_TRIGGERS,
      Trait.SORTS_ENUMS_AS_IT_COMPARES),
  MYSQL(
      "mysql",
      Trait.SCHEMAS_ARE_DATABASES,
      Trait.TEXT_IS_READ_AS_BYTES,
      Trait.TIMES_ARE_DURATIONS,
      Trait.TIMESTAMPS_END_IN_2038),
  MARIADB("mysql", MYSQL.traits.toArray(Trait[]::new));

  /** What changes the result that a contract expects. */
  public enum Trait {
    BINARY_ROWS,
    CHECKS_KEYS_AFTER_THE_STATEMENT,
    READS_BY_PAGES,
    ROLLS_BACK_DDL,
    ROW_SECURITY,
    SCHEMAS_ARE_DATABASES,
    SHOWS_ALL_FOREIGN_KEYS,
    SKIPS_TRIGGERS,
    SORTS_ENUMS_AS_IT_COMPARES,
    TEXT_IS_READ_AS_BYTES,
    TIMES_ARE_DURATIONS,
    TIMESTAMPS_END_IN_2038
  }

  private static final Pattern ARGUMENT = Pattern.compile("\\{(\\d)}");

  private final String field;

  @SuppressWarnings("ImmutableEnumChecker") // Neither changes.
  private final Set<Trait> traits;

  @SuppressWarnings("ImmutableEnumChecker")
  private final Map<String, String> phrases = new HashMap<>();

  /**
   * A product's own phrases take the place of those of its field. Each follows a line of two dashes
   * and its name.
   */
  Product(String field, Trait... traits) {
    this.field = field;
    this.traits = Set.of(traits);
    for (String file : List.of(field, name().toLowerCase(Locale.ROOT))) {
      Product.class
          .getClassLoader()
          .resources("phrases/" + file + ".sql")
          .map(url -> Uncheck.get(() -> IOUtils.toString(url, UTF_8)))
          .flatMap(text -> Stream.of(text.split("(?m)^-- ", -1)).skip(1))
          .map(phrase -> phrase.split("\n", 2))
          .forEach(parts -> phrases.put(parts[0], parts[1].strip()));
    }
  }

  /** Its field in a Datastore. */
  public String field() {
    return field;
  }

  public boolean has(Trait trait) {
    return traits.contains(trait);
  }

  /** A phrase, with {0}, {1} and so on filled in. */
  public String sql(String phrase, Object... arguments) {
    return ARGUMENT
        .matcher(requireNonNull(phrases.get(phrase), () -> this + " lacks the phrase " + phrase))
        .replaceAll(
            place ->
                Matcher.quoteReplacement(
                    String.valueOf(arguments[Integer.parseInt(place.group(1))])));
  }
}
