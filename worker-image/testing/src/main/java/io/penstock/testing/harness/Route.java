package io.penstock.testing.harness;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.penstock.testing.Database;
import io.penstock.testing.ServerAddress;
import java.util.stream.Stream;

/** Two scratch databases, and the jobs between them. */
public final class Route extends Jobs {
  private static final ObjectMapper JSON = new ObjectMapper();

  private final Database source;
  private final Database destination;

  public Route(CommandRunner command, ServerAddress from, ServerAddress to) {
    super(command);
    this.source = from.createDatabase();
    this.destination = to.createDatabase();
    useDatastores(source.manifest("from") + destination.manifest("to"));
  }

  public Database source() {
    return source;
  }

  public Database destination() {
    return destination;
  }

  /** Some settings, and before them others that they may override. */
  public static String[] with(String[] settings, String... before) {
    return Stream.concat(Stream.of(before), Stream.of(settings)).toArray(String[]::new);
  }

  /** Some settings and then more, which override them. */
  public static String[] and(String[] settings, String... more) {
    return with(more, settings);
  }

  /** Text as a YAML value. */
  public static String quoted(String text) {
    return JSON.valueToTree(text).toString();
  }

  /** Texts as a YAML list. */
  public static String listed(String... texts) {
    return JSON.valueToTree(texts).toString();
  }

  @Override
  public void close() {
    source.close();
    destination.close();
    super.close();
  }
}
