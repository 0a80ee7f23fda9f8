package io.penstock.files.write;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import io.penstock.engine.Failure;
import io.penstock.engine.Names;
import io.penstock.engine.run.RunPlan;
import io.penstock.engine.run.WorkerContext;
import io.penstock.engine.slice.Checkpoint;
import io.penstock.engine.slice.Slice;
import io.penstock.engine.spi.Run;
import io.penstock.engine.value.Column;
import io.penstock.engine.value.ColumnPair;
import io.penstock.engine.value.ValueType;
import io.penstock.files.format.Format;
import io.penstock.files.format.Partitions;
import io.penstock.files.format.Wanted;
import io.penstock.files.json.JsonLinesFormat;
import io.penstock.files.ledger.FolderLedger;
import io.penstock.files.store.Store;
import io.penstock.files.store.StoredFile;
import io.penstock.files.store.Stores;
import io.penstock.job.Mode;
import io.penstock.job.Output;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;

/** A destination folder, and the names of the files in it. */
public record FileTarget(
    Stores stores, WorkerContext context, Output.Files files, Format format, FolderLedger ledger) {
  static final String SUCCESS_MARKER = "_SUCCESS";

  boolean overwrites() {
    return files.mode() == Mode.Overwrite;
  }

  /** A table's name is escaped, so that it is one name which readers do not pass over. */
  String folderOf(String table) {
    return context.job().copiesManyTables()
        ? Store.join(
            files.path(),
            Pattern.compile("^[_.]|[^\\p{L}\\p{N}_. -]")
                .matcher(table)
                .replaceAll(
                    odd ->
                        HexFormat.of()
                            .withUpperCase()
                            .withPrefix("%")
                            .formatHex(odd.group().getBytes(UTF_8))))
        : files.path();
  }

  List<String> dataFolders(RunPlan plan) {
    return context.job().copiesManyTables()
        ? plan.names().stream().map(this::folderOf).toList()
        : List.of(files.path());
  }

  Output.Layout layout() {
    return files.layout();
  }

  /** The file of some number in one of a run's folders. */
  String file(Run run, String folder, int number) {
    return Store.join(
        folder,
        requireNonNullElse(
            layout().fileName(),
            String.format(
                Locale.ROOT,
                "%s-%s-%05d%s",
                layout().prefix(),
                ledger.folder(run.id()).id(),
                number,
                format.extension())));
  }

  /**
   * The same for a source file that is loaded only once, so that loading it again would replace its
   * files.
   */
  String file(Checkpoint loaded, String folder, int number) {
    return Store.join(
        folder,
        layout().prefix()
            + "-"
            + ledger.loadedFiles().nameOf(loaded.id())
            + (number == 0 ? "" : "-" + number)
            + format.extension());
  }

  String folderOf(Run run, Slice slice) {
    return folderOf(run.plan().tables().get(slice.table()).name());
  }

  /** Those that say that a run's folders are whole. A named file says that by being there. */
  List<String> successMarkers(RunPlan plan) {
    return layout().fileName() != null
        ? List.of()
        : Stream.concat(dataFolders(plan).stream(), Stream.of(files.path()))
            .distinct()
            .map(folder -> Store.join(folder, SUCCESS_MARKER))
            .toList();
  }

  /** What a file with this job's prefix is named after: a run's id or a checkpoint. */
  Optional<String> originOf(String path) {
    Matcher name =
        Pattern.compile(
                Pattern.quote(layout().prefix())
                    + "-(?:(\\p{XDigit}{16})-\\d+|(\\p{XDigit}{32})(?:-\\d+)?)\\..+")
            .matcher(FilenameUtils.getName(path));
    return name.matches()
        ? Optional.of(requireNonNullElse(name.group(1), name.group(2)))
        : Optional.empty();
  }

  /** The files in some folders that a run has published, or that its job has if its runs add up. */
  List<String> published(Run run, List<String> folders) {
    if (layout().fileName() != null) {
      String file = file(run, files.path(), 0);
      return exists(file) ? List.of(file) : List.of();
    }
    Set<String> loaded = ledger.loadedFiles().names(false);
    return filesBelow(folders).stream()
        .filter(
            path ->
                originOf(path)
                    .filter(
                        origin ->
                            context.job().appendsByMarks()
                                || run.id().startsWith(origin)
                                || loaded.contains(origin))
                    .isPresent())
        .toList();
  }

  /** A file as it is now, if it is there. */
  Optional<StoredFile> open(String path) {
    return stores
        .with("looking at " + path, store -> store.stat(path))
        .map(stat -> new StoredFile(stores, path, stat.size(), stat.version()));
  }

  boolean exists(String path) {
    return stores.with("looking at " + path, store -> store.stat(path)).isPresent();
  }

  /** Those of some folders, and of the partition folders in them. */
  List<String> filesBelow(Collection<String> folders) {
    return folders.stream()
        .flatMap(
            folder ->
                stores.with("listing " + folder, store -> store.list(folder, "")).stream()
                    .flatMap(
                        entry -> {
                          String path = Store.join(folder, entry.name());
                          return !entry.folder()
                              ? Stream.of(path)
                              : Partitions.isOne(entry.name())
                                  ? filesBelow(List.of(path)).stream()
                                  : Stream.<String>empty();
                        }))
        .sorted()
        .toList();
  }

  void delete(List<String> paths) {
    paths.forEach(path -> stores.run("removing " + path, store -> store.delete(path)));
  }

  List<String> filesIn(Collection<String> folders) {
    return folders.stream()
        .flatMap(
            folder ->
                stores.with("listing " + folder, store -> store.fileNames(folder)).stream()
                    .map(name -> Store.join(folder, name)))
        .sorted()
        .toList();
  }

  /** Says so if one of some files is gone. It lists each of their folders once. */
  Optional<String> firstMissing(List<String> paths) {
    Set<String> there = Set.copyOf(filesIn(paths.stream().map(Store::parentOf).collect(toSet())));
    return paths.stream()
        .filter(path -> !there.contains(path))
        .findFirst()
        .map(path -> "this run has written " + path + ", which is now gone");
  }

  /** Makes every upload of a run that has begun fail, and leaves nothing of them. */
  void discardUploads(String run) {
    stores.run(
        "discarding uploads",
        store ->
            store.discardUploads(
                ledger.folder(run).scratch(), files.path(), ledger.folder(run).id()));
  }

  /**
   * A table's columns as a run's files have them. Those of format 1 keep their types to the end.
   */
  List<Column> asWritten(Run run, int table, List<ColumnPair> pairs) {
    Set<Integer> turnedIntoText = ledger.textColumns(run.id(), table);
    return IntStream.range(0, pairs.size())
        .mapToObj(
            index -> {
              Column source = pairs.get(index).source();
              Column own = pairs.get(index).target();
              boolean asText =
                  turnedIntoText.contains(index)
                      || (source.holdsJson()
                          && format.kind() == Format.Kind.KEYED
                          && JsonLinesFormat.holdsJsonAsText(run.plan()));
              ValueType type =
                  run.plan().format() == 1 ? source.type() : format.portable(source.type());
              return new Column(
                  own.name(),
                  asText ? ValueType.ANY_TEXT : type,
                  asText ? "text" : source.declaredType(),
                  source.nullable());
            })
        .toList();
  }

  /** Those of some columns that name no partition folder. */
  List<Column> inFiles(List<Column> columns) {
    return IntStream.of(PartitionedRows.kept(columns, partitionColumns(columns)))
        .mapToObj(columns::get)
        .toList();
  }

  /** The positions among some columns of those that name the partition folders. */
  int[] partitionColumns(List<Column> columns) {
    List<String> names = columns.stream().map(Column::name).toList();
    int[] places =
        layout().partitionBy().stream()
            .mapToInt(
                name -> {
                  int place = Wanted.find(name, names);
                  if (place < 0) {
                    throw Failure.mismatch(
                        "the job exports no column \""
                            + name
                            + "\" for destination.files.partitionBy"
                            + Names.suggestion(name, names)
                            + "; spec.columns can add one with an expression");
                  }
                  return place;
                })
            .distinct()
            .toArray();
    if (places.length == names.size()) {
      throw Failure.mismatch(
          "destination.files.partitionBy leaves the files no column; take one out of it");
    }
    return places;
  }
}
