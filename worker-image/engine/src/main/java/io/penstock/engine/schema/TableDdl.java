package io.penstock.engine.schema;

import java.util.List;

/**
 * The statements that make a table.
 *
 * @param create none if an unfinished run has created it
 * @param notes what the table will lack of its source, in words
 */
public record TableDdl(
    String table, List<String> create, List<String> afterLoad, List<String> notes) {}
