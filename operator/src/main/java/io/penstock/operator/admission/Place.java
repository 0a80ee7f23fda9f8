package io.penstock.operator.admission;

import java.time.Instant;

/** A job's place in the one queue. */
public record Place(Instant queueTime, String uid) implements Comparable<Place> {

  @Override
  public int compareTo(Place other) {
    int byTime = queueTime.compareTo(other.queueTime);
    return byTime != 0 ? byTime : uid.compareTo(other.uid);
  }
}
