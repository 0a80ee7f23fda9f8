package io.penstock.databases.jdbc;

import static java.util.Objects.requireNonNullElse;

import io.penstock.databases.session.Sessions;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.List;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;

/**
 * The drivers that a user has added. They share one class loader, apart from Penstock's own
 * libraries.
 */
public final class Drivers {
  static final String FOLDER_VARIABLE = "PENSTOCK_DRIVERS";

  private static @Nullable List<Driver> found;

  private Drivers() {}

  public static Driver of(String url) throws SQLException {
    for (Driver driver : all()) {
      if (driver.acceptsURL(url)) {
        return driver;
      }
    }
    throw new Sessions.UnsuitableServer(
        "no driver takes "
            + url.replaceFirst("(jdbc:[^:]*:).*", "$1")
            + " URLs; put its jar files into a folder, and name that in "
            + FOLDER_VARIABLE
            + ". On a cluster, an administrator adds them");
  }

  private static synchronized List<Driver> all() throws SQLException {
    if (found == null) {
      String folder = requireNonNullElse(System.getenv(FOLDER_VARIABLE), "");
      try {
        found =
            folder.isEmpty()
                ? List.of()
                : ServiceLoader.load(
                        Driver.class,
                        new URLClassLoader(
                            jarsIn(new File(folder)), ClassLoader.getPlatformClassLoader()))
                    .stream()
                    .map(ServiceLoader.Provider::get)
                    .toList();
      } catch (IOException | ServiceConfigurationError | LinkageError e) {
        throw new Sessions.UnsuitableServer(
            "the drivers in "
                + folder
                + " cannot be loaded ("
                + e.getMessage()
                + "); add the jar files that they need, built for this Java");
      }
    }
    return found;
  }

  private static URL[] jarsIn(File folder) throws IOException {
    File[] jars = folder.listFiles((same, name) -> name.endsWith(".jar"));
    if (jars == null) {
      throw new IOException("it is no folder that can be read");
    }
    return FileUtils.toURLs(jars);
  }
}
