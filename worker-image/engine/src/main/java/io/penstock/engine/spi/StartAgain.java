package io.penstock.engine.spi;

/**
 * Thrown by a {@link TableWriter} that needs its slice from the start. It is no failure, and must
 * not go on for ever.
 */
public final class StartAgain extends RuntimeException {
  private static final long serialVersionUID = 1L;
}
