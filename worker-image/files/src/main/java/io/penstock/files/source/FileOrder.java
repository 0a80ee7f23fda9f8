package io.penstock.files.source;

import static java.util.Objects.requireNonNull;

import io.penstock.files.format.Compression;
import io.penstock.files.store.Store;
import java.math.BigInteger;
import java.time.Instant;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Puts files from the earliest to the latest. Names that differ only in their numbers, such as
 * dates and counters, say that themselves. Other files go by the time of their last change.
 */
final class FileOrder {
  private static final Pattern NUMBER = Pattern.compile("\\d+");

  private FileOrder() {}

  static List<String> of(Map<String, Store.Stat> files) {
    Comparator<String> byTime =
        Comparator.<String, Instant>comparing(path -> requireNonNull(files.get(path)).modified())
            .thenComparing(Comparator.naturalOrder());
    Comparator<String> order =
        areNumbered(files.keySet(), Store::parentOf)
            ? byNumbers(
                    files.keySet(),
                    areNumbered(files.keySet(), FileOrder::stem)
                        ? FileOrder::stem
                        : Store::parentOf)
                .thenComparing(byTime)
            : byTime;
    return files.keySet().stream().sorted(order).toList();
  }

  private static boolean areNumbered(Set<String> paths, UnaryOperator<String> part) {
    return paths.stream()
            .map(path -> NUMBER.matcher(part.apply(path)).replaceAll("0"))
            .distinct()
            .count()
        == 1;
  }

  private static Comparator<String> byNumbers(Set<String> paths, UnaryOperator<String> part) {
    Map<String, BigInteger[]> numbers =
        paths.stream()
            .collect(
                Collectors.toMap(
                    path -> path,
                    path ->
                        NUMBER
                            .matcher(part.apply(path))
                            .results()
                            .map(number -> new BigInteger(number.group()))
                            .toArray(BigInteger[]::new)));
    return (one, other) -> Arrays.compare(numbers.get(one), numbers.get(other));
  }

  /** A file that has been compressed since keeps its place. */
  private static String stem(String path) {
    return path.substring(0, path.length() - Compression.ofName(path).extension().length());
  }
}
