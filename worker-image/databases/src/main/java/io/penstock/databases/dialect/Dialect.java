package io.penstock.databases.dialect;

import io.penstock.databases.session.Errors;
import io.penstock.databases.session.Sessions;
import io.penstock.databases.session.Snapshots;
import org.jspecify.annotations.Nullable;

/**
 * All that differs between databases. Source, destination and ledger are written once, against
 * this.
 *
 * @param joins null where rows are looked up and updated by their keys alone
 */
public record Dialect(
    Sessions sessions,
    Errors errors,
    Syntax syntax,
    Catalog catalog,
    Schema schema,
    Bulk bulk,
    @Nullable Joins joins,
    @Nullable Snapshots snapshots,
    @Nullable Log log) {
  /** What mode Mirror, deferred rows and real-time jobs need. */
  public record Joins(JoinSyntax syntax, TemporaryTables temporary, Merges merges) {}
}
