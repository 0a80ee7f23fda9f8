package io.penstock.engine.runtime;

import io.penstock.engine.Failure;
import java.util.concurrent.TimeUnit;
import java.util.function.IntSupplier;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Starts a transaction again after a lost connection or lock, a few times while the run gets no
 * further.
 */
public record RetryPolicy(Cancellation cancellation, IntSupplier progress) {
  private static final Logger LOG = LoggerFactory.getLogger(RetryPolicy.class);
  private static final int MOST_INTERRUPTIONS = 4;

  public <T> T get(Supplier<T> transaction) {
    int interruptions = 0;
    while (true) {
      int before = progress.getAsInt();
      try {
        cancellation.check();
        return transaction.get();
      } catch (Failure cause) {
        cancellation.check();
        interruptions = progress.getAsInt() > before ? 1 : interruptions + 1;
        if (cause.kind() != Failure.Kind.INTERRUPTED || interruptions > MOST_INTERRUPTIONS) {
          throw cause;
        }
        LOG.warn("starting the transaction again: {}", cause.getMessage());
        cancellation.pause(TimeUnit.MILLISECONDS.toNanos(100L << interruptions));
      }
    }
  }

  public void run(Runnable transaction) {
    get(
        () -> {
          transaction.run();
          return true;
        });
  }
}
