package io.penstock.engine.spi;

import java.util.List;

/** One end of a copy. It never holds more connections than its worker has threads. */
public interface Endpoint extends AutoCloseable {
  /** Ends what the attempts with these tags left running on the server. */
  default void endSessions(List<String> tags) {}

  /** Breaks off the calls in progress, from any thread. */
  void abort();

  @Override
  void close();
}
