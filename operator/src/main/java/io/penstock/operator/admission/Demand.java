package io.penstock.operator.admission;

import java.time.Instant;
import java.util.List;

/**
 * What a waiting job asks for: as many connections on each endpoint as it has threads, all at once.
 */
public record Demand(JobKey job, Place place, Footprint footprint, int threads, int fewestThreads) {
  /** A job's place in the one queue. */
  public record Place(Instant queueTime, String uid) implements Comparable<Place> {

    @Override
    public int compareTo(Place other) {
      int byTime = queueTime.compareTo(other.queueTime);
      return byTime != 0 ? byTime : uid.compareTo(other.uid);
    }
  }

  /** The endpoints that a job of some namespace reads and writes. */
  public record Footprint(String namespace, List<String> reads, List<String> writes) {}
}
