package io.penstock.engine.stream;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import io.penstock.engine.Failure;
import io.penstock.engine.Json;
import io.penstock.engine.ledger.Ledger;
import io.penstock.engine.plan.TableCopy;
import io.penstock.engine.run.Committed;
import io.penstock.engine.run.LoadKeys;
import io.penstock.engine.run.RunRecord;
import io.penstock.engine.run.StreamState;
import io.penstock.engine.run.WorkerContext;
import io.penstock.engine.schema.Evolution;
import io.penstock.engine.schema.Remarks;
import io.penstock.engine.schema.ServerIdentity;
import io.penstock.engine.schema.TableDdl;
import io.penstock.engine.spi.ChangeSource;
import io.penstock.engine.spi.Destination;
import io.penstock.engine.spi.DestinationTable;
import io.penstock.engine.spi.Source;
import io.penstock.engine.spi.SourceTable;
import io.penstock.engine.value.Column;
import io.penstock.job.Digests;
import io.penstock.job.Input;
import io.penstock.job.Job;
import io.penstock.job.Location;
import io.penstock.job.Mode;
import io.penstock.job.Output;
import io.penstock.job.Reason;
import io.penstock.job.SchemaChangePolicy;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Brings a stream's tables in line with its job, its source and its destination, before any change
 * is read.
 */
final class Review {
  private final WorkerContext context;
  private final Job job;
  private final Input.Changes wanted;
  private final Source source;
  private final ChangeSource log;
  private final Destination destination;
  private final StreamLedger ledger;
  private final String selection;

  /**
   * The tables, and a version of the source's catalog that is no later than what was seen of them.
   */
  record Result(List<Fit> tables, String version) {}

  /** The job is the whole one, as its user wrote it. */
  Review(
      WorkerContext context, Job job, Source source, Destination destination, StreamLedger ledger) {
    this.context = context;
    this.job = job;
    this.wanted = job.changes().orElseThrow();
    this.source = source;
    this.log = source.changes();
    this.destination = destination;
    this.ledger = ledger;
    this.selection = Digests.of(job.source().columns().toString());
  }

  /**
   * Afterwards the stream exists, and its head names a load if tables wait for one.
   *
   * @param findings by table, what the log has shown of it that its rows do not
   */
  Result run(Map<String, String> findings) {
    destination.forgetTables();
    StreamState known = ledger.state().filter(this::goesOn).map(this::adoptLoad).orElse(null);
    String name =
        ledger.state().map(state -> state.head().name()).orElse(StreamLedger.nameFor(context));
    if (known != null) {
      checkSource(known);
    }
    String version = log.version(name);
    List<SourceTable> tables = log.tables();
    Map<String, StreamState.Member> members = new TreeMap<>();
    Optional.ofNullable(known)
        .ifPresent(state -> state.tables().forEach(member -> members.put(member.name(), member)));
    leaveOut(members, tables);
    Remarks remarks = log.remarks(name, tables);
    Prerequisites.enforce(remarks);
    Set<String> stale = new HashSet<>();
    Map<String, Evolution> evolutions = new HashMap<>();
    Failure.forEach(
        tables.stream().filter(table -> members.containsKey(table.name())).toList(),
        SourceTable::name,
        table -> {
          StreamState.Member member = requireNonNull(members.get(table.name()));
          Evolution evolution = log.compare(name, table, member.shape());
          evolutions.put(table.name(), evolution);
          return evolve(table, member, evolution, findings.getOrDefault(table.name(), ""))
              && stale.add(table.name());
        });
    List<Fit> fits = Prerequisites.check(job, log, destination, tables, members.keySet());
    StreamState state = known == null ? create(name, tables) : known;
    log.follow(
        name,
        tables,
        tables.stream()
            .filter(table -> stale.contains(table.name()) || !members.containsKey(table.name()))
            .toList());
    tables.stream()
        .filter(table -> stale.contains(table.name()))
        .forEach(table -> evolutions.put(table.name(), log.compare(name, table, null)));
    if (!wanted.initialLoad() && fits.stream().anyMatch(fit -> fit.copy().mustBeCreated())) {
      TableCopy.created(
          fits.stream()
              .map(Fit::copy)
              .filter(copy -> copy.mustBeCreated() && !members.containsKey(copy.from().name()))
              .toList(),
          Review::createWhole);
      fits = Prerequisites.check(job, log, destination, tables, members.keySet());
    }
    for (Fit fit : fits) {
      String table = fit.copy().from().name();
      Evolution evolution = evolutions.get(table);
      members.put(
          table,
          evolution == null
              ? newMember(fit.copy(), name, known == null ? state.latest().start() : null)
              : goingOn(
                  requireNonNull(members.get(table)),
                  fit.copy(),
                  evolution,
                  stale.contains(table)));
    }
    List<Fit> checked = fits;
    destination
        .ledger()
        .atomically(
            () -> {
              ledger.plan(checked.stream().map(Fit::copy).toList());
              ledger.save(withLoad(state, members, checked));
            });
    return new Result(fits, version);
  }

  /**
   * Only a mode that may replace rows starts again, and only in a later run than the one that has
   * said why.
   */
  private boolean goesOn(StreamState state) {
    String brokenIn = state.head().brokenIn();
    return brokenIn.isEmpty()
        || brokenIn.equals(ledger.run().id())
        || !job.destination().mode().deletes();
  }

  private void checkSource(StreamState state) {
    Location.Database location = (Location.Database) job.source().locations().get(0);
    ServerIdentity earlier = state.head().server();
    if (!server().isSameAs(earlier, location)
        || !location.database().equals(state.head().database())) {
      throw ChangeSource.gap(
          "the stream's position was made in database "
              + state.head().database()
              + " of "
              + earlier.address()
              + ", and the Datastore names another now. If that source has moved with its log, set"
              + " movedFrom in the Datastore");
    }
    log.check(state.head().name(), state.latest().start());
  }

  private ServerIdentity server() {
    return source.identities().values().iterator().next();
  }

  private StreamState create(String name, List<SourceTable> tables) {
    String position = log.create(name, tables);
    StreamState.Head head =
        new StreamState.Head(
            name,
            server(),
            job.source().locations().get(0).content(),
            context.attempt().tag(),
            "",
            null);
    return new StreamState(head, List.of(), List.of()).at(position, 1, ledger.run().id());
  }

  /** A table that the job no longer selects just leaves. */
  private void leaveOut(Map<String, StreamState.Member> members, List<SourceTable> tables) {
    Set<String> selected = tables.stream().map(SourceTable::name).collect(toSet());
    for (StreamState.Member member : members.values()) {
      if (!selected.contains(member.name()) && !follows() && !log.exists(member.shape())) {
        throw Failure.mismatch(
                "the source's table for "
                    + member.target()
                    + " was dropped or renamed; set source.changes.onSchemaChange to Follow, which"
                    + " leaves the destination table as it is, then retry")
            .inTables(List.of(member.name()));
      }
    }
    members.keySet().retainAll(selected);
  }

  /**
   * Has the destination follow the source's columns, or fails. Returns whether the table must be
   * loaded again.
   */
  private boolean evolve(
      SourceTable table, StreamState.Member member, Evolution evolution, String finding) {
    DestinationTable to = destination.table(table.name());
    if (!to.exists()) {
      if (member.waitsForALoad()
          || (follows() && job.destination().has(Output.Option.CREATE_TABLE))) {
        return true;
      }
      throw Failure.permanent(Reason.DestinationChanged, member.target() + " is gone");
    }
    TableDdl alteration = to.alteration(table.describe(to.columns()), table::definition, evolution);
    boolean ignored = job.destination().has(Output.Option.IGNORE_NEW_COLUMNS);
    boolean filled =
        evolution.filled().stream()
            .anyMatch(
                name ->
                    !ignored
                        || to.columns().stream()
                            .anyMatch(column -> column.name().equalsIgnoreCase(name)));
    boolean replaced = filled || !evolution.replaced().isEmpty() || !finding.isEmpty();
    if (!follows()
        && ((replaced && !member.waitsForALoad()) || !alteration.beforeLoad().isEmpty())) {
      throw Failure.mismatch(
              "the source table "
                  + table.describe(List.of()).name()
                  + " "
                  + (evolution.describe().isEmpty() ? finding : evolution.describe())
                  + ". The stream keeps its position. Set source.changes.onSchemaChange to Follow"
                  + (replaced
                      ? ", which loads the table again"
                      : ", or run this in the destination: "
                          + Stream.concat(
                                  alteration.shared().stream(), alteration.beforeLoad().stream())
                              .collect(joining("; ")))
                  + "; then retry")
          .inTables(List.of(table.name()));
    }
    if (!alteration.beforeLoad().isEmpty()) {
      checkNoneIsRenamed(table, member, to, evolution);
      to.create(alteration);
    }
    return replaced;
  }

  /** Beside a column that is added for its new name, the old one would get no value. */
  private void checkNoneIsRenamed(
      SourceTable table, StreamState.Member member, DestinationTable to, Evolution evolution) {
    List<Column> present = table.describe(to.columns()).columns();
    for (Column column : to.columns()) {
      if (job.source().columns().isEmpty()
          && !evolution.added().isEmpty()
          && !column.nullable()
          && member.columns().contains(column.name())
          && present.stream().noneMatch(each -> each.name().equalsIgnoreCase(column.name()))) {
        throw Failure.mismatch(
                String.format(
                    "the source has lost the column %s, which %s requires, and has the new column"
                        + " %s; rename or drop that column in the destination too, then retry",
                    column.name(), member.target(), String.join(", ", evolution.added())))
            .inTables(List.of(table.name()));
      }
    }
  }

  private StreamState.Member goingOn(
      StreamState.Member member, TableCopy copy, Evolution evolution, boolean stale) {
    boolean moved = !copy.name().equals(member.target());
    if (moved
        || !(copy.awaitsDdl() || member.witness().isEmpty() || copy.to().bears(member.witness()))) {
      throw Failure.permanent(
              Reason.DestinationChanged,
              copy.name()
                  + " lacks rows that the stream has written"
                  + (moved ? " to " + member.target() : ", as when it is emptied"))
          .inTables(List.of(member.name()));
    }
    boolean lacksValues =
        !member.selection().equals(selection)
            || copy.columns().stream()
                .anyMatch(
                    pair ->
                        !member.columns().contains(pair.target().name())
                            && !evolution.added().contains(pair.source().name()));
    StreamState.Member shaped = member.shaped(evolution.shape(), selection, copy.columnNames());
    return stale || lacksValues ? shaped.loaded(null, List.of()) : shaped;
  }

  private StreamState.Member newMember(TableCopy copy, String stream, @Nullable String start) {
    String since = wanted.initialLoad() ? null : Optional.ofNullable(start).orElseGet(log::present);
    return new StreamState.Member(
        copy.from().name(),
        copy.name(),
        log.compare(stream, copy.from(), null).shape(),
        selection,
        copy.columnNames(),
        since,
        since != null,
        List.of(),
        0,
        "");
  }

  /** The table is empty, so nothing is gained by waiting, and no row can be in the way. */
  private static TableCopy createWhole(TableCopy copy) {
    TableDdl ddl = requireNonNull(copy.ddl());
    copy.to()
        .create(
            TableDdl.altering(
                ddl.table(),
                ddl.shared(),
                Stream.concat(
                        ddl.beforeLoad().stream(),
                        ddl.afterLoad().stream()
                            .sorted(Comparator.comparing(TableDdl.Step::stage))
                            .map(TableDdl.Step::sql))
                    .toList()));
    return copy;
  }

  /** A table is loaded together with its family, so that no row comes before its parent. */
  private StreamState withLoad(
      StreamState state, Map<String, StreamState.Member> members, List<Fit> fits) {
    Families families = new Families(fits);
    List<String> waiting =
        fits.stream()
            .filter(fit -> requireNonNull(members.get(fit.copy().from().name())).waitsForALoad())
            .map(families::of)
            .distinct()
            .flatMap(List::stream)
            .map(fit -> fit.copy().from().name())
            .sorted()
            .toList();
    waiting.forEach(
        name ->
            members.compute(
                name, (same, member) -> requireNonNull(member).loaded(null, List.of())));
    StreamState.Load load = state.head().load();
    String digest =
        Digests.of(
            Json.write(
                List.of(
                    ledger.run().id(),
                    selection,
                    ((Input.Sql) job.source()).scope().toString(),
                    waiting,
                    waiting.stream()
                        .map(name -> requireNonNull(members.get(name)).shape())
                        .map(log::columnsOf)
                        .toList())));
    // A load creates its tables before it stores its plan, so one that is missing now was dropped
    // under it.
    boolean undermined =
        load != null
            && fits.stream().anyMatch(fit -> fit.copy().mustBeCreated())
            && ledger.run().other(load.run()).filter(run -> run.record().isPlanned()).isPresent();
    if (!waiting.isEmpty() && (load == null || undermined || !load.digest().equals(digest))) {
      boolean written = state.tables().stream().anyMatch(member -> waiting.contains(member.name()));
      Mode first = job.destination().mode().deletes() ? job.destination().mode() : Mode.Insert;
      String step = LoadKeys.nextStep(ledger.run().record());
      load =
          new StreamState.Load(
              context.runId(
                  LoadKeys.of(ledger.run().update(draft -> draft.steps.add(step))).get(0)),
              written ? Mode.Overwrite : first,
              digest);
    }
    return state.with(
        state.head().with(context.attempt().tag(), "", waiting.isEmpty() ? null : load),
        List.copyOf(members.values()));
  }

  /** The tables of a load that has succeeded go on from its snapshot. */
  private StreamState adoptLoad(StreamState state) {
    Ledger load =
        Optional.ofNullable(state.head().load())
            .flatMap(each -> ledger.run().other(each.run()))
            .filter(each -> each.record().isFinished())
            .orElse(null);
    if (load == null) {
      return state;
    }
    RunRecord.Snapshot snapshot = requireNonNull(load.record().snapshot());
    List<String> names = load.plan().names();
    List<Committed> counts = load.tables();
    List<StreamState.Member> members =
        state.tables().stream()
            .map(
                member ->
                    !member.waitsForALoad() || !names.contains(member.name())
                        ? member
                        : member
                            .loaded(
                                snapshot.position(),
                                counts.get(names.indexOf(member.name())).counts().dirty() > 0
                                    ? List.of(load.id())
                                    : List.of())
                            .shaped(
                                member.shape(),
                                member.selection(),
                                load.plan().tables().get(names.indexOf(member.name())).columns()))
            .toList();
    StreamState loaded =
        state.with(state.head().with(state.head().owner(), state.head().brokenIn(), null), members);
    boolean all = state.tables().stream().allMatch(StreamState.Member::waitsForALoad);
    destination
        .ledger()
        .atomically(
            () -> {
              ledger.save(
                  all && log.startsAtSnapshots()
                      ? loaded.at(snapshot.position(), 1, ledger.run().id())
                      : loaded);
              Committed total = load.record().committed();
              ledger
                  .run()
                  .update(
                      draft -> {
                        draft.committed = draft.committed.plus(total);
                      });
            });
    return ledger.state().orElseThrow();
  }

  private boolean follows() {
    return wanted.onSchemaChange() == SchemaChangePolicy.Follow;
  }
}
