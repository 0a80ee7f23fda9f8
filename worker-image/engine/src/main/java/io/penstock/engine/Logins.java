package io.penstock.engine;

import static java.util.Objects.requireNonNull;

import io.penstock.job.Location;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The values of the Secrets that a job names. */
public final class Logins {
  private final Map<Location.SecretKey, String> values;

  public Logins(Map<Location.SecretKey, String> values) {
    this.values = values;
  }

  /** A Secret made with echo or from a file ends in a line break that is no part of the login. */
  public String word(Location.SecretKey key) {
    return requireNonNull(values.get(key)).replaceFirst("\\r?\\n\\z", "");
  }

  public @Nullable String text(Location.@Nullable SecretKey key) {
    return key == null ? null : values.get(key);
  }
}
