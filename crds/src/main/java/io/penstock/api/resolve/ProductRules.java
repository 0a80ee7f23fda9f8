package io.penstock.api.resolve;

import static java.util.stream.Collectors.joining;

import io.penstock.job.Consistency;
import io.penstock.job.Input;
import io.penstock.job.Location;
import io.penstock.job.Mode;
import io.penstock.job.Output;
import io.penstock.job.Product;
import io.penstock.job.Product.Feature;
import io.penstock.job.Selected;
import java.util.stream.Stream;

/** Refuses what a job asks of a database that cannot do it. */
record ProductRules(Location.Database database) {
  static void check(Input source, Output destination) {
    if (source instanceof Input.Sql from) {
      new ProductRules(from.locations().get(0)).asSource(from);
    }
    Fields.check(
        !isHBase(source.locations().get(0))
            || isHBase(destination.location())
            || !source.columns().isEmpty(),
        "only HBase takes an HBase table's rows whole; name their cells in spec.columns, as in"
            + " [{name: id, from: rowkey}, {name: city, from: 'info:city'}]");
    if (destination instanceof Output.Tables to) {
      new ProductRules(to.location()).asDestination(to, source);
    }
  }

  private void asSource(Input.Sql from) {
    need(
        Feature.LOGS_CHANGES,
        from.changes() != null,
        "source.changes",
        "copy it with a scheduled job");
    need(
        Feature.SNAPSHOTS,
        from.consistency() == Consistency.Snapshot,
        "consistency Snapshot",
        "leave source.consistency out");
    boolean overridden =
        from.overrides().stream()
            .anyMatch(
                each ->
                    each.where() != null || each.splitKey() != null || !each.columns().isEmpty());
    need(
        Feature.SQL,
        from.scope() instanceof Input.Query
            || from.scope() instanceof Input.Shards
            || (from.scope() instanceof Input.Tables all && !all.schemas().isEmpty())
            || overridden
            || Fields.countSet(from.where(), from.splitKey(), from.incremental()) > 0
            || from.columns().stream().anyMatch(Selected.Computed.class::isInstance),
        "a query, shards, schemas, where, splitKey, incremental or expression",
        "name a table or tables, and their cells in spec.columns");
  }

  private void asDestination(Output.Tables to, Input source) {
    Product product = database.product();
    Fields.check(
        product.modes().contains(to.mode()),
        describe()
            + " has no mode "
            + to.mode()
            + "; take one of "
            + product.modes().stream().map(Mode::name).collect(joining(", ")));
    need(
        Feature.TAKES_CHANGES,
        source instanceof Input.Sql from && from.changes() != null,
        "source.changes",
        "copy with source.incremental");
    need(
        Feature.SQL,
        !to.sql().before().isEmpty()
            || !to.sql().after().isEmpty()
            || !to.schemas().isEmpty()
            || !to.keys().usual().isEmpty()
            || !to.keys().byTable().isEmpty()
            || !to.creation().equals(Output.Creation.PLAIN)
            || to.has(Output.Option.ADD_NEW_COLUMNS),
        "preSql, postSql, schemas, keys, create, addNewColumns or a column's type",
        "leave that out");
    need(
        Feature.DEFERS_CHECKS,
        Stream.of(
                Output.Option.DEFER_INDEXES,
                Output.Option.DEFER_FOREIGN_KEYS,
                Output.Option.SKIP_TRIGGERS)
            .anyMatch(to::has),
        "indexes: Defer, foreignKeys: Defer or triggers: Skip",
        "leave that out");
  }

  private void need(Feature feature, boolean asked, String what, String remedy) {
    Fields.check(
        !asked || database.product().has(feature),
        describe() + " does not take " + what + "; " + remedy);
  }

  private String describe() {
    return "Datastore \""
        + database.common().datastore()
        + "\" ("
        + database.product().field()
        + ")";
  }

  private static boolean isHBase(Location location) {
    return location instanceof Location.Database database && database.product() == Product.HBASE;
  }
}
