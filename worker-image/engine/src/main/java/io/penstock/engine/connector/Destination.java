package io.penstock.engine.connector;

import io.penstock.engine.plan.TargetTable;
import io.penstock.engine.value.ColumnPair;
import java.util.List;
import java.util.Optional;

/** Where rows go, and where their run is recorded. */
public interface Destination extends Connector {

  TargetTable describe();

  /** Checks, without writing, that the job's mode can work on these columns. */
  void check(List<ColumnPair> columns);

  /** The privileges that the job needs and its login lacks, in words. */
  List<String> missingPrivileges(List<ColumnPair> columns);

  /** Whether {@link Ledger#beforeCopy} may create or alter the table. */
  boolean mayChangeBeforeCopy();

  /** Opens the run for an attempt, which supersedes all earlier ones for good. */
  Ledger register(RunIdentity run, Attempt attempt);

  /**
   * The saved rejects of a run, or with no runKey those of the job's latest run. It registers
   * nothing.
   */
  Optional<RejectStore> rejects(RunIdentity run);
}
