package io.penstock.engine.stream;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import io.penstock.engine.Failure;
import io.penstock.engine.ledger.Ledger;
import io.penstock.engine.ledger.Registration;
import io.penstock.engine.plan.Planner;
import io.penstock.engine.plan.TableCopy;
import io.penstock.engine.run.Applied;
import io.penstock.engine.run.Committed;
import io.penstock.engine.run.RunRecord;
import io.penstock.engine.run.StreamState;
import io.penstock.engine.run.WorkerContext;
import io.penstock.engine.runtime.RetryPolicy;
import io.penstock.engine.runtime.StreamProgress;
import io.penstock.engine.runtime.WorkerProgress;
import io.penstock.engine.runtime.WorkerRuntime;
import io.penstock.engine.spi.ChangeReader;
import io.penstock.engine.spi.ChangeSource;
import io.penstock.engine.spi.Connector;
import io.penstock.engine.spi.Destination;
import io.penstock.engine.spi.Source;
import io.penstock.engine.spi.SourceTable;
import io.penstock.engine.throttle.Threads;
import io.penstock.engine.verify.Verification;
import io.penstock.engine.worker.Task;
import io.penstock.engine.worker.Worker;
import io.penstock.job.Counts;
import io.penstock.job.Job;
import io.penstock.job.Reason;
import io.penstock.job.Stage;
import io.penstock.job.Verify;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The one worker of a real-time job's stream. It ends when tables must be loaded, or at the
 * cut-over.
 */
public final class StreamWorker implements Task {
  private static final Logger LOG = LoggerFactory.getLogger(StreamWorker.class);
  private static final int MOST_VERIFICATIONS = 3;
  private static final Set<Reason> BREAKING =
      Set.of(Reason.LogUnavailable, Reason.DestinationChanged, Reason.VerificationFailed);

  private final Job job;
  private final WorkerContext context;
  private final Source source;
  private final ChangeSource log;
  private final Destination destination;
  private final WorkerRuntime runtime;
  private final LogWatch watch;
  private final Map<String, String> findings = new HashMap<>();
  private @Nullable StreamLedger ledger;
  private @Nullable String cutOver;
  private volatile @Nullable ChangeLoop loop;
  private volatile StreamProgress atRest = new StreamProgress(null, null, null, Applied.NONE, "");
  private int sessionsThatMoved;

  /** Its threads are its writers. */
  public StreamWorker(WorkerContext whole, Connector ends) {
    this.job = whole.job();
    this.context = whole.at(Prerequisites.streamOf(job), whole.runKey(), whole.threads());
    this.source =
        ends.source(context.at(context.job(), context.runKey(), Threads.alone(Stage.FEWEST_READS)));
    this.destination = ends.destination(context);
    this.log = source.changes();
    this.runtime = new WorkerRuntime(context, source, destination);
    this.watch = new LogWatch(log, StreamLedger.nameFor(context));
  }

  @Override
  public Worker.Outcome run() {
    try (watch) {
      return Worker.Outcome.of(runtime, this::attempt);
    }
  }

  @Override
  public WorkerProgress progress() {
    return runtime.progress().progress();
  }

  @Override
  public Optional<StreamProgress> stream() {
    ChangeLoop running = loop;
    StreamProgress known = atRest;
    return Optional.of(
        running == null
            ? new StreamProgress(
                known.position(), null, watch.retention(), known.applied(), known.note())
            : new StreamProgress(
                log.show(running.writers().reached()),
                running.lag(),
                watch.retention(),
                running.writers().applied(),
                known.note()));
  }

  @Override
  public void stop() {
    runtime.cancellation().raise(Failure.stopped());
  }

  private Worker.Outcome attempt() {
    // The source keeps its log also while the destination is down.
    watch.look();
    watch.start();
    Ledger run = new Registration(context, destination).await(runtime);
    RunRecord record = runtime.retries().get(run::record);
    runtime.progress().observe(record);
    if (record.isFinished()) {
      runtime.progress().start(run.plan(), record);
      return new Worker.Outcome(
          Reason.AlreadyCompleted,
          null,
          "this run finished earlier, so nothing was copied now; set a new spec.runKey to go on"
              + " from its position");
    }
    RetryPolicy retries = new RetryPolicy(runtime.cancellation(), () -> sessionsThatMoved);
    while (true) {
      try {
        Optional<Worker.Outcome> outcome = retries.get(() -> session(run));
        if (outcome.isPresent()) {
          return outcome.get();
        }
      } catch (Failure e) {
        throw BREAKING.contains(e.reason()) ? broken(e) : e;
      }
    }
  }

  /** Empty if the tables are to be reviewed again. */
  private Optional<Worker.Outcome> session(Ledger run) {
    StreamLedger own = new StreamLedger(context, destination, run, ledger != null);
    ledger = own;
    own.state()
        .ifPresent(
            state -> {
              watch.expect(state.head().name(), null);
              show(state, run, "");
            });
    Review.Result review = new Review(context, job, source, destination, own).run(findings);
    findings.clear();
    StreamState state = own.state().orElseThrow();
    if (state.head().load() != null) {
      watch.look();
      return Optional.of(
          new Worker.Outcome(
              Reason.Copying,
              null,
              "loading "
                  + state.tables().stream().filter(StreamState.Member::waitsForALoad).count()
                  + " of "
                  + state.tables().size()
                  + " tables"));
    }
    own.forgetRolledBack();
    runtime.progress().start(run.plan(), run.record());
    Families families = new Families(review.tables());
    try {
      if (!state.isLevel()) {
        read(own, review.tables(), families, ChangeLoop::level);
      }
      arrange(own, review.tables(), families);
      boolean stops = job.changes().orElseThrow().stopWhenCaughtUp();
      if (stops && cutOver == null) {
        cutOver = log.present();
      }
      watch.expect(state.head().name(), stops ? null : review.version());
      read(
          own,
          review.tables(),
          families,
          changes -> changes.runTo(stops ? () -> Optional.ofNullable(cutOver) : watch::changedAt));
      return stops && log.version(state.head().name()).equals(review.version())
          ? Optional.of(finish(own, review.tables(), families))
          : Optional.empty();
    } catch (ChangeReader.SchemaChange e) {
      findings.put(review.tables().get(e.table()).copy().from().name(), e.finding());
    } catch (Applier.NotEmptied e) {
      findings.put(e.table.name(), "was truncated while rows in the destination refer to it");
    }
    return Optional.empty();
  }

  /** Shares the tables among the writers, which must be level. */
  private void arrange(StreamLedger own, List<Fit> tables, Families families) {
    StreamState state = own.state().orElseThrow();
    int writers = context.threads().own();
    Map<String, Fit> fits =
        tables.stream().collect(toMap(fit -> fit.copy().from().name(), fit -> fit));
    List<StreamState.Member> members =
        state.tables().stream()
            .map(
                member ->
                    member.placed(
                        families.laneOf(requireNonNull(fits.get(member.name())), writers), ""))
            .toList();
    show(
        own.save(
            state.with(state.head(), members).at(state.latest().start(), writers, own.run().id())),
        own.run(),
        writers > 1 ? families.note() : "");
  }

  private void read(
      StreamLedger own, List<Fit> fits, Families families, Consumer<ChangeLoop> work) {
    StreamState state = own.state().orElseThrow();
    Map<String, StreamState.Member> members =
        state.tables().stream().collect(toMap(StreamState.Member::name, member -> member));
    Map<String, StreamTable.Place> places = families.places();
    List<StreamTable> tables =
        fits.stream()
            .map(
                fit ->
                    new StreamTable(
                        requireNonNull(members.get(fit.copy().from().name())),
                        fit,
                        requireNonNull(places.get(fit.copy().name())),
                        job.source().columns()))
            .toList();
    try (ChangeLoop changes = new ChangeLoop(tables, log, destination, own, context, runtime)) {
      LOG.info("streaming {} tables from {}", tables.size(), log.show(state.latest().start()));
      loop = changes;
      try {
        work.accept(changes);
      } finally {
        Writers writers = changes.writers();
        atRest =
            new StreamProgress(
                log.show(writers.reached()), null, null, writers.applied(), atRest.note());
        sessionsThatMoved += writers.reached().equals(state.latest().start()) ? 0 : 1;
        loop = null;
      }
    }
    own.refresh();
  }

  private Worker.Outcome finish(StreamLedger own, List<Fit> tables, Families families) {
    if (job.verify() != Verify.None) {
      verify(own, tables, families);
    }
    StreamState state = own.state().orElseThrow();
    Ledger run = own.run();
    Applied applied = state.appliedIn(run.id());
    Counts before = run.record().committed().counts();
    destination
        .ledger()
        .atomically(
            () -> {
              own.save(
                  state.with(
                      state.head(),
                      state.tables().stream()
                          .map(
                              member ->
                                  member.placed(
                                      member.lane(),
                                      member.partial()
                                          ? ""
                                          : destination.table(member.name()).witness()))
                          .toList()));
              destination.complete(run);
              run.update(
                  draft -> {
                    draft.result = new RunRecord.Result(context.attempt().owner(), false);
                    draft.times = draft.times.endedNow(Reason.Completed);
                    draft.committed = draft.committed.plus(new Committed(0, applied.counts()));
                  });
            });
    runtime.progress().start(run.plan(), run.record());
    watch.look();
    return new Worker.Outcome(
        Reason.Completed,
        null,
        (before.written() > 0 ? "loaded " + before.written() + " rows, " : "")
            + "applied "
            + applied.inserts()
            + " inserts, "
            + applied.updates()
            + " updates and "
            + applied.deletes()
            + " deletes"
            + (before.dirty() > 0
                ? ", rejected " + before.dirty() + " (see `penstock rejects`)"
                : "")
            + (job.verify() == Verify.None
                ? ""
                : before.dirty() > 0 ? ", verified all other rows" : ", verified all rows")
            + ", and caught up at "
            + log.show(state.latest().start()));
  }

  /**
   * Brings the destination to a snapshot, and compares the two. Where a snapshot falls between
   * commits that overlap, another is taken.
   */
  private void verify(StreamLedger own, List<Fit> tables, Families families) {
    List<TableCopy> copies = tables.stream().map(Fit::copy).toList();
    List<SourceTable> sources = copies.stream().map(TableCopy::from).toList();
    for (int tries = 1; ; tries++) {
      AtomicBoolean exact = new AtomicBoolean();
      try {
        String snapshot =
            source
                .snapshots()
                .orElseThrow()
                .take(job.source().locations().get(0).common().datastore(), sources, 1)
                .position();
        read(own, tables, families, changes -> exact.set(changes.runExactlyTo(snapshot)));
        Map<String, List<String>> dirty =
            own.state().orElseThrow().tables().stream()
                .collect(toMap(StreamState.Member::name, StreamState.Member::rejectedIn));
        new Verification(context, runtime)
            .check(
                copies,
                new Planner(context, source, destination, runtime).sizing(sources),
                copy ->
                    requireNonNull(dirty.get(copy.from().name())).stream()
                        .flatMap(run -> own.run().other(run).stream())
                        .toList());
        return;
      } catch (Failure e) {
        if (e.reason() != Reason.VerificationFailed || exact.get() || tries == MOST_VERIFICATIONS) {
          throw e;
        }
      } finally {
        source.releaseSnapshot();
      }
    }
  }

  private void show(StreamState state, Ledger run, String note) {
    boolean started = state.tables().stream().anyMatch(member -> !member.waitsForALoad());
    atRest =
        new StreamProgress(
            started ? log.show(state.latest().start()) : null,
            null,
            null,
            state.appliedIn(run.id()),
            note);
  }

  /** Notes that a later run may start the stream again. */
  private Failure broken(Failure cause) {
    StreamLedger own = ledger;
    if (own == null || own.state().isEmpty()) {
      return cause;
    }
    StreamState state = own.refresh();
    own.save(
        state.with(
            state.head().with(state.head().owner(), own.run().id(), state.head().load()),
            state.tables()));
    return Failure.permanent(
            cause.reason(),
            cause.getMessage()
                + ". To load the tables again and go on from there, set destination.mode to Mirror"
                + " or Overwrite, and a new runKey")
        .inTables(cause.tables());
  }

  @Override
  public void close() {
    try (source) {
      destination.close();
    }
  }
}
