package io.penstock.engine.connector;

import io.penstock.engine.value.Column;
import java.util.List;
import java.util.Optional;

/** One end of a copy. It never holds more connections than its worker has threads. */
public interface Connector extends AutoCloseable {

  /**
   * Names this end's own row format for some columns, if it has one. Ends that name the same can
   * pass rows unread.
   */
  Optional<String> rawFormat(List<Column> columns);

  /** Ends what the attempts with these tags left running on the server. */
  void endSessions(List<String> tags);

  /** Breaks off every call in progress, from any thread. */
  void abort();

  @Override
  void close();
}
