package io.penstock.cli.run;

import static java.util.Objects.requireNonNullElse;

import io.penstock.engine.Failure;
import io.penstock.engine.spi.Connector;
import io.penstock.job.Reason;
import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.function.Uncheck;
import org.apache.commons.lang3.StringUtils;

/**
 * Connectors whose libraries are large, or clash with Penstock's own. Each is a folder of jars
 * under {@code plugins}, beside the folder of Penstock's jars, and only a job that needs it opens
 * that.
 */
final class Plugins {
  private static final Map<String, Connector> LOADED = new ConcurrentHashMap<>();

  private Plugins() {}

  static Connector load(String name) {
    return LOADED.computeIfAbsent(
        name,
        same -> {
          // A class from a class archive that has been moved does not know its jar.
          Path folder =
              Path.of(
                      StringUtils.substringBefore(
                          System.getProperty("java.class.path"), File.pathSeparator))
                  .toAbsolutePath()
                  .resolveSibling("../plugins/" + name)
                  .normalize();
          File[] jars = requireNonNullElse(folder.toFile().listFiles(), new File[0]);
          return ServiceLoader.load(
                  Connector.class, new OwnJarsFirst(Uncheck.get(() -> FileUtils.toURLs(jars))))
              .findFirst()
              .orElseThrow(
                  () ->
                      Failure.permanent(
                          Reason.InternalError,
                          "the "
                              + name
                              + " connector is not in "
                              + folder
                              + "; unpack Penstock's archive whole"));
        });
  }

  private static final class OwnJarsFirst extends URLClassLoader {
    OwnJarsFirst(URL[] jars) {
      super(jars, Plugins.class.getClassLoader());
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
      synchronized (getClassLoadingLock(name)) {
        Class<?> loaded = findLoadedClass(name);
        return loaded != null
            ? loaded
            : name.startsWith("java") || findResource(name.replace('.', '/') + ".class") == null
                ? super.loadClass(name, resolve)
                : findClass(name);
      }
    }
  }
}
