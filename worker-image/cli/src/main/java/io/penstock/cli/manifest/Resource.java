package io.penstock.cli.manifest;

import io.penstock.api.resolve.InvalidSpecException;
import java.util.function.Function;

/**
 * A resource's spec, and where it was written.
 *
 * @param origin the file, kind and name, for messages
 */
public record Resource<S>(String origin, String namespace, String name, S spec) {

  public <T> Resource<T> with(T other) {
    return new Resource<>(origin, namespace, name, other);
  }

  /** Applies a check whose complaint should say which resource it is about. */
  public <T> T check(Function<S, T> check) {
    try {
      return check.apply(spec);
    } catch (InvalidSpecException e) {
      throw new InvalidSpecException(e.reason(), origin + ": " + e.getMessage());
    }
  }
}
