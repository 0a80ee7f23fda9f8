package io.penstock.cli.importing;

import io.penstock.job.Digests;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import org.apache.commons.lang3.StringUtils;

/** Hands out valid Kubernetes names, each once. */
final class ResourceNames {
  /** Leaves room, within a label's 63 characters, for a number and the suffix of a Secret. */
  private static final int LONGEST = 50;

  private final Set<String> taken = new HashSet<>();

  /**
   * Where letters are lost, a digest stands for them, so that a name does not depend on which
   * others are imported.
   */
  static String valid(String wish) {
    String plain = StringUtils.stripAccents(wish).toLowerCase(Locale.ROOT);
    String name = StringUtils.strip(plain.replaceAll("[^a-z0-9]+", "-"), "-");
    if (name.isEmpty() || name.length() > LONGEST || plain.chars().anyMatch(each -> each > 127)) {
      return StringUtils.strip(StringUtils.left(name, LONGEST - 9), "-").replaceFirst("^$", "x")
          + "-"
          + Digests.of(wish).substring(0, 8);
    }
    return name;
  }

  String take(String wish) {
    String name = valid(wish);
    String free = name;
    for (int number = 2; !taken.add(free); number++) {
      free = name + "-" + number;
    }
    return free;
  }
}
