package io.penstock.databases.read;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.penstock.databases.dialect.Log;
import io.penstock.databases.dialect.LoggedTable;
import io.penstock.databases.dialect.SqlDatabase;
import io.penstock.databases.dialect.TableInfo;
import io.penstock.databases.dialect.TableName;
import io.penstock.databases.dialect.TableShape;
import io.penstock.databases.session.Session;
import io.penstock.databases.session.SqlFunction;
import io.penstock.engine.Failure;
import io.penstock.engine.schema.Cascade;
import io.penstock.engine.schema.Evolution;
import io.penstock.engine.schema.Remarks;
import io.penstock.engine.spi.ChangeReader;
import io.penstock.engine.spi.ChangeSource;
import io.penstock.engine.spi.SourceTable;
import io.penstock.engine.value.Column;
import io.penstock.job.Digests;
import io.penstock.job.Input;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.commons.lang3.ArrayUtils;
import org.jspecify.annotations.Nullable;

/** One database's log, in the names under which a job copies its columns. */
record SqlChangeSource(
    SqlDatabase database, Input.Sql input, Supplier<List<SqlSourceTable>> discovery)
    implements ChangeSource {
  private static final String LOOKING = "looking at the log";

  @Override
  public List<SourceTable> tables() {
    return List.copyOf(discovery.get());
  }

  @Override
  public Remarks remarks(String stream, List<SourceTable> tables) {
    List<TableInfo> all = Failure.forEach(tables, SourceTable::name, SqlChangeSource::infoOf);
    List<String> obstacles = new ArrayList<>();
    for (SourceTable table : tables) {
      if (infoOf(table).storage() != TableInfo.Storage.TRANSACTIONAL
          || partOf(table).readsHeirs()) {
        obstacles.add(
            "the log cannot follow "
                + infoOf(table).name()
                + ", which is a view, has no transactions, is unlogged or is inherited from; name"
                + " ordinary tables, or exclude it in source.tables");
      }
    }
    Remarks ofTheLog =
        database.with(
            LOOKING,
            session ->
                log()
                    .remarks(
                        session,
                        stream,
                        all.stream()
                            .filter(table -> table.storage() == TableInfo.Storage.TRANSACTIONAL)
                            .toList()));
    obstacles.addAll(ofTheLog.obstacles());
    return new Remarks(obstacles, ofTheLog.notes());
  }

  @Override
  public Coverage coverage(SourceTable table) {
    Coverage own = database.with(LOOKING, session -> log().coverage(session, infoOf(table)));
    Map<String, String> first = partOf(table).query().origins();
    return new Coverage(
        copiedAs(table, own.identity()),
        copiedAs(table, own.absent()),
        own.cascades().stream()
            .map(
                each ->
                    new Cascade(
                        each.columns().stream()
                            .map(name -> first.getOrDefault(name, name))
                            .toList(),
                        each.parent(),
                        each.onDelete(),
                        each.onUpdate()))
            .toList());
  }

  @Override
  public String create(String stream, List<SourceTable> tables) {
    return change("starting the stream", session -> log().create(session, stream, infosOf(tables)));
  }

  @Override
  public void follow(String stream, List<SourceTable> tables, List<SourceTable> joining) {
    change(
        "adding tables to the stream",
        session -> {
          log().follow(session, stream, infosOf(tables), infosOf(joining));
          return true;
        });
  }

  @Override
  public void check(String stream, String position) {
    change(
        LOOKING,
        session -> {
          log().check(session, stream, position);
          return true;
        });
  }

  @Override
  public Evolution compare(String stream, SourceTable table, @Nullable String shape) {
    TableInfo info = infoOf(table);
    return database.with(
        LOOKING,
        session -> {
          TableShape now = log().shape(session, stream, info);
          TableShape before = shape == null ? now : TableShape.read(shape);
          Set<String> copied = partOf(table).query().origins().keySet();
          List<String> added = new ArrayList<>();
          List<String> filled = new ArrayList<>();
          List<String> retyped = new ArrayList<>();
          List<String> why = new ArrayList<>();
          for (TableShape.Field field : now.fields()) {
            TableShape.Field old = before.field(field.name()).orElse(null);
            if (old == null) {
              added.add(field.name());
              filled.addAll(field.filled() ? List.of(field.name()) : List.of());
            } else if (!field.hasTheTypeOf(old) && copied.contains(field.name())) {
              retyped.add(field.name());
              why.addAll(
                  log().isWidened(old, field)
                      ? List.of()
                      : List.of("may have other values in that"));
            }
          }
          before.fields().stream()
              .filter(field -> input.columns().isEmpty() && now.field(field.name()).isEmpty())
              .forEach(field -> why.add("has lost the column " + field.name()));
          if (!now.identity().equals(before.identity()) || !now.name().equals(before.name())) {
            why.add(0, "was replaced, or has left the stream's publication");
          } else if (why.isEmpty()) {
            log().rewrite(session, before, now, copied).ifPresent(why::add);
          }
          return new Evolution(
              now.after(before).write(),
              copiedAs(table, added),
              copiedAs(table, filled),
              copiedAs(table, retyped),
              why.stream().findFirst().orElse(""));
        });
  }

  @Override
  public String version(String stream) {
    List<Memo.Origin> selected =
        input.scope() instanceof Input.Tables tables
            ? new SchemaTables(database, input.schema(), tables.schemas())
                .matching(tables.include(), tables.exclude())
            : List.of();
    return Digests.of(selected + database.with(LOOKING, session -> log().version(session, stream)));
  }

  @Override
  public String columnsOf(String shape) {
    TableShape known = TableShape.read(shape);
    return known.identity()
        + known.layout()
        + known.fields().stream().map(TableShape.Field::type).toList();
  }

  @Override
  public boolean exists(String shape) {
    TableName name = TableShape.read(shape).name();
    return database
        .with(LOOKING, session -> database.catalog().tableNames(session, name.schema()))
        .contains(name.name());
  }

  @Override
  public String present() {
    return database.with(LOOKING, log()::present);
  }

  @Override
  public boolean startsAtSnapshots() {
    return log().startsAtSnapshots();
  }

  @Override
  public String show(String position) {
    return log().show(position);
  }

  @Override
  public Optional<Retention> retention(String stream) {
    return log().hasSlots()
        ? database.with(LOOKING, session -> log().retention(session, stream))
        : Optional.empty();
  }

  @Override
  public ChangeReader read(
      String stream, String position, List<Followed> tables, ChangeReader.Sink sink) {
    try {
      return log()
          .read(
              database,
              stream,
              position,
              IntStream.range(0, tables.size())
                  .mapToObj(index -> logged(stream, index, tables.get(index)))
                  .toList(),
              sink);
    } catch (SQLException e) {
      throw database.failureWithoutRows("opening the log", e);
    }
  }

  @Override
  public List<String> belongings(String stream) {
    return database.with(LOOKING, session -> log().belongings(session, stream));
  }

  @Override
  public void release(String stream) {
    change(
        "removing the stream",
        session -> {
          log().release(session, stream);
          return true;
        });
  }

  private LoggedTable logged(String stream, int index, Followed followed) {
    SourceQuery query = partOf(followed.table()).query();
    TableShape shape = TableShape.read(followed.shape());
    Map<String, int[]> places = new HashMap<>();
    Set<String> key = new HashSet<>();
    for (int each = 0; each < followed.columns().size(); each++) {
      int place = each;
      query
          .originOf(followed.columns().get(place).name())
          .ifPresent(
              origin -> {
                places.merge(origin, new int[] {place}, ArrayUtils::addAll);
                key.addAll(followed.key().contains(place) ? Set.of(origin) : Set.of());
              });
    }
    return new LoggedTable(
        index,
        query.table(),
        shape,
        followed.columns().size(),
        places,
        key,
        () ->
            database.with(
                LOOKING,
                session -> {
                  Optional<TableInfo> now = database.catalog().table(session, shape.name());
                  return now.isEmpty()
                      || !log().shape(session, stream, now.get()).after(shape).equals(shape);
                }));
  }

  /** Such work reads no row, so all that the server says may be shown. */
  private <T> T change(String doing, SqlFunction<Session, T> work) {
    try (Session session = database.borrow()) {
      return work.apply(session);
    } catch (SQLException e) {
      throw database.failureWithoutRows(doing, e);
    }
  }

  private static List<String> copiedAs(SourceTable table, List<String> origins) {
    SourceQuery query = partOf(table).query();
    return origins.isEmpty()
        ? List.of()
        : query.columns().stream()
            .map(Column::name)
            .filter(name -> query.originOf(name).filter(origins::contains).isPresent())
            .toList();
  }

  private static List<TableInfo> infosOf(List<SourceTable> tables) {
    return tables.stream().map(SqlChangeSource::infoOf).toList();
  }

  private static TableInfo infoOf(SourceTable table) {
    return partOf(table).query().table();
  }

  private static Part partOf(SourceTable table) {
    return ((SqlSourceTable) table).parts().get(0);
  }

  private Log log() {
    return requireNonNull(database.dialect().log());
  }
}
