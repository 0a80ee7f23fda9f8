package io.penstock.cli.run;

import io.penstock.api.resolve.InvalidSpecException;
import io.penstock.job.Location;
import io.penstock.job.Reason;
import java.util.regex.Pattern;

/** The Secrets of a job's namespace. */
@FunctionalInterface
public interface Secrets {

  /** How a Secret that the command line reads names an environment variable. */
  Pattern VARIABLE = Pattern.compile("\\$\\{env:(\\w+)}");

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
