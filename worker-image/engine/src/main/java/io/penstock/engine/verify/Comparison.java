package io.penstock.engine.verify;

import io.penstock.engine.compare.Findings;
import io.penstock.engine.compare.Matching;
import io.penstock.engine.compare.RowDigester;
import io.penstock.engine.compare.RowSum;
import io.penstock.engine.plan.DestinationRanges;
import io.penstock.engine.plan.TableCopy;
import io.penstock.engine.rejects.SavedReject;
import io.penstock.engine.rows.Batch;
import io.penstock.engine.rows.Bytes;
import io.penstock.engine.runtime.ThrottledReader;
import io.penstock.engine.runtime.WorkerRuntime;
import io.penstock.engine.slice.Slice;
import io.penstock.engine.spi.RowReader;
import io.penstock.engine.spi.StoredRows;
import io.penstock.engine.value.Column;
import io.penstock.engine.value.ColumnPair;
import io.penstock.engine.value.NormalForm;
import io.penstock.job.Job;
import io.penstock.job.Mode;
import io.penstock.job.ValueRules;
import io.penstock.job.Verify;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.commons.lang3.function.TriConsumer;

/**
 * Compares one table with its source: it reads both, digests each row, and has the digests matched.
 */
final class Comparison {

  /**
   * A table and the slices to compare. With {@code exact}, a row that the source lacks is a
   * difference.
   */
  record Subject(
      TableCopy copy,
      StoredRows written,
      List<Slice.Extent> slices,
      boolean exact,
      boolean wasEmpty,
      Consumer<Consumer<SavedReject>> rejects) {}

  private final TableCopy copy;
  private final StoredRows written;
  private final ValueRules rules;
  private final WorkerRuntime runtime;
  private final List<ColumnPair> compared;
  private final List<Integer> key;
  private final Findings findings;
  private final Matching matching;
  private final RowDigester excuser;
  private final boolean sameBytes;
  private final boolean binary;
  private boolean excuses;

  Comparison(Subject subject, Job job, WorkerRuntime runtime) {
    Verify level = job.verify() == Verify.None ? Verify.Checksum : job.verify();
    this.copy = subject.copy;
    this.written = subject.written;
    this.rules = job.rules();
    this.runtime = runtime;
    List<String> keyNames =
        written.uniqueKey().isEmpty() ? targetNames(copy.from().primaryKey()) : written.uniqueKey();
    List<ColumnPair> keyPairs = copy.pairsFor(keyNames);
    boolean values =
        level == Verify.Checksum && (subject.wasEmpty || job.destination().mode() != Mode.Ignore);
    // A count needs only the key, or with none any one column.
    List<ColumnPair> counted = keyPairs.isEmpty() ? copy.columns().subList(0, 1) : keyPairs;
    this.compared = values ? copy.columns() : counted;
    this.key =
        keyPairs.isEmpty() && values
            ? IntStream.range(0, compared.size()).boxed().toList()
            : keyPairs.stream().map(compared::indexOf).toList();
    this.findings =
        new Findings(
            copy.from().name(),
            copy.name(),
            keyNames,
            subject.exact || written.holdsNoOthers(),
            copy.columns().stream()
                .filter(
                    pair ->
                        level == Verify.Checksum
                            && !(compared.contains(pair) && NormalForm.isKnown(pair)))
                .map(pair -> pair.target().name())
                .toList());
    this.matching =
        new Matching(
            findings,
            !written.uniqueKey().isEmpty()
                && keyPairs.stream()
                    .allMatch(pair -> NormalForm.isKnown(pair) && !pair.target().nullable()),
            job.changes().isPresent());
    this.excuser = digester();
    this.sameBytes = copy.hasSameTypes();
    this.binary =
        sameBytes
            && !job.channel().rates().limitsBytes()
            && written
                .binaryFormat(targets())
                .filter(format -> copy.from().binaryFormat(sources()).equals(Optional.of(format)))
                .isPresent();
    subject.rejects.accept(this::excuse);
  }

  Findings findings() {
    return findings;
  }

  /**
   * A row that the run rejected need not be there. One that was corrected and replayed may be,
   * under any key.
   */
  private void excuse(SavedReject saved) {
    excuses = true;
    Batch row = new Batch(compared.size());
    compared.forEach(
        pair -> row.addExact(saved.reject().values().get(copy.columns().indexOf(pair))));
    excuser.ofSource(row, Map.of(), 0, digest -> matching.excuse(digest.key()));
    if (saved.state() == SavedReject.State.Replayed) {
      findings.allowAnotherRow();
    }
  }

  /**
   * Most sections are equal, which their sums show. Only the others are read again, and matched row
   * by row.
   */
  void compare(DestinationRanges.Section section, ThrottledReader throttled) {
    RowDigester digester = digester();
    if (!excuses) {
      RowSum sum = new RowSum(sameBytes ? null : digester);
      read(
          section,
          throttled,
          binary,
          (slice, reader, batch) -> sum.addOfSource(batch, reader.badRecords()),
          sum::addOfDestination);
      if (sum.isBalanced()) {
        findings.countCompared(sum.sourceRows());
        return;
      }
    }
    String name =
        section.range().key().isEmpty()
            ? copy.name()
            : copy.name() + " " + section.range().describe();
    try (Matching.Pile pile = matching.newPile()) {
      read(
          section,
          throttled,
          false,
          (slice, reader, batch) ->
              digester.ofSource(
                  batch, reader.badRecords(), pile.placeOf(slice.describe()), pile::add),
          batch -> digester.ofDestination(batch, pile.placeOf(name), pile::add));
      pile.match();
    }
  }

  private void read(
      DestinationRanges.Section section,
      ThrottledReader throttled,
      boolean asBinary,
      TriConsumer<Slice.Extent, RowReader, Batch> ofSource,
      Consumer<Batch> ofDestination) {
    Batch batch =
        asBinary ? Batch.binary(new Bytes(4 << 20, () -> {})) : new Batch(compared.size());
    for (Slice.Extent slice : section.slices()) {
      try (RowReader reader = runtime.watch(() -> copy.from().read(slice, sources(), asBinary))) {
        for (boolean more = true; more; batch.clear()) {
          more = throttled.read(reader, batch);
          ofSource.accept(slice, reader, batch);
        }
      }
    }
    written.read(
        section.range(),
        targets(),
        asBinary,
        Long.MAX_VALUE,
        reader -> {
          for (boolean more = true; more; batch.clear()) {
            more = runtime.watch(() -> reader.fill(batch, runtime.memory().batchBytes()));
            ofDestination.accept(batch);
          }
        });
  }

  private List<Column> sources() {
    return compared.stream().map(ColumnPair::source).toList();
  }

  private List<Column> targets() {
    return compared.stream().map(ColumnPair::target).toList();
  }

  private RowDigester digester() {
    return new RowDigester(compared, key, findings.key().size(), rules);
  }

  /** None unless all of these source columns are copied. */
  private List<String> targetNames(List<String> sourceNames) {
    List<String> names =
        sourceNames.stream()
            .flatMap(name -> copy.pairOf(name).stream())
            .map(pair -> pair.target().name())
            .toList();
    return names.size() == sourceNames.size() ? names : List.of();
  }
}
