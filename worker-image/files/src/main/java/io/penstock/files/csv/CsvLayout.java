package io.penstock.files.csv;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvRecord;
import io.penstock.files.format.TextInput;
import io.penstock.files.format.Wanted;
import io.penstock.files.store.StoredFile;
import io.penstock.job.FileFormat;
import java.io.BufferedReader;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.input.BoundedReader;

/** Finds a file's delimiter, header line and spacing, where its first lines leave one choice. */
final class CsvLayout {
  private static final int LINES_SEARCHED = 100;

  private static final int CHARACTERS_SEARCHED = 1 << 20;
  private static final List<String> DELIMITERS = List.of(",", ";", "\t", "|");
  private static final Pattern EXCEL_HINT = Pattern.compile("(?i)\"?sep=(.)\"?");

  /** More full lines than this above a header are rows, and no title. */
  private static final int MOST_FULL_LINES_ABOVE = 2;

  /** How many columns a line names, among how many fields. */
  private record Header(String delimiter, int line, int named, int fields) {}

  private final CsvFormat format;
  private final List<String> lines;
  private final List<String> names;
  private final Map<String, String> found = new TreeMap<>();

  private CsvLayout(CsvFormat format, List<String> lines, List<String> names) {
    this.format = format;
    this.lines = lines;
    this.names = names;
  }

  /** Only what differs from the format's own settings, and was not given. */
  static Map<String, String> of(CsvFormat format, StoredFile file, List<String> names)
      throws IOException {
    List<String> lines;
    try (TextInput input = new TextInput(file, format.compression(), format.csv().encoding());
        BufferedReader text = new BufferedReader(input)) {
      for (int number = 0; number < format.csv().skipLines() && text.readLine() != null; number++) {
        input.beginRecord();
      }
      lines =
          new BufferedReader(new BoundedReader(text, CHARACTERS_SEARCHED))
              .lines()
              .limit(LINES_SEARCHED)
              .toList();
    }
    CsvLayout layout = new CsvLayout(format, lines, names);
    layout.find();
    layout.found.keySet().removeAll(format.csv().given());
    return layout.found;
  }

  private void find() {
    FileFormat.Csv csv = format.csv();
    int first = (int) lines.stream().takeWhile(String::isBlank).count();
    Matcher hint = EXCEL_HINT.matcher(first < lines.size() ? lines.get(first) : "");
    boolean hinted = hint.matches() && !csv.given().contains("skipLines");
    List<String> delimiters =
        csv.given().contains("delimiter")
            ? List.of(csv.delimiter())
            : hinted
                ? List.of(hint.group(1))
                : Stream.concat(Stream.of(csv.delimiter()), DELIMITERS.stream())
                    .distinct()
                    .toList();
    int start = hinted ? first + 1 : first;
    Header header =
        byNames(delimiters, start)
            .orElseGet(() -> new Header(byWidth(delimiters, start), start, 0, 0));
    if (!header.delimiter.equals(csv.delimiter())) {
      found.put("delimiter", header.delimiter);
    }
    if (header.line > first) {
      found.put("skipLines", String.valueOf(header.line));
    }
    String[] cells =
        header.line < lines.size()
            ? lines.get(header.line).split(Pattern.quote(header.delimiter), 0)
            : new String[0];
    if (csv.header()
        && cells.length > 1
        && Stream.of(cells).skip(1).allMatch(cell -> cell.startsWith(" "))) {
      found.put("trim", "true");
    }
    if (!csv.escape().isEmpty()) {
      asDumped(header.delimiter);
    }
  }

  /**
   * OUTFILE and COPY write an empty string as nothing and NULL as an escaped N, and between tabs
   * they quote nothing.
   */
  private void asDumped(String delimiter) {
    String mark = format.csv().escape() + "N";
    if (delimiter.equals("\t")
        || lines.stream()
            .anyMatch(line -> List.of(line.split(Pattern.quote(delimiter), -1)).contains(mark))) {
      found.put("nullValue", mark);
    }
    if (delimiter.equals("\t")) {
      found.put("quote", "");
    }
  }

  /**
   * The first line that names the most columns. A later one must be mostly their names, and have no
   * rows above it.
   */
  private Optional<Header> byNames(List<String> delimiters, int start) {
    Header best = null;
    int end =
        format.csv().given().contains("skipLines")
            ? Math.min(start + 1, lines.size())
            : lines.size();
    for (int line = start; line < end && format.csv().header() && !names.isEmpty(); line++) {
      for (String delimiter : delimiters) {
        List<String> cells = cells(line, delimiter);
        int named =
            (int)
                cells.stream()
                    .mapToInt(cell -> Wanted.findLoosely(cell, names))
                    .filter(place -> place >= 0)
                    .distinct()
                    .count();
        boolean credible =
            line == start
                || (named >= Math.min(2, names.size())
                    && (named == names.size() || 2 * named > cells.size())
                    && IntStream.range(start, line)
                            .filter(
                                above ->
                                    cells(above, delimiter).size() >= Math.max(2, cells.size()))
                            .count()
                        <= MOST_FULL_LINES_ABOVE);
        if (credible && named > (best == null ? 0 : best.named)) {
          best = new Header(delimiter, line, named, cells.size());
        }
      }
      if (best != null && best.named >= Math.min(Math.max(2, best.fields), names.size())) {
        break;
      }
    }
    return Optional.ofNullable(best);
  }

  /**
   * The usual one, unless it leaves the first line whole and just one other splits all lines alike.
   */
  private String byWidth(List<String> delimiters, int start) {
    if (start >= lines.size() || names.size() == 1 || width(start, delimiters.get(0)) > 1) {
      return delimiters.get(0);
    }
    List<String> fitting =
        delimiters.stream()
            .filter(
                delimiter ->
                    width(start, delimiter) > 1
                        && (format.csv().header()
                            || IntStream.range(start, lines.size())
                                .allMatch(
                                    line ->
                                        lines.get(line).isBlank()
                                            || width(line, delimiter) == width(start, delimiter))))
            .toList();
    return fitting.size() == 1 ? fitting.get(0) : delimiters.get(0);
  }

  private int width(int line, String delimiter) {
    return fields(line, delimiter).size();
  }

  private List<String> cells(int line, String delimiter) {
    return fields(line, delimiter).stream().filter(field -> !field.isBlank()).toList();
  }

  /** None if the line is no record by itself. */
  private List<String> fields(int line, String delimiter) {
    if (!format.csv().quote().isEmpty() && delimiter.contains(format.csv().quote())) {
      return List.of();
    }
    try {
      return format
          .parser()
          .fieldSeparator(delimiter)
          .trimWhitespacesAroundQuotes(true)
          .ofCsvRecord(lines.get(line))
          .stream()
          .findFirst()
          .map(CsvRecord::getFields)
          .orElse(List.of());
    } catch (CsvParseException e) {
      return List.of();
    }
  }
}
