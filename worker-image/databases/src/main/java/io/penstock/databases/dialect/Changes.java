package io.penstock.databases.dialect;

import static java.util.stream.Collectors.joining;

import io.penstock.databases.session.Session;
import io.penstock.engine.Failure;
import io.penstock.engine.plan.Reach;
import io.penstock.job.Reason;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Rows that leave and enter some tables in one step, so that foreign keys need hold only at its
 * end.
 */
public record Changes(List<Deletion> deletions, List<Addition> additions) {

  /** The table's own rows that meet a condition. */
  public record Deletion(TableInfo table, String condition) {}

  /**
   * Some columns of all the rows of another table.
   *
   * @param key by which the rows that are there are found; none if they are all new
   * @param reset the columns that an update sets back to their defaults
   * @param unchecked the foreign keys that the rows have not met yet
   */
  public record Addition(
      TableInfo table,
      TableName from,
      List<String> columns,
      Kind kind,
      List<String> key,
      List<String> reset,
      List<TableInfo.ForeignKey> unchecked) {

    /** A condition for the added rows whose keys the table lacks. */
    public String isNew(Syntax syntax) {
      return "NOT " + syntax.hasMatch(syntax.quote(from), key, table.name());
    }
  }

  /** What becomes of a row that has the key of an added one. */
  public enum Kind {
    /** There is none. */
    INSERT,
    UPDATE,
    /** It is deleted first, which frees its other unique values. */
    REINSERT,
    /** It stays in place of the added one, unless a deletion takes it. */
    KEEP;

    public boolean changesIt() {
      return this == UPDATE || this == REINSERT;
    }
  }

  /**
   * For each deletion the rows that went, and for each addition those that were inserted or
   * changed.
   */
  public record Applied(List<Long> deleted, List<Long> written) {}

  public boolean touches(TableName table) {
    return Stream.concat(
            deletions.stream().map(Deletion::table), additions.stream().map(Addition::table))
        .anyMatch(each -> each.name().equals(table));
  }

  /**
   * Fails if a row that stays as it is refers to one that a deletion takes.
   *
   * @param mayComeBack whether a parent row that is added again is as good as one that stays
   */
  public void checkNoChildIsLeft(
      Session session,
      Syntax syntax,
      Catalog catalog,
      Deletion deletion,
      TableName child,
      boolean mayComeBack)
      throws SQLException {
    TableName parent = deletion.table.name();
    TableInfo children = catalog.table(session, child).orElse(null);
    List<TableInfo.ForeignKey> keys = children == null ? List.of() : children.keysTo(parent);
    if (children == null || keys.isEmpty()) {
      throw Failure.permanent(
          Reason.PermissionDenied,
          String.format(
              "%s refers to %s, whose rows are to be deleted; grant the login SELECT on it, then"
                  + " retry",
              child, parent));
    }
    for (TableInfo.ForeignKey key : keys) {
      String back =
          additions.stream()
              .filter(
                  each ->
                      mayComeBack
                          && each.table.name().equals(parent)
                          && each.kind != Kind.REINSERT
                          && each.columns.containsAll(key.parentColumns()))
              .map(each -> " AND NOT " + syntax.hasMatch("p", key.parentColumns(), each.from))
              .collect(joining());
      String query =
          "SELECT TRUE FROM (SELECT %s FROM %s WHERE %s) c JOIN (SELECT %s FROM %s WHERE %s) p ON %s%s"
              .formatted(
                  syntax.quoteAll(key.columns()),
                  syntax.ownRows(children),
                  staying(syntax, child, key),
                  syntax.quoteAll(key.parentColumns()),
                  syntax.ownRows(deletion.table),
                  deletion.condition,
                  syntax.equal("p", key.parentColumns(), "c", key.columns()),
                  back);
      if (session.isTrue(syntax.limit(query, 1))) {
        throw Failure.mismatch(
            String.format(
                "rows of %s refer to rows of %s that the job would delete, so those are kept. Such"
                    + " a row is outside the job or its overwriteWhere, or is the old version of a"
                    + " dirty row; delete it or mend it, then retry",
                child, parent));
      }
    }
  }

  /** Some tables, and all that get rows here and refer to them by any way. */
  public Set<TableName> withDescendants(Set<TableName> tables) {
    return Reach.from(
        tables,
        parent ->
            additions.stream()
                .map(Addition::table)
                .filter(child -> !child.keysTo(parent).isEmpty())
                .map(TableInfo::name));
  }

  /** Fails if a row that is added to one of some tables refers to a value that a deletion takes. */
  public void checkNoChildIsAdded(Session session, Syntax syntax, Set<TableName> children)
      throws SQLException {
    for (Addition addition :
        additions.stream().filter(each -> children.contains(each.table.name())).toList()) {
      for (Deletion deletion : deletions) {
        for (TableInfo.ForeignKey key : addition.table.keysTo(deletion.table.name())) {
          String query =
              "SELECT TRUE FROM %s c JOIN (SELECT %s FROM %s WHERE %s) p ON %s"
                  .formatted(
                      syntax.quote(addition.from),
                      syntax.quoteAll(key.parentColumns()),
                      syntax.ownRows(deletion.table),
                      deletion.condition,
                      syntax.equal("p", key.parentColumns(), "c", key.columns()));
          if (addition.columns.containsAll(key.columns())
              && session.isTrue(syntax.limit(query, 1))) {
            throw Failure.mismatch(
                String.format(
                    "rows of %s refer to a value that moves from a deleted row of %s to another,"
                        + " and that deletion would reach them; use mode Overwrite",
                    addition.table.name(), deletion.table.name()));
          }
        }
      }
    }
  }

  private String staying(Syntax syntax, TableName table, TableInfo.ForeignKey key) {
    return Stream.concat(
            deletions.stream()
                .filter(each -> each.table.name().equals(table))
                .map(each -> " AND (" + each.condition + ") IS NOT TRUE"),
            additions.stream()
                .filter(
                    each ->
                        each.table.name().equals(table)
                            && each.kind.changesIt()
                            && each.columns.containsAll(key.columns()))
                .map(
                    each ->
                        " AND NOT " + syntax.hasMatch(syntax.quote(table), each.key, each.from)))
        .collect(joining("", "1 = 1", ""));
  }
}
