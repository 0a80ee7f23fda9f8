package io.penstock.cli.oneline;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.penstock.api.resolve.InvalidSpecException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLDecoder;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** The parts of a URL, decoded. No message shows it, since it may hold a password. */
final class Url {
  /** URI itself takes no host with an underscore, and no password with an at sign. */
  private static final Pattern AUTHORITY =
      Pattern.compile(
          "(?:(?<user>[^:]*)(?::(?<password>.*))?@)?(?<host>\\[[^]]+]|[^:@]+)(?::(?<port>\\d{1,5}))?");

  private final String argument;
  private final URI uri;
  private final Matcher authority;
  private final Map<String, String> parameters = new HashMap<>();

  Url(String argument, String text) {
    this.argument = argument;
    try {
      this.uri = new URI(text.replace(" ", "%20"));
    } catch (URISyntaxException e) {
      throw unreadable();
    }
    this.authority = AUTHORITY.matcher(requireNonNullElse(uri.getRawAuthority(), ""));
    boolean cutInItsLogin =
        !scheme().equals("s3")
            && authority.matches()
            && authority.group("user") == null
            && text.contains("@");
    if (!authority.matches() || uri.getFragment() != null || cutInItsLogin) {
      throw unreadable();
    }
    for (String pair : StringUtils.split(requireNonNullElse(uri.getRawQuery(), ""), '&')) {
      parameters.put(
          normal(StringUtils.substringBefore(pair, '=')),
          decode(StringUtils.substringAfter(pair, '=')));
    }
  }

  String scheme() {
    return requireNonNullElse(uri.getScheme(), "").toLowerCase(Locale.ROOT);
  }

  Optional<String> user() {
    return part("user").filter(name -> !name.isEmpty());
  }

  Optional<String> password() {
    return part("password");
  }

  String host() {
    return part("host").orElseThrow();
  }

  Optional<Integer> port() {
    return part("port").map(Integer::valueOf);
  }

  String path() {
    return uri.getPath();
  }

  /** Takes a parameter out. Letter case, - and _ do not count in its name. */
  Optional<String> take(String name) {
    return Optional.ofNullable(parameters.remove(normal(name)));
  }

  void checkAllAreTaken(String known) {
    if (!parameters.isEmpty()) {
      throw problem("has a parameter that Penstock does not know; it takes " + known);
    }
  }

  InvalidSpecException problem(String text) {
    return new InvalidSpecException(argument + " " + text);
  }

  private InvalidSpecException unreadable() {
    return problem(
        "is no URL of the form scheme://user:password@host:port/name; percent-encode the signs in a"
            + " password, as in %2F for /, or give it in the environment");
  }

  private Optional<String> part(String name) {
    return Optional.ofNullable(authority.group(name)).map(Url::decode);
  }

  private static String normal(String name) {
    return name.replaceAll("[-_]", "").toLowerCase(Locale.ROOT);
  }

  /** A percent sign that begins no code stays. */
  static String decode(String text) {
    return URLDecoder.decode(
        text.replaceAll("%(?!\\p{XDigit}{2})", "%25").replace("+", "%2B"), UTF_8);
  }
}
