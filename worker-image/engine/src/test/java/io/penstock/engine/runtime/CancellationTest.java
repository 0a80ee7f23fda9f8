package io.penstock.engine.runtime;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.penstock.engine.Failure;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class CancellationTest {
  @Test
  void workThatAHaltCannotFreeIsLeftBehind() {
    Cancellation cancellation = new Cancellation(() -> {}, Duration.ofMillis(10));
    CompletableFuture<Boolean> server = new CompletableFuture<>();
    Failure stopped = Failure.stopped();
    assertThatThrownBy(
            () ->
                cancellation.unlessStuck(
                    () -> {
                      cancellation.raise(stopped);
                      return server.join();
                    }))
        .isSameAs(stopped);
    server.complete(true);
  }
}
