package io.penstock.engine.slice;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * How a source table is cut.
 *
 * @param limit what kept it to few slices, if the rows would have allowed more
 * @param note what a user should know about the choice of key
 * @param fromMarks whether it leaves out the rows before earlier marks
 */
public record Split(
    List<Slice.Extent> extents,
    long rowsEstimated,
    @Nullable Limit limit,
    String note,
    boolean fromMarks) {
  /** The names are API: they appear as status.concurrency.limitedBy. */
  public enum Limit {
    NoSplitKey,
    UnorderedSplitKey,
    SelfReference,
    Aggregate,
    KeyNotExported,
    FewRegions,
    FewFiles,
    FileOrder
  }

  /** What keeps all of some splits together to few slices. */
  public static @Nullable Limit limitOf(List<Split> splits) {
    return splits.stream().map(Split::limit).filter(Objects::nonNull).findFirst().orElse(null);
  }
}
