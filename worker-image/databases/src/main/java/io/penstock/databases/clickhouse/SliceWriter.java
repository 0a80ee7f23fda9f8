package io.penstock.databases.clickhouse;

import io.penstock.databases.dialect.Bulk;
import io.penstock.databases.dialect.SqlDatabase;
import io.penstock.databases.dialect.TableInfo;
import io.penstock.databases.dialect.TableName;
import io.penstock.databases.session.Errors;
import io.penstock.databases.session.Session;
import io.penstock.engine.Failure;
import io.penstock.engine.rows.Batch;
import io.penstock.engine.spi.TableWriter;
import io.penstock.engine.value.Column;
import io.penstock.engine.value.Refusal;
import io.penstock.job.Reason;
import java.sql.SQLException;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Fills a slice's staging table through one INSERT. After that has failed once, the table's slices
 * take an INSERT for each batch, which a refusal leaves nothing of and a slow source cannot time
 * out.
 */
final class SliceWriter implements TableWriter {
  private static final String DOING = "writing rows";

  private final SqlDatabase database;
  private final Staging staging;
  private final TableName upload;
  private final TableName slice;
  private final String insert;
  private final ValueLimits limits;
  private final AtomicBoolean hasFailed;
  private final boolean streams;
  private final Batch clean;
  private final Session session;
  private HttpSession.@Nullable Insertion stream;
  private boolean committed;

  SliceWriter(
      Staging staging,
      TableInfo target,
      TableName slice,
      List<Column> columns,
      AtomicBoolean hasFailed)
      throws SQLException {
    this.database = staging.database();
    this.staging = staging;
    this.upload = staging.newUpload(database.context().attempt());
    this.slice = slice;
    this.insert =
        new ClickHouseBulk(database.syntax())
            .insert(new Bulk.Into(database.syntax().quote(upload), columns, Set.of()));
    this.limits = new ValueLimits(columns);
    this.hasFailed = hasFailed;
    this.streams = !hasFailed.get();
    this.clean = new Batch(columns.size());
    database.run(
        DOING,
        same -> {
          database.dialect().schema().createLike(same, upload, target, Set.of());
          database.catalog().checkTypes(same, upload, columns);
        });
    this.session = database.borrow();
  }

  @Override
  public Result write(Batch batch, int from, int to) {
    SortedMap<Integer, Refusal> dirty = limits.check(batch, from, to);
    clean.clear();
    if (!dirty.isEmpty()) {
      IntStream.range(from, to)
          .filter(row -> !dirty.containsKey(row))
          .forEach(row -> clean.copyRow(batch, row));
    }
    try {
      session.sending(() -> dirty.isEmpty() ? send(batch, from, to) : send(clean, 0, clean.rows()));
      return new Written(new BitSet(), dirty, 0);
    } catch (SQLException e) {
      Errors.Complaint complaint = database.dialect().errors().complaint(e, List.of());
      if (streams || complaint == null) {
        throw failed(e);
      }
      return new Refused(new Refusal(null, complaint.cause(), complaint.detail()));
    }
  }

  @Override
  public void prepare() {
    HttpSession.Insertion open = stream;
    try {
      if (open != null) {
        open.endWithoutAResult();
        stream = null;
      }
    } catch (SQLException e) {
      throw failed(e);
    }
  }

  @Override
  public void commit() {
    try {
      staging.commit(session, upload, slice);
      committed = true;
    } catch (SQLException e) {
      throw e.getErrorCode() == ClickHouseErrors.UNKNOWN_TABLE
          ? new Failure(
              Reason.LockConflict, Failure.Kind.INTERRUPTED, "the staging table of a slice is gone")
          : database.failure(DOING, e);
    }
  }

  /** What cannot be dropped now goes when the run ends or is taken up again. */
  @Override
  public void close() {
    try (session) {
      if (stream != null) {
        session.abort();
      } else if (!committed) {
        staging.drop(session, upload);
      }
    } catch (SQLException e) {
      session.abort();
    }
  }

  private boolean send(Batch rows, int from, int to) throws SQLException {
    if (!streams) {
      ClickHouseBulk.send(session, insert, rows, from, to);
      return true;
    }
    HttpSession.Insertion open = stream;
    if (open == null) {
      session.expectRows();
      open = ClickHouseBulk.begin(session, insert);
      stream = open;
    }
    open.send(rows.text().array(), rows.start(from, 0), rows.start(to, 0));
    return true;
  }

  private RuntimeException failed(SQLException error) {
    hasFailed.set(true);
    return streams ? new StartAgain() : database.failure(DOING, error);
  }
}
