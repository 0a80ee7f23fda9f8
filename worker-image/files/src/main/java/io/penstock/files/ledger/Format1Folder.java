package io.penstock.files.ledger;

import com.fasterxml.jackson.databind.JsonNode;
import io.penstock.engine.Json;
import io.penstock.engine.run.Attempt;
import io.penstock.engine.run.Committed;
import io.penstock.engine.run.RunRecord;
import io.penstock.files.store.Store;
import io.penstock.job.Counts;
import java.io.IOException;
import java.util.List;
import java.util.NavigableSet;
import org.apache.commons.io.function.Uncheck;

/**
 * Reads a run whose record version 0.1.0 spread over the names of empty files. Its next update
 * migrates it.
 */
final class Format1Folder {
  private static final String RESULT = "_result.json";

  private Format1Folder() {}

  static RunRecord read(Store store, RunFolder folder, NavigableSet<String> names)
      throws IOException {
    List<Attempt> attempts =
        RunFolder.startingWith(names, RunFolder.RECORD).stream()
            .map(name -> name.split("\\.", -1))
            .map(parts -> new Attempt(parts[2], Integer.parseInt(parts[3]), parts[4]))
            .toList();
    String key =
        Json.unlessDamaged(
                () -> Uncheck.get(() -> folder.fromPlan(store, plan -> Json.text(plan, "runKey"))))
            .orElse("");
    boolean replaced = names.contains("_replaced");
    RunRecord run =
        RunRecord.of(key, attempts)
            .with(
                draft -> {
                  if (replaced && !names.contains(RESULT)) {
                    draft.attempts.add(RunRecord.DISCARDED);
                  } else if (names.contains(RunFolder.PLAN)) {
                    draft.steps.add(RunRecord.PLANNED);
                    draft.stepStarted =
                        names.contains("_finishing") && !names.contains(RESULT)
                            ? RunFolder.PUBLISH.id()
                            : null;
                  }
                });
    return !names.contains(RESULT)
        ? run
        : folder.get(
            store,
            RESULT,
            result ->
                run.with(
                    draft -> {
                      draft.result =
                          new RunRecord.Result(Json.text(result, "finishedBy"), !replaced);
                      for (JsonNode table : result.required("tables")) {
                        Committed counts =
                            new Committed(
                                Json.number(table, "slicesDone"),
                                Counts.ofRows(
                                    table.required("written").asLong(),
                                    table.required("dirty").asLong(),
                                    0));
                        draft.carried.put(draft.carried.size(), counts);
                        draft.committed = draft.committed.plus(counts);
                      }
                      draft.committed =
                          draft.committed.plus(
                              new Committed(
                                  0,
                                  Counts.ofBytes(
                                      result.required("counts").required("bytes").asLong())));
                    }));
  }
}
