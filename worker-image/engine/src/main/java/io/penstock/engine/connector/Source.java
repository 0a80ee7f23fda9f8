package io.penstock.engine.connector;

import io.penstock.engine.plan.Slice;
import io.penstock.engine.plan.SliceSizing;
import io.penstock.engine.plan.SourceTable;
import io.penstock.engine.plan.Split;
import io.penstock.engine.value.Column;
import java.util.List;

/** Where rows come from. */
public interface Source extends Connector {

  SourceTable describe();

  /** With {@code inKeyOrder}, all rows are one slice that is read in the order of its key. */
  Split split(SliceSizing sizing, String target, boolean inKeyOrder);

  /** Starts reading some of the described columns of a slice. */
  RowReader read(Slice slice, List<Column> columns);

  /** The same in the {@link #rawFormat}, each row as one value of a batch. */
  RowReader readRaw(Slice slice, List<Column> columns);
}
