package io.penstock.api.resolve;

import java.time.DateTimeException;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAccessor;
import java.util.Locale;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Evaluates DataWorks' scheduling expressions, such as {@code $bizdate} and {@code $[yyyymmdd-1]}.
 */
record ScheduleParameters(String path, ZonedDateTime planned) {
  private static final Pattern EXPRESSION = Pattern.compile("\\$(?:\\$|\\[[^]]*]|\\{[^}]*}|\\w*)");
  private static final String TERM = "\\d{1,6}(?:[*/]\\d{1,6}){0,3}";
  private static final Pattern OFFSET = Pattern.compile("([+-]?)(" + TERM + ")");
  private static final Pattern WITH_OFFSETS = Pattern.compile("(.+?)((?:[+-]" + TERM + "){0,4})");
  private static final Pattern ADD_MONTHS =
      Pattern.compile("add_months\\((.+), *([+-]?" + TERM + ") *\\)");
  private static final Pattern TOKEN = Pattern.compile("yyyy|yy|mm|dd|hh24|hh|mi|ss|[\\p{L}+*]");
  private static final Map<String, String> JAVA_PATTERNS =
      Map.of(
          "yyyy", "uuuu", "yy", "uu", "mm", "MM", "dd", "dd", "hh24", "HH", "hh", "hh", "mi", "mm",
          "ss", "ss");
  private static final Map<String, String> NAMED =
      Map.of(
          "$bizdate",
          "${yyyymmdd}",
          "${bdp.system.bizdate}",
          "${yyyymmdd}",
          "$cyctime",
          "$[yyyymmddhh24miss]",
          "${bdp.system.cyctime}",
          "$[yyyymmddhh24miss]",
          "$gmtdate",
          "$[yyyymmdd]",
          "$bizmonth",
          "$[add_months(yyyymm,-1)]");
  private static final long SECONDS_A_DAY = 86_400;

  /** The text with each expression in it replaced. */
  static String evaluate(String name, String text, ZonedDateTime planned) {
    String path = "spec.parameters." + name;
    Fields.check(text.length() <= 1000, path + " is longer than 1000 characters");
    ScheduleParameters parameters = new ScheduleParameters(path, planned);
    try {
      return EXPRESSION
          .matcher(text)
          .replaceAll(
              found ->
                  Matcher.quoteReplacement(
                      parameters.value(NAMED.getOrDefault(found.group(), found.group()))));
    } catch (ArithmeticException | DateTimeException e) {
      throw new InvalidSpecException(path + " has an offset that is too large, or divides by zero");
    }
  }

  private String value(String expression) {
    if (expression.equals("$$")) {
      return "$";
    }
    Matcher parts =
        WITH_OFFSETS.matcher(
            expression.length() > 3
                    && !Character.isLetterOrDigit(expression.charAt(expression.length() - 1))
                ? expression.substring(2, expression.length() - 1).strip()
                : "");
    Fields.check(
        parts.matches() && expression.matches("(?s)\\$[\\[{].*"),
        String.format(
            "%s has \"%s\", which is no scheduling expression; use $bizdate, $cyctime, ${yyyymmdd}"
                + " or $[yyyymmddhh24miss], and $$ for a dollar sign",
            path, expression));
    Fields.check(
        !parts.group(2).matches(".*[+-]0\\d.*"),
        path
            + " has an offset with a leading zero; put fixed digits outside the brackets, as in"
            + " ${yyyy-mm}-01");
    return expression.startsWith("$[")
        ? ofPlannedTime(parts.group(1), parts.group(2))
        : ofBusinessDate(parts.group(1), parts.group(2));
  }

  /**
   * Whole days are the calendar's. Fractions are time that has passed, so that no hour is skipped
   * when clocks change.
   */
  private String ofPlannedTime(String body, String offsets) {
    Matcher months = ADD_MONTHS.matcher(body);
    boolean addsMonths = months.matches();
    ZonedDateTime time = addsMonths ? planned.plusMonths(sum(months.group(2), 1)) : planned;
    for (String offset : OFFSET.matcher(offsets).results().map(MatchResult::group).toList()) {
      time =
          offset.contains("/")
              ? time.plusSeconds(sum(offset, SECONDS_A_DAY))
              : time.plusDays(sum(offset, 1));
    }
    return format(addsMonths ? months.group(1).strip() : body, time);
  }

  private String ofBusinessDate(String pattern, String offsets) {
    Fields.check(
        !pattern.matches(".*(hh|mi|ss).*"),
        path + " asks ${...} for a time of day, but it is a date; write $[...]");
    ChronoUnit withoutDays = pattern.contains("mm") ? ChronoUnit.MONTHS : ChronoUnit.YEARS;
    ChronoUnit smallest = pattern.contains("dd") ? ChronoUnit.DAYS : withoutDays;
    return format(pattern, planned.toLocalDate().minusDays(1).plus(sum(offsets, 1), smallest));
  }

  private long sum(String offsets, long unit) {
    long sum = 0;
    for (MatchResult offset : OFFSET.matcher(offsets).results().toList()) {
      long above = offset.group(1).equals("-") ? -unit : unit;
      long below = 1;
      for (String factor : ("*" + offset.group(2)).split("(?=[*/])", -1)) {
        long number = Long.parseLong(factor.substring(1));
        above = Math.multiplyExact(above, factor.startsWith("*") ? number : 1);
        below = Math.multiplyExact(below, factor.startsWith("/") ? number : 1);
      }
      Fields.check(
          above % below == 0,
          path
              + " has the offset "
              + offset.group()
              + ", which is no whole number of "
              + (unit == 1 ? "its unit" : "seconds"));
      sum = Math.addExact(sum, above / below);
    }
    return sum;
  }

  private String format(String pattern, TemporalAccessor time) {
    Fields.check(
        !pattern.matches(".*hh(24)?\\W?mm.*"),
        path + " has mm, the month, after the hour; minutes are mi");
    Fields.check(
        !pattern.matches(".*-\\s*\\d.*"),
        path
            + " has an offset that cannot be read; write an offset such as -1, -7*2 or -1/24, with"
            + " no spaces");
    Fields.check(
        TOKEN.matcher(pattern).find(),
        path + " has brackets with no yyyy, mm, dd, hh24, mi or ss in them");
    return TOKEN
        .matcher(pattern)
        .replaceAll(
            token -> {
              String javaPattern = JAVA_PATTERNS.get(token.group());
              if (javaPattern == null) {
                throw new InvalidSpecException(
                    String.format(
                        "%s has \"%s\" in \"%s\"; the tokens are yyyy, yy, mm, dd, hh24, hh, mi and"
                            + " ss, in lower case",
                        path, token.group(), pattern));
              }
              return DateTimeFormatter.ofPattern(javaPattern, Locale.ROOT).format(time);
            });
  }
}
