package io.penstock.engine.run;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.penstock.engine.Failure;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class HaltTest {
  @Test
  void workThatAHaltCannotFreeIsLeftBehind() {
    Halt halt = new Halt(() -> {}, Duration.ofMillis(10));
    CompletableFuture<Boolean> server = new CompletableFuture<>();
    Failure stopped = Failure.stopped();
    assertThatThrownBy(
            () ->
                halt.unlessStuck(
                    () -> {
                      halt.raise(stopped);
                      return server.join();
                    }))
        .isSameAs(stopped);
    server.complete(true);
  }
}
