package io.penstock.databases.completion;

import io.penstock.databases.dialect.SqlDatabase;
import io.penstock.databases.session.Session;
import io.penstock.databases.session.SqlConsumer;
import io.penstock.engine.run.RunPlan;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Spreads statements over up to so many connections. */
public record SideBySide(SqlDatabase database, int connections) {
  private static final String DOING = "completing the tables";

  /** A grant has shrunk to one connection for each slice. */
  public static SideBySide of(SqlDatabase database, RunPlan plan) {
    return new SideBySide(database, Math.min(database.context().threads().own(), plan.slices()));
  }

  /**
   * An open transaction may hold locks that another connection would wait for. A helper that gets
   * no connection leaves its share to the others.
   */
  <T> void forEach(List<T> work, BiConsumer<Session, T> action) {
    if (work.isEmpty()) {
      return;
    }
    Queue<T> open = new ConcurrentLinkedQueue<>(work);
    Queue<RuntimeException> failures = new ConcurrentLinkedQueue<>();
    SqlConsumer<Session> drain =
        session -> {
          try {
            Stream.generate(open::poll)
                .takeWhile(Objects::nonNull)
                .forEach(each -> action.accept(session, each));
          } catch (RuntimeException e) {
            open.clear();
            failures.add(e);
          }
        };
    database.run(
        DOING,
        session -> {
          int threads = session.isInTransaction() ? 1 : Math.min(connections, work.size());
          CompletableFuture<?>[] helpers =
              IntStream.range(1, threads)
                  .mapToObj(
                      number ->
                          CompletableFuture.runAsync(
                              () -> database.run(DOING, drain),
                              task -> new Thread(task, "after-load-" + number).start()))
                  .toArray(CompletableFuture[]::new);
          drain.accept(session);
          CompletableFuture.allOf(helpers).exceptionally(noConnection -> null).join();
        });
    if (!failures.isEmpty()) {
      throw failures.remove();
    }
  }
}
