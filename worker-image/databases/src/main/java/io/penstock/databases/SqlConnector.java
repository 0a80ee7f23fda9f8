package io.penstock.databases;

import io.penstock.databases.dialect.Dialect;
import io.penstock.databases.read.SqlSource;
import io.penstock.engine.run.WorkerContext;
import io.penstock.engine.spi.Connector;
import io.penstock.engine.spi.Destination;
import io.penstock.engine.spi.Source;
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
