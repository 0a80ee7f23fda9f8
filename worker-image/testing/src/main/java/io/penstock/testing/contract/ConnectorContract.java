package io.penstock.testing.contract;

import io.penstock.testing.ServerAddress;
import io.penstock.testing.harness.End;
import io.penstock.testing.harness.Subject;
import io.penstock.testing.harness.TableEnd;
import org.junit.jupiter.api.Nested;

/** The whole suite for one server. */
public abstract class ConnectorContract extends DialectContract {
  private final Subject command;
  private final ServerAddress server;

  protected ConnectorContract(Subject command, ServerAddress server) {
    super(command, server);
    this.command = command;
    this.server = server;
  }

  @Nested
  class Slicing extends SlicingContract {
    Slicing() {
      super(command, server);
    }
  }

  @Nested
  class Selections extends SelectionContract {
    Selections() {
      super(command, server);
    }
  }

  @Nested
  class Tables extends TablesContract {
    Tables() {
      super(command, server);
    }
  }

  @Nested
  class Increments extends IncrementalContract {
    Increments() {
      super(command, server);
    }
  }

  @Nested
  class Verifications extends VerificationContract {
    Verifications() {
      super(command, ofAnotherProduct(), server);
    }
  }

  @Nested
  class Runs extends RunsContract {
    Runs() {
      super(command, server);
    }
  }

  @Nested
  class Connections extends ConnectionsContract {
    Connections() {
      super(command, server);
    }
  }

  @Nested
  class Secrecy extends SecrecyContract {
    Secrecy() {
      super(command, server);
    }
  }

  @Nested
  class AsSource extends SourceContract {
    AsSource() {
      super(command);
    }

    @Override
    End newEnd() {
      return new TableEnd(server);
    }
  }

  @Nested
  class AsDestination extends DestinationContract {
    AsDestination() {
      super(command);
    }

    @Override
    End newEnd() {
      return new TableEnd(server);
    }
  }

  @Nested
  class MovingEnds extends MovingEndsContract {
    MovingEnds() {
      super(command, server);
    }
  }

  @Nested
  class Snapshots extends SnapshotContract {
    Snapshots() {
      super(command, server);
    }
  }
}
