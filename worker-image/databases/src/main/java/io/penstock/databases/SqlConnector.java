package io.penstock.databases;

import io.penstock.databases.destination.SqlDestination;
import io.penstock.databases.jdbc.Dialect;
import io.penstock.databases.source.SqlSource;
import io.penstock.engine.connector.Connector;
import io.penstock.engine.connector.Destination;
import io.penstock.engine.connector.Source;
import io.penstock.engine.connector.WorkerContext;
import io.penstock.job.Input;
import io.penstock.job.Output;

/** Any SQL database, by its dialect. */
public record SqlConnector(Dialect dialect) implements Connector {
  @Override
  public Source source(WorkerContext context) {
    return new SqlSource(dialect, (Input.Sql) context.job().source(), context);
  }

  @Override
  public Destination destination(WorkerContext context) {
    return new SqlDestination(dialect, (Output.Tables) context.job().destination(), context);
  }
}
