package io.penstock.files.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.penstock.engine.Digests;
import io.penstock.engine.Failure;
import io.penstock.engine.ledger.format.LedgerJson;
import io.penstock.engine.run.RunIdentity;
import io.penstock.engine.run.RunPlan;
import io.penstock.engine.run.TableCounts;
import io.penstock.engine.slice.Slice;
import io.penstock.engine.spi.RejectStore;
import io.penstock.files.store.Store;
import io.penstock.job.Counts;
import io.penstock.job.Reason;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.FilenameUtils;

/**
 * The names in one run's ledger folder, which are a stored format. A store has no transactions, so
 * each fact is a file that appears whole, and most say all in their name, so that one listing reads
 * them.
 *
 * @param id the start of the run's id, which is also in its data files' names
 */
record RunFolder(FileTarget target, String id) {
  static final int FORMAT_VERSION = 2;

  /** Up to this format, JSON Lines held each JSON document as a string. */
  static final int LAST_WITH_JSON_AS_TEXT = 1;

  static final String PLAN = "_plan.json";
  static final String RESULT = "_result.json";
  static final String FINISHING = "_finishing";

  /** The run has failed its verification. */
  static final String UNVERIFIED = "_unverified";

  /** A later run has removed the run's files. */
  static final String REPLACED = "_replaced";

  private static final Pattern NAMED_AFTER_A_RUN =
      Pattern.compile(".+-(\\p{XDigit}{16})-\\d+\\..+");

  /** {@link #PLAN}. {@code files} has each slice's file, from the destination folder. */
  record Plan(
      int formatVersion, String runKey, RunPlan plan, List<Slice> slices, List<String> files) {}

  /** {@link #RESULT}. */
  record Result(String finishedBy, Counts counts, List<TableCounts> tables) {}

  static RunFolder of(FileTarget target, RunIdentity run, String runKey) {
    return new RunFolder(target, run.runId(runKey).substring(0, 16));
  }

  /** The id of the run that a data file is named after, if it is named after one. */
  static Optional<String> idIn(String path) {
    Matcher name = NAMED_AFTER_A_RUN.matcher(FilenameUtils.getName(path));
    return name.matches() ? Optional.of(name.group(1)) : Optional.empty();
  }

  /** The key of a job's latest run is in this file. */
  static String latest(FileTarget target, RunIdentity run) {
    return Store.join(target.ledgerFolder(), "_latest." + run.jobId());
  }

  static Optional<String> latestKey(Store store, FileTarget target, RunIdentity run)
      throws IOException {
    return store.stat(latest(target, run)).isEmpty()
        ? Optional.empty()
        : Optional.of(new String(store.get(latest(target, run)), UTF_8));
  }

  String path(String name) {
    return Store.join(Store.join(target.ledgerFolder(), "_" + id), name);
  }

  String scratch() {
    return path("_tmp");
  }

  String marks() {
    return path("_done");
  }

  String staging() {
    return path("_new");
  }

  /** Where Overwrite keeps a slice's file until all are written. */
  String staged(int slice) {
    return Store.join(staging(), "_" + slice);
  }

  String rejectsFolder() {
    return path("_rejects");
  }

  String rejects(int slice, RejectStore.State state) {
    return Store.join(rejectsFolder(), "_" + slice + "." + state + ".json");
  }

  /**
   * A file that is loaded only once is named after its source, so that a second run would replace
   * it, not add to it.
   */
  String dataFile(String table, Slice slice) {
    String name =
        slice.loads() == null
            ? id + "-" + String.format(Locale.ROOT, "%05d", slice.number())
            : Digests.of(target.context().stateId() + slice.loads().id());
    return Store.join(
        target.folderOf(table), target.prefix() + "-" + name + target.format().extension());
  }

  /** The names that {@link #dataFile} gives in any run with this prefix. */
  Predicate<String> dataFileNames() {
    return Pattern.compile(
            Pattern.quote(target.prefix()) + "-(\\p{XDigit}{16}-\\d+|\\p{XDigit}{32})\\..+")
        .asMatchPredicate();
  }

  void put(Store store, String name, Object content) throws IOException {
    store.put(path(name), LedgerJson.write(content).getBytes(UTF_8), scratch());
  }

  void touch(Store store, String path) throws IOException {
    store.put(path, new byte[0], scratch());
  }

  <T> T get(Store store, String name, Class<T> type) throws IOException {
    return LedgerJson.read(new String(store.get(path(name)), UTF_8), type);
  }

  Plan plan(Store store) throws IOException {
    int version = get(store, PLAN, JsonNode.class).path("formatVersion").asInt();
    if (version > FORMAT_VERSION) {
      throw Failure.permanent(
          Reason.LedgerUnavailable,
          "this run's ledger has format " + version + ", from a newer Penstock; upgrade");
    }
    return get(store, PLAN, Plan.class);
  }

  /** Empty if there is none, or it is damaged, which must not stop another run. */
  Optional<Plan> readablePlan(Store store) throws IOException {
    try {
      return store.stat(path(PLAN)).isEmpty() ? Optional.empty() : Optional.of(plan(store));
    } catch (Failure e) {
      if (e.reason() != Reason.LedgerUnavailable) {
        throw e;
      }
      return Optional.empty();
    }
  }

  RunState state(Store store) throws IOException {
    return new RunState(new TreeSet<>(store.fileNames(path(""))));
  }

  /** Makes every upload that has begun fail, and leaves nothing of them. */
  void discardUploads(Store store) throws IOException {
    store.discardUploads(scratch(), target.folder(), id);
  }
}
