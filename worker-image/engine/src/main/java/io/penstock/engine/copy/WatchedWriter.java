package io.penstock.engine.copy;

import io.penstock.engine.rows.Batch;
import io.penstock.engine.runtime.WorkerRuntime;
import io.penstock.engine.spi.RowWriter;
import io.penstock.engine.value.Refusal;
import java.util.BitSet;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A writer that the watchdog sees, and that a cancellation stops. */
public record WatchedWriter(RowWriter writer, WorkerRuntime runtime) implements RowWriter {
  @Override
  public @Nullable Refusal write(Batch batch, int from, int to, Exceptions exceptions) {
    return watch(() -> Optional.ofNullable(writer.write(batch, from, to, exceptions))).orElse(null);
  }

  @Override
  public Optional<BitSet> writeTogether(Iterable<Batch> batches) {
    return watch(() -> writer.writeTogether(batches));
  }

  private <T> T watch(Supplier<T> call) {
    runtime.cancellation().check();
    return runtime.watchdog().watch(call);
  }
}
