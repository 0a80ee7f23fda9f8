package io.penstock.engine.run;

import io.penstock.engine.Failure;
import io.penstock.engine.connector.Ledger;
import io.penstock.engine.connector.Source;
import io.penstock.engine.throttle.Throttle;
import io.penstock.engine.value.ColumnPair;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;

/**
 * The threads of one worker, and what they share while they copy.
 *
 * @param raw whether rows pass in the format that both ends have in common
 * @param copied completes when every slice is done
 */
record Crew(
    RunSettings settings,
    Source source,
    Ledger ledger,
    List<ColumnPair> columns,
    boolean selfReferencing,
    Throttle throttle,
    MemoryBudget memory,
    Tally tally,
    Watchdog watchdog,
    Halt halt,
    AtomicBoolean raw,
    CompletableFuture<Boolean> copied) {

  /**
   * Copies on so many threads until every slice is done, here or elsewhere, or the worker halts.
   */
  void copy(int threads) {
    tally.sample();
    List<CompletableFuture<Void>> lanes =
        IntStream.range(0, threads)
            .mapToObj(
                index ->
                    CompletableFuture.runAsync(
                        this::runLane, lane -> new Thread(lane, "lane-" + index).start()))
            .toList();
    lanes.forEach(CompletableFuture::join);
    halt.check();
  }

  private void runLane() {
    try {
      new Lane(this).run();
    } catch (OutOfMemoryError e) {
      halt.raise(memory.tooLarge("the rows in hand do not fit in memory"));
    } catch (RuntimeException | Error e) {
      halt.raise(Failure.of(e));
    }
  }
}
