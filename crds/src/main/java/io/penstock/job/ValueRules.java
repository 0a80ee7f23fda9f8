package io.penstock.job;

import java.time.ZoneId;
import java.time.ZoneOffset;

/** The lossy changes that a job allows, and the zones of zoneless times at each end. */
public record ValueRules(
    boolean zeroDatesToNull,
    boolean stripNul,
    boolean round,
    ZoneId sourceZone,
    ZoneId destinationZone,
    Spelling spelling) {
  public static final ValueRules EXACT =
      new ValueRules(false, false, false, ZoneOffset.UTC, ZoneOffset.UTC, Spelling.PLAIN);
}
