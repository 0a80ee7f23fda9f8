package io.penstock.files.write;

import static java.util.Comparator.comparing;

import io.penstock.engine.Failure;
import io.penstock.engine.value.Column;
import io.penstock.files.format.Format;
import io.penstock.files.format.Partitions;
import io.penstock.files.store.Store;
import io.penstock.files.store.StoredFile;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** The files that a run adds to. Readers refuse a folder that has a column in two types. */
final class EarlierFiles {
  private final FileTarget target;
  private final String folder;
  private boolean checked;

  EarlierFiles(FileTarget target, String folder) {
    this.target = target;
    this.folder = folder;
  }

  /** Fails if the latest has one of some columns in another type. It looks only once. */
  synchronized void checkTypes(List<Column> columns) {
    if (checked
        || target.format().kind() != Format.Kind.TYPED
        || target.overwrites()
        || target.layout().fileName() != null) {
      return;
    }
    String path = latestIn(folder).orElse(null);
    Format.Retyped column = path == null ? null : retyped(path, columns).orElse(null);
    if (column != null) {
      throw Failure.mismatch(
          String.format(
              "column \"%s\" would be written as %s, but is %s in %s, and readers refuse a folder"
                  + " that has both; export to another path%s, and set a new runKey",
              column.name(),
              column.to(),
              column.from(),
              path,
              target.context().stateId() == null
                  ? " or replace the files with mode Overwrite"
                  : ""));
    }
    checked = true;
  }

  /** It lists only the last partition that has any, since a lake may have thousands. */
  private Optional<String> latestIn(String within) {
    List<Store.Entry> entries =
        target.stores().with("listing " + within, store -> store.list(within, ""));
    return entries.stream()
        .filter(entry -> !entry.folder() && entry.name().endsWith(target.format().extension()))
        .filter(entry -> target.originOf(entry.name()).isPresent())
        .max(comparing(entry -> entry.stat() == null ? Instant.MIN : entry.stat().modified()))
        .map(entry -> Store.join(within, entry.name()))
        .or(
            () ->
                entries.stream()
                    .filter(entry -> entry.folder() && Partitions.isOne(entry.name()))
                    .sorted(comparing(Store.Entry::name).reversed())
                    .map(entry -> latestIn(Store.join(within, entry.name())))
                    .flatMap(Optional::stream)
                    .findFirst());
  }

  /** A file that has been taken away, archived or damaged says nothing about the others. */
  private Optional<Format.Retyped> retyped(String path, List<Column> columns) {
    try (StoredFile file = target.open(path).orElse(null)) {
      return file == null ? Optional.empty() : target.format().retyped(file, columns);
    } catch (IOException | RuntimeException e) {
      if (e instanceof Failure failure && failure.kind() != Failure.Kind.PERMANENT) {
        throw failure;
      }
      return Optional.empty();
    }
  }
}
