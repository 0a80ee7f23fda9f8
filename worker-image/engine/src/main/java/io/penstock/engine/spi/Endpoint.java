package io.penstock.engine.spi;

import io.penstock.engine.schema.Remarks;
import java.util.List;

/** One end of a copy. It never holds more connections than its worker has threads. */
public interface Endpoint extends AutoCloseable {
  /** What in the server bears on any run. It writes nothing. */
  default Remarks remarks() {
    return Remarks.NONE;
  }

  /** Ends what the attempts with these tags left running on the server. */
  default void endSessions(List<String> tags) {}

  /** Breaks off the calls in progress, from any thread. */
  void abort();

  @Override
  void close();
}
