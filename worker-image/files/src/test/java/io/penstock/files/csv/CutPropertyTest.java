package io.penstock.files.csv;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.engine.rows.Batch;
import io.penstock.engine.slice.Slice;
import io.penstock.engine.spi.RowReader;
import io.penstock.files.format.Field;
import io.penstock.files.format.FileRows;
import io.penstock.files.format.Format;
import io.penstock.files.format.Wanted;
import io.penstock.files.store.Store;
import io.penstock.files.store.StoredFile;
import io.penstock.files.store.Stores;
import io.penstock.files.volume.VolumeStore;
import io.penstock.job.FileFormat;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Whatever a file holds, its spans give the records and line numbers that it gives whole. */
class CutPropertyTest {
  private static final List<String> FIELDS =
      List.of(
          "",
          "a",
          " ",
          "é",
          "\uFEFFb",
          "\"\"",
          "\"q\"\"\"",
          "\"x\n1,2\n\"",
          "\"\r\n\"",
          "\",\r\"",
          "\t");
  private static final List<String> FLAWS = List.of("5\" disk", "\"open", "\"a\"b");
  private static final List<String> BREAKS = List.of("\n", "\n", "\r\n", "\r", "\n\n");

  @TempDir Path root;

  @Test
  void spansGiveWhatTheWholeFileGives() throws IOException {
    Stores stores = new Stores("files", 0, () -> new VolumeStore(root));
    int cut = 0;
    for (int seed = 0; seed < 1000; seed++) {
      Random random = new Random(seed);
      int width = 1 + random.nextInt(2);
      boolean titled = random.nextBoolean();
      Files.writeString(
          root.resolve("a.csv"),
          (random.nextBoolean() ? "\uFEFF" : "")
              + (titled ? "a \"title\n" : "")
              + (width == 1 ? "a" : "a,b")
              + pick(random, BREAKS)
              + body(random, width));
      Store.Stat stat = stores.with("looking", store -> store.stat("a.csv")).orElseThrow();
      Supplier<StoredFile> file =
          () -> new StoredFile(stores, "a.csv", stat.size(), stat.version());
      Format format =
          new CsvFormat(FileFormat.Csv.plain(','), null)
              .with(titled ? Map.of("skipLines", "1") : Map.of());
      List<Slice.Span> spans;
      try (StoredFile whole = file.get()) {
        spans = format.cut(whole, (bytes, end) -> random.nextInt(3) == 0);
      } catch (IOException unreadable) {
        spans = List.of();
      }
      if (!spans.isEmpty()) {
        cut += spans.size() > 1 ? 1 : 0;
        assertThat(
                spans.stream().flatMap(span -> records(format, file.get(), span, width).stream()))
            .as("seed " + seed)
            .containsExactlyElementsOf(records(format, file.get(), null, width));
      }
    }
    assertThat(cut).isGreaterThan(500);
  }

  private static String body(Random random, int width) {
    return IntStream.range(0, 12)
        .mapToObj(
            line ->
                IntStream.range(0, width)
                        .mapToObj(field -> pick(random, random.nextInt(80) == 0 ? FLAWS : FIELDS))
                        .collect(joining(","))
                    + pick(random, BREAKS))
        .collect(joining());
  }

  private static List<String> records(Format format, StoredFile file, Slice.Span span, int width) {
    Wanted wanted =
        new Wanted(Stream.of("a", "b").limit(width).map(Field::untyped).toList(), null, width);
    List<FileRows.Filling> fillings =
        IntStream.range(0, width).mapToObj(field -> new FileRows.Filling(null, field)).toList();
    try (FileRows rows = new FileRows(format, file, span, wanted, fillings, record -> {})) {
      Batch batch = new Batch(width);
      List<String> all = new ArrayList<>();
      while (rows.appendRow(batch) != RowReader.END) {
        all.add(rows.origin(all.size()) + batch.values(all.size()));
      }
      return all;
    }
  }

  private static String pick(Random random, List<String> among) {
    return among.get(random.nextInt(among.size()));
  }
}
