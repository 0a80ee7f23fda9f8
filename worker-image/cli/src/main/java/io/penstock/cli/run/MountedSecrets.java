package io.penstock.cli.run;

import io.penstock.job.Location;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Secrets as the kubelet mounts them. A missing one is an empty folder. */
public record MountedSecrets(Path folder) implements Secrets {

  @Override
  public String read(Location.SecretKey key) {
    Path secret = folder.resolve(key.secret());
    try {
      String value = Files.readString(secret.resolve(key.key()));
      if (VARIABLE.matcher(value).matches()) {
        throw Secrets.missing(
            "key \""
                + key.key()
                + "\" of Secret \""
                + key.secret()
                + "\" names an environment variable, which only the command line reads; put the"
                + " value itself there");
      }
      return value;
    } catch (NoSuchFileException e) {
      String[] keys = secret.toFile().list((parent, name) -> !name.startsWith(".."));
      throw keys == null || keys.length == 0
          ? Secrets.missing(
              "Secret \""
                  + key.secret()
                  + "\" was not found in the job's namespace, or is empty; create it, or correct"
                  + " the Datastore")
          : Secrets.missingKey(key);
    } catch (IOException e) {
      throw Secrets.missing(
          "key \"" + key.key() + "\" of Secret \"" + key.secret() + "\" is not UTF-8 text");
    }
  }
}
