package io.penstock.cli.importing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.penstock.job.Product;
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
  private static final String SERVER =
      "(?<host>[\\w.-]+|\\[[\\p{XDigit}:.]+])(?::(?<port>\\d{1,5}))?";
  private static final String REST =
      "://" + SERVER + "(?:/(?<database>[^?]*))?(?:\\?(?<options>.*))?";

  /** How a product's URLs are written, as a pattern and for people. */
  private record Form(String pattern, String example, int port, char separator) {
    static Form of(Product product) {
      return switch (product) {
        case POSTGRES ->
            new Form("(?<driver>postgresql)" + REST, "postgresql://host:port/database", 5432, '&');
        case CLICKHOUSE ->
            new Form(
                "(?<driver>(?:clickhouse|ch)(?::https?)?)" + REST,
                "clickhouse://host:port/database",
                8123,
                '&');
        case SQLSERVER ->
            new Form(
                "(?<driver>sqlserver)://" + SERVER + "(?<database>)(?:;(?<options>.*))?",
                "sqlserver://host:port;databaseName=database",
                1433,
                ';');
        case ORACLE ->
            new Form(
                "(?<driver>oracle):thin:@(?://)?"
                    + SERVER
                    + "(?:/|(?<sid>:))(?<database>[\\w.$-]+)(?:\\?(?<options>.*))?",
                "oracle:thin:@host:port/service",
                1521,
                '&');
        default ->
            new Form("(?<driver>mysql|mariadb)" + REST, "mysql://host:port/database", 3306, '&');
      };
    }
  }

  /** Options of the driver's own workings, in lower case. */
  private static final Pattern TUNING =
      Pattern.compile(
          "useunicode|characterencoding|charactersetresults|charset|autoreconnect\\w*|failoverreadonly|maxreconnects|rewritebatched\\w+|allowmultiqueries"
              + "|allowpublickeyretrieval|allowloadlocalinfile|\\w*timeout\\w*|tcpkeepalive|usecursorfetch|default\\w*fetchsize|useserverprepstmts|cacheprepstmts|prepstmt\\w+|preparethreshold"
              + "|usecompression|tinyint1isbit|yearisdatetype|zerodatetimebehavior|uselegacydatetimecode|usejdbccomplianttimezoneshift|useoldaliasmetadatabehavior"
              + "|nullcatalogmeanscurrent|useinformationschema|applicationname|stringtype|enabledtlsprotocols|tlsversions|maxallowedpacket|compress|selectmethod|responsebuffering|sendstringparametersasunicode|sendtimeasdatetime");

  private final Setting place;
  private final Product product;
  private final Matcher parts;
  private final Map<String, String> options = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  JdbcUrl(Setting place, Product product) {
    Form form = Form.of(product);
    this.place = place;
    this.product = product;
    this.parts = Pattern.compile("(?is)jdbc:" + form.pattern).matcher(place.word(""));
    if (!parts.matches()) {
      throw place.refusal("it must be jdbc:" + form.example + ", with one host");
    }
    for (String option :
        StringUtils.split(
            requireNonNullElse(parts.group("options"), "").replace("&amp;", "&"), form.separator)) {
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
    database =
        database.isEmpty()
            ? take("databaseName", "database")
                .orElse(product == Product.CLICKHOUSE ? "default" : "")
            : database;
    if (database.isEmpty()) {
      throw place.refusal("it names no database; write it as jdbc:" + Form.of(product).example);
    }
    if (product == Product.ORACLE && parts.group("sid") != null) {
      place.toDo(
          "the URL names an instance, and the Datastore takes it for a service; correct that if"
              + " their names differ");
    }
    ObjectNode address =
        JsonNodeFactory.instance
            .objectNode()
            .put("host", parts.group("host").toLowerCase(Locale.ROOT))
            .put(
                "port",
                parts.group("port") == null
                    ? Form.of(product).port
                    : Integer.parseInt(parts.group("port")))
            .put(product == Product.ORACLE ? "service" : "database", database);
    address.putObject("tls").put("mode", tls().name());
    take(
        "ssl",
        "sslMode",
        "encrypt",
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

  private TlsMode tls() {
    return switch (product) {
      case CLICKHOUSE ->
          !is("ssl", "true") && !driver().endsWith("https")
              ? TlsMode.Disable
              : is("sslMode", "none") ? TlsMode.Require : TlsMode.VerifyFull;
      case SQLSERVER ->
          is("encrypt", "true") || is("encrypt", "strict")
              ? verifiedUnlessTrusted()
              : TlsMode.Disable;
      case ORACLE -> TlsMode.Disable;
      default ->
          take("sslMode")
              .map(this::named)
              .orElseGet(product == Product.POSTGRES ? this::ofPostgres : this::ofMysql);
    };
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
      return is("useSSL", "true") ? verifiedUnlessTrusted() : TlsMode.Disable;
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

  private TlsMode verifiedUnlessTrusted() {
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
    if (product == Product.SQLSERVER) {
      return text;
    }
    try {
      return URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
    } catch (IllegalArgumentException e) {
      throw place.refusal("it has a % that starts no escape; write %25");
    }
  }
}
