package io.penstock.engine.spi;

import io.penstock.engine.rejects.Reject;
import io.penstock.engine.run.RunPlan;
import io.penstock.engine.value.ColumnPair;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** The saved rejects of one run. */
public interface RejectStore {

  enum State {
    /** Its slice is committed without it. */
    Rejected,
    /** It broke the dirty limit, so its slice was rolled back and is read again on resume. */
    RolledBack,
    /** A corrected row was loaded in its place. */
    Replayed
  }

  record Saved(String id, State state, Reject reject) {}

  RunPlan plan();

  /** The slices that have rejects, in order. */
  List<Integer> slices();

  /** Visits those of one of the plan's tables, in the order of their slices. */
  void forEach(int table, Consumer<Saved> action);

  /** Opens the one transaction of a replay. */
  Replacements replace(int table, List<ColumnPair> columns);

  /** Corrected rows, written together with the marks of the rejects that they replace. */
  interface Replacements extends RowWriter, AutoCloseable {

    /** The rejects with these ids that exist, locked against another replay. */
    Map<String, Saved> lock(List<String> ids);

    /** Marks the rejects that were replaced, of which the mode skipped so many, and commits. */
    void commit(List<String> ids, long skipped);

    @Override
    void close();
  }
}
