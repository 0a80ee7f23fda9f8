package io.penstock.engine.rejects;

/** The dirty rows of a slice. */
public interface Rejects {

  long count();

  /** Reads them from the first. */
  Iterable<Reject> all();
}
