package io.penstock.operator.admission;

import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Makes the different names of one server equal. */
final class Endpoints {
  /**
   * A Service, or one of its pods, with its namespace and then whatever the cluster's domain is.
   */
  private static final Pattern SERVICE_SUFFIX =
      Pattern.compile("^((?:[^.]+\\.){1,2}[^.]+)\\.svc(\\..+)?$");

  private Endpoints() {}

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
    boolean shortServiceName =
        !name.contains(".") && !name.startsWith("[") && !name.startsWith("localhost:");
    if (shortServiceName) {
      return List.of(name.replace(":", "." + namespace + ":"), name);
    }
    // A quota that names a Service without its namespace means it in any namespace.
    boolean service = endpoint.toLowerCase(Locale.ROOT).matches("[^.]+\\.[^.]+\\.svc[.:].*");
    return service ? List.of(name, name.replaceFirst("\\.[^:]+", "")) : List.of(name);
  }
}
