package io.penstock.files.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import io.penstock.engine.run.RunPlan;
import io.penstock.engine.slice.Slice;
import io.penstock.engine.value.Column;
import io.penstock.files.format.Field;
import io.penstock.files.format.Format;
import io.penstock.files.format.LineCutter;
import io.penstock.files.format.RecordBuffer;
import io.penstock.files.format.TextInput;
import io.penstock.files.format.TextOutput;
import io.penstock.files.format.Wanted;
import io.penstock.files.store.StoredFile;
import io.penstock.job.Compression;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One JSON object a line, or in a source also one array of them.
 *
 * @param compression null where each file's name says
 */
public record JsonLinesFormat(@Nullable Compression compression) implements Format {
  static final JsonFactory JSON =
      JsonFactory.builder()
          .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxStringLength(Integer.MAX_VALUE)
                  .maxNumberLength(200_000)
                  .maxNestingDepth(10_001)
                  .maxNameLength(Integer.MAX_VALUE)
                  .build())
          .build();

  /** Python writes NaN and Infinity with no quotes. */
  static final JsonFactory LENIENT =
      JSON.rebuild().enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS).build();

  /**
   * The one key of an object that stands for a document which cannot stand in a line as it is, such
   * as JSON's own null. Its value is that document's text.
   */
  static final String DOCUMENT = "$penstock.json";

  /** Records may leave keys out, so keys are gathered from so many at a time. */
  private static final int RECORDS_SAMPLED = 10_000;

  @Override
  public Kind kind() {
    return Kind.KEYED;
  }

  @Override
  public String name() {
    return "JSONLines";
  }

  @Override
  public String extension() {
    return ".jsonl" + requireNonNull(compression).extension();
  }

  @Override
  public boolean namesFields() {
    return true;
  }

  @Override
  public List<Field> fields(StoredFile file) throws IOException {
    return allFields(file, keys -> true);
  }

  @Override
  public List<Field> allFields(StoredFile file, Predicate<List<String>> enough) throws IOException {
    try (JsonRecords records =
        new JsonRecords(
            new TextInput(file, compression, UTF_8),
            new Wanted(List.of(), null, 0),
            new RecordBuffer(List.of()))) {
      return records.keys(RECORDS_SAMPLED, enough).stream().map(Field::untyped).toList();
    }
  }

  @Override
  public Records read(StoredFile file, Wanted wanted, RecordBuffer into) throws IOException {
    return new JsonRecords(new TextInput(file, compression, UTF_8), wanted, into);
  }

  /** A span that began otherwise could look like an array, or like objects of several lines. */
  @Override
  public List<Slice.Span> cut(StoredFile file, Cuts cuts) throws IOException {
    try (JsonTexts texts = new JsonTexts(new TextInput(file, compression, UTF_8))) {
      return TextInput.isPlain(file, compression) && texts.areLines()
          ? LineCutter.cut(file, new LineCutter.Lines(UTF_8, 0, "", "", "{\""), cuts)
          : List.of();
    }
  }

  @Override
  public RecordWriter write(OutputStream out, List<Column> columns) throws IOException {
    return new JsonRecordWriter(new TextOutput(requireNonNull(compression), out), columns);
  }

  @Override
  public void join(List<Part> parts, OutputStream out, boolean anyReader) throws IOException {
    TextOutput.join(requireNonNull(compression), parts, out, anyReader);
  }

  /** Whether a run's files hold each JSON document as a string, as those of format 1 do. */
  public static boolean holdsJsonAsText(RunPlan plan) {
    return plan.format() == 1;
  }
}
