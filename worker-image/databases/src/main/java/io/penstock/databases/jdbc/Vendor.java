package io.penstock.databases.jdbc;

import io.penstock.databases.session.Errors;
import io.penstock.engine.value.Cause;
import java.util.Map;
import java.util.Set;

/**
 * Where a product departs from the standard in ways that its driver does not tell.
 *
 * @param typeNames by the standard's names. A %d takes a length, or the digits of a second.
 * @param secondDigits the most that its times have
 * @param mostDigits those of its largest decimal
 * @param causes what its own error codes say about a row
 * @param kinds what they say of other errors
 */
public record Vendor(
    Map<String, String> typeNames,
    int secondDigits,
    int mostDigits,
    int longestName,
    Set<Trait> traits,
    Map<Integer, Cause> causes,
    Map<Integer, Errors.Kind> kinds) {
  public enum Trait {
    /** A character outside the basic plane counts twice towards a length. */
    COUNTS_UTF_16,
    /** A read waits for others' rows, unless it ends in WITH UR. */
    READS_WITH_UR,
    /** The driver takes only the date and time classes of java.sql. */
    LACKS_JAVA_TIME,
    /** An UPDATE cannot give a column its default. */
    LACKS_SET_DEFAULT
  }

  private static final Vendor STANDARD =
      new Vendor(Map.of(), 9, 38, 30, Set.of(Trait.COUNTS_UTF_16), Map.of(), Map.of());

  private static final Map<String, Vendor> KNOWN =
      Map.of(
          "jdbc:firebird",
              new Vendor(
                  Map.of(
                      "CLOB",
                      "BLOB SUB_TYPE TEXT",
                      "VARBINARY(%d)",
                      "VARCHAR(%d) CHARACTER SET OCTETS",
                      "TIME(%d)",
                      "TIME",
                      "TIMESTAMP(%d)",
                      "TIMESTAMP"),
                  4,
                  18,
                  31,
                  Set.of(Trait.LACKS_SET_DEFAULT),
                  Map.of(
                      335544665,
                      Cause.DuplicateKey,
                      335544349,
                      Cause.DuplicateKey,
                      335544466,
                      Cause.ForeignKey,
                      335544347,
                      Cause.NullNotAllowed,
                      335544558,
                      Cause.CheckConstraint,
                      335544517,
                      Cause.RefusedByTrigger,
                      335544565,
                      Cause.InvalidValue),
                  Map.of(
                      335544352,
                      Errors.Kind.PERMISSION,
                      335544345,
                      Errors.Kind.CONFLICT,
                      335544453,
                      Errors.Kind.CONFLICT)),
          "jdbc:derby",
              new Vendor(
                  Map.of(
                      "VARBINARY(%d)",
                      "VARCHAR(%d) FOR BIT DATA", "TIME(%d)", "TIME", "TIMESTAMP(%d)", "TIMESTAMP"),
                  9,
                  31,
                  128,
                  Set.of(Trait.COUNTS_UTF_16, Trait.READS_WITH_UR, Trait.LACKS_JAVA_TIME),
                  Map.of(),
                  Map.of()),
          "jdbc:h2",
              new Vendor(
                  Map.of("TIMESTAMP(%d) WITH TIME ZONE", "TIMESTAMP(%d) WITH TIME ZONE"),
                  9,
                  1000,
                  256,
                  Set.of(Trait.COUNTS_UTF_16),
                  Map.of(),
                  Map.of(
                      50200,
                      Errors.Kind.CONFLICT,
                      90096,
                      Errors.Kind.PERMISSION,
                      90131,
                      Errors.Kind.CONFLICT)));

  static Vendor of(String url) {
    return KNOWN.entrySet().stream()
        .filter(each -> url.startsWith(each.getKey()))
        .map(Map.Entry::getValue)
        .findFirst()
        .orElse(STANDARD);
  }

  public boolean has(Trait trait) {
    return traits.contains(trait);
  }

  public String type(String standard, long size) {
    return typeNames.getOrDefault(standard, standard).replace("%d", String.valueOf(size));
  }

  public String type(String standard) {
    return type(standard, 0);
  }
}
