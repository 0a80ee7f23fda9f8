package io.penstock.testing.contract;

import io.penstock.testing.ServerAddress;
import io.penstock.testing.harness.Subject;
import org.junit.jupiter.api.Nested;

/** The whole suite for real-time jobs from one server to another. */
public abstract class RealTimeContract {
  private final Subject command;
  private final ServerAddress from;
  private final ServerAddress to;

  protected RealTimeContract(Subject command, ServerAddress from, ServerAddress to) {
    this.command = command;
    this.from = from;
    this.to = to;
  }

  @Nested
  class Changes extends ChangesContract {
    Changes() {
      super(command, from, to);
    }
  }

  @Nested
  class Evolutions extends EvolutionContract {
    Evolutions() {
      super(command, from, to);
    }
  }

  @Nested
  class Values extends LoggedValuesContract {
    Values() {
      super(command, from);
    }
  }
}
