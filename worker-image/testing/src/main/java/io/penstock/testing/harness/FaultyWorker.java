package io.penstock.testing.harness;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.penstock.engine.Failure;
import io.penstock.engine.spi.DeferredChanges;
import io.penstock.engine.spi.Destination;
import io.penstock.engine.spi.DestinationTable;
import io.penstock.engine.spi.JobState;
import io.penstock.engine.spi.LedgerStore;
import io.penstock.engine.spi.RejectStore;
import io.penstock.engine.spi.Source;
import io.penstock.engine.spi.TableWriter;
import io.penstock.engine.worker.Worker;
import io.penstock.job.Reason;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A worker in this process, with a fault at one of its calls to its destination or ledger store.
 * Closing it wakes it, and waits for its end.
 */
public final class FaultyWorker implements AutoCloseable {
  public enum Fault {
    /** The call fails, and has done nothing. */
    CUT,
    /** The call takes effect, and seems to have failed. */
    LOSE_REPLY,
    /** The worker is told to stop. */
    STOP,
    /** The same, and the call has done nothing. */
    STOP_AT_ONCE,

    /** No call gets through any more. Until the worker wakes, that is a kill. */
    FREEZE
  }

  private static final List<Class<?>> PARTS =
      List.of(
          Destination.class,
          DestinationTable.class,
          DeferredChanges.class,
          TableWriter.class,
          LedgerStore.class,
          LedgerStore.Claim.class,
          RejectStore.class,
          JobState.class);

  /** Calls that reach no server, or that must not fail. */
  private static final Pattern LOCAL =
      Pattern.compile(
          "Destination\\.(commit|ledger|table|deferred)|LedgerStore\\.(rejects|state)|.*\\.(slice|binaryFormat|abort|close)");

  private final Predicate<String> strikes;
  private final Fault fault;
  private final Worker worker;
  private final Destination destination;
  private final AtomicInteger claiming = new AtomicInteger();
  private final CompletableFuture<Boolean> struck = new CompletableFuture<>();
  private final CompletableFuture<Boolean> awake = new CompletableFuture<>();
  private final CompletableFuture<Worker.Outcome> outcome;

  /** A call is named like {@code Claim.commit}. */
  public FaultyWorker(Subject.Parts parts, Predicate<String> strikes, Fault fault) {
    this.strikes = strikes;
    this.fault = fault;
    this.destination = parts.destination();
    this.worker =
        new Worker(parts.context(), parts.source(), (Destination) watched(parts.destination()));
    this.outcome =
        CompletableFuture.supplyAsync(
            () -> {
              try (Source source = parts.source();
                  destination) {
                return worker.run();
              } finally {
                struck.complete(false);
              }
            },
            task -> new Thread(task).start());
  }

  /** Returns false if the worker has ended without it. */
  public boolean awaitFault() {
    boolean met = struck.join();
    // A claim that began before a freeze could outlive the next attempt's ending of sessions. This
    // worker's heartbeat, unlike a frozen process's, would then hold its slice for good.
    await()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(2))
        .atMost(Duration.ofMinutes(1))
        .until(() -> fault != Fault.FREEZE || claiming.get() == 0);
    return met;
  }

  public long rowsRead() {
    return worker.progress().moved().rows();
  }

  /** As happens once a frozen process is killed. */
  public void dropConnections() {
    destination.abort();
  }

  public void wake() {
    awake.complete(true);
  }

  public void awaitEnd(Duration atMost) {
    outcome.copy().completeOnTimeout(null, atMost.toMillis(), TimeUnit.MILLISECONDS).join();
  }

  public Worker.Outcome outcome() {
    wake();
    return outcome.join();
  }

  @Override
  public void close() {
    assertThat(outcome().reason()).isNotEqualTo(Reason.InternalError);
  }

  private Object watched(Object value) {
    if (value instanceof Optional<?> optional) {
      return optional.map(this::watched);
    }
    return PARTS.stream()
        .filter(part -> part.isInstance(value))
        .findFirst()
        .map(
            part ->
                Proxy.newProxyInstance(
                    part.getClassLoader(),
                    new Class<?>[] {part},
                    (proxy, method, arguments) ->
                        call(
                            part.getSimpleName() + "." + method.getName(),
                            () -> method.invoke(value, arguments))))
        .orElse(value);
  }

  private @Nullable Object call(String name, Callable<@Nullable Object> call) throws Throwable {
    boolean remote = !LOCAL.matcher(name).matches();
    boolean now = remote && !struck.isDone() && strikes.test(name) && struck.complete(true);
    int claims = name.equals("LedgerStore.claim") ? 1 : 0;
    claiming.addAndGet(claims);
    if (fault == Fault.FREEZE && struck.isDone()) {
      claiming.addAndGet(-claims);
      awake.join();
      claiming.addAndGet(claims);
    }
    if (now && (fault == Fault.STOP || fault == Fault.STOP_AT_ONCE)) {
      worker.stop();
    }
    if (now && (fault == Fault.CUT || fault == Fault.STOP_AT_ONCE)) {
      claiming.addAndGet(-claims);
      throw lost();
    }
    try {
      Object result = call.call();
      if (now && fault == Fault.LOSE_REPLY) {
        if ((result instanceof Optional<?> optional ? optional.orElse(null) : result)
            instanceof AutoCloseable held) {
          held.close();
        }
        throw lost();
      }
      return result == null ? null : watched(result);
    } catch (InvocationTargetException e) {
      throw requireNonNull(e.getCause());
    } finally {
      claiming.addAndGet(-claims);
    }
  }

  private static Failure lost() {
    return new Failure(
        Reason.ConnectionFailed, Failure.Kind.INTERRUPTED, "the connection was lost");
  }
}
