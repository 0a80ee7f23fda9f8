package io.penstock.engine.ledger;

import static java.util.Objects.requireNonNullElse;

import io.penstock.engine.Failure;
import io.penstock.engine.run.RunRecord;
import io.penstock.engine.run.WorkerContext;
import io.penstock.engine.spi.Destination;
import io.penstock.engine.spi.Leftovers;
import io.penstock.engine.spi.RejectStore;
import io.penstock.job.Reason;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * The runs that a job has had, and what they leave behind. It registers no attempt.
 *
 * @param jobOfKey the name of the job that has the run of a key. A schedule's differ from run to
 *     run.
 */
public record History(
    WorkerContext context, Destination destination, UnaryOperator<String> jobOfKey) {
  /** Something that can be removed, in words, and its removal. */
  public record Removal(String what, Runnable action) {}

  /** The newest first. */
  public List<RunRecord> runs() {
    return destination.ledger().runs().entrySet().stream()
        .filter(run -> idOf(run.getValue()).startsWith(run.getKey()))
        .map(Map.Entry::getValue)
        .sorted(
            Comparator.comparing(
                    (RunRecord run) -> requireNonNullElse(run.times().start(), Instant.EPOCH))
                .thenComparing(RunRecord::key)
                .reversed())
        .toList();
  }

  /**
   * What the runs that have rested for some time have staged, and the rejects of those that are
   * over. A run that has begun to hand its rows over keeps all. One of format 1 has no times, and
   * so no known rest.
   */
  public List<Removal> restingFor(Duration age) {
    Instant time = Instant.now().minus(age);
    Leftovers leftovers = destination.leftovers();
    Map<String, List<String>> staged = leftovers.list();
    List<Removal> removals = new ArrayList<>();
    for (RunRecord run : runs()) {
      Instant latest = run.times().latest();
      if ((latest == null ? !age.isZero() : latest.isAfter(time))
          || (!run.isFinished() && (run.hasBegunFinishing() || leftovers.isAtWork(run)))) {
        continue;
      }
      removalOf(
              run,
              leftovers,
              staged,
              () ->
                  run.isFinished()
                      || new OtherRuns(context, destination.ledger())
                          .discard(
                              idOf(run),
                              now -> !now.hasBegunFinishing() && now.times().equals(run.times())))
          .ifPresent(removals::add);
      if (run.isFinished()
          ? run.committed().counts().dirty() > 0
          : run.isOwnedBy(RunRecord.DISCARDED)) {
        rejects(run).ifPresent(removals::add);
      }
    }
    return removals;
  }

  /** Every run with all that it has left. The job then copies as if it had never run. */
  public List<Removal> everything() {
    List<RunRecord> runs = runs();
    Leftovers leftovers = destination.leftovers();
    Map<String, List<String>> staged = leftovers.list();
    Map<String, String> known = leftovers.rowsKnownByRecord();
    List<Removal> removals = new ArrayList<>();
    for (RunRecord run : runs) {
      ofRun(run, known)
          .findFirst()
          .ifPresent(
              example -> {
                throw Failure.permanent(
                    Reason.FileExists,
                    "later runs know "
                        + example
                        + " and others only by the job's records; remove the job's files first");
              });
      if (!run.isFinished() && leftovers.isAtWork(run)) {
        throw Failure.permanent(
            Reason.LockConflict,
            "a worker is at work on " + nameOf(run) + "; stop or delete the job first");
      }
      if (!run.isFinished() || run.committed().counts().dirty() > 0) {
        rejects(run).ifPresent(removals::add);
      }
      removalOf(run, leftovers, staged, () -> true).ifPresent(removals::add);
    }
    if (!runs.isEmpty()) {
      removals.add(
          new Removal(
              "the records of " + runs.size() + (runs.size() == 1 ? " run" : " runs"),
              () -> runs.forEach(run -> destination.ledger().delete(idOf(run)))));
    }
    return removals;
  }

  private Optional<Removal> removalOf(
      RunRecord run,
      Leftovers leftovers,
      Map<String, List<String>> staged,
      BooleanSupplier giveUp) {
    return ofRun(run, staged)
        .flatMap(List::stream)
        .reduce((one, other) -> one + ", " + other)
        .map(
            what ->
                new Removal(
                    what + " of " + nameOf(run), () -> leftovers.remove(idOf(run), giveUp)));
  }

  private Optional<Removal> rejects(RunRecord run) {
    RejectStore rejects = destination.ledger().rejects(idOf(run));
    List<Integer> slices = rejects.slices();
    return slices.isEmpty()
        ? Optional.empty()
        : Optional.of(
            new Removal("the rejects of " + nameOf(run), () -> slices.forEach(rejects::delete)));
  }

  private <T> Stream<T> ofRun(RunRecord run, Map<String, T> byStartOfId) {
    String id = idOf(run);
    return byStartOfId.entrySet().stream()
        .filter(each -> id.startsWith(each.getKey()))
        .map(Map.Entry::getValue);
  }

  private String idOf(RunRecord run) {
    return context.runId(jobOfKey.apply(run.key()), run.key());
  }

  private static String nameOf(RunRecord run) {
    return run.key().isEmpty() ? "the run with no key" : "run " + run.key();
  }
}
