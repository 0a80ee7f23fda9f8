package io.penstock.engine.run;

import static java.util.Objects.requireNonNullElse;

import io.penstock.engine.Failure;
import io.penstock.job.Reason;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A run as its ledger has it, apart from its plan and slices.
 *
 * @param attempts the latest that have registered. The last one owns the run.
 * @param steps the names of the once-only steps that are done
 * @param stepStarted a step that may have taken effect without its mark
 * @param failure what a worker of the current attempt recorded to stop its peers
 * @param result null until the run has succeeded
 * @param carried by table, the counts that none of its stored slices has
 */
public record RunRecord(
    String key,
    List<Attempt> attempts,
    Set<String> steps,
    @Nullable String stepStarted,
    @Nullable Verdict failure,
    @Nullable Result result,
    Committed committed,
    Map<Integer, Committed> carried,
    @Nullable Snapshot snapshot,
    Times times) {
  public static final String PLANNED = "planned";

  /** Among the steps while what earlier attempts left has yet to be put in order. */
  public static final String RECOVERING = "recovering";

  /** Among the steps once another run has replaced all rows of one of its tables. */
  public static final String OVERWRITTEN = "overwritten";

  /** Among the steps once the rows have been verified before the steps that follow the copy. */
  public static final String VERIFIED = "post-verified";

  /** Among the steps until the command that named no run has shown its success. */
  public static final String UNSHOWN = "unshown";

  /** Owns a run whose rows a later one has removed. If it may be taken up, it starts again. */
  public static final Attempt DISCARDED = new Attempt("discarded", 0);

  /** A failure, with the dirty rows that caused it and were rolled back. */
  public record Verdict(Reason reason, String message, long dirty) {}

  /**
   * A success.
   *
   * @param finishedBy the owner of the attempt that completed the run
   * @param rowsRemain whether its rows should still be in the destination
   */
  public record Result(String finishedBy, boolean rowsRemain) {}

  /**
   * The moment that every slice of a Datastore which is done shows.
   *
   * @param attempt the tag of the attempt that holds it, and with which it ends
   * @param token what its other workers need to read it
   * @param state equal in two snapshots only if they show the same rows; empty if that is unknown
   * @param note what a user should know about it
   * @param position its place in the log, for a real-time job
   */
  public record Snapshot(
      String attempt,
      String datastore,
      String token,
      String state,
      String time,
      String note,
      String position) {
    /** The start of the note of a later attempt. */
    public static final String RESUMED = "it resumed a run";

    /** The same, for an attempt that had nothing left to read. */
    public Snapshot resumed() {
      return note.startsWith(RESUMED)
          ? this
          : new Snapshot(attempt, datastore, token, state, time, RESUMED + " of " + time, position);
    }
  }

  /**
   * What people ask about a run. No worker acts on it, and format 1 has none.
   *
   * @param latest when an attempt last began or ended
   * @param ending why that attempt ended, if it could say
   */
  public record Times(@Nullable Instant start, @Nullable Instant latest, @Nullable Reason ending) {
    public static final Times UNKNOWN = new Times(null, null, null);

    public Times begunNow() {
      Instant now = now();
      return new Times(requireNonNullElse(start, now), now, null);
    }

    public Times endedNow(Reason reason) {
      return new Times(start, now(), reason);
    }

    private static Instant now() {
      return Instant.now().truncatedTo(ChronoUnit.MILLIS);
    }
  }

  public static RunRecord of(String key, List<Attempt> attempts) {
    return new RunRecord(
        key, attempts, Set.of(), null, null, null, Committed.NONE, Map.of(), null, Times.UNKNOWN);
  }

  public Attempt owner() {
    return attempts.get(attempts.size() - 1);
  }

  public boolean isOwnedBy(Attempt attempt) {
    return owner().tag().equals(attempt.tag());
  }

  public boolean isPlanned() {
    return steps.contains(PLANNED);
  }

  public boolean isFinished() {
    return result != null;
  }

  /** The names of the steps after the copy begin with "post". */
  public boolean hasBegunFinishing() {
    return isFinished()
        || Stream.concat(steps.stream(), Stream.ofNullable(stepStarted))
            .anyMatch(step -> step.startsWith("post"));
  }

  /** Whether a step that follows the copy may have changed the rows. */
  public boolean hasTouchedItsRows() {
    return steps.stream().anyMatch(step -> step.startsWith("post") && !step.equals(VERIFIED));
  }

  /** A copy with the given changes. */
  public RunRecord with(Consumer<Draft> changes) {
    Draft draft = new Draft();
    changes.accept(draft);
    return new RunRecord(
        draft.key,
        draft.attempts,
        draft.steps,
        draft.stepStarted,
        draft.failure,
        draft.result,
        draft.committed,
        draft.carried,
        draft.snapshot,
        draft.times);
  }

  /** A record being edited. */
  public final class Draft {
    public String key = key();
    public final List<Attempt> attempts = new ArrayList<>(attempts());
    public final Set<String> steps = new TreeSet<>(steps());
    public @Nullable String stepStarted = stepStarted();
    public @Nullable Verdict failure = failure();
    public @Nullable Result result = result();
    public Committed committed = committed();
    public @Nullable Snapshot snapshot = snapshot();
    public Times times = times();
    public final Map<Integer, Committed> carried = new TreeMap<>(carried());
  }

  public boolean hasSnapshotOf(Attempt attempt) {
    return snapshot != null && snapshot.attempt.equals(attempt.tag());
  }

  public void checkNotFailed() {
    if (failure != null) {
      throw Failure.permanent(failure.reason, failure.message);
    }
  }
}
