package io.penstock.cli;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.penstock.api.resolve.InvalidSpecException;
import io.penstock.engine.replay.Replay;
import io.penstock.engine.rows.Undecodable;
import io.penstock.engine.spi.RejectStore;
import io.penstock.engine.value.Refusal;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVPrinter;
import org.apache.commons.csv.CSVRecord;
import org.apache.commons.csv.QuoteMode;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.lang3.stream.Streams;
import org.jspecify.annotations.Nullable;

/**
 * Dirty rows as CSV, out and back in. NULL is an empty field and the empty string is {@code ""}.
 */
final class RejectsCsv {
  private static final String ID = "penstock_id";
  private static final List<String> OWN_COLUMNS =
      List.of(ID, "penstock_column", "penstock_cause", "penstock_detail");

  /** What a spreadsheet would run, also behind apostrophes so that adding one can be undone. */
  private static final Pattern FORMULA = Pattern.compile("'*+(?:[\\t\\r]|\\s*+[=+\\-@])");

  private static final Pattern NEGATIVE_NUMBER = Pattern.compile("-\\d+(\\.\\d+)?");

  private final List<String> columns;
  private final CSVFormat format;

  RejectsCsv(List<String> columns, char delimiter) {
    this.columns = columns;
    this.format =
        CSVFormat.DEFAULT
            .builder()
            .setDelimiter(delimiter)
            .setRecordSeparator('\n')
            .setQuoteMode(QuoteMode.ALL_NON_NULL)
            .get();
  }

  void print(RejectStore store, int table, PrintWriter out) throws IOException {
    CSVPrinter printer = new CSVPrinter(out, format);
    printer.printRecord(
        Stream.concat(OWN_COLUMNS.stream(), columns.stream()).map(RejectsCsv::guard));
    store.forEach(
        table,
        saved -> {
          Refusal refusal = saved.reject().refusal();
          try {
            if (saved.state() != RejectStore.State.Replayed) {
              printer.printRecord(
                  Stream.concat(
                          Stream.of(
                              saved.id(),
                              refusal.column(),
                              refusal.cause().name(),
                              refusal.detail()),
                          saved.reject().values().stream()
                              .map(value -> value == null ? null : Undecodable.spell(value)))
                      .map(RejectsCsv::guard));
            }
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        });
  }

  /**
   * Hands a file's corrections to a loader as they are read. A fault in the file ends the load with
   * an exception.
   */
  <T> T read(Path file, Charset encoding, Function<Iterator<Replay.Correction>, T> loader) {
    try (CSVParser parser =
        format.parse(
            new InputStreamReader(
                BOMInputStream.builder().setPath(file).get(), encoding.newDecoder()))) {
      Stream<CSVRecord> records =
          parser.stream()
              .filter(
                  record -> record.stream().anyMatch(field -> field != null && !field.isBlank()));
      Iterator<CSVRecord> lines = records.iterator();
      if (!lines.hasNext()) {
        throw new InvalidSpecException(
            file + " is empty; start from the output of `penstock rejects`");
      }
      CSVRecord header = lines.next();
      int[] places = places(file, header);
      return loader.apply(
          Streams.of(lines)
              .map(
                  record ->
                      correction(
                          file, parser.getCurrentLineNumber(), record, header.size(), places))
              .iterator());
    } catch (UncheckedIOException e) {
      throw unreadable(file, encoding, requireNonNull(e.getCause()));
    } catch (IOException e) {
      throw unreadable(file, encoding, e);
    }
  }

  /** Where the id and then each column stand in the file. */
  private int[] places(Path file, CSVRecord header) {
    List<String> names =
        header.stream().map(name -> requireNonNullElse(unguard(name), "")).toList();
    return Stream.concat(Stream.of(ID), columns.stream())
        .mapToInt(
            wanted -> {
              boolean exact = names.contains(wanted);
              int[] found =
                  IntStream.range(0, names.size())
                      .filter(
                          index ->
                              exact
                                  ? names.get(index).equals(wanted)
                                  : names.get(index).strip().equalsIgnoreCase(wanted))
                      .toArray();
              if (found.length != 1) {
                throw new InvalidSpecException(
                    file
                        + ": the first line must name the column "
                        + wanted
                        + " once. Keep the header that `penstock rejects` printed, with no title"
                        + " above it; if the fields are not separated by \""
                        + format.getDelimiterString()
                        + "\", set --delimiter");
              }
              return found[0];
            })
        .toArray();
  }

  private static Replay.Correction correction(
      Path file, long line, CSVRecord record, int fields, int[] places) {
    if (record.size() != fields) {
      throw new InvalidSpecException(
          file
              + " line "
              + line
              + " has "
              + record.size()
              + " fields and the header has "
              + fields
              + "; put quotes around a value that holds the separator. Nothing was loaded");
    }
    List<@Nullable String> values = new ArrayList<>();
    Arrays.stream(places).skip(1).forEach(place -> values.add(unguard(record.get(place))));
    return new Replay.Correction(
        line, requireNonNullElse(record.get(places[0]), "").strip(), values);
  }

  private static InvalidSpecException unreadable(Path file, Charset encoding, IOException cause) {
    String why =
        "set --delimiter if its fields have another separator, or else check its quotes ("
            + cause.getMessage()
            + ")";
    if (cause instanceof CharacterCodingException) {
      why = "it is not " + encoding + " text; save it as CSV UTF-8, or set --encoding";
    } else if (cause instanceof NoSuchFileException) {
      why = "there is no such file";
    }
    return new InvalidSpecException(file + " cannot be read, so nothing was loaded: " + why);
  }

  private static @Nullable String guard(@Nullable String value) {
    return value != null
            && FORMULA.matcher(value).lookingAt()
            && !NEGATIVE_NUMBER.matcher(value).matches()
        ? "'" + value
        : value;
  }

  private static @Nullable String unguard(@Nullable String value) {
    return value != null && value.startsWith("'") && FORMULA.matcher(value).lookingAt()
        ? value.substring(1)
        : value;
  }
}
