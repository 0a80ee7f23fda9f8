package io.penstock.cli.importing;

import static java.util.Objects.requireNonNullElse;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/**
 * DataX replaces its variables as raw text. Those that can be parameters stay, and the others are
 * filled in here.
 */
final class Variables {
  private static final Pattern REFERENCE = Pattern.compile("\\$\\{([\\w.-]+)}|\\$([A-Za-z_]\\w*+)");

  private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{N}_]+([.-][\\p{L}\\p{N}_]+)*");
  private static final Map<String, String> OF_THE_SCHEDULER =
      Map.of(
          "bizdate",
          "$bizdate",
          "bdp.system.bizdate",
          "$bizdate",
          "cyctime",
          "$cyctime",
          "bdp.system.cyctime",
          "$cyctime",
          "gmtdate",
          "$gmtdate",
          "bizmonth",
          "$bizmonth");

  private final Map<String, String> values;
  private final boolean scheduled;
  private final Set<String> kept = new TreeSet<>();

  Variables(Map<String, String> given, boolean scheduled) {
    this.values = new HashMap<>(scheduled ? OF_THE_SCHEDULER : Map.of());
    this.values.putAll(given);
    this.scheduled = scheduled;
  }

  String keep(String text) {
    return REFERENCE
        .matcher(text)
        .replaceAll(
            found -> {
              String name = nameOf(found);
              String value = values.get(name);
              // PostgreSQL's $tag$, or a name with a dollar sign in it.
              boolean plainText =
                  found.group(1) == null
                      && (text.startsWith("$", found.end())
                          || StringUtils.isAlphanumeric(
                              StringUtils.right(text.substring(0, found.start()), 1)));
              if (value == null && plainText) {
                return Matcher.quoteReplacement(found.group());
              }
              boolean inLiteral =
                  StringUtils.countMatches(text.substring(0, found.start()), '\'') % 2 == 1;
              if (value != null
                  && !changesWithTime(value)
                  && !WORD.matcher(value).matches()
                  && !(inLiteral && value.matches("[^'\\\\]*"))) {
                return Matcher.quoteReplacement(value);
              }
              kept.add(name);
              return Matcher.quoteReplacement("${" + name + "}");
            });
  }

  String fill(String text, Setting place) {
    return known(text)
        .orElseThrow(
            () ->
                place.refusal(
                    "its manifest takes no parameter here; give the variable's value with -p"
                        + " name=value"));
  }

  /**
   * The text with its variables filled in, unless one has no fixed value. A $name without one is
   * plain text, as in DataX.
   */
  Optional<String> known(String text) {
    if (REFERENCE
        .matcher(text)
        .results()
        .anyMatch(found -> found.group(1) != null && fixed(found.group(1)).isEmpty())) {
      return Optional.empty();
    }
    return Optional.of(
        REFERENCE
            .matcher(text)
            .replaceAll(
                found -> Matcher.quoteReplacement(fixed(nameOf(found)).orElse(found.group()))));
  }

  /** The values of the parameters that the manifest uses. */
  Map<String, String> parameters() {
    Map<String, String> used = new TreeMap<>(values);
    used.keySet().retainAll(kept);
    return used;
  }

  List<String> undefined() {
    return kept.stream().filter(name -> !values.containsKey(name)).toList();
  }

  private Optional<String> fixed(String name) {
    return Optional.ofNullable(values.get(name)).filter(value -> !changesWithTime(value));
  }

  private boolean changesWithTime(String value) {
    return scheduled && value.contains("$");
  }

  private static String nameOf(MatchResult found) {
    return requireNonNullElse(found.group(1), found.group(2));
  }
}
