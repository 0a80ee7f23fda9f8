package io.penstock.cli.oneline;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.penstock.api.DatastoreSpec;
import io.penstock.api.StoreSpecs;
import io.penstock.api.resolve.InvalidSpecException;
import io.penstock.job.TlsMode;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** One end of a copy: a Datastore, its Secret, and the place in it. */
public final class End {
  private static final Map<String, TlsMode> TLS_MODES =
      Map.of(
          "disable",
          TlsMode.Disable,
          "disabled",
          TlsMode.Disable,
          "prefer",
          TlsMode.Prefer,
          "preferred",
          TlsMode.Prefer,
          "require",
          TlsMode.Require,
          "required",
          TlsMode.Require,
          "verify-ca",
          TlsMode.VerifyCA,
          "verify-full",
          TlsMode.VerifyFull,
          "verify-identity",
          TlsMode.VerifyFull);

  /** A value that is never printed, and the variable that stands for it then. */
  record Confidential(String value, String variable) {}

  private final String argument;

  private final Map<String, Object> fields = new LinkedHashMap<>();
  private final Map<String, String> plain = new LinkedHashMap<>();
  private final Map<String, Confidential> confidential = new LinkedHashMap<>();
  private final String kind;
  private @Nullable String schema;
  private @Nullable String path;

  /** Reads a URL or a local path. The argument is FROM or TO. */
  public End(String argument, String text) {
    this.argument = argument;

    if (!text.contains("://")) {
      this.kind = volume(text);
      return;
    }
    Url url = new Url(argument, StringUtils.removeStart(text, "jdbc:"));
    this.kind =
        switch (url.scheme()) {
          case "postgres", "postgresql" -> database("postgres", url, "PGPASSWORD");
          case "mysql", "mariadb" -> database("mysql", url, "MYSQL_PWD");
          case "clickhouse" -> database("clickhouse", url, "CLICKHOUSE_PASSWORD");
          case "s3" -> bucket(url);
          case "sftp" -> sftp(url);
          default ->
              throw url.problem(
                  "must be a path, or begin with postgres://, mysql://, clickhouse://, s3:// or"
                      + " sftp://; other Datastores need a manifest and `penstock run`");
        };
  }

  String kind() {
    return kind;
  }

  public boolean keepsASlot() {
    return kind.equals("postgres");
  }

  Optional<String> schema() {
    return Optional.ofNullable(schema);
  }

  /** Empty for a database. */
  Optional<String> path() {
    return Optional.ofNullable(path);
  }

  /**
   * The folders in a local folder that has no files of its own, as a copy of many tables leaves it.
   */
  List<String> tableFolders() {
    File[] entries =
        kind.equals("volume")
            ? new File(String.valueOf(fields.get("localPath")), requireNonNull(path))
                .listFiles((parent, name) -> !name.matches("[_.].*"))
            : null;
    return entries != null
            && Stream.of(entries)
                .allMatch(entry -> entry.isDirectory() && !entry.getName().contains("="))
        ? Stream.of(entries).map(File::getName).sorted().toList()
        : List.of();
  }

  /** All that tells it from another end, which no password does. */
  String identity() {
    Map<String, Object> place = new TreeMap<>(fields);
    place.keySet().removeAll(Set.of("tls", "knownHosts", "ambientIdentity"));
    return kind + place + schema + path;
  }

  /** Its Datastore's spec, with a Secret of some name. */
  Map<String, Object> spec(String secret) {
    Map<String, Object> all = new LinkedHashMap<>(fields);
    if (!plain.isEmpty() || !confidential.isEmpty()) {
      all.put("credentials", Map.of("secretName", secret));
    }
    if (confidential.containsKey(StoreSpecs.PrivateKey.DEFAULT_KEY)) {
      all.put("privateKey", Map.of("secretName", secret));
    }
    if (plain.containsKey(DatastoreSpec.Authority.DEFAULT_KEY)) {
      all.put(
          "tls",
          new TreeMap<>(
              Map.of(
                  "mode",
                  fields.getOrDefault("tls", TlsMode.VerifyFull),
                  "ca",
                  Map.of("secretName", secret))));
    } else {
      all.computeIfPresent("tls", (same, mode) -> Map.of("mode", mode));
    }
    return Map.of(kind, all);
  }

  Map<String, String> secret(boolean forPrinting) {
    Map<String, String> all = new LinkedHashMap<>(plain);
    confidential.forEach(
        (key, each) -> all.put(key, forPrinting ? "${env:" + each.variable + "}" : each.value));
    return all;
  }

  private String database(String product, Url url, String passwordVariable) {
    boolean postgres = product.equals("postgres");
    server(url, postgres ? variable("PGUSER") : Optional.empty(), passwordVariable);
    String database = StringUtils.strip(url.path(), "/");
    if (database.isEmpty()) {
      throw url.problem("names no database; end it in /NAME");
    }
    fields.put("database", database);
    schema = url.take("schema").orElse(null);
    url.take("sslmode")
        .or(() -> variable("PGSSLMODE").filter(mode -> postgres))
        .ifPresent(
            mode ->
                fields.put(
                    "tls",
                    Optional.ofNullable(
                            TLS_MODES.get(mode.toLowerCase(Locale.ROOT).replace('_', '-')))
                        .orElseThrow(
                            () ->
                                url.problem(
                                    "needs an sslmode of disable, prefer, require, verify-ca or"
                                        + " verify-full"))));
    url.take("sslrootcert")
        .or(() -> url.take("ssl-ca"))
        .ifPresent(file -> plain.put(DatastoreSpec.Authority.DEFAULT_KEY, read(url, file)));
    url.checkAllAreTaken("sslmode, sslrootcert and schema");
    return product;
  }

  private String sftp(Url url) {
    server(url, Optional.empty(), "SSHPASS");
    url.take("privateKey")
        .ifPresent(
            file -> {
              confidential.remove(DatastoreSpec.Credentials.DEFAULT_PASSWORD_KEY);
              confidential.put(
                  StoreSpecs.PrivateKey.DEFAULT_KEY,
                  new Confidential(read(url, file), argument + "_PRIVATE_KEY"));
            });
    String file =
        url.take("knownHosts").orElse(System.getProperty("user.home") + "/.ssh/known_hosts");
    // A line that begins with a bar has its host hashed.
    fields.put(
        "knownHosts",
        read(url, file)
            .lines()
            .filter(
                line -> line.startsWith("|") || StringUtils.containsIgnoreCase(line, url.host()))
            .collect(joining("\n")));
    if ("".equals(fields.get("knownHosts"))) {
      throw url.problem("has a host whose key is not in " + file + "; add it with ssh-keyscan");
    }
    url.checkAllAreTaken("privateKey and knownHosts");
    boolean inHome = url.path().startsWith("/~/");
    if (!inHome) {
      fields.put("root", "/");
    }
    path = inHome ? url.path().substring(2) : url.path();
    return "sftp";
  }

  private void server(Url url, Optional<String> usualUser, String passwordVariable) {
    fields.put("host", url.host());
    url.port().ifPresent(port -> fields.put("port", port));
    plain.put(
        DatastoreSpec.Credentials.DEFAULT_USERNAME_KEY,
        url.user().or(() -> usualUser).orElse(System.getProperty("user.name")));
    confidential.put(
        DatastoreSpec.Credentials.DEFAULT_PASSWORD_KEY,
        url.password()
            .map(password -> new Confidential(password, argument + "_PASSWORD"))
            .or(
                () ->
                    variable(argument + "_PASSWORD")
                        .map(password -> new Confidential(password, argument + "_PASSWORD")))
            .orElse(fromEnvironment(passwordVariable)));
  }

  private String bucket(Url url) {
    fields.put("bucket", url.host());
    url.take("endpoint")
        .or(() -> variable("AWS_ENDPOINT_URL_S3"))
        .or(() -> variable("AWS_ENDPOINT_URL"))
        .ifPresent(
            endpoint -> {
              fields.put("endpoint", endpoint);
              fields.put("pathStyle", true);
            });
    url.take("pathStyle").ifPresent(style -> fields.put("pathStyle", Boolean.valueOf(style)));
    url.take("region")
        .or(() -> variable("AWS_REGION"))
        .or(() -> variable("AWS_DEFAULT_REGION"))
        .ifPresent(region -> fields.put("region", region));
    if (url.user().isPresent() || variable("AWS_ACCESS_KEY_ID").isEmpty()) {
      throw url.problem(
          "takes its keys from AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY; export them");
    }
    // Only the SDK's own look-up takes a session's token. It finds these variables first.
    if (variable("AWS_SESSION_TOKEN").isPresent()) {
      fields.put("ambientIdentity", true);
    } else {
      confidential.put(StoreSpecs.KeyPair.DEFAULT_ID_KEY, fromEnvironment("AWS_ACCESS_KEY_ID"));
      confidential.put(
          StoreSpecs.KeyPair.DEFAULT_SECRET_KEY, fromEnvironment("AWS_SECRET_ACCESS_KEY"));
    }
    url.checkAllAreTaken("endpoint, region and pathStyle");
    path = url.path();
    return "s3";
  }

  /** The root is the folder above the last name, or above the first that has a wildcard. */
  private String volume(String text) {
    if (text.matches("(?s).*:[^/]*@.*|.*\\bpassword\\s*=.*")) {
      throw new InvalidSpecException(
          argument
              + " looks like a connection with no scheme; write it as postgres://user@host/database"
              + " or the like");
    }
    Path whole = Path.of(text).toAbsolutePath().normalize();
    Path root = requireNonNullElse(whole.getParent(), whole);
    while (root.getParent() != null && StringUtils.containsAny(root.toString(), "*?")) {
      root = root.getParent();
    }
    fields.put("localPath", root.toString());
    path = root.relativize(whole).toString();
    return "volume";
  }

  private static Confidential fromEnvironment(String name) {
    return new Confidential(variable(name).orElse(""), name);
  }

  private static Optional<String> variable(String name) {
    return Optional.ofNullable(System.getenv(name)).filter(value -> !value.isEmpty());
  }

  private static String read(Url url, String file) {
    try {
      return Files.readString(Path.of(file));
    } catch (IOException e) {
      throw url.problem("needs the file " + file + ", which cannot be read");
    }
  }
}
