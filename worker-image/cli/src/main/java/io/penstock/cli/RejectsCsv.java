package io.penstock.cli;

import static java.util.Objects.requireNonNullElse;

import de.siegmar.fastcsv.reader.AbstractBaseCsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategy;
import io.penstock.api.resolve.InvalidSpecException;
import io.penstock.engine.ledger.Ledger;
import io.penstock.engine.rejects.SavedReject;
import io.penstock.engine.replay.Replay;
import io.penstock.engine.rows.Undecodable;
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
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.commons.lang3.stream.Streams;
import org.jspecify.annotations.Nullable;

/**
 * Dirty rows as CSV, out and back in. NULL is an empty field and the empty string is {@code ""}.
 */
record RejectsCsv(List<String> columns, char delimiter) {
  private static final String ID = "penstock_id";
  private static final List<String> OWN_COLUMNS =
      List.of(ID, "penstock_column", "penstock_cause", "penstock_detail");

  /** What a spreadsheet would run, also behind apostrophes so that adding one can be undone. */
  private static final Pattern FORMULA = Pattern.compile("'*+(?:[\\t\\r]|\\s*+[=+\\-@])");

  private static final Pattern NEGATIVE_NUMBER = Pattern.compile("-\\d+(\\.\\d+)?");

  void print(Ledger ledger, int table, PrintWriter out) throws IOException {
    CsvWriter printer =
        CsvWriter.builder()
            .fieldSeparator(delimiter)
            .lineDelimiter(LineDelimiter.LF)
            .quoteStrategy(new AllButNull())
            .build(out);
    printer.writeRecord(
        Stream.concat(OWN_COLUMNS.stream(), columns.stream()).map(RejectsCsv::guard).toList());
    ledger.forEachReject(
        table,
        saved -> {
          Refusal refusal = saved.reject().refusal();
          if (saved.state() != SavedReject.State.Replayed) {
            printer.writeRecord(
                Stream.concat(
                        Stream.of(
                            saved.id().toString(),
                            refusal.column(),
                            refusal.cause().name(),
                            refusal.detail()),
                        saved.reject().values().stream()
                            .map(value -> value == null ? null : Undecodable.spell(value)))
                    .map(RejectsCsv::guard)
                    .toList());
          }
        });
    printer.flush();
  }

  /**
   * Hands a file's corrections to a loader as they are read. A fault in the file ends the load with
   * an exception.
   */
  <T> T read(Path file, Charset encoding, Function<Iterator<Replay.Correction>, T> loader) {
    try (CsvReader<Line> parser =
        CsvReader.builder()
            .fieldSeparator(delimiter)
            .allowUnclosedQuote(false)
            .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
            .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
            .maxBufferSize(Integer.MAX_VALUE - 8)
            .build(
                new Lines(),
                new InputStreamReader(
                    BOMInputStream.builder().setPath(file).get(), encoding.newDecoder()))) {
      Iterator<Line> lines =
          parser.stream()
              .filter(line -> !line.fields.stream().allMatch(StringUtils::isBlank))
              .iterator();
      if (!lines.hasNext()) {
        throw new InvalidSpecException(
            file + " is empty; start from the output of `penstock rejects`");
      }
      Line header = lines.next();
      int[] places = places(file, header);
      return loader.apply(
          Streams.of(lines)
              .map(line -> correction(file, line, header.fields.size(), places))
              .iterator());
    } catch (IOException | UncheckedIOException | CsvParseException e) {
      throw unreadable(file, encoding, ExceptionUtils.getRootCause(e));
    }
  }

  /** Where the id and then each column stand in the file. */
  private int[] places(Path file, Line header) {
    List<String> names =
        header.fields.stream().map(name -> requireNonNullElse(unguard(name), "")).toList();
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
                    String.format(
                        "%s: the first line must name the column %s once. Keep the header that"
                            + " `penstock rejects` printed, with no title above it; if the fields"
                            + " are not separated by \"%s\", set --delimiter",
                        file, wanted, delimiter));
              }
              return found[0];
            })
        .toArray();
  }

  private static Replay.Correction correction(Path file, Line line, int fields, int[] places) {
    if (line.fields.size() != fields) {
      throw new InvalidSpecException(
          String.format(
              "%s line %s has %s fields and the header has %s; put quotes around a value that holds"
                  + " the separator. Nothing was loaded",
              file, line.number, line.fields.size(), fields));
    }
    List<@Nullable String> values = new ArrayList<>();
    Arrays.stream(places).skip(1).forEach(place -> values.add(unguard(line.fields.get(place))));
    return new Replay.Correction(
        line.number, requireNonNullElse(line.fields.get(places[0]), "").strip(), values);
  }

  private static InvalidSpecException unreadable(Path file, Charset encoding, Throwable cause) {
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

  private record Line(long number, List<@Nullable String> fields) {}

  private static final class Lines extends AbstractBaseCsvCallbackHandler<Line> {
    private final List<@Nullable String> fields = new ArrayList<>();

    @Override
    protected void handleField(int index, char[] chars, int offset, int length, boolean quoted) {
      fields.add(length == 0 && !quoted ? null : new String(chars, offset, length));
    }

    @Override
    protected Line buildRecord() {
      Line line = new Line(getStartingLineNumber(), new ArrayList<>(fields));
      fields.clear();
      return line;
    }
  }

  private static final class AllButNull implements QuoteStrategy {
    @Override
    public boolean quoteEmpty(int line, int field) {
      return true;
    }

    @Override
    public boolean quoteValue(int line, int field, String value) {
      return true;
    }
  }
}
