package io.penstock.databases.write;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import io.penstock.databases.destination.WritePlan;
import io.penstock.databases.dialect.SqlDatabase;
import io.penstock.databases.dialect.Syntax;
import io.penstock.databases.session.Session;
import io.penstock.engine.rows.Batch;
import io.penstock.engine.rows.Bytes;
import io.penstock.engine.value.Column;
import io.penstock.engine.value.ColumnPair;
import io.penstock.engine.value.NormalForm;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Names rows by lists of their keys, on a server that joins no temporary table. */
record KeyLists(Session session, SqlDatabase database, WritePlan plan) implements KeyedRows {
  /**
   * A key that only the collation makes equal is not found, and the server then refuses its row.
   */
  @Override
  public void lookUp(RowActions actions, List<Integer> key, Matches matches) {
    Batch batch = actions.batch();
    List<ColumnPair> pairs = key.stream().map(plan.pairs()::get).toList();
    List<Column> columns = pairs.stream().map(ColumnPair::target).toList();
    List<NormalForm> forms = pairs.stream().map(NormalForm::new).toList();
    List<Integer> inOrder = IntStream.range(0, key.size()).boxed().toList();
    int[] rows =
        actions
            .rows(RowActions.Action.INSERT)
            .filter(row -> key.stream().noneMatch(position -> batch.isNull(row, position)))
            .toArray();
    Batch stored = new Batch(key.size());
    for (String condition : plan.keysOf(database.syntax(), key, batch, rows)) {
      database.readRows(
          "looking keys up",
          database
              .syntax()
              .withoutWaiting(database.syntax().listForReading(columns), relation(), condition),
          columns,
          reader -> reader.fill(stored, Integer.MAX_VALUE));
    }
    Set<String> found =
        IntStream.range(0, stored.rows())
            .mapToObj(row -> spell(forms, stored, row, inOrder))
            .collect(toSet());
    IntStream.of(rows)
        .filter(row -> found.contains(spell(forms, batch, row, key)))
        .forEach(row -> matches.found(row, true));
  }

  @Override
  public boolean update(RowActions actions) throws SQLException {
    int count = actions.count(RowActions.Action.UPDATE);
    if (count == 0 || !plan.changesRows()) {
      actions.countUnchanged(count);
      return true;
    }
    Syntax syntax = database.syntax();
    List<Integer> changed =
        IntStream.range(0, plan.columns().size())
            .boxed()
            .filter(position -> !plan.conflictKey().contains(position))
            .toList();
    List<Integer> order = Stream.concat(changed.stream(), plan.conflictKey().stream()).toList();
    Batch rows = new Batch(order.size());
    actions
        .rows(RowActions.Action.UPDATE)
        .forEach(row -> order.forEach(position -> rows.copyValue(actions.batch(), row, position)));
    String sql =
        "UPDATE "
            + relation()
            + " SET "
            + Stream.concat(
                    plan.names(changed).stream().map(name -> syntax.quote(name) + " = ?"),
                    plan.reset().stream().map(name -> syntax.quote(name) + " = DEFAULT"))
                .collect(joining(", "))
            + " WHERE "
            + plan.names(plan.conflictKey()).stream()
                .map(name -> syntax.quote(name) + " = ?")
                .collect(joining(" AND "));
    return database
            .bulk()
            .executeEach(session, sql, order.stream().map(plan.columns()::get).toList(), rows)
        == count;
  }

  private String relation() {
    return plan.triggers().relation(database.syntax());
  }

  private static String spell(
      List<NormalForm> forms, Batch rows, int row, List<Integer> positions) {
    Bytes text = new Bytes();
    for (int part = 0; part < forms.size(); part++) {
      forms
          .get(part)
          .append(
              rows.text().array(),
              rows.start(row, positions.get(part)),
              rows.end(row, positions.get(part)),
              text);
      text.append('\t');
    }
    return text.toString();
  }
}
