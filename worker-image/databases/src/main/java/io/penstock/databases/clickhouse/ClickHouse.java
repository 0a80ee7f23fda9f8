package io.penstock.databases.clickhouse;

import io.penstock.databases.dialect.Dialect;
import io.penstock.databases.dialect.Syntax;
import io.penstock.databases.read.SqlSource;
import io.penstock.engine.run.WorkerContext;
import io.penstock.engine.spi.Connector;
import io.penstock.engine.spi.Destination;
import io.penstock.engine.spi.Source;
import io.penstock.job.Input;
import io.penstock.job.Output;

/** ClickHouse is read as any SQL database, and written in a way of its own. */
public final class ClickHouse implements Connector {
  private final Dialect dialect;

  public ClickHouse() {
    Syntax syntax = new ClickHouseSyntax();
    this.dialect =
        new Dialect(
            new ClickHouseSessions(),
            new ClickHouseErrors(),
            syntax,
            new ClickHouseCatalog(syntax),
            new ClickHouseSchema(syntax),
            new ClickHouseBulk(syntax),
            null,
            null,
            null);
  }

  @Override
  public Source source(WorkerContext context) {
    return new SqlSource(dialect, (Input.Sql) context.job().source(), context);
  }

  @Override
  public Destination destination(WorkerContext context) {
    return new ClickHouseDestination(dialect, (Output.Tables) context.job().destination(), context);
  }
}
