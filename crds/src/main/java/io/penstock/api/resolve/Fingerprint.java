package io.penstock.api.resolve;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.penstock.api.SyncJobSpec;
import io.penstock.job.Consistency;
import io.penstock.job.Digests;
import io.penstock.job.FileFormat;
import io.penstock.job.Input;
import io.penstock.job.Location;
import io.penstock.job.Output;
import io.penstock.job.Selected;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A digest of what a job copies. A run's ledger keeps it, so what goes into it must never change.
 */
final class Fingerprint {
  private static final Input.Sql UNSET =
      new Input.Sql(
          List.of(),
          null,
          new Input.Shards(List.of()),
          null,
          null,
          List.of(),
          null,
          null,
          Consistency.PerSlice);

  private final StringBuilder text = new StringBuilder();

  private Fingerprint() {}

  static String of(SyncJobSpec spec, Input source, Output destination) {
    Fingerprint print = new Fingerprint();
    Input.Sql sql = source instanceof Input.Sql read ? read : UNSET;
    source.locations().forEach(print::add);
    print.add(
        sql.schema(),
        sql.scope() instanceof Input.Table table ? table.name() : null,
        sql.scope() instanceof Input.Query query ? query.sql() : null,
        sql.where(),
        sql.splitKey(),
        source.columns().size());
    source.columns().forEach(print::add);
    print.add(destination.location());
    if (destination instanceof Output.Tables to) {
      print.add(
          to.location().ledgerSchema(),
          to.schema(),
          to.table(),
          to.mode(),
          to.overwriteWhere(),
          to.keys().usual().size());
      to.keys().usual().forEach(print::add);
      to.sql().before().forEach(statement -> print.add(statement.sql()));
    } else {
      print.add(null, null, null, destination.mode(), null, 0);
    }
    if (sql.scope() instanceof Input.Shards all) {
      all.shards()
          .forEach(shard -> print.add("shard", shard.datastore(), shard.schema(), shard.tables()));
    }
    destination.columnOrder().forEach(name -> print.add("position", name));
    // A real-time job's tables may be edited while it runs.
    if (sql.changes() != null) {
      print.add("changes", sql.changes().stateKey());
    } else if (sql.scope() instanceof Input.Tables tables) {
      print.add("tables", tables.include(), tables.exclude());
      tables
          .overrides()
          .forEach(
              each ->
                  print.add(
                      each.table(),
                      each.name(),
                      each.where(),
                      each.splitKey(),
                      each.keys(),
                      each.incrementalColumn()));
      tables.schemas().forEach(schema -> print.add("schema", schema));
      tables
          .overrides()
          .forEach(
              each ->
                  each.columns()
                      .forEach(
                          column -> {
                            print.add("changes", each.table());
                            print.add(column);
                          }));
    }
    if (sql.incremental() != null) {
      print.add("incremental", sql.incremental().column(), sql.incremental().stateKey());
    }
    // How a source's values are spelled may be corrected during a run, as conversions may.
    if (source instanceof Input.Files read) {
      FileFormat.Csv csv = csvOf(read.format());
      print.add(
          "reads",
          read.path(),
          FilesResolver.formatName(
              requireNonNull(requireNonNull(spec.source()).files()), read.path()),
          read.onlyNewKey(),
          csv.header(),
          csv.skipLines());
    }
    if (destination instanceof Output.Files written) {
      FileFormat.Csv csv = csvOf(written.format());
      print.add(
          "writes",
          written.path(),
          written.layout().prefix(),
          FilesResolver.formatName(
              requireNonNull(requireNonNull(spec.destination()).files()),
              requireNonNullElse(written.layout().fileName(), written.path())),
          written.compression(),
          csv.delimiter(),
          csv.quote(),
          csv.header(),
          csv.nullValue(),
          csv.encoding());
      Stream.ofNullable(written.layout().fileName()).forEach(name -> print.add("file", name));
      written.layout().partitionBy().forEach(column -> print.add("partition", column));
    }
    return Digests.of(print.text.toString());
  }

  private static FileFormat.Csv csvOf(FileFormat format) {
    return format instanceof FileFormat.Csv csv ? csv : FileFormat.Csv.plain(',');
  }

  private void add(Selected column) {
    add(
        column.name(),
        column instanceof Selected.Copied copied ? copied.from() : null,
        column instanceof Selected.Constant constant ? constant.value() : null,
        column instanceof Selected.Computed computed ? computed.expression() : null);
  }

  private void add(Location location) {
    add(location.common().datastore(), location.content());
  }

  private void add(@Nullable Object... parts) {
    for (Object part : parts) {
      text.append(part == null ? "-" : part.toString().length() + ":" + part);
    }
  }
}
