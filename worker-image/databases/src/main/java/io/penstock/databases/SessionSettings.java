package io.penstock.databases;

import java.time.Duration;

/**
 * How one worker's connections behave.
 *
 * @param tag marks them on the server, so that a later attempt can end them
 * @param label names the job to an administrator who lists sessions
 * @param stallTimeout how long a silent worker may hold a slice or a lock
 */
public record SessionSettings(String tag, String label, int connections, Duration stallTimeout) {
  public static final Duration STALL_TIMEOUT = Duration.ofSeconds(45);
}
