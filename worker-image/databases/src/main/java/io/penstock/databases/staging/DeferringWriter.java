package io.penstock.databases.staging;

import io.penstock.databases.destination.WritePlan;
import io.penstock.databases.destination.WriteTransaction;
import io.penstock.databases.dialect.SqlDatabase;
import io.penstock.databases.dialect.TableName;
import io.penstock.databases.write.SqlTableWriter;
import io.penstock.engine.rows.Batch;
import io.penstock.engine.spi.LateRejects;
import io.penstock.engine.spi.TableWriter;
import io.penstock.engine.value.Cause;
import io.penstock.engine.value.Refusal;
import io.penstock.job.Counts;
import io.penstock.job.Mode;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes rows to their table until one comes out of order, and from then on to a staging table. */
public final class DeferringWriter implements TableWriter {
  /** Where deferred rows wait. */
  interface Waiting {
    /** Returns the staging table. */
    TableName open();

    /** As {@link TableWriter#settle}, given how many rows were written there. */
    Counts settle(TableName staging, long rows, LateRejects rejects);
  }

  private final SqlDatabase database;
  private final WriteTransaction transaction;
  private final WritePlan plan;
  private final TableWriter direct;
  private final Waiting waiting;
  private TableWriter current;
  private @Nullable TableName staging;
  private long deferred;

  public DeferringWriter(
      SqlDatabase database,
      WriteTransaction transaction,
      WritePlan plan,
      TableWriter direct,
      Waiting waiting) {
    this.database = database;
    this.transaction = transaction;
    this.plan = plan;
    this.direct = direct;
    this.waiting = waiting;
    this.current = direct;
  }

  /** Defers all further rows, which keeps those of one key in their order. */
  public void defer() {
    staging = waiting.open();
    transaction.keep();
    current = new SqlTableWriter(database, transaction, plan.onto(staging), false);
  }

  @Override
  public Result write(Batch batch, int from, int to) {
    Result result = current.write(batch, from, to);
    if (staging == null && isOutOfOrder(result)) {
      database.run("writing rows", session -> transaction.goBack());
      defer();
      result = current.write(batch, from, to);
    }
    if (staging != null && result instanceof Written written) {
      deferred += to - from - written.skipped().cardinality() - written.rejected().size();
    }
    return result;
  }

  /** A Mirror may yet delete or change the row that holds a unique value. */
  private boolean isOutOfOrder(Result result) {
    Stream<Refusal> refusals =
        result instanceof Written written
            ? written.rejected().values().stream()
            : Stream.of(((Refused) result).refusal());
    return refusals
        .map(Refusal::cause)
        .anyMatch(
            cause ->
                cause == Cause.ForeignKey
                    || (plan.mode() == Mode.Mirror
                        && (cause == Cause.DuplicateKey || cause == Cause.KeyCollision)));
  }

  @Override
  public Optional<String> binaryFormat() {
    return current.binaryFormat();
  }

  @Override
  public Counts settle(LateRejects rejects) {
    return staging == null ? Counts.ZERO : waiting.settle(staging, deferred, rejects);
  }

  @Override
  public void prepare() {
    direct.prepare();
  }

  @Override
  public void close() {
    direct.close();
  }
}
