package io.penstock.files.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import io.penstock.engine.Json;
import io.penstock.engine.ledger.format.StoredPlan;
import io.penstock.engine.ledger.format.StoredRecord;
import io.penstock.engine.run.Attempt;
import io.penstock.engine.run.RunPlan;
import io.penstock.engine.run.RunRecord;
import io.penstock.engine.spi.Run;
import io.penstock.files.store.Store;
import io.penstock.job.Digests;
import java.io.IOException;
import java.util.Locale;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.FilenameUtils;
import org.jspecify.annotations.Nullable;

/**
 * One run's folder in a ledger, whose names are a stored format. A store has no transactions, so
 * each fact is a file that appears whole.
 *
 * @param ledger the folder that holds all runs
 * @param id the start of the run's id, which is also in its data files' names
 */
public record RunFolder(String ledger, String id) {
  private static final String LEDGER = "_penstock";
  public static final Run.Step PUBLISH = new Run.Step("post-publish", "publishing the files", true);
  static final String PLAN = "_plan.json";

  /**
   * The versions of the run's record sort by attempt, so that no write of a superseded one ever
   * comes last.
   */
  static final String RECORD = "_attempt.";

  /** In the ledger's folder, so that one listing tells which runs need no more looking at. */
  private static final String FINISHED = "_finished.";

  private static final int ID_DIGITS = 16;
  private static final Pattern NAMED_AFTER_A_RUN =
      Pattern.compile(".+-(\\p{XDigit}{16})-\\d+\\..+");

  public RunFolder {
    id = id.substring(0, ID_DIGITS);
  }

  /** The folder that holds the runs of an output folder. */
  public static String ledgerOf(String folder, @Nullable String ledgerPath) {
    return Store.join(Store.join(requireNonNullElse(ledgerPath, ""), folder), LEDGER);
  }

  /** A file in a ledger that says that one of its runs has written the file of a name. */
  public static String noteOf(String ledger, String fileName) {
    return Store.join(ledger, "_wrote." + Digests.of(fileName));
  }

  /** The id of the run that a data file is named after, if it is named after one. */
  public static Optional<String> idIn(String path) {
    Matcher name = NAMED_AFTER_A_RUN.matcher(FilenameUtils.getName(path));
    return name.matches() ? Optional.of(name.group(1)) : Optional.empty();
  }

  /** The ids of a ledger's runs, each with whether it is noted as finished. */
  public static SortedMap<String, Boolean> all(Store store, String ledger) throws IOException {
    Set<String> names = store.list(ledger, "").stream().map(Store.Entry::name).collect(toSet());
    SortedMap<String, Boolean> runs = new TreeMap<>();
    names.stream()
        .filter(name -> name.matches("_\\p{XDigit}{16}"))
        .map(name -> name.substring(1))
        .forEach(id -> runs.put(id, names.contains(FINISHED + id)));
    return runs;
  }

  public void noteFinished(Store store) throws IOException {
    store.put(Store.join(ledger, FINISHED + id), new byte[0], scratch());
  }

  void delete(Store store) throws IOException {
    store.deleteAll(path(""));
    store.delete(Store.join(ledger, FINISHED + id));
  }

  public String scratch() {
    return path("_tmp");
  }

  /** Where the slices' files wait until all are written. */
  public String staging() {
    return path("_new");
  }

  String marks() {
    return path("_done");
  }

  String path(String name) {
    return Store.join(Store.join(ledger, "_" + id), name);
  }

  void touch(Store store, String path) throws IOException {
    store.put(path, new byte[0], scratch());
  }

  <T> T get(Store store, String name, Function<JsonNode, T> mapper) throws IOException {
    return Json.read(new String(store.get(path(name)), UTF_8), mapper);
  }

  NavigableSet<String> names(Store store) throws IOException {
    return new TreeSet<>(store.fileNames(path("")));
  }

  static NavigableSet<String> startingWith(NavigableSet<String> names, String start) {
    return names.subSet(start, true, start + Character.MAX_VALUE, false);
  }

  /** The record that some of its names stand for. It has no counts until the run has finished. */
  Optional<RunRecord> record(Store store, NavigableSet<String> names) throws IOException {
    NavigableSet<String> versions = startingWith(names, RECORD);
    if (versions.isEmpty()) {
      return Optional.empty();
    }
    try {
      return Optional.of(
          versions.last().endsWith(".json")
              ? get(store, versions.last(), StoredRecord::read)
              : Format1Folder.read(store, this, names));
    } catch (IOException e) {
      // Its writer may have taken the version back.
      NavigableSet<String> now = names(store);
      if (now.contains(versions.last())) {
        throw e;
      }
      return record(store, now);
    }
  }

  /**
   * The name of the record's next version. Its first five parts are those of format 1, whose
   * workers it shuts out.
   */
  static String nextVersion(NavigableSet<String> names, Attempt owner) {
    NavigableSet<String> versions = startingWith(names, RECORD);
    String[] last =
        versions.isEmpty() ? new String[] {"", "0", "", "", ""} : versions.last().split("\\.", -1);
    return String.format(
        Locale.ROOT,
        "%s%06d.%s.%d.%s.%06d.%s.json",
        RECORD,
        Integer.parseInt(last[1]) + (last[4].equals(owner.tag()) ? 0 : 1),
        Digests.of(owner.owner()).substring(0, 12),
        owner.number(),
        owner.tag(),
        (last.length > 5 ? Integer.parseInt(last[5]) : 0) + 1,
        Long.toHexString(ThreadLocalRandom.current().nextLong()));
  }

  <T> Optional<T> fromPlan(Store store, Function<JsonNode, T> mapper) throws IOException {
    return store.stat(path(PLAN)).isEmpty()
        ? Optional.empty()
        : Optional.of(
            get(
                store,
                PLAN,
                stored -> {
                  StoredRecord.checkFormat(Json.number(stored, "formatVersion"));
                  return mapper.apply(stored);
                }));
  }

  Optional<RunPlan> plan(Store store) throws IOException {
    return fromPlan(store, stored -> StoredPlan.plan(stored.required("plan")));
  }
}
