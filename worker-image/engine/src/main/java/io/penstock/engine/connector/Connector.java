package io.penstock.engine.connector;

/** A kind of Datastore. Making an end opens no connection. */
public interface Connector {
  Source source(WorkerContext context);

  Destination destination(WorkerContext context);
}
