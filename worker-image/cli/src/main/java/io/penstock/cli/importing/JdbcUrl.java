package io.penstock.cli.importing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.penstock.job.TlsMode;
import java.net.URLDecoder;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** What a JDBC URL says about a server. Messages never repeat it, as it may hold a password. */
final class JdbcUrl {
  private static final Pattern FORM =
      Pattern.compile(
          "(?is)jdbc:(?<driver>mysql|mariadb|postgresql)://(?<host>[\\w.-]+|\\[[\\p{XDigit}:.]+])(?::(?<port>\\d{1,5}))?(?:/(?<database>[^?]*))?(?:\\?(?<options>.*))?");

  /** Options of the driver's own workings, in lower case. */
  private static final Pattern TUNING =
      Pattern.compile(
          "useunicode|characterencoding|charactersetresults|charset|autoreconnect\\w*|failoverreadonly|maxreconnects|rewritebatched\\w+|allowmultiqueries"
              + "|allowpublickeyretrieval|allowloadlocalinfile|\\w*timeout\\w*|tcpkeepalive|usecursorfetch|default\\w*fetchsize|useserverprepstmts|cacheprepstmts|prepstmt\\w+|preparethreshold"
              + "|usecompression|tinyint1isbit|yearisdatetype|zerodatetimebehavior|uselegacydatetimecode|usejdbccomplianttimezoneshift|useoldaliasmetadatabehavior"
              + "|nullcatalogmeanscurrent|useinformationschema|applicationname|stringtype|enabledtlsprotocols|tlsversions|maxallowedpacket");

  private final Setting place;
  private final Matcher parts;
  private final Map<String, String> options = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  JdbcUrl(Setting place, ForeignJob.Plugin plugin) {
    this.place = place;
    this.parts = FORM.matcher(place.word(""));
    if (!parts.matches()
        || driver().equals("postgresql") != (plugin == ForeignJob.Plugin.POSTGRES)) {
      throw place.refusal(
          "it must be jdbc:"
              + (plugin == ForeignJob.Plugin.POSTGRES ? "postgresql" : "mysql")
              + "://host:port/database, with one host");
    }
    for (String option :
        StringUtils.split(
            requireNonNullElse(parts.group("options"), "").replace("&amp;", "&"), '&')) {
      options.put(
          StringUtils.substringBefore(option, '=').strip(),
          decode(option.contains("=") ? StringUtils.substringAfter(option, '=') : "true"));
    }
  }

  /** Takes an option out. */
  Optional<String> take(String... spellings) {
    return Stream.of(spellings).map(options::remove).filter(Objects::nonNull).toList().stream()
        .findFirst();
  }

  /**
   * The fields of a Datastore's server, but for its login. It names the options that nothing has
   * taken.
   */
  ObjectNode address() {
    String database = decode(requireNonNullElse(parts.group("database"), ""));
    if (database.isEmpty()) {
      throw place.refusal("it names no database; add one after the port");
    }
    boolean postgres = driver().equals("postgresql");
    ObjectNode address =
        JsonNodeFactory.instance
            .objectNode()
            .put("host", parts.group("host").toLowerCase(Locale.ROOT))
            .put(
                "port",
                Integer.parseInt(
                    requireNonNullElse(parts.group("port"), postgres ? "5432" : "3306")))
            .put("database", database);
    address
        .putObject("tls")
        .put(
            "mode",
            take("sslMode")
                .map(this::named)
                .orElseGet(postgres ? this::ofPostgres : this::ofMysql)
                .name());
    take(
        "ssl",
        "sslfactory",
        "useSSL",
        "requireSSL",
        "verifyServerCertificate",
        "trustServerCertificate");
    take(
            "sslrootcert",
            "serverSslCert",
            "trustCertificateKeyStoreUrl",
            "trustCertificateKeyStorePassword",
            "trustCertificateKeyStoreType")
        .ifPresent(
            file ->
                place.toDo(
                    "put the certificates that the URL trusts into a Secret, as PEM, and name it in"
                        + " the Datastore's tls.ca"));
    Map<Boolean, List<String>> rest =
        options.keySet().stream()
            .collect(
                Collectors.partitioningBy(
                    key -> TUNING.matcher(key.toLowerCase(Locale.ROOT)).matches()));
    List<String> tuning = requireNonNull(rest.get(true));
    if (!tuning.isEmpty()) {
      place.note("left out " + String.join(", ", tuning) + ": Penstock sets up its drivers itself");
    }
    requireNonNull(rest.get(false))
        .forEach(
            key ->
                place.cannot(
                    "the option " + key + " has no counterpart. Remove it if it has no effect"));
    return address;
  }

  private TlsMode named(String mode) {
    return switch (mode.toLowerCase(Locale.ROOT).replace('_', '-')) {
      case "disable", "disabled", "false" -> TlsMode.Disable;
      case "allow", "prefer", "preferred" -> TlsMode.Prefer;
      case "require", "required", "trust" ->
          options.containsKey("sslrootcert") ? TlsMode.VerifyCA : TlsMode.Require;
      case "verify-ca" -> TlsMode.VerifyCA;
      case "verify-full", "verify-identity", "true" -> TlsMode.VerifyFull;
      default -> throw place.refusal("its sslMode is unknown");
    };
  }

  private TlsMode ofPostgres() {
    if (!is("ssl", "true")) {
      return TlsMode.Prefer;
    }
    return options.getOrDefault("sslfactory", "").endsWith("NonValidatingFactory")
        ? TlsMode.Require
        : TlsMode.VerifyFull;
  }

  private TlsMode ofMysql() {
    if (driver().equals("mariadb")) {
      return is("useSSL", "true") ? ofMariaDb() : TlsMode.Disable;
    }
    if (is("useSSL", "false")) {
      return TlsMode.Disable;
    }
    // DataX's driver verifies once useSSL is asked for.
    if (is("verifyServerCertificate", "true")
        || (is("useSSL", "true") && !is("verifyServerCertificate", "false"))) {
      return TlsMode.VerifyCA;
    }
    return is("useSSL", "true") || is("requireSSL", "true") ? TlsMode.Require : TlsMode.Prefer;
  }

  private TlsMode ofMariaDb() {
    return is("trustServerCertificate", "true") ? TlsMode.Require : TlsMode.VerifyFull;
  }

  private boolean is(String option, String value) {
    return value.equalsIgnoreCase(options.get(option));
  }

  private String driver() {
    return parts.group("driver").toLowerCase(Locale.ROOT);
  }

  /** People write GMT+8 as well as GMT%2B8. */
  private String decode(String text) {
    try {
      return URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
    } catch (IllegalArgumentException e) {
      throw place.refusal("it has a % that starts no escape; write %25");
    }
  }
}
