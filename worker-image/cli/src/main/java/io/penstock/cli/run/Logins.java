package io.penstock.cli.run;

import static java.util.Objects.requireNonNull;

import io.penstock.job.Location;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The values of the Secrets that a job names, all read at the start so that a missing one is found
 * before anything else.
 */
final class Logins {
  private final Map<Location.SecretKey, String> values = new HashMap<>();

  Logins(List<Location> locations, Secrets secrets) {
    locations.stream()
        .flatMap(Location::secrets)
        .filter(Objects::nonNull)
        .forEach(key -> values.computeIfAbsent(key, secrets::read));
  }

  /** A Secret made with echo or from a file ends in a line break that is no part of the login. */
  String word(Location.SecretKey key) {
    return requireNonNull(values.get(key)).replaceFirst("\\r?\\n\\z", "");
  }

  @Nullable String text(Location.@Nullable SecretKey key) {
    return key == null ? null : values.get(key);
  }
}
