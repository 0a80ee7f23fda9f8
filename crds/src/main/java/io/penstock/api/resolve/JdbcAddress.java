package io.penstock.api.resolve;

import static java.util.Objects.requireNonNullElse;

import io.penstock.job.Location;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What can be told of a JDBC URL without its driver. No message quotes one, since it may hold a
 * password.
 */
public record JdbcAddress(String text, Location.Address address, String database) {
  private static final String HOST = "[A-Za-z0-9][A-Za-z0-9._-]*|\\[[0-9A-Fa-f:.]+]";
  private static final Pattern PARTS =
      Pattern.compile(
          "jdbc:(?:[\\w:-]+?@?//(?<host>"
              + HOST
              + ")(?::(?<port>\\d{1,5}))?|[\\w-]+:)(?<database>[^;?]*).*");
  private static final Pattern PASSWORD =
      Pattern.compile("(?i)(password|passwd|pwd)\\s*=|//[^/;?]*:[^/;?]*@|:\\w+/[^/@]+@");
  private static final Map<String, String> BLANKS =
      Map.of(
          "HOST",
          "(?:" + HOST + ")",
          "PORT",
          "[1-9]\\d{0,4}",
          "DATABASE",
          "\\w[\\w-]*(?:\\.\\w+)?");

  public static boolean holdsAPassword(String url) {
    return PASSWORD.matcher(url).find();
  }

  static JdbcAddress parse(String path, String text) {
    Matcher parts = PARTS.matcher(text);
    Fields.check(
        parts.matches(), path + " must be a JDBC URL, such as jdbc:firebird://db:3050/shop");
    Fields.check(
        !holdsAPassword(text),
        path + " holds a password; put the login into a Secret, and name that in credentials");
    String port = parts.group("port");
    return new JdbcAddress(
        text,
        new Location.Address(
            requireNonNullElse(parts.group("host"), "localhost"),
            port == null ? 0 : Integer.parseInt(port)),
        parts.group("database"));
  }

  /**
   * Whether a URL is an administrator's template with only HOST, PORT and DATABASE filled in. So it
   * has no property that loads code, and no second server.
   */
  static boolean fits(String text, String template) {
    String pattern =
        Pattern.compile("\\b(HOST|PORT|DATABASE)\\b")
            .matcher(Pattern.quote(template))
            .replaceAll(
                blank -> Matcher.quoteReplacement("\\E" + BLANKS.get(blank.group()) + "\\Q"));
    return text.matches(pattern);
  }
}
