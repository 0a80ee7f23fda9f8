package io.penstock.engine.copy;

import io.penstock.engine.rejects.RejectSpool;
import io.penstock.engine.slice.Slice;
import io.penstock.engine.spi.TableWriter;

/** Moves the rows of one table's slices, one after another, for one thread. */
public interface Copier {
  /** It stops early once the rejects have no room. */
  Slice.Result copy(Slice slice, TableWriter writer, RejectSpool rejects);
}
