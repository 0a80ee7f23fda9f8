package io.penstock.benchmark;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * The entry point: the command's path, then the sections to run, or none for all. It prints
 * Markdown.
 */
public final class Benchmark {
  private Benchmark() {}

  public static void main(String[] arguments) throws IOException, GeneralSecurityException {
    Path command = Path.of(arguments[0]).toAbsolutePath();
    List<String> chosen = List.of(arguments).subList(1, arguments.length);
    int status = 0;
    try {
      run(new Rig(command), chosen);
    } catch (RuntimeException e) {
      System.err.println(e);
      status = 1;
    }
    System.exit(status);
  }

  private static void run(Rig rig, List<String> chosen) {
    Map<String, Runnable> sections =
        new Sections(rig, rig.command().resolveSibling("routes.svg")).byName();
    if (!sections.keySet().containsAll(chosen)) {
      throw new IllegalArgumentException("the sections are " + sections.keySet());
    }
    System.out.printf(
        Locale.ROOT,
        "%d cores, %s, Java %s; %s%n",
        Runtime.getRuntime().availableProcessors(),
        System.getProperty("os.arch"),
        Runtime.version(),
        rig.versions());
    for (String name : chosen.isEmpty() ? sections.keySet() : chosen) {
      System.out.println("\n## " + name + "\n");
      Contest.printHeader();
      requireNonNull(sections.get(name)).run();
    }
  }
}
