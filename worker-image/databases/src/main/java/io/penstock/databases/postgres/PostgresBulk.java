package io.penstock.databases.postgres;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.partitioningBy;

import io.penstock.databases.dialect.Bulk;
import io.penstock.databases.dialect.Catalog;
import io.penstock.databases.dialect.Changes;
import io.penstock.databases.dialect.Merges;
import io.penstock.databases.dialect.Syntax;
import io.penstock.databases.dialect.TableInfo;
import io.penstock.databases.dialect.TableName;
import io.penstock.databases.session.Session;
import io.penstock.databases.session.SqlConsumer;
import io.penstock.databases.session.SqlSupplier;
import io.penstock.engine.rows.Batch;
import io.penstock.engine.value.Column;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;
import org.postgresql.copy.CopyOut;

/** COPY, in both directions. */
record PostgresBulk(Syntax syntax, Catalog catalog) implements Bulk, Merges {

  @Override
  public Cursor read(Session session, String query, List<Column> columns) throws SQLException {
    return new CopyCursor(copyOut(session, query, ""), columns);
  }

  @Override
  public long load(Session session, Into into, Batch rows, int from, int to) throws SQLException {
    int start = rows.start(from, 0);
    return copyIn(
        session,
        syntax,
        into.table(),
        into.columns(),
        "",
        copy -> copy.writeToCopy(rows.text().array(), start, rows.start(to, 0) - start));
  }

  @Override
  public long loadQuickly(Session session, Into into, Batch rows, int from, int to)
      throws SQLException {
    BinaryEncoder encoder = BinaryEncoder.of(into.columns()).orElse(null);
    BinaryCopy.Encoded first =
        encoder == null
            ? new BinaryCopy.Encoded(from, 0)
            : new BinaryCopy(syntax).load(session, into, encoder, rows, from, to);
    return first.taken() + (first.end() == to ? 0 : load(session, into, rows, first.end(), to));
  }

  @Override
  public Optional<Binary> binary() {
    return Optional.of(new BinaryCopy(syntax));
  }

  @Override
  public boolean updateAddsMissingRows() {
    return true;
  }

  /** Unlike a join, this always goes through the key's index, whatever the statistics say. */
  @Override
  public Updated update(Session session, Update update) throws SQLException {
    List<String> assigned =
        Stream.concat(update.changed().stream(), update.reset().stream()).toList();
    String sql =
        insert(update.table(), update.columns(), update.temp())
            + onConflict(update.key(), update.changed(), update.reset());
    if (!update.mayDropRows()) {
      return new Updated(
          update.rows(),
          update.rows() - session.execute(sql + " WHERE " + differ(assigned, "excluded")));
    }
    // The server counts neither an unchanged row nor a dropped one, so the unchanged are taken out
    // first.
    long unchanged =
        !update.reset().isEmpty()
            ? 0
            : session.execute(
                "DELETE FROM "
                    + update.temp()
                    + " s WHERE NOT (SELECT "
                    + differ(assigned, "s")
                    + " FROM "
                    + update.table()
                    + " t WHERE "
                    + syntax.equal("t", update.key(), "s", update.key())
                    + " LIMIT 1)");
    return new Updated(unchanged + session.execute(sql), unchanged);
  }

  private String differ(List<String> columns, String other) {
    return "NOT " + PostgresSyntax.sameImage(syntax, "t", other, columns);
  }

  /** As one statement, at whose end the foreign keys are checked. */
  @Override
  public Changes.Applied apply(Session session, Changes changes) throws SQLException {
    Set<TableName> later = new HashSet<>();
    for (Changes.Deletion deletion : changes.deletions()) {
      for (Catalog.Reference reference : catalog.referencesTo(session, deletion.table().name())) {
        if (reference.onDelete() == Catalog.OnDelete.CHANGES_CHILDREN) {
          changes.checkNoChildIsLeft(session, syntax, catalog, deletion, reference.child(), false);
        }
        if (reference.onDelete() != Catalog.OnDelete.CHECKED_AT_END) {
          later.add(reference.child());
        }
      }
    }
    // A deletion cascades, or is restricted, at the end of its statement, where it would meet new
    // children too.
    Set<TableName> below = changes.withDescendants(later);
    Map<Boolean, List<Changes.Addition>> waits =
        changes.additions().stream()
            .collect(partitioningBy(addition -> below.contains(addition.table().name())));
    List<Changes.Addition> second = requireNonNull(waits.get(true));
    if (second.stream().anyMatch(addition -> addition.kind().changesIt())) {
      // An update may be what takes a child away from its parent, so it cannot wait.
      changes.checkNoChildIsAdded(session, syntax, later);
      return inOneStatement(session, changes);
    }
    List<Changes.Addition> first = requireNonNull(waits.get(false));
    Changes.Applied early = inOneStatement(session, new Changes(changes.deletions(), first));
    Changes.Applied late = inOneStatement(session, new Changes(List.of(), second));
    return new Changes.Applied(
        early.deleted(),
        changes.additions().stream()
            .map(
                each ->
                    first.contains(each)
                        ? early.written().get(first.indexOf(each))
                        : late.written().get(second.indexOf(each)))
            .toList());
  }

  private Changes.Applied inOneStatement(Session session, Changes changes) throws SQLException {
    if (changes.deletions().isEmpty() && changes.additions().isEmpty()) {
      return new Changes.Applied(List.of(), List.of());
    }
    List<String> steps = new ArrayList<>();
    Map<TableName, List<String>> deletions = new HashMap<>();
    BiConsumer<TableInfo, String> delete =
        (table, condition) -> {
          deletions
              .computeIfAbsent(table.name(), name -> new ArrayList<>())
              .add("s" + steps.size());
          String returned =
              changes.additions().stream()
                  .filter(
                      each ->
                          each.kind() == Changes.Kind.KEEP
                              && each.table().name().equals(table.name()))
                  .findFirst()
                  .map(each -> syntax.quoteAll(each.key()))
                  .orElse("1");
          steps.add(
              "DELETE FROM "
                  + syntax.ownRows(table)
                  + " WHERE "
                  + condition
                  + " RETURNING "
                  + returned);
        };
    changes.deletions().forEach(deletion -> delete.accept(deletion.table(), deletion.condition()));
    changes.additions().stream()
        .filter(addition -> addition.kind() == Changes.Kind.REINSERT)
        .forEach(
            addition ->
                delete.accept(
                    addition.table(),
                    syntax.hasMatch(
                        syntax.quote(addition.table().name()), addition.key(), addition.from())));
    for (Changes.Addition addition : changes.additions()) {
      steps.add(
          add(addition, deletions.getOrDefault(addition.table().name(), List.of()))
              + " RETURNING 1");
    }
    List<Long> counts =
        session.list(
            IntStream.range(0, steps.size())
                    .mapToObj(step -> "s" + step + " AS (" + steps.get(step) + ")")
                    .collect(joining(", ", "WITH ", " "))
                + IntStream.range(0, steps.size())
                    .mapToObj(step -> "(SELECT count(*) FROM s" + step + ")")
                    .collect(joining(", ", "SELECT unnest(ARRAY[", "])")),
            row -> row.getLong(1));
    return new Changes.Applied(
        counts.subList(0, changes.deletions().size()),
        counts.subList(counts.size() - changes.additions().size(), counts.size()));
  }

  /** The statement waits for the steps that delete from its table, but still sees their rows. */
  private String add(Changes.Addition addition, List<String> deletions) {
    String from = syntax.quote(addition.from());
    if (addition.kind() == Changes.Kind.KEEP) {
      String rows = "SELECT * FROM " + from + " WHERE ";
      String key = syntax.quoteAll(addition.key());
      from =
          deletions.stream()
              .map(step -> " UNION ALL %s(%s) IN (TABLE %s)".formatted(rows, key, step))
              .collect(joining("", "(" + rows + addition.isNew(syntax), ") added"));
    }
    return insert(syntax.quote(addition.table().name()), addition.columns(), from)
        + deletions.stream()
            .map(step -> " AND (SELECT count(*) FROM " + step + ") >= 0")
            .collect(joining("", " WHERE true", ""))
        + (addition.kind() == Changes.Kind.UPDATE ? updateIfChanged(addition) : "");
  }

  @Override
  public boolean canReinsert(Session session, TableName table) throws SQLException {
    return catalog.referencesTo(session, table).stream()
        .allMatch(reference -> reference.onDelete() == Catalog.OnDelete.CHECKED_AT_END);
  }

  @Override
  public boolean park(Session session, Changes.Addition update, String index) throws SQLException {
    return new SpareValues(session, syntax, catalog, update).park(index);
  }

  private String updateIfChanged(Changes.Addition addition) {
    List<String> changed =
        addition.columns().stream().filter(column -> !addition.key().contains(column)).toList();
    return onConflict(addition.key(), changed, addition.reset())
        + " WHERE "
        + differ(Stream.concat(changed.stream(), addition.reset().stream()).toList(), "excluded");
  }

  private String onConflict(List<String> key, List<String> changed, List<String> reset) {
    return " ON CONFLICT ("
        + syntax.quoteAll(key)
        + ") DO UPDATE SET "
        + Stream.concat(
                changed.stream().map(syntax::quote).map(name -> name + " = excluded." + name),
                reset.stream().map(name -> syntax.quote(name) + " = DEFAULT"))
            .collect(joining(", "));
  }

  /** Past 64 of them, every snapshot on the server must look them up on disk. */
  @Override
  public boolean savepointsAreCostly() {
    return true;
  }

  private String insert(String table, List<String> columns, String from) {
    return syntax.insertInto(table + " AS t", columns)
        + " SELECT "
        + syntax.quoteAll(columns)
        + " FROM "
        + from;
  }

  static CopyOut copyOut(Session session, String query, String options) throws SQLException {
    return session.call(
        connection ->
            connection
                .unwrap(PGConnection.class)
                .getCopyAPI()
                .copyOut("COPY (" + query + ") TO STDOUT" + options));
  }

  /** Returns how many rows the table took. */
  static long copyIn(
      Session session,
      Syntax syntax,
      String table,
      List<Column> columns,
      String options,
      SqlConsumer<CopyIn> send)
      throws SQLException {
    String sql =
        "COPY "
            + table
            + " ("
            + syntax.quoteAll(columns.stream().map(Column::name).toList())
            + ") FROM STDIN"
            + options;
    return session.call(
        connection -> {
          CopyIn copy = connection.unwrap(PGConnection.class).getCopyAPI().copyIn(sql);
          send.accept(copy);
          return copy.endCopy();
        });
  }

  @Override
  public void joinByIndex(Session session) throws SQLException {
    session.execute(
        "SET LOCAL enable_hashjoin = off; SET LOCAL enable_mergejoin = off; SET LOCAL"
            + " enable_material = off; SET LOCAL enable_seqscan = off");
  }

  /**
   * A hash of whole rows spills to disk, and takes more than twice as long as walking two indexes.
   */
  @Override
  public <T> T merging(Session session, SqlSupplier<T> work) throws SQLException {
    session.execute("SET LOCAL enable_hashjoin = off");
    T result = work.get();
    session.execute("SET LOCAL enable_hashjoin TO DEFAULT");
    return result;
  }

  @Override
  public void deferKeys(Session session, List<TableInfo> tables, Runnable work)
      throws SQLException {
    session.execute("SET CONSTRAINTS ALL DEFERRED");
    work.run();
    session.execute("SET CONSTRAINTS ALL IMMEDIATE");
  }
}
