package io.penstock.api.resolve;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.penstock.api.SourceSpec;
import io.penstock.job.Location;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A digest of what a job copies. A run's ledger keeps it, so what goes into it must never change.
 */
final class Fingerprint {
  private final StringBuilder text = new StringBuilder();

  private Fingerprint() {}

  static String of(ResolvedSource source, ResolvedTarget destination) {
    Fingerprint print = new Fingerprint();
    source.locations().forEach(print::add);
    print.add(
        source.schema(),
        source.table(),
        source.query(),
        source.where(),
        source.splitKey(),
        source.columns().size());
    source
        .columns()
        .forEach(
            column -> print.add(column.name(), column.from(), column.value(), column.expression()));
    print.add(destination.location());
    print.add(
        destination.location() instanceof Location.Database database
            ? database.ledgerSchema()
            : null,
        destination.schema(),
        destination.table(),
        destination.mode(),
        destination.overwriteWhere(),
        destination.keys().size());
    destination.keys().forEach(print::add);
    destination.preSql().forEach(print::add);
    source
        .shards()
        .forEach(shard -> print.add("shard", shard.datastore(), shard.schema(), shard.tables()));
    destination.columnOrder().forEach(name -> print.add("position", name));
    SourceSpec.Tables tables = source.tables();
    if (tables != null) {
      print.add("tables", tables.include(), tables.exclude());
      requireNonNull(tables.overrides())
          .forEach(
              each ->
                  print.add(
                      each.table(),
                      each.name(),
                      each.where(),
                      each.splitKey(),
                      each.keys(),
                      each.incrementalColumn()));
    }
    if (source.incremental() != null) {
      print.add("incremental", source.incremental().column(), source.incremental().stateKey());
    }
    // How a source's values are spelled may be corrected during a run, as conversions may.
    ResolvedFiles read = source.files();
    if (read != null) {
      print.add(
          "reads",
          read.path(),
          read.format(),
          read.stateKey(),
          read.csv().header(),
          read.csv().skipLines());
    }
    ResolvedFiles written = destination.files();
    if (written != null) {
      ResolvedFiles.Csv csv = written.csv();
      print.add(
          "writes",
          written.path(),
          written.prefix(),
          written.format(),
          written.compression(),
          csv.delimiter(),
          csv.quote(),
          csv.header(),
          csv.nullValue(),
          csv.encoding());
    }
    return digest(print.text.toString());
  }

  static String digest(String text) {
    return UUID.nameUUIDFromBytes(text.getBytes(UTF_8)).toString().replace("-", "");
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
