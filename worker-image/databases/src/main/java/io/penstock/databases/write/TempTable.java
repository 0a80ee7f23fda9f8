package io.penstock.databases.write;

import io.penstock.databases.destination.WritePlan;
import io.penstock.databases.dialect.Bulk;
import io.penstock.databases.dialect.Hooks;
import io.penstock.databases.dialect.JoinSyntax;
import io.penstock.databases.dialect.Merges;
import io.penstock.databases.dialect.SqlDatabase;
import io.penstock.databases.session.Session;
import io.penstock.engine.rows.Batch;
import io.penstock.engine.value.Column;
import io.penstock.engine.value.ValueType;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Brings rows to the server in a temporary table, where they can be joined with the destination.
 */
record TempTable(Session session, SqlDatabase database, WritePlan plan) implements KeyedRows {
  private static final Column ROW_NUMBER =
      new Column("penstock_row", ValueType.Int.of(32, false), "integer", false);

  /** With a row number, more columns than this might be more than a table may have. */
  private static final int MOST_BESIDE_A_NUMBER = 1000;

  @Override
  public void lookUp(RowActions actions, List<Integer> key, Matches matches) throws SQLException {
    if (actions.count(RowActions.Action.INSERT) == 0) {
      return;
    }
    String temp = fill(actions, RowActions.Action.INSERT, key);
    JoinSyntax syntax = database.joins().syntax();

    List<String> identical = new ArrayList<>(List.of("1 = 1"));
    for (int position : key) {
      String name = syntax.quote(plan.columns().get(position).name());

      if (plan.columns().get(position).type() instanceof ValueType.Text) {
        identical.add(syntax.sameText("t." + name, "s." + name));
      }
    }
    session.forEach(
        "SELECT s.penstock_row, CASE WHEN "
            + String.join(" AND ", identical)
            + " THEN 1 ELSE 0 END FROM "
            + temp
            + " s "
            + joinByKey(plan.names(key)),
        row -> matches.found(row.getInt(1), row.getInt(2) == 1));
  }

  @Override
  public boolean update(RowActions actions) throws SQLException {
    int count = actions.count(RowActions.Action.UPDATE);
    if (count == 0 || !plan.changesRows()) {
      actions.countUnchanged(count);
      return true;
    }
    Merges.Updated updated =
        updateFrom(fill(actions, RowActions.Action.UPDATE, allColumns()), count);
    actions.countUnchanged(updated.unchanged());
    return updated.rows() == count;
  }

  /**
   * Updates or adds rows in the binary format, and returns how many. A key that is there twice is
   * refused.
   */
  Merges.Updated updateBinary(Bulk.Binary binary, Batch rows) throws SQLException {
    String temp = empty(allColumns());
    binary.load(session, temp, plan.columns(), rows);
    return updateFrom(temp, rows.rows());
  }

  /** Fills the table with all of a batch, and returns its quoted name. */
  String fill(Batch rows) throws SQLException {
    return fill(new RowActions(rows, 0, rows.rows()), RowActions.Action.INSERT, allColumns());
  }

  private Merges.Updated updateFrom(String temp, long rows) throws SQLException {
    return database
        .joins()
        .merges()
        .update(
            session,
            new Merges.Update(
                database.syntax().quote(plan.table().name()),
                temp,
                plan.names(),
                plan.names(plan.conflictKey()),
                plan.reset(),
                rows,
                !plan.triggers().hooks().names(Hooks.Kind.BEFORE_ROW::equals).isEmpty()));
  }

  private String joinByKey(List<String> key) {
    JoinSyntax syntax = database.joins().syntax();
    return syntax.lookUp(relation(), syntax.quoteAll(key), syntax.equal("t", key, "s", key));
  }

  private List<Integer> allColumns() {
    return IntStream.range(0, plan.columns().size()).boxed().toList();
  }

  private String empty(List<Integer> positions) throws SQLException {
    return database
        .joins()
        .temporary()
        .emptyTempTable(
            session,
            plan.table().name(),
            isNumbered(positions) ? ROW_NUMBER.name() : null,
            plan.names(positions));
  }

  private static boolean isNumbered(List<Integer> positions) {
    return positions.size() <= MOST_BESIDE_A_NUMBER;
  }

  /** Each row's number is its index in its batch. */
  private String fill(RowActions actions, RowActions.Action action, List<Integer> positions)
      throws SQLException {
    String temp = empty(positions);
    List<Column> columns =
        Stream.concat(
                Stream.of(ROW_NUMBER).filter(number -> isNumbered(positions)),
                positions.stream().map(plan.columns()::get))
            .toList();
    int[] picked = positions.stream().mapToInt(Integer::intValue).toArray();
    Batch rows = new Batch(columns.size());
    boolean whole = positions.equals(allColumns());
    if (whole) {
      rows.reserve(
          actions.to() - actions.from(),
          actions.batch().start(actions.to(), 0)
              - actions.batch().start(actions.from(), 0)
              + 8 * (actions.to() - actions.from()));
    }
    actions
        .rows(action)
        .forEach(
            row -> {
              if (isNumbered(positions)) {
                rows.text().appendDigits(row, 1);
                rows.endValue();
              }
              if (whole) {
                rows.copyValues(actions.batch(), row, 0, picked.length);
              } else {
                for (int position : picked) {
                  rows.copyValue(actions.batch(), row, position);
                }
              }
            });
    if (database.bulk().load(session, new Bulk.Into(temp, columns, Set.of()), rows, 0, rows.rows())
        != rows.rows()) {
      throw new SQLException("the temporary table did not take every row");
    }
    return temp;
  }

  private String relation() {
    return plan.triggers().relation(database.syntax());
  }
}
