package io.penstock.engine.compare;

import io.penstock.engine.rows.Batch;
import io.penstock.engine.value.Refusal;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Adds up the digests of a source's rows, and takes away those of its destination's. One thread
 * uses it.
 */
public final class RowSum {
  private final @Nullable RowDigester digester;
  private long sourceRows;
  private long destinationRows;
  private long balance;

  /** With no digester, rows are equal only if their bytes are. */
  public RowSum(@Nullable RowDigester digester) {
    this.digester = digester;
  }

  /** A row that cannot cross counts and adds nothing, so the sum then never balances by itself. */
  public void addOfSource(Batch rows, Map<Integer, Refusal> badRecords) {
    sourceRows += rows.rows();
    balance += sum(digester == null ? rows : digester.mapped(rows, badRecords));
  }

  public void addOfDestination(Batch rows) {
    destinationRows += rows.rows();
    balance -= sum(rows);
  }

  public long sourceRows() {
    return sourceRows;
  }

  public boolean isBalanced() {
    return balance == 0 && sourceRows == destinationRows;
  }

  private long sum(Batch rows) {
    long sum = 0;
    for (int row = 0; row < rows.rows(); row++) {
      sum += digester == null ? rows.fingerprint(row).getAsLong() : digester.ofValues(rows, row);
    }
    return sum;
  }
}
