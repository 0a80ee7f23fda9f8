package io.penstock.engine.ledger.keyvalue;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import io.penstock.engine.Failure;
import io.penstock.engine.Json;
import io.penstock.engine.ledger.format.StoredPlan;
import io.penstock.engine.slice.Checkpoint;
import io.penstock.engine.spi.JobState;
import io.penstock.engine.spi.KeyValues;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A job's marks, or its stream's state, as one entry, so that they change together. With no id,
 * there are none.
 */
final class StateDocument implements JobState {
  private static final class Content {
    final Map<String, Checkpoint> checkpoints = new LinkedHashMap<>();
    String token = "";
    long epoch;

    static Content read(String json) {
      Content content = new Content();
      return json.isEmpty()
          ? content
          : Json.read(
              json,
              stored -> {
                content.token = Json.text(stored, "token");
                content.epoch = stored.required("epoch").asLong();
                Json.list(stored, "checkpoints", StoredPlan::checkpoint)
                    .forEach(each -> content.checkpoints.put(each.id(), each));
                return content;
              });
    }

    String write() {
      return Json.write(
          Json.object(
              "token",
              token,
              "epoch",
              epoch,
              "checkpoints",
              checkpoints.values().stream().map(StoredPlan::of).toList()));
    }
  }

  private final KeyValues store;
  private final @Nullable String id;
  private final Map<Thread, List<Consumer<Content>>> pending = new ConcurrentHashMap<>();
  private volatile long epoch;

  StateDocument(KeyValues store, @Nullable String id) {
    this.store = store;
    this.id = id;
  }

  /**
   * A number that is higher for each {@link #takeOver} than for all before it, and at least the
   * seconds since 1970.
   */
  long epoch() {
    return epoch;
  }

  /** Holds back the thread's changes until some work has succeeded. */
  void together(Runnable work) {
    List<Consumer<Content>> changes = new ArrayList<>();
    if (pending.putIfAbsent(Thread.currentThread(), changes) != null) {
      work.run();
      return;
    }
    try {
      work.run();
    } finally {
      pending.remove(Thread.currentThread());
    }
    if (!changes.isEmpty()) {
      apply(content -> changes.forEach(change -> change.accept(content)));
    }
  }

  @Override
  public Map<String, String> recall(List<String> ids) {
    return all().stream().collect(toMap(Checkpoint::id, Checkpoint::value));
  }

  @Override
  public boolean exists() {
    return !all().isEmpty();
  }

  @Override
  public boolean remember(String run, Checkpoint checkpoint) {
    change(content -> content.checkpoints.put(checkpoint.id(), checkpoint));
    return true;
  }

  @Override
  public void forget(Checkpoint checkpoint) {
    change(content -> content.checkpoints.remove(checkpoint.id()));
  }

  @Override
  public List<Checkpoint> all() {
    return id == null
        ? List.of()
        : List.copyOf(Content.read(store.get("state/" + id).value()).checkpoints.values());
  }

  @Override
  public void takeOver(String token) {
    epoch =
        apply(
                content -> {
                  content.token = token;
                  content.epoch = Math.max(content.epoch + 1, Instant.now().getEpochSecond());
                })
            .epoch;
  }

  /** The refusal comes when the change takes effect. */
  @Override
  public boolean advance(String token, Checkpoint checkpoint) {
    change(
        content -> {
          if (!content.token.equals(token)) {
            throw Failure.superseded();
          }
          content.checkpoints.put(checkpoint.id(), checkpoint);
        });
    return true;
  }

  private void change(Consumer<Content> change) {
    together(() -> requireNonNull(pending.get(Thread.currentThread())).add(change));
  }

  private synchronized Content apply(Consumer<Content> change) {
    return Content.read(
        store.update(
            "state/" + requireNonNull(id),
            json -> {
              Content content = Content.read(json);
              change.accept(content);
              return content.write();
            }));
  }
}
