package io.penstock.engine.plan;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a source is cut.
 *
 * @param limit what kept it to one slice, if the rows would have allowed more
 * @param note what a user should know about the choice of key
 */
public record Split(List<Slice> slices, long rowsEstimated, @Nullable Limit limit, String note) {

  /** The names are API: they appear as status.concurrency.limitedBy. */
  public enum Limit {
    NoSplitKey,
    UnorderedSplitKey,
    SelfReference,
    Aggregate
  }
}
