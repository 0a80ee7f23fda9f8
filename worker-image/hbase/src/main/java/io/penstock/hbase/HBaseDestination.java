package io.penstock.hbase;

import io.penstock.engine.ledger.keyvalue.KeyValueLedger;
import io.penstock.engine.run.WorkerContext;
import io.penstock.engine.spi.Destination;
import io.penstock.engine.spi.DestinationTable;
import io.penstock.engine.spi.KeyValues;
import io.penstock.engine.spi.LedgerStore;
import io.penstock.engine.spi.Run;
import io.penstock.job.Output;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A namespace as a destination. Rows show as they are written, and a slice that is written again
 * leaves each as if once.
 */
final class HBaseDestination implements Destination {
  private static final Run.Step PUBLISH = new Run.Step("post-publish", "storing the marks", true);

  private final Cluster cluster;
  private final Output.Tables target;
  private final WorkerContext context;
  private final KeyValueLedger ledger;
  private final Timestamps timestamps;
  private final Map<String, HBaseTable> known = new ConcurrentHashMap<>();

  HBaseDestination(Output.Tables target, WorkerContext context) {
    this.cluster = new Cluster(target.location());
    this.target = target;
    this.context = context;
    KeyValues store = new LedgerTable(cluster, target.has(Output.Option.CREATE_TABLE));
    this.ledger = new KeyValueLedger(store, context);
    this.timestamps = new Timestamps(store);
  }

  @Override
  public Commit commit() {
    return new Commit(false, false);
  }

  @Override
  public LedgerStore ledger() {
    return ledger;
  }

  @Override
  public DestinationTable table(String name) {
    return known.computeIfAbsent(
        name,
        same ->
            new HBaseTable(
                cluster,
                target,
                name,
                timestamps,
                context.job().channel().threadsPerWorker()
                    < context.job().channel().concurrency()));
  }

  @Override
  public Optional<String> missingRows(Run run) {
    return emptiedTable(run);
  }

  @Override
  public Optional<String> publish(Run run) {
    run.once(PUBLISH, () -> ledger.rememberMarks(run.id(), run.plan()));
    timestamps.forget(run.id());
    return Optional.of(
            "a row that the source deleted after an earlier attempt had written it is still in the"
                + " destination")
        .filter(note -> context.job().readsSnapshots() && run.record().attempts().size() > 1);
  }

  @Override
  public void abort() {
    cluster.disconnect();
  }

  @Override
  public void close() {
    cluster.close();
  }
}
