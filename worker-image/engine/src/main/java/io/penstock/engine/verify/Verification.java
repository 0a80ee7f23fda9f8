package io.penstock.engine.verify;

import static java.util.stream.Collectors.joining;

import io.penstock.engine.Failure;
import io.penstock.engine.compare.Findings;
import io.penstock.engine.plan.CheckedTables;
import io.penstock.engine.plan.PlannedTables;
import io.penstock.engine.plan.TableCopy;
import io.penstock.engine.run.RunPlan;
import io.penstock.engine.run.TableCounts;
import io.penstock.engine.run.WorkerContext;
import io.penstock.engine.runtime.ThrottledReader;
import io.penstock.engine.runtime.WorkerRuntime;
import io.penstock.engine.slice.Slice;
import io.penstock.engine.slice.SliceSizing;
import io.penstock.engine.slice.Split;
import io.penstock.engine.spi.Destination;
import io.penstock.engine.spi.DestinationTable;
import io.penstock.engine.spi.Ledger;
import io.penstock.engine.spi.RejectStore;
import io.penstock.engine.spi.Source;
import io.penstock.engine.spi.SourceTable;
import io.penstock.engine.throttle.Throttle;
import io.penstock.job.Reason;
import io.penstock.job.Verify;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Compares each table with its source, section by section, on the worker's threads and through its
 * throttle.
 */
public final class Verification {
  private static final Logger LOG = LoggerFactory.getLogger(Verification.class);
  private static final int MOST_RANGES_NAMED = 3;

  /**
   * A table and the slices to compare. With {@code exact}, a row that the source lacks is a
   * difference.
   */
  private record Subject(
      TableCopy copy,
      DestinationTable.Written written,
      List<Slice> slices,
      boolean exact,
      boolean wasEmpty,
      Consumer<Consumer<RejectStore.Saved>> rejects) {}

  private final WorkerContext context;

  private final WorkerRuntime runtime;

  public Verification(WorkerContext context, WorkerRuntime runtime) {
    this.context = context;
    this.runtime = runtime;
  }

  /**
   * Compares the two ends as they are now, allowing for the rejects of the job's run, if it has
   * one. It writes nothing.
   */
  public static List<Findings> ofCurrentRows(
      WorkerContext context, Source source, Destination destination) {
    WorkerRuntime runtime = new WorkerRuntime(context, source, destination);
    Verification verification = new Verification(context, runtime);
    return runtime.whileTicking(
        () -> verification.compare(verification.currentSubjects(source, destination)));
  }

  private List<Subject> currentSubjects(Source source, Destination destination) {
    Optional<RejectStore> rejects = destination.rejects(context.run());
    List<TableCopy> copies =
        CheckedTables.forEach(
            source.discover(destination.state(), true).feeds(),
            SourceTable::name,
            feed -> TableCopy.existing(feed, destination.sink(feed.name())));
    long bytes = copies.stream().mapToLong(copy -> copy.feed().bytes()).sum();
    SliceSizing sizing =
        SliceSizing.of(context.job().channel().rates(), context.threads().requested());
    return CheckedTables.forEach(
        copies,
        TableCopy::name,
        copy -> {
          Split split =
              copy.feed()
                  .split(sizing.forPart(copy.feed().bytes(), bytes, copies.size()), false, false);
          DestinationTable.Written written = copy.sink().written(copy.columns(), context.run());
          return rejects
              .flatMap(store -> subjectOfRun(copy, written, split.slices(), store))
              .orElseGet(
                  () ->
                      new Subject(
                          copy,
                          written,
                          split.slices(),
                          copy.source().whole(),
                          false,
                          action -> {}));
        });
  }

  /** Empty if the run did not have this table. */
  private static Optional<Subject> subjectOfRun(
      TableCopy copy, DestinationTable.Written written, List<Slice> slices, RejectStore rejects) {
    List<RunPlan.Table> planned = rejects.plan().tables();
    int index = planned.stream().map(RunPlan.Table::name).toList().indexOf(copy.feed().name());
    if (index < 0) {
      return Optional.empty();
    }
    RunPlan.Table table = planned.get(index);
    return Optional.of(
        new Subject(
            copy,
            written,
            slices,
            copy.source().whole() && table.wasEmpty(),
            table.wasEmpty(),
            action -> {
              if (table.columns().equals(copy.columnNames())) {
                rejects.forEach(index, action);
              }
            }));
  }

  /** Fails with {@code VerificationFailed} unless a run's slices are all in its destination. */
  public void check(
      PlannedTables copies,
      Ledger.Rows rows,
      List<Slice> slices,
      List<TableCounts> counts,
      RejectStore rejects) {
    List<RunPlan.Table> tables = copies.plan().tables();
    List<Subject> subjects = new ArrayList<>();
    for (int index = 0; index < tables.size(); index++) {
      int table = index;
      TableCopy copy = copies.get(table);
      subjects.add(
          new Subject(
              copy,
              rows.of(table, copy.columns()),
              slices.subList(tables.get(table).firstSlice(), tables.get(table).endSlice()),
              copy.source().whole() && tables.get(table).wasEmpty(),
              tables.get(table).wasEmpty(),
              action -> {
                if (counts.get(table).dirty() > 0) {
                  rejects.forEach(table, action);
                }
              }));
    }
    CheckedTables.forEach(
        compare(subjects),
        Findings::name,
        findings -> {
          if (!findings.areEqual()) {
            throw Failure.permanent(
                Reason.VerificationFailed,
                findings.summary()
                    + ", in "
                    + findings.places().stream().limit(MOST_RANGES_NAMED).collect(joining("; "))
                    + (findings.places().size() > MOST_RANGES_NAMED ? "; and more" : "")
                    + ". Look for a trigger or another writer, or a source that changed during the"
                    + " run");
          }
          if (findings.isQualified()) {
            LOG.warn("{}", findings.summary());
          }
          return true;
        });
  }

  private List<Findings> compare(List<Subject> subjects) {
    List<Findings> findings = new ArrayList<>();
    Queue<Consumer<ThrottledReader>> sections = new ConcurrentLinkedQueue<>();
    for (Subject subject : subjects) {
      Comparison comparison =
          new Comparison(
              subject.copy,
              subject.written,
              subject.exact,
              subject.wasEmpty,
              context.job().verify() == Verify.None ? Verify.Checksum : context.job().verify(),
              context.job().rules(),
              runtime);
      subject.rejects.accept(comparison::excuse);
      findings.add(comparison.findings());
      comparison
          .sections(subject.slices)
          .forEach(section -> sections.add(throttled -> comparison.compare(section, throttled)));
    }
    Throttle throttle =
        new Throttle(context.job().channel().rates(), context.threads(), 1, InstantSource.system());
    CompletableFuture<Failure> failure = new CompletableFuture<>();
    runtime.inParallel(
        Math.min(context.threads().own(), sections.size()),
        () -> {
          ThrottledReader throttled = runtime.throttled(throttle);
          for (Consumer<ThrottledReader> section = sections.poll();
              section != null && !failure.isDone();
              section = sections.poll()) {
            try {
              section.accept(throttled);
            } catch (Failure e) {
              if (e.kind() != Failure.Kind.INTERRUPTED) {
                throw e;
              }
              // A thread that gets no connection leaves its section to the one that has one.
              sections.add(section);
              return;
            }
          }
        },
        failure::complete);
    if (failure.isDone()) {
      throw failure.join();
    }
    ThrottledReader throttled = runtime.throttled(throttle);
    sections.forEach(section -> section.accept(throttled));
    return findings;
  }
}
