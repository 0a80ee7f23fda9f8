package io.penstock.operator.admission;

import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Makes the different names of one server equal. */
final class Endpoints {
  /** What follows a Service's name and namespace, whatever the cluster's domain. */
  private static final Pattern SERVICE_SUFFIX = Pattern.compile("^([^.]+\\.[^.]+)\\.svc(\\..+)?$");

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
    return shortServiceName
        ? List.of(name.replace(":", "." + namespace + ":"), name)
        : List.of(name);
  }
}
