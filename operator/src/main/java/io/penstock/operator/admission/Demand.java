package io.penstock.operator.admission;

import static java.util.Objects.requireNonNullElse;

import io.penstock.api.Priority;
import io.penstock.job.Job;
import io.penstock.job.Stage;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a waiting job asks for: the connections of some threads on each endpoint, all at once. */
public record Demand(
    JobKey job,
    Place place,
    Priority priority,
    Footprint footprint,
    int threads,
    int fewestThreads) {
  /** A job's place in the one queue. */
  public record Place(Instant queueTime, String uid) implements Comparable<Place> {

    @Override
    public int compareTo(Place other) {
      int byTime = queueTime.compareTo(other.queueTime);
      return byTime != 0 ? byTime : uid.compareTo(other.uid);
    }
  }

  /** How a job's threads count on its source. On its destination, each is one connection. */
  public enum Use {
    BATCH,
    /** A real-time job's load, which takes its snapshot on two connections. */
    LOAD,
    /** Its writers share two connections to the source. */
    STREAM,
    /** A stream that does not end, so that no job can wait for its connections. */
    ENDLESS;

    public int connections(Direction direction, int threads) {
      if (direction == Direction.WRITE || this == BATCH) {
        return threads;
      }
      return this == LOAD ? Math.max(Stage.FEWEST_READS, threads) : Stage.FEWEST_READS;
    }

    /** The most threads that so many connections allow. */
    int threads(Direction direction, int connections) {
      if (connections < connections(direction, 1)) {
        return 0;
      }
      return direction == Direction.READ && (this == STREAM || this == ENDLESS)
          ? Integer.MAX_VALUE
          : connections;
    }
  }

  /** The endpoints that a job of some namespace reads and writes. */
  public record Footprint(String namespace, List<String> reads, List<String> writes, Use use) {
    public Footprint(String namespace, List<String> reads, List<String> writes) {
      this(namespace, reads, writes, Use.BATCH);
    }
  }

  /** That of one attempt. A batch job copies with no stage. */
  public static Demand of(
      JobKey key, Place place, @Nullable Priority given, Job job, @Nullable Stage stage) {
    Priority priority = requireNonNullElse(given, Priority.Normal);
    Job.Channel channel = job.channel();
    Use use =
        stage == Stage.Stream
            ? (job.isEndless() ? Use.ENDLESS : Use.STREAM)
            : stage == Stage.Load ? Use.LOAD : Use.BATCH;
    Footprint footprint =
        new Footprint(
            key.namespace(),
            stage == Stage.Restore
                ? List.of()
                : job.source().locations().stream().flatMap(Endpoints::of).distinct().toList(),
            Endpoints.of(job.destination().location()).toList(),
            use);
    int alone = stage == Stage.Stream ? channel.writers() : 1;
    return stage == null || stage == Stage.Load
        ? new Demand(
            key, place, priority, footprint, channel.concurrency(), channel.minConcurrency())
        : new Demand(key, place, priority, footprint, alone, alone);
  }
}
