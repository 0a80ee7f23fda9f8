package io.penstock.testing.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.commons.io.function.Uncheck;

/** The command in a JVM of its own, for what needs signals, a heap limit or the real log. */
public final class CommandProcess implements AutoCloseable {
  private final Process process;
  private final Path out;
  private final Path err;

  /** Runs a manifest. */
  public CommandProcess(Path manifest, String... javaOptions) {
    this(
        requireNonNull(manifest.getParent()),
        Map.of(),
        List.of("run", "-o", "json", "-f", manifest.toString()),
        javaOptions);
  }

  /** Its output goes into a folder. The variables are added to the test's own. */
  public CommandProcess(
      Path folder, Map<String, String> variables, List<String> arguments, String... javaOptions) {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-Dderby.stream.error.file=" + folder.resolve("derby.log")));
    command.addAll(List.of(javaOptions));
    command.addAll(
        List.of("-cp", System.getProperty("java.class.path"), "io.penstock.cli.Penstock"));
    command.addAll(arguments);
    ProcessBuilder builder = new ProcessBuilder(command);
    builder.environment().putAll(variables);
    try {
      out = Files.createTempFile(folder, "out", null);
      err = Files.createTempFile(folder, "err", null);
      process = builder.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public void signal(String name) {
    try {
      new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid()).start().onExit().join();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** What it has in memory now, or 0 once it has ended. */
  public long residentMb() {
    String kilobytes =
        Uncheck.get(
            () ->
                new String(
                        new ProcessBuilder("ps", "-o", "rss=", "-p", String.valueOf(process.pid()))
                            .start()
                            .getInputStream()
                            .readAllBytes(),
                        UTF_8)
                    .strip());
    return kilobytes.isEmpty() ? 0 : Long.parseLong(kilobytes) >> 10;
  }

  public String log() {
    return Uncheck.get(() -> Files.readString(err));
  }

  public boolean isAlive() {
    return process.isAlive();
  }

  public Result await() {
    process.onExit().completeOnTimeout(process, 3, TimeUnit.MINUTES).join();
    if (process.isAlive()) {
      throw new AssertionError("The command has not ended. Its log:\n" + log());
    }
    return new Result(process.exitValue(), Uncheck.get(() -> Files.readString(out)), log());
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
