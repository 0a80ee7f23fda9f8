package io.penstock.databases.session;

import io.penstock.engine.Failure;
import io.penstock.job.Reason;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.FileUtils;

/** A temporary folder that only this user can open, for files that a driver insists on. */
final class PrivateFolder implements AutoCloseable {
  private final Path path;

  PrivateFolder() {
    try {
      path = Files.createTempDirectory("penstock");
    } catch (IOException e) {
      throw Failure.permanent(Reason.InternalError, "the temporary folder is not writable: " + e);
    }
  }

  Path path() {
    return path;
  }

  @Override
  public void close() {
    FileUtils.deleteQuietly(path.toFile());
  }
}
