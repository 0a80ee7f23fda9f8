package io.penstock.engine.run;

import java.util.List;

/**
 * A foreign key within a run.
 *
 * @param columns positions among its own table's copied columns
 * @param table the parent's index in the plan
 * @param key positions among the parent's
 */
public record Reference(List<Integer> columns, int table, List<Integer> key) {}
