package io.penstock.cli;

import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.apache.commons.io.FileUtils;
import org.slf4j.LoggerFactory;

/**
 * Loads the classes that a run needs, so that the build can put them into the JVM's class-data
 * archive. It runs a job against a socket of its own that hangs up, and then loads the rest by
 * name.
 */
public final class ClassArchiveTraining {
  private static final Pattern WANTED =
      Pattern.compile(
          "(io/penstock|org/postgresql|com/zaxxer/hikari|com/mysql/cj)/(?!.*(xdevapi|/x/|osgi|sspi|metrics|hibernate|otel|integration)).*\\.class");

  private ClassArchiveTraining() {}

  public static void main(String[] arguments) throws IOException {
    Path manifest = Files.createTempFile("penstock-training", ".yaml");
    try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      new Thread(() -> hangUp(server)).start();
      for (String product : List.of("postgres", "mysql")) {
        Files.writeString(
            manifest,
            """
            {apiVersion: v1, kind: Secret, metadata: {name: s}, stringData: {username: u, password: p}}
            ---
            {apiVersion: penstock.io/v1alpha1, kind: Datastore, metadata: {name: d}, spec: {connectRetries: 0,
              %s: {host: 127.0.0.1, port: %s, database: d, credentials: {secretName: s}}}}
            ---
            {apiVersion: penstock.io/v1alpha1, kind: SyncJob, metadata: {name: j}, spec: {retries: 0,
              source: {datastore: d, table: a, where: x}, destination: {datastore: d, table: b}}}
            """
                .formatted(product, String.valueOf(server.getLocalPort())));
        PrintWriter nowhere = new PrintWriter(Writer.nullWriter());
        Penstock.execute(nowhere, nowhere, "run", "-o", "json", "-f", manifest.toString());
      }
    } finally {
      Files.delete(manifest);
    }
    copyAFile();
    for (String jar : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      try (ZipFile entries = new ZipFile(jar)) {
        entries.stream()
            .map(ZipEntry::getName)
            .filter(WANTED.asMatchPredicate())
            .forEach(ClassArchiveTraining::load);
      }
    }
  }

  /** The archive holds a lambda only if it has run, and a run between folders needs no server. */
  private static void copyAFile() throws IOException {
    Path folder = Files.createTempDirectory("penstock-training");
    try {
      Files.writeString(folder.resolve("in.csv"), "id\n1\n");
      Path manifest =
          Files.writeString(
              folder.resolve("job.yaml"),
              """
              {apiVersion: penstock.io/v1alpha1, kind: Datastore, metadata: {name: d}, spec: {volume: {localPath: '%s'}}}
              ---
              {apiVersion: penstock.io/v1alpha1, kind: SyncJob, metadata: {name: j},
                spec: {source: {datastore: d, files: {path: in.csv}}, destination: {datastore: d, files: {path: out}}}}
              """
                  .formatted(folder));
      PrintWriter nowhere = new PrintWriter(Writer.nullWriter());
      Penstock.execute(nowhere, nowhere, "run", "-f", manifest.toString());
    } finally {
      FileUtils.deleteDirectory(folder.toFile());
    }
  }

  private static void hangUp(ServerSocket server) {
    try {
      while (!server.isClosed()) {
        server.accept().close();
      }
    } catch (IOException closed) {
      LoggerFactory.getLogger(ClassArchiveTraining.class).trace("training is over");
    }
  }

  private static void load(String file) {
    try {
      Class.forName(
          file.replace('/', '.').replaceFirst("\\.class$", ""),
          false,
          ClassArchiveTraining.class.getClassLoader());
    } catch (ClassNotFoundException | LinkageError e) {
      LoggerFactory.getLogger(ClassArchiveTraining.class)
          .trace("{} needs a library that is not here", file);
    }
  }
}
