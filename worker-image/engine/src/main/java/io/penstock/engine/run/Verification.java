package io.penstock.engine.run;

import static java.util.stream.Collectors.joining;

import io.penstock.engine.Failure;
import io.penstock.engine.compare.Findings;
import io.penstock.engine.connector.Destination;
import io.penstock.engine.connector.Feed;
import io.penstock.engine.connector.Ledger;
import io.penstock.engine.connector.RejectStore;
import io.penstock.engine.connector.RunPlan;
import io.penstock.engine.connector.Sink;
import io.penstock.engine.connector.Source;
import io.penstock.engine.connector.TableCounts;
import io.penstock.engine.connector.WorkerContext;
import io.penstock.engine.plan.Slice;
import io.penstock.engine.plan.SliceSizing;
import io.penstock.engine.plan.Split;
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
      Transfer transfer,
      Sink.Written written,
      List<Slice> slices,
      boolean exact,
      boolean wasEmpty,
      Consumer<Consumer<RejectStore.Saved>> rejects) {}

  private final WorkerContext context;

  private final Controls controls;

  Verification(WorkerContext context, Controls controls) {
    this.context = context;
    this.controls = controls;
  }

  /**
   * Compares the two ends as they are now, allowing for the rejects of the job's run, if it has
   * one. It writes nothing.
   */
  public static List<Findings> ofCurrentRows(
      WorkerContext context, Source source, Destination destination) {
    Controls controls = new Controls(context, source, destination);
    Verification verification = new Verification(context, controls);
    return controls.whileTicking(
        () -> verification.compare(verification.currentSubjects(source, destination)));
  }

  private List<Subject> currentSubjects(Source source, Destination destination) {
    Optional<RejectStore> rejects = destination.rejects(context.run());
    List<Transfer> transfers =
        Survey.forEach(
            source.discover(destination.memories(), true).feeds(),
            Feed::name,
            feed -> Transfer.existing(feed, destination.sink(feed.name())));
    long bytes = transfers.stream().mapToLong(transfer -> transfer.feed().bytes()).sum();
    SliceSizing sizing =
        SliceSizing.of(context.job().channel().rates(), context.threads().requested());
    return Survey.forEach(
        transfers,
        Transfer::name,
        transfer -> {
          Split split =
              transfer
                  .feed()
                  .split(
                      sizing.forPart(transfer.feed().bytes(), bytes, transfers.size()),
                      false,
                      false);
          Sink.Written written = transfer.sink().written(transfer.columns(), context.run());
          return rejects
              .flatMap(store -> subjectOfRun(transfer, written, split.slices(), store))
              .orElseGet(
                  () ->
                      new Subject(
                          transfer,
                          written,
                          split.slices(),
                          transfer.source().whole(),
                          false,
                          action -> {}));
        });
  }

  /** Empty if the run did not have this table. */
  private static Optional<Subject> subjectOfRun(
      Transfer transfer, Sink.Written written, List<Slice> slices, RejectStore rejects) {
    List<RunPlan.Table> planned = rejects.plan().tables();
    int index = planned.stream().map(RunPlan.Table::name).toList().indexOf(transfer.feed().name());
    if (index < 0) {
      return Optional.empty();
    }
    RunPlan.Table table = planned.get(index);
    return Optional.of(
        new Subject(
            transfer,
            written,
            slices,
            transfer.source().whole() && table.wasEmpty(),
            table.wasEmpty(),
            action -> {
              if (table.columns().equals(transfer.columnNames())) {
                rejects.forEach(index, action);
              }
            }));
  }

  /** Fails with {@code VerificationFailed} unless a run's slices are all in its destination. */
  void check(
      PlannedTransfers transfers,
      Ledger.Rows rows,
      List<Slice> slices,
      List<TableCounts> counts,
      RejectStore rejects) {
    List<RunPlan.Table> tables = transfers.plan().tables();
    List<Subject> subjects = new ArrayList<>();
    for (int index = 0; index < tables.size(); index++) {
      int table = index;
      Transfer transfer = transfers.get(table);
      subjects.add(
          new Subject(
              transfer,
              rows.of(table, transfer.columns()),
              slices.subList(tables.get(table).firstSlice(), tables.get(table).endSlice()),
              transfer.source().whole() && tables.get(table).wasEmpty(),
              tables.get(table).wasEmpty(),
              action -> {
                if (counts.get(table).dirty() > 0) {
                  rejects.forEach(table, action);
                }
              }));
    }
    Survey.forEach(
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
    Queue<Consumer<Intake>> sections = new ConcurrentLinkedQueue<>();
    for (Subject subject : subjects) {
      Comparison comparison =
          new Comparison(
              subject.transfer,
              subject.written,
              subject.exact,
              subject.wasEmpty,
              context.job().verify() == Verify.None ? Verify.Checksum : context.job().verify(),
              context.job().rules(),
              controls);
      subject.rejects.accept(comparison::excuse);
      findings.add(comparison.findings());
      comparison
          .sections(subject.slices)
          .forEach(section -> sections.add(intake -> comparison.compare(section, intake)));
    }
    Throttle throttle =
        new Throttle(context.job().channel().rates(), context.threads(), 1, InstantSource.system());
    CompletableFuture<Failure> failure = new CompletableFuture<>();
    controls.inParallel(
        Math.min(context.threads().own(), sections.size()),
        () -> {
          Intake intake = controls.intake(throttle);
          for (Consumer<Intake> section = sections.poll();
              section != null && !failure.isDone();
              section = sections.poll()) {
            try {
              section.accept(intake);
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
    Intake intake = controls.intake(throttle);
    sections.forEach(section -> section.accept(intake));
    return findings;
  }
}
