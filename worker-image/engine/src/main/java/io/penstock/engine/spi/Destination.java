package io.penstock.engine.spi;

import io.penstock.engine.run.Attempt;
import io.penstock.engine.run.RunIdentity;
import io.penstock.engine.schema.Remarks;
import java.util.Optional;

/** Where rows go, and where their run is recorded. */
public interface Destination extends Endpoint {
  /** The place for the source table of a name. */
  DestinationTable sink(String name);

  JobState state();

  /** What in the server bears on any run. It writes nothing. */
  default Remarks remarks() {
    return Remarks.NONE;
  }

  /** Whether {@link Ledger#beforeCopy} does anything. */
  boolean actsBeforeCopy();

  /** Whether {@link Ledger#beforeCopy} may create, alter or drop a table. */
  boolean mayChangeBeforeCopy();

  /** Whether {@link Ledger#afterCopy} may take rows out of their table again. */
  boolean mayMoveRowsOn();

  /** Opens the run for an attempt, which supersedes all earlier ones for good. */
  Ledger register(RunIdentity run, Attempt attempt);

  /**
   * The saved rejects of a planned run, or with no runKey those of the job's latest run. It
   * registers nothing.
   */
  Optional<RejectStore> rejects(RunIdentity run);
}
