package io.penstock.benchmark;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * The entry point: the command's path, then the sections to run, or none for all. It prints
 * Markdown.
 */
public final class Benchmark {
  private Benchmark() {}

  public static void main(String[] arguments) throws IOException {
    Path command = Path.of(arguments[0]).toAbsolutePath();
    List<String> chosen = List.of(arguments).subList(1, arguments.length);
    Rig rig = new Rig(command);
    try {
      Map<String, Runnable> sections =
          new Sections(rig, command.resolveSibling("routes.svg")).byName();
      if (!sections.keySet().containsAll(chosen)) {
        throw new IllegalArgumentException("the sections are " + sections.keySet());
      }
      System.out.println(
          Runtime.getRuntime().availableProcessors()
              + " cores, "
              + System.getProperty("os.arch")
              + ", Java "
              + Runtime.version()
              + "; "
              + rig.versions());
      sections.forEach(
          (name, section) -> {
            if (chosen.isEmpty() || chosen.contains(name)) {
              System.out.println("\n## " + name + "\n");
              section.run();
            }
          });
    } catch (RuntimeException e) {
      System.err.println(e);
      System.exit(1);
    }
    System.exit(0);
  }
}
