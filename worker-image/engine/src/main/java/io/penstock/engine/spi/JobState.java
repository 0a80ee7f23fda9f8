package io.penstock.engine.spi;

import io.penstock.engine.slice.Checkpoint;
import java.util.List;
import java.util.Map;

/** The checkpoints that a job's runs leave for the later ones. */
public interface JobState {
  /** The values of some, by id, if they exist. It may give others too. */
  Map<String, String> recall(List<String> ids);

  boolean exists();

  /** Stores one, or returns false if another run is known to have stored the same. */
  boolean remember(String run, Checkpoint checkpoint);

  void forget(Checkpoint checkpoint);

  List<Checkpoint> all();

  default void clear() {
    all().forEach(this::forget);
  }

  /**
   * Makes all of them a token's, once no transaction is changing any. Only a real-time job's
   * destination is asked for this and the next.
   */
  default void takeOver(String token) {
    throw new UnsupportedOperationException();
  }

  /** Replaces the value of one, or returns false unless it is the token's. */
  default boolean advance(String token, Checkpoint checkpoint) {
    throw new UnsupportedOperationException();
  }
}
