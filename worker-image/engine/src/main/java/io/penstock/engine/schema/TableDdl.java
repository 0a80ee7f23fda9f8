package io.penstock.engine.schema;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What makes a table fit for a load, and whole after it.
 *
 * @param isNew whether the table has yet to be created
 * @param shared the statements for what other tables may need too, such as a schema or a type
 * @param beforeLoad those that create or alter the table itself
 * @param heirOf the job's names for the tables that must be created before it
 * @param generated the columns that it will compute
 */
public record TableDdl(
    String table,
    boolean isNew,
    List<String> shared,
    List<String> beforeLoad,
    List<Step> afterLoad,
    List<String> heirOf,
    Set<String> generated,
    List<Omission> omissions) {

  /** Each is done for all of a run's tables before the next begins. */
  public enum Stage {
    KEYS,
    INDEXES,
    /** One at a time, since a foreign key locks two tables. */
    CONSTRAINTS,
    /** A query that gives a row counts as refused. */
    VALIDATION,
    /** A table's steps share a transaction, and the last of them marks it as finished. */
    LAST
  }

  /**
   * A statement that follows the load.
   *
   * @param makes the name of its index or constraint, which shows that it is done; empty if it may
   *     be repeated
   * @param ifRefused what the table then lacks; null if that fails the run
   */
  public record Step(Stage stage, String makes, String sql, @Nullable Omission ifRefused) {}

  public static TableDdl altering(String table, List<String> shared, List<String> statements) {
    return new TableDdl(
        table, false, shared, statements, List.of(), List.of(), Set.of(), List.of());
  }
}
