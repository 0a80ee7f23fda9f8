package io.penstock.engine.spi;

import io.penstock.engine.run.WorkerContext;

/** A kind of Datastore. Making an end opens no connection. */
public interface Connector {
  Source source(WorkerContext context);

  Destination destination(WorkerContext context);
}
