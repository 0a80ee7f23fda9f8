package io.penstock.cli.run;

import io.penstock.api.resolve.InvalidSpecException;
import io.penstock.job.Location;
import io.penstock.job.Reason;

/** The Secrets of a job's namespace. */
@FunctionalInterface
public interface Secrets {

  /** Throws an {@link InvalidSpecException} that names the Secret or key if it is missing. */
  String read(Location.SecretKey key);

  static InvalidSpecException missing(String message) {
    return new InvalidSpecException(Reason.SecretNotFound, message);
  }

  static InvalidSpecException missingKey(Location.SecretKey key) {
    return missing(
        "Secret \""
            + key.secret()
            + "\" has no key \""
            + key.key()
            + "\"; add it, or name the right key in the Datastore");
  }
}
