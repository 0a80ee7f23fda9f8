package io.penstock.databases.dialect;

import io.penstock.engine.value.Column;
import java.util.List;

/** The SQL for changing and finding a table's rows through a join with another. */
public interface JoinSyntax extends Syntax {
  /** A condition that two texts are the same character by character, whatever their collation. */
  String sameText(String left, String right);

  /** The same for a column and a literal. */
  default String sameSpelling(String column, String literal) {
    return sameText(column, literal);
  }

  /**
   * A condition that two rows, by their tables' names, have the very same values in some columns.
   */
  String identical(String table, String other, List<Column> columns);

  /** A join that looks up each row on its left in the table, as {@code t}, by index. */
  String lookUp(String table, String columns, String condition);

  /**
   * A statement that sets some columns of a table's rows, {@code t}, to those of the rows of
   * another, {@code s}, that meet a condition.
   */
  String updateFrom(String table, String from, List<String> columns, String condition);

  /** The same for deleting them. */
  String deleteUsing(String table, String from, String condition);

  /**
   * A statement that deletes one of a table's rows that has the very values of the row {@code s} of
   * another which meets a condition.
   */
  String deleteOneLike(String table, String from, List<Column> columns, String condition);

  /** Whether equal values of a column always have equal texts. */
  boolean hasOneSpelling(ColumnInfo column);
}
