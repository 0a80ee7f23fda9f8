package io.penstock.api.resolve;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.penstock.api.DatastoreSpec;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Checks a Datastore and fills in its defaults. */
public final class DatastoreResolver {
  private static final Pattern SECRET_NAME = Pattern.compile("[a-z0-9]([-a-z0-9.]*[a-z0-9])?");
  private static final Pattern SECRET_KEY = Pattern.compile("(?!\\.\\.)[-._a-zA-Z0-9]+");

  private DatastoreResolver() {}

  /** A job's {@code connectRetries} and {@code timeZone}, where set, win over the Datastore's. */
  public static ResolvedJob.Database resolve(
      String name,
      DatastoreSpec spec,
      @Nullable Integer connectRetries,
      @Nullable String timeZone) {
    String root = "Datastore \"" + name + "\": spec";
    boolean postgres = spec.postgres() != null;
    Fields.check(
        postgres != (spec.mysql() != null), root + " needs exactly one of postgres and mysql");
    DatastoreSpec.Server server = requireNonNull(postgres ? spec.postgres() : spec.mysql());
    String path = root + (postgres ? ".postgres" : ".mysql");
    String host = Fields.required(path + ".host", server.host());
    Fields.check(
        host.matches(DatastoreSpec.Server.HOST_PATTERN),
        path + ".host must be a bare name or address; port and login have fields of their own");
    DatastoreSpec.Credentials login = Fields.required(path + ".credentials", server.credentials());
    DatastoreSpec.Tls tls = requireNonNullElse(server.tls(), new DatastoreSpec.Tls(null, null));
    DatastoreSpec.Authority ca = tls.ca();
    int ownRetries =
        Fields.ranged(
            root + ".connectRetries",
            spec.connectRetries(),
            DatastoreSpec.DEFAULT_CONNECT_RETRIES,
            0,
            DatastoreSpec.MOST_CONNECT_RETRIES);
    String ownZone =
        Fields.zone(
            root + ".timeZone",
            requireNonNullElse(spec.timeZone(), DatastoreSpec.DEFAULT_TIME_ZONE));
    return new ResolvedJob.Database(
        name,
        postgres ? ResolvedJob.Product.POSTGRES : ResolvedJob.Product.MYSQL,
        host.contains(":") ? "[" + host.replaceAll("[\\[\\]]", "") + "]" : host,
        Fields.ranged(path + ".port", server.port(), postgres ? 5432 : 3306, 1, 65_535),
        Fields.required(path + ".database", server.database()),
        secretKey(
            path + ".credentials",
            login.secretName(),
            requireNonNullElse(
                login.usernameKey(), DatastoreSpec.Credentials.DEFAULT_USERNAME_KEY)),
        secretKey(
            path + ".credentials",
            login.secretName(),
            requireNonNullElse(
                login.passwordKey(), DatastoreSpec.Credentials.DEFAULT_PASSWORD_KEY)),
        requireNonNullElse(tls.mode(), DatastoreSpec.TlsMode.VerifyFull),
        ca == null
            ? null
            : secretKey(
                path + ".tls.ca",
                ca.secretName(),
                requireNonNullElse(ca.key(), DatastoreSpec.Authority.DEFAULT_KEY)),
        Fields.blankAsUnset(server.ledgerSchema()),
        requireNonNullElse(connectRetries, ownRetries),
        requireNonNullElse(timeZone, ownZone));
  }

  /** Both parts become file names in the worker, so they are held to Kubernetes' own rules. */
  private static ResolvedJob.SecretKey secretKey(
      String path, @Nullable String secretName, String key) {
    String secret = Fields.required(path + ".secretName", secretName);
    Fields.check(
        SECRET_NAME.matcher(secret).matches(),
        path + ".secretName must be a Secret's name: lower-case letters, digits, - and .");
    Fields.check(
        SECRET_KEY.matcher(key).matches(),
        path + " names a key that no Secret can have: use letters, digits, -, _ and .");
    return new ResolvedJob.SecretKey(secret, key);
  }
}
