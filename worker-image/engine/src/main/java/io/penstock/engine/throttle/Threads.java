package io.penstock.engine.throttle;

/**
 * The threads that a job asked for, those it was granted, and this worker's part of them.
 *
 * @param worker this worker's index among so many {@code workers}
 */
public record Threads(int requested, int granted, int own, int worker, int workers) {
  /** Those of a job that runs in one process. */
  public static Threads alone(int threads) {
    return new Threads(threads, threads, threads, 0, 1);
  }
}
