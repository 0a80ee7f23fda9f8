package io.penstock.databases.clickhouse;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.penstock.databases.dialect.SqlDatabase;
import io.penstock.databases.dialect.Syntax;
import io.penstock.databases.session.Errors;
import io.penstock.engine.rows.Batch;
import io.penstock.engine.spi.ChangeWriter;
import io.penstock.engine.value.Cause;
import io.penstock.engine.value.Column;
import io.penstock.engine.value.ColumnPair;
import io.penstock.engine.value.Refusal;
import java.sql.SQLException;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Writes a stream's changes as new versions of rows, and a deletion as a version with its flag set.
 * Nothing is undone, and changes that come again after a crash end in the same rows.
 *
 * @param versions gives a higher one each time, also than those of superseded workers
 */
record VersionedChanges(
    SqlDatabase database, Function<String, ClickHouseTable> tables, LongSupplier versions)
    implements ChangeWriter {
  private static final Refusal LACKS_VALUES =
      Refusal.inOwnWords(
          null,
          Cause.InvalidValue,
          "the row has a new key, and the log lacks its unchanged large values; run ALTER TABLE ..."
              + " REPLICA IDENTITY FULL in the source");

  @Override
  public Optional<Refusal> attempt(Runnable work) {
    try {
      work.run();
      return Optional.empty();
    } catch (Refused e) {
      return Optional.of(e.refusal());
    }
  }

  @Override
  public void deferKeys(List<String> names, Runnable work) {
    work.run();
  }

  @Override
  public void insert(Rows rows) {
    write(rows, false);
  }

  @Override
  public long update(Rows rows) {
    return write(rows, false);
  }

  /** After a crash, the old key may already be another row's. */
  @Override
  public boolean move(List<String> oldKey, Rows row) {
    throw new Refused(LACKS_VALUES);
  }

  @Override
  public long delete(Rows keys) {
    return write(keys, true);
  }

  @Override
  public BitSet find(Rows rows) {
    BitSet all = new BitSet();
    all.set(0, rows.batch().rows());
    return all;
  }

  @Override
  public void prepare() {}

  @Override
  public void close() {}

  /** Unlike TRUNCATE, it does no harm when it comes late. */
  void deleteAll(String name) {
    ClickHouseTable table = tables.apply(name);
    Syntax syntax = database.syntax();
    List<String> key = table.engine().sortingKey();
    String quoted = syntax.quote(table.info().name());
    database.run(
        "emptying " + name,
        session ->
            session.patiently(
                () ->
                    session.execute(
                        syntax.insertInto(
                                quoted,
                                Stream.concat(key.stream(), table.engine().parameters().stream())
                                    .toList())
                            + " SELECT "
                            + syntax.quoteAll(key)
                            + ", "
                            + versions.getAsLong()
                            + ", 1 FROM "
                            + quoted
                            + " FINAL")));
  }

  private long write(Rows rows, boolean deleted) {
    ClickHouseTable table = tables.apply(rows.table());
    Batch batch = rows.batch();
    List<Column> columns = rows.columns().stream().map(ColumnPair::target).toList();
    SortedMap<Integer, Refusal> dirty = new ValueLimits(columns).check(batch, 0, batch.rows());
    if (!dirty.isEmpty() && deleted) {
      // A row whose key cannot cross has never arrived.
      Batch others = new Batch(columns.size());
      IntStream.range(0, batch.rows())
          .filter(row -> !dirty.containsKey(row))
          .forEach(row -> others.copyRow(batch, row));
      return dirty.size() + write(new Rows(rows.table(), rows.columns(), rows.key(), others), true);
    }
    if (!dirty.isEmpty()) {
      throw new Refused(requireNonNull(dirty.get(dirty.firstKey())));
    }
    Syntax syntax = database.syntax();
    String quoted = syntax.quote(table.info().name());
    List<String> given = columns.stream().map(Column::name).toList();
    List<String> kept =
        deleted
            ? List.of()
            : table.filled().stream().filter(name -> !given.contains(name)).toList();
    String sql =
        syntax.insertInto(
                quoted,
                Stream.of(given, kept, table.engine().parameters()).flatMap(List::stream).toList())
            + " SELECT "
            + Stream.concat(
                    IntStream.range(0, given.size()).mapToObj(index -> "sent.p" + index),
                    kept.stream().map(name -> "old." + syntax.quote(name)))
                .collect(joining(", "))
            + ", "
            + versions.getAsLong()
            + ", "
            + (deleted ? 1 : 0)
            + " FROM ("
            + new ClickHouseBulk(syntax).sent(columns)
            + ") sent"
            + (kept.isEmpty() ? "" : joinOld(quoted, rows, columns));
    database.run(
        "changing rows",
        session -> {
          try {
            session.sending(
                () -> {
                  ClickHouseBulk.send(session, sql, batch, 0, batch.rows());
                  return true;
                });
          } catch (SQLException e) {
            Errors.Complaint complaint = database.dialect().errors().complaint(e, List.of());
            if (complaint == null) {
              throw e;
            }
            throw new Refused(new Refusal(null, complaint.cause(), complaint.detail()));
          }
        });
    return batch.rows();
  }

  /** The values that the log has left out are those of the rows' present versions. */
  private String joinOld(String table, Rows rows, List<Column> columns) {
    Syntax syntax = database.syntax();
    String among =
        syntax.among(
            rows.key().stream().map(place -> syntax.quote(columns.get(place).name())).toList(),
            IntStream.range(0, rows.batch().rows())
                .mapToObj(
                    row ->
                        rows.key().stream()
                            .map(
                                place ->
                                    syntax.keyLiteral(
                                        requireNonNull(rows.batch().value(row, place)),
                                        columns.get(place).type()))
                            .toList())
                .toList());
    return " JOIN (SELECT * FROM "
        + table
        + " FINAL WHERE "
        + among
        + ") old ON "
        + rows.key().stream()
            .map(place -> "sent.p" + place + " = old." + syntax.quote(columns.get(place).name()))
            .collect(joining(" AND "));
  }
}
