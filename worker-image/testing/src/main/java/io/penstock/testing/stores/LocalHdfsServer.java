package io.penstock.testing.stores;

import static java.util.stream.Collectors.joining;
import static org.awaitility.Awaitility.await;

import io.penstock.files.hdfs.WebHdfsStore;
import io.penstock.testing.ServerAddress;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;

/** A MiniDFSCluster in a JVM of its own, on loopback ports. */
public final class LocalHdfsServer implements AutoCloseable {
  private final int webPort = ServerAddress.freePort();
  private final Process process;

  /** {@code jars} is a folder with Hadoop's shaded client and mini-cluster. */
  public LocalHdfsServer(Path jars, Path folder) throws IOException {
    String classpath =
        Stream.concat(
                Stream.of(jars + "/*"),
                Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
                    .filter(jar -> jar.matches(".*(slf4j-|junit-|opentest4j|assertj)[^/]*")))
            .collect(joining(File.pathSeparator));
    Path ready = folder.resolve("ready.json");
    Path log = folder.resolve("log");
    process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "--add-opens=java.base/java.lang=ALL-UNNAMED",
                "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
                "-Dtest.build.data=" + folder,
                "-cp",
                classpath,
                "org.apache.hadoop.test.MiniDFSClusterManager",
                "-format",
                "-httpport",
                String.valueOf(webPort),
                "-writeDetails",
                ready.toString(),
                "-D",
                "dfs.blockreport.incremental.intervalMsec=0",
                "-D",
                "dfs.client.block.write.locateFollowingBlock.initial.delay.ms=20")
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    await().atMost(Duration.ofMinutes(2)).until(() -> Files.exists(ready) || !process.isAlive());
    if (!process.isAlive()) {
      throw new IOException("HDFS did not come up: " + Files.readString(log));
    }
  }

  public ScratchFolder folder(String name) throws IOException {
    String user = System.getProperty("user.name");
    return new ScratchFolder(
        "hdfs: {defaultFS: 'hdfs://127.0.0.1:8020', webPort: "
            + webPort
            + ", root: /"
            + name
            + ", user: "
            + user
            + "}",
        "{}",
        new WebHdfsStore("http://127.0.0.1:" + webPort, name, user, null),
        () -> 0);
  }

  public int webPort() {
    return webPort;
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
