package io.penstock.cli;

import io.penstock.api.Progress;
import io.penstock.api.SyncJobStatus;
import io.penstock.api.TablesStatus;
import io.penstock.cli.run.LocalRun;
import io.penstock.job.RateLimits;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Timer;
import java.util.TimerTask;

/** One redrawn line on a terminal, and nothing elsewhere. The launcher says which it is. */
final class ProgressBar implements AutoCloseable {
  private static final int WIDTH = 20;
  private static final String CLEAR_LINE = "\r\033[K";

  private static final String NO_WRAP = "\033[?7l";
  private static final String WRAP = "\033[?7h";

  private final PrintWriter terminal;
  private final Timer timer = new Timer("progress", true);
  private boolean drawn;
  private boolean closed;

  ProgressBar(PrintWriter terminal, String job, LocalRun run) {
    this.terminal = terminal;
    if (Boolean.getBoolean("penstock.terminal")) {
      timer.schedule(
          new TimerTask() {
            @Override
            public void run() {
              draw(line(job, run.status(), run.tablesUnderWay()));
            }
          },
          250,
          250);
    }
  }

  static String line(String job, SyncJobStatus status, List<String> tablesUnderWay) {
    String name = job.substring(0, Math.min(16, job.length()));
    SyncJobStatus.Stream stream = status.stream();
    if (stream != null && stream.lagSeconds() != null) {
      return String.format(
          Locale.ROOT,
          "%s streaming: %,d inserts, %,d updates, %,d deletes, %.1f s behind",
          name,
          stream.inserts(),
          stream.updates(),
          stream.deletes(),
          stream.lagSeconds());
    }
    Progress progress = status.progress();
    SyncJobStatus.Rate rate = status.throttle();
    if (progress == null || rate == null) {
      return name + " planning";
    }
    int filled = progress.percentDone() * WIDTH / 100;
    Long seconds = progress.secondsRemaining();
    TablesStatus tables = status.tables();
    return String.format(
        Locale.ROOT,
        "%s [%s%s] %3d%% %,d rows %.1f MB/s%s%s",
        name,
        "#".repeat(filled),
        "-".repeat(WIDTH - filled),
        progress.percentDone(),
        progress.rowsRead(),
        (double) rate.bytesPerSecond() / RateLimits.MB,
        seconds == null
            ? ""
            : " "
                + Duration.ofSeconds(seconds).toString().substring(2).toLowerCase(Locale.ROOT)
                + " left",
        tables == null
            ? ""
            : ", "
                + tables.done()
                + "/"
                + tables.total()
                + " tables"
                + (tablesUnderWay.isEmpty()
                    ? ""
                    : ": " + TextTable.spell(String.join(", ", tablesUnderWay))));
  }

  private synchronized void draw(String line) {
    if (!closed) {
      drawn = true;
      // The cursor goes back, so that a log line covers the bar instead of following it.
      terminal.print(CLEAR_LINE + NO_WRAP + line + WRAP + "\r");
      terminal.flush();
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    timer.cancel();
    if (drawn) {
      drawn = false;
      terminal.print(CLEAR_LINE);
      terminal.flush();
    }
  }
}
