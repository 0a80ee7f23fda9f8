package io.penstock.engine.ledger.keyvalue;

import static java.util.stream.Collectors.toMap;

import io.penstock.engine.Json;
import io.penstock.engine.ledger.format.StoredPlan;
import io.penstock.engine.slice.Checkpoint;
import io.penstock.engine.spi.JobState;
import io.penstock.engine.spi.KeyValues;
import java.util.List;
import java.util.Map;

/** The files that a job has loaded, each as an entry of its own. */
record LoadedFiles(KeyValues store, String prefix) implements JobState {
  @Override
  public Map<String, String> recall(List<String> ids) {
    return all().stream().collect(toMap(Checkpoint::id, Checkpoint::value));
  }

  @Override
  public boolean exists() {
    return !store.keys(prefix).isEmpty();
  }

  @Override
  public boolean remember(String run, Checkpoint checkpoint) {
    store.put(prefix + checkpoint.id(), Json.write(StoredPlan.of(checkpoint)));
    return true;
  }

  @Override
  public void forget(Checkpoint checkpoint) {
    store.put(prefix + checkpoint.id(), "");
  }

  @Override
  public List<Checkpoint> all() {
    return store.list(prefix).values().stream()
        .map(json -> Json.read(json, StoredPlan::checkpoint))
        .toList();
  }
}
