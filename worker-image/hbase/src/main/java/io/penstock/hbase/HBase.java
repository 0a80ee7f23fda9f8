package io.penstock.hbase;

import io.penstock.engine.run.WorkerContext;
import io.penstock.engine.spi.Connector;
import io.penstock.engine.spi.Destination;
import io.penstock.engine.spi.Source;
import io.penstock.job.Input;
import io.penstock.job.Output;

/** The connector that the plugin registers. */
public final class HBase implements Connector {
  @Override
  public Source source(WorkerContext context) {
    return new HBaseSource((Input.Sql) context.job().source(), context.job());
  }

  @Override
  public Destination destination(WorkerContext context) {
    return new HBaseDestination((Output.Tables) context.job().destination(), context);
  }
}
