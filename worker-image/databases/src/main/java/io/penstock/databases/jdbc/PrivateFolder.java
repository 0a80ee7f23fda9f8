package io.penstock.databases.jdbc;

import io.penstock.engine.Failure;
import io.penstock.engine.Reason;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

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
    try (Stream<Path> files = Files.walk(path)) {
      files.sorted(Comparator.reverseOrder()).map(Path::toFile).forEach(File::delete);
    } catch (IOException e) {
      LoggerFactory.getLogger(PrivateFolder.class).debug("{} was already gone", path);
    }
  }
}
