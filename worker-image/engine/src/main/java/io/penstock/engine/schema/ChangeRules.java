package io.penstock.engine.schema;

import java.util.List;

/**
 * What limits the order in which a destination table takes changes.
 *
 * @param keys the unique keys that can find a row, the best first
 * @param spreadingKey its only unique key, if equal values of that have equal bytes; otherwise none
 * @param isReferredTo whether any table's foreign key refers to it
 * @param isFilledWhole whether the job gives all its columns their values
 * @param mayBeAhead whether a crash can leave changes in it that then come again
 */
public record ChangeRules(
    List<List<String>> keys,
    List<String> spreadingKey,
    List<Cascade> cascades,
    boolean isReferredTo,
    boolean hasTriggers,
    boolean isFilledWhole,
    boolean mayBeAhead) {}
