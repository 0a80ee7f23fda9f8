package io.penstock.files.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.penstock.engine.Failure;
import io.penstock.engine.ledger.format.LedgerJson;
import io.penstock.engine.rejects.Reject;
import io.penstock.engine.rejects.Rejects;
import io.penstock.engine.run.RunPlan;
import io.penstock.engine.slice.Slice;
import io.penstock.engine.spi.RejectStore;
import io.penstock.engine.value.Cause;
import io.penstock.engine.value.ColumnPair;
import io.penstock.engine.value.Refusal;
import io.penstock.files.store.Store;
import io.penstock.files.store.Stores;
import io.penstock.job.Reason;
import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A run's dirty rows: a file for each slice that has any, with one JSON object a line. */
record FileRejectStore(Stores stores, StoredRun run) implements RejectStore {
  private record Line(
      @Nullable String column, Cause cause, String detail, Map<String, @Nullable String> row) {}

  static void save(Store store, StoredRun run, Slice slice, Rejects rejects, State state)
      throws IOException {
    List<String> columns = run.plan().plan().tables().get(slice.table()).columns();
    try (Store.Upload upload =
        store.upload(run.folder().rejects(slice.number(), state), run.folder().scratch())) {
      try (Writer lines = new BufferedWriter(new OutputStreamWriter(upload.stream(), UTF_8))) {
        for (Reject reject : rejects.all()) {
          lines.write(
              LedgerJson.write(
                      new Line(
                          reject.refusal().column(),
                          reject.refusal().cause(),
                          reject.storedDetail(),
                          reject.valuesBy(columns)))
                  + "\n");
        }
      }
      upload.seal();
      upload.publish();
    }
  }

  @Override
  public RunPlan plan() {
    return run.plan().plan();
  }

  @Override
  public List<Integer> slices() {
    return List.copyOf(states().keySet());
  }

  @Override
  public void forEach(int table, Consumer<Saved> action) {
    RunPlan.Table planned = plan().tables().get(table);
    states()
        .subMap(planned.firstSlice(), planned.endSlice())
        .forEach(
            (slice, state) ->
                stores.run(
                    "reading rejects",
                    store -> {
                      try (BufferedReader lines =
                          new BufferedReader(
                              new InputStreamReader(
                                  store.read(run.folder().rejects(slice, state), 0), UTF_8))) {
                        long number = 0;
                        for (String text = lines.readLine();
                            text != null;
                            text = lines.readLine()) {
                          Line line = LedgerJson.read(text, Line.class);
                          action.accept(
                              new Saved(
                                  "s" + slice + "r" + ++number,
                                  state,
                                  new Reject(
                                      new Refusal(line.column, line.cause, line.detail),
                                      planned.columns().stream().map(line.row::get).toList())));
                        }
                      }
                    }));
  }

  @Override
  public Replacements replace(int table, List<ColumnPair> columns) {
    throw Failure.permanent(
        Reason.ReplayRefused,
        "a run's files are not added to once they are written; mend the rows in the source and"
            + " start a new run");
  }

  private SortedMap<Integer, State> states() {
    SortedMap<Integer, State> states = new TreeMap<>();
    stores.with("reading rejects", store -> store.fileNames(run.folder().rejectsFolder())).stream()
        .map(name -> name.substring(1).split("\\.", -1))
        .forEach(parts -> states.put(Integer.valueOf(parts[0]), State.valueOf(parts[1])));
    return states;
  }
}
