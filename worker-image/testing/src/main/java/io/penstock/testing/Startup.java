package io.penstock.testing;

import java.sql.SQLException;
import java.time.Instant;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Waits for a server to take logins. */
final class Startup {
  interface Probe {
    void run() throws SQLException;
  }

  private Startup() {}

  static void await(String server, Probe probe) {
    Instant deadline = Instant.now().plusSeconds(120);
    while (true) {
      try {
        probe.run();
        return;
      } catch (SQLException e) {
        if (Instant.now().isAfter(deadline)) {
          throw new IllegalStateException(server + " did not come up", e);
        }
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(100));
      }
    }
  }
}
