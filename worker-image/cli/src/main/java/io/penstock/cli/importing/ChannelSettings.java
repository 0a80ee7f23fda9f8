package io.penstock.cli.importing;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.penstock.api.ChannelSpec;
import java.math.BigDecimal;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Translates a job's speed, error limit and time zone into a spec.channel. */
final class ChannelSettings {
  private static final long MB = 1 << 20;

  private final Setting root;
  private final Setting setting;
  private final Setting speed;
  private final ObjectNode channel = JsonNodeFactory.instance.objectNode();

  ChannelSettings(ForeignJob job) {
    this.root = job.root();
    this.setting = job.setting();
    this.speed = setting.at("speed");
  }

  /** {@code zone} serves a job that names none. */
  ObjectNode translate(int mostThreads, Optional<String> zone) {
    setting.leaveOut(
        "a run always resumes, and worker.memory sizes its heap",
        "failoverEnable",
        "jvmOption",
        "jvmMemory");
    setting.leaveOut(ForeignJob.FOR_THE_CONSOLE, "locale");
    setting.at("dryRun").expect("false", "`penstock plan` does that");
    setting
        .at("keyVersion")
        .expect("", "encrypted values cannot be read; put the plain login into the Secret");
    speed.leaveOut("it has no effect on the copy", "dmu", "batchSize");
    speed.at("bytes").expect("-1|0", "DataX reads only byte; rename it");
    if (root.at("steps").isSet()) {
      ofDataWorks(mostThreads);
    } else {
      ofDataX(mostThreads);
    }
    errorLimit(setting.at("errorLimit"));
    Setting column = setting.at("common").or(root.at("common")).at("column");
    column.at("encoding").expect("utf-?8", "bytes and text are never converted into each other");
    column.leaveOut(
        "dates are read and written as 2024-01-31 10:00:00 unless source.files says otherwise",
        "extraFormats");
    new TreeMap<>(
            Map.of(
                "datetimeFormat",
                "yyyy-mm-dd hh:mm:ss",
                "dateFormat",
                "yyyy-mm-dd",
                "timeFormat",
                "hh:mm:ss"))
        .forEach(
            (key, usual) ->
                column
                    .at(key)
                    .expect(
                        usual,
                        "dates become text as 2024-01-31 10:00:00; give the column an expression"
                            + " for another form"));
    Setting own = column.at("timeZone").or(setting.at("timeZone"));
    return channel.put(
        "timeZone",
        own.isSet()
            ? own.word("")
            : zone.orElseThrow(
                () ->
                    own.refusal(
                        "the job names no time zone, so DataX took its own setting, GMT+8 as"
                            + " shipped; say which with --time-zone")));
  }

  private void ofDataWorks(int mostThreads) {
    long requested = speed.at("concurrent").number(ChannelSpec.DEFAULT_CONCURRENCY);
    long threads = threads(requested, mostThreads);
    Setting mode = setting.at("executeMode");
    mode.expect("distribute|standalone|null", "it must be distribute or standalone");
    if (mode.choice("").equals("distribute")) {
      channel.put("distributed", threads >= ChannelSpec.FEWEST_DISTRIBUTED_THREADS);
      if (threads < ChannelSpec.FEWEST_DISTRIBUTED_THREADS) {
        mode.note(
            "with fewer than "
                + ChannelSpec.FEWEST_DISTRIBUTED_THREADS
                + " threads the job runs in one pod");
      }
    }
    if (!speed.at("throttle").flag(false)) {
      speed.leaveOut("throttle is off", "mbps");
      return;
    }
    double mbps = speed.at("mbps").required().decimal().orElse(BigDecimal.ZERO).doubleValue();
    ObjectNode throttle = channel.putObject("throttle");
    (mbps == Math.rint(mbps) ? throttle.put("mbps", (long) mbps) : throttle.put("mbps", mbps))
        .put("policy", "PerSlice");
    // Fewer threads must not each get a larger share than they had.
    if (threads < requested) {
      throttle.put("bytesPerThread", (long) Math.ceil(mbps / (double) requested) * MB);
    }
  }

  /** A limit for each channel turns the job's limit into the number of channels. */
  private void ofDataX(int mostThreads) {
    Setting core = root.at("core");
    Setting transport = core.at("transport").at("channel");
    core.leaveOut("Penstock has its own queues and retries", "container");
    core.at("transport").leaveOut("Penstock has its own queues and retries", "exchanger");
    transport.leaveOut(
        "Penstock has its own queues and retries",
        "capacity",
        "byteCapacity",
        "flowControlInterval",
        "class");
    long bytes = speed.at("byte").number(0);
    long rows = speed.at("record").number(0);
    long bytesEach = transport.at("speed").at("byte").number(0);
    long rowsEach = transport.at("speed").at("record").number(0);
    long given = speed.at("channel").number(1);
    long implied =
        Math.min(
            bytes > 0 && bytesEach > 0 ? bytes / bytesEach : Long.MAX_VALUE,
            rows > 0 && rowsEach > 0 ? rows / rowsEach : Long.MAX_VALUE);
    long threads = threads(implied == Long.MAX_VALUE ? given : Math.max(1, implied), mostThreads);
    if (bytesEach > 0 || (bytes > 0 && bytes < MB)) {
      channel
          .withObjectProperty("throttle")
          .put("bytesPerThread", bytesEach > 0 ? bytesEach : Math.max(1, bytes / threads));
    } else if (bytes > 0) {
      channel
          .withObjectProperty("throttle")
          .put("mbps", (double) bytes / MB)
          .put("policy", "Total");
    }
    if (rowsEach > 0 || rows > 0) {
      channel
          .withObjectProperty("throttle")
          .put("rowsPerSecond", rowsEach > 0 ? rowsEach * threads : rows);
    }
  }

  private long threads(long requested, int mostThreads) {
    if (requested < 1) {
      throw speed.refusal("it must allow at least one thread");
    }
    long threads = Math.min(requested, mostThreads);
    if (threads < requested) {
      speed.note(
          "concurrency is "
              + threads
              + ", as each table without splitPk and each query had one thread; raise it to let"
              + " Penstock slice tables by their primary keys");
    }
    channel.put("concurrency", threads);
    return threads;
  }

  private void errorLimit(Setting limit) {
    String strategy = limit.at("strategy").choice("");
    limit
        .at("strategy")
        .expect("zerotolerance|tolerance|ignore", "it must be ZeroTolerance, Tolerance or Ignore");
    Setting percentage = limit.at("percentage");
    double share = percentage.decimal().orElse(BigDecimal.ONE).doubleValue();
    ObjectNode translated = channel.putObject("errorLimit");
    if (limit.at("record").decimal().isPresent()) {
      translated.put("records", limit.at("record").number(0));
      limit.leaveOut("DataX ignores it beside record", "percentage");
    } else if (share >= 1 && !strategy.equals("zerotolerance")) {
      translated.put("unlimited", true);
    } else {
      translated.put("records", 0);
      if (share > 0 && share < 1) {
        percentage.cannot("the limit is a number of rows; set errorLimit.record");
      }
    }
  }
}
