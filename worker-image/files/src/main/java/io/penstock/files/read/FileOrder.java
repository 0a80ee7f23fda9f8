package io.penstock.files.read;

import static java.util.Objects.requireNonNull;

import io.penstock.files.store.Store;
import io.penstock.job.Compression;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Puts files from the earliest to the latest. Names that differ only in a counter or a date say
 * that themselves, if they can be read in only one way. Other files go by their last change.
 */
final class FileOrder {
  private static final Pattern NUMBER = Pattern.compile("\\d+");
  private static final Pattern YEAR_LAST =
      Pattern.compile(
          "(?<!\\d)(\\d\\d?(?=[-._])|\\d\\d)[-._]?(\\d\\d?(?=[-._])|\\d\\d)[-._]?((?:19|20)\\d\\d)(?!\\d)");

  private FileOrder() {}

  static List<String> of(Map<String, Store.Stat> files) {
    List<String> byTime =
        files.keySet().stream()
            .sorted(
                Comparator.comparing((String path) -> requireNonNull(files.get(path)).modified())
                    .thenComparing(Comparator.naturalOrder()))
            .toList();
    if (!areNumbered(byTime, Store::parentOf)) {
      return byTime;
    }
    UnaryOperator<String> part =
        areNumbered(byTime, FileOrder::stem) ? FileOrder::stem : Store::parentOf;
    List<List<String>> ofDates =
        Stream.of(1, 2)
            .filter(month -> byTime.stream().map(part).allMatch(name -> endsInAYear(name, month)))
            .map(
                month ->
                    byNumbers(
                        byTime,
                        path ->
                            YEAR_LAST
                                .matcher(part.apply(path))
                                .replaceAll("$3-$" + month + "-$" + (3 - month))))
            .distinct()
            .toList();
    if (ofDates.isEmpty()) {
      return byNumbers(byTime, part);
    }
    return ofDates.size() == 1 ? ofDates.get(0) : byTime;
  }

  private static boolean areNumbered(List<String> paths, UnaryOperator<String> part) {
    return paths.stream()
            .map(path -> NUMBER.matcher(part.apply(path)).replaceAll("0"))
            .distinct()
            .count()
        == 1;
  }

  /** Whether it holds such a date, with the month in the first or second place. */
  private static boolean endsInAYear(String name, int month) {
    Matcher date = YEAR_LAST.matcher(name);
    return date.find()
        && Integer.parseInt(date.group(month)) <= 12
        && Integer.parseInt(date.group(3 - month)) <= 31;
  }

  /**
   * Several short numbers, as in 31-12-26, do not say which counts most, so those stay as they are.
   */
  private static List<String> byNumbers(List<String> paths, UnaryOperator<String> part) {
    Map<String, BigInteger[]> numbers = new HashMap<>();
    paths.forEach(
        path ->
            numbers.put(
                path,
                NUMBER
                    .matcher(part.apply(path))
                    .results()
                    .map(number -> new BigInteger(number.group()))
                    .toArray(BigInteger[]::new)));
    List<String> first =
        NUMBER.matcher(part.apply(paths.get(0))).results().map(MatchResult::group).toList();
    int[] varying =
        IntStream.range(0, first.size())
            .filter(
                place -> numbers.values().stream().map(each -> each[place]).distinct().count() > 1)
            .toArray();
    if (varying.length > 1
        && first.stream().limit(varying[0] + 1L).allMatch(number -> number.length() <= 2)) {
      return paths;
    }
    return paths.stream()
        .sorted((one, other) -> Arrays.compare(numbers.get(one), numbers.get(other)))
        .toList();
  }

  /** A file that has been compressed since keeps its place. */
  private static String stem(String path) {
    return path.substring(0, path.length() - Compression.ofName(path).extension().length());
  }
}
