package io.penstock.engine.spi;

import io.penstock.engine.rows.Batch;
import io.penstock.engine.value.Refusal;

/** Takes the written rows that turn out dirty once their keys are checked. */
public interface LateRejects {
  /** The rows are as the destination holds them. */
  void add(Batch rows, Refusal refusal);

  /** If so, nothing of the transaction will be kept. */
  boolean areTooMany();
}
