package io.penstock.files.write;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import io.penstock.engine.run.RunPlan;
import io.penstock.engine.run.WorkerContext;
import io.penstock.engine.slice.Slice;
import io.penstock.engine.spi.Run;
import io.penstock.engine.value.Column;
import io.penstock.engine.value.ColumnPair;
import io.penstock.engine.value.ValueType;
import io.penstock.files.format.Format;
import io.penstock.files.json.JsonLinesFormat;
import io.penstock.files.ledger.FolderLedger;
import io.penstock.files.store.Store;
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

  /** Where a slice's file ends up. */
  String file(Run run, Slice slice) {
    String name =
        slice
            .loads()
            .map(loaded -> ledger.state().nameOf(loaded.id()))
            .orElseGet(
                () ->
                    String.format(
                        Locale.ROOT, "%s-%05d", ledger.folder(run.id()).id(), slice.number()));
    return Store.join(
        folderOf(run.plan().tables().get(slice.table()).name()),
        files.prefix() + "-" + name + format.extension());
  }

  /** Where it is first put. */
  String firstPlace(Run run, Slice slice) {
    return overwrites()
        ? Store.join(ledger.folder(run.id()).staging(), "_" + slice.number())
        : file(run, slice);
  }

  /** What a file with this job's prefix is named after: a run's id or a checkpoint. */
  Optional<String> originOf(String path) {
    Matcher name =
        Pattern.compile(
                Pattern.quote(files.prefix())
                    + "-(?:(\\p{XDigit}{16})-\\d+|(\\p{XDigit}{32}))\\..+")
            .matcher(FilenameUtils.getName(path));
    return name.matches()
        ? Optional.of(requireNonNullElse(name.group(1), name.group(2)))
        : Optional.empty();
  }

  /** The files in some folders that a run has published, or under onlyNew its job. */
  List<String> published(Run run, List<String> folders) {
    Set<String> loaded = ledger.state().names(false);
    return filesIn(folders).stream()
        .filter(
            path ->
                originOf(path)
                    .filter(origin -> run.id().startsWith(origin) || loaded.contains(origin))
                    .isPresent())
        .toList();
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

  /** A column as a run's files have it. */
  Column asWritten(Run run, ColumnPair pair) {
    Column source = pair.source();
    boolean asText =
        source.holdsJson()
            && format.kind() == Format.Kind.KEYED
            && JsonLinesFormat.holdsJsonAsText(run.plan());
    return new Column(
        pair.target().name(),
        asText ? ValueType.ANY_TEXT : source.type(),
        asText ? "text" : source.declaredType(),
        source.nullable());
  }
}
