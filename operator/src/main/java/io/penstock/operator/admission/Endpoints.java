package io.penstock.operator.admission;

import io.penstock.job.Location;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Makes the different names of one server equal. */
final class Endpoints {
  /**
   * A Service, or one of its pods, with its namespace and then whatever the cluster's domain is.
   */
  private static final Pattern SERVICE_SUFFIX =
      Pattern.compile("^((?:[^.]+\\.){1,2}[^.]+)\\.svc(\\..+)?$");

  private Endpoints() {}

  /** A host and port, and for S3 a slash and the bucket. */
  static Stream<String> of(Location location) {
    return location.endpoints().stream()
        .map(server -> location instanceof Location.S3 s3 ? server + "/" + s3.bucket() : server);
  }

  static String normalize(String endpoint) {
    int colon = endpoint.lastIndexOf(':');
    String host = endpoint.substring(0, colon).toLowerCase(Locale.ROOT).replaceFirst("\\.$", "");
    return SERVICE_SUFFIX.matcher(host).replaceFirst("$1") + endpoint.substring(colon);
  }

  /**
   * The names under which a quota may know an endpoint that is used from a namespace. The fullest
   * comes first.
   */
  static List<String> namesIn(String namespace, String endpoint) {
    String name = normalize(endpoint);
    int slash = name.indexOf('/');
    if (slash >= 0) {
      List<String> server = namesIn(namespace, name.substring(0, slash));
      return Stream.concat(Stream.of(server.get(0) + name.substring(slash)), server.stream())
          .toList();
    }
    boolean shortServiceName =
        !name.contains(".") && !name.startsWith("[") && !name.startsWith("localhost:");
    if (shortServiceName) {
      return List.of(name.replace(":", "." + namespace + ":"), name);
    }
    // A quota that names a Service without its namespace means it in any namespace.
    return name.matches("[^.]+\\.[^.]+")
        ? List.of(name, name.replaceFirst("\\.[^:]+", ""))
        : List.of(name);
  }
}
