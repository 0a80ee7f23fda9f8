package io.penstock.databases.destination;

import io.penstock.databases.dialect.ColumnInfo;
import io.penstock.databases.dialect.SqlDatabase;
import io.penstock.databases.dialect.Syntax;
import io.penstock.databases.dialect.TableName;
import io.penstock.databases.session.Session;
import io.penstock.engine.compare.Findings;
import io.penstock.engine.compare.Matching;
import io.penstock.engine.compare.RowDigest;
import io.penstock.engine.compare.RowDigester;
import io.penstock.engine.rows.Batch;
import io.penstock.engine.value.Column;
import io.penstock.engine.value.ValueType;
import io.penstock.job.ValueRules;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Looks, inside the transaction that wrote them, for rows as they were sent. One thread uses it.
 */
public final class ReadBack implements AutoCloseable {

  private static final int BATCH_BYTES = 1 << 20;

  /** Without a key, each look reads the whole table. A worker reads so much of one in all. */
  private static final long MOST_SCANNED_BYTES = 2L << 30;

  /** The same where the table probably has no trigger. */
  private static final long MOST_SCANNED_ON_SUSPICION = 64 << 20;

  /** The same where it looks once for each slice. */
  private static final long MOST_SCANNED_BY_SLICES = 100L << 30;

  private final Session session;
  private final SqlDatabase database;
  private final Syntax syntax;
  private final WritePlan plan;
  private final RowDigester digester;
  private final Findings ofExpected = newFindings();
  private Matching.@Nullable Pile expected;
  private @Nullable String newerThanBefore;

  public ReadBack(Session session, SqlDatabase database, WritePlan plan) {
    this.session = session;
    this.database = database;
    this.syntax = database.syntax();
    this.plan = plan;
    this.digester =
        new RowDigester(
            plan.pairs(),
            IntStream.range(0, plan.columns().size()).boxed().toList(),
            0,
            ValueRules.EXACT);
  }

  /**
   * To be called before a write. Where the server numbers the rows, new ones come after all that
   * are there.
   */
  public void noteEnd() throws SQLException {
    Optional<ColumnInfo> number =
        plan.table()
            .primaryKey()
            .map(key -> plan.table().column(key.columns().get(0)))
            .filter(
                column ->
                    column.type() instanceof ValueType.Int
                        && !plan.names().contains(column.name()));
    if (key().isEmpty() && number.isPresent() && database.hasJoins()) {
      String name = syntax.quote(number.get().name());
      newerThanBefore =
          name
              + " > "
              + session.strings("SELECT coalesce(max(" + name + "), -1) FROM " + relation()).get(0);
    }
  }

  /** Whether the table holds each of some rows. */
  public boolean finds(Batch rows) {
    if (!key().isEmpty()) {
      return finds(
          rows,
          plan.keysOf(syntax, key(), rows, IntStream.range(0, rows.rows()).toArray()).stream()
              .map(this::select)
              .toList(),
          bytes -> {});
    }
    if (newerThanBefore != null && finds(rows, List.of(select(newerThanBefore)), bytes -> {})) {
      return true;
    }
    boolean suspicion = plan.triggers().hooks().hidden();
    long read = plan.scannedBytes().get() + plan.table().bytes();
    if (read > (suspicion ? MOST_SCANNED_ON_SUSPICION : MOST_SCANNED_BYTES)) {
      if (suspicion) {
        return true;
      }
      throw plan.triggers().tooLargeToCheck();
    }
    return finds(rows, List.of(select("1 = 1")), plan.scannedBytes()::addAndGet);
  }

  /** Whether each look reads the whole table. */
  public boolean scans() {
    return key().isEmpty();
  }

  /** Notes rows for one look later, in place of a look for each batch. */
  public void expect(Batch rows) {
    Matching.Pile pile =
        expected == null ? new Matching(ofExpected, false, false).newPile() : expected;
    expected = pile;
    addSent(pile, rows);
  }

  public boolean findsThoseExpected() {
    if (expected == null) {
      return true;
    }
    if (plan.scannedBytes().get() > MOST_SCANNED_BY_SLICES) {
      throw plan.triggers().tooLargeToCheck();
    }
    addStored(expected, List.of(select("1 = 1")), plan.scannedBytes()::addAndGet);
    return ofExpected.areEqual();
  }

  @Override
  public void close() {
    Optional.ofNullable(expected).ifPresent(Matching.Pile::close);
  }

  /** Fails unless the rows that meet a condition hold each row of a staging table. */
  public void checkAllOf(TableName staging, String condition) throws SQLException {
    if (!session.patiently(
        () ->
            match(
                sent -> read(select(syntax.quote(staging), "1 = 1"), bytes -> {}, sent),
                List.of(select(condition)),
                bytes -> {}))) {
      throw plan.triggers().changedAValue();
    }
  }

  private boolean finds(Batch rows, List<String> queries, LongConsumer onBytes) {
    return match(sent -> sent.accept(rows), queries, onBytes);
  }

  private boolean match(
      Consumer<Consumer<Batch>> sent, List<String> queries, LongConsumer onBytes) {
    Findings findings = newFindings();
    try (Matching.Pile pile = new Matching(findings, false, false).newPile()) {
      sent.accept(rows -> addSent(pile, rows));
      addStored(pile, queries, onBytes);
    }
    return findings.areEqual();
  }

  private static Findings newFindings() {
    return new Findings("", "", List.of(), false, List.of());
  }

  private void addSent(Matching.Pile pile, Batch rows) {
    int place = pile.placeOf("");
    digester.ofDestination(
        rows, place, row -> pile.add(new RowDigest(true, row.key(), row.values(), place, "")));
  }

  private void addStored(Matching.Pile pile, List<String> queries, LongConsumer onBytes) {
    int place = pile.placeOf("");
    queries.forEach(
        query -> read(query, onBytes, rows -> digester.ofDestination(rows, place, pile::add)));
    pile.match();
  }

  private void read(String query, LongConsumer onBytes, Consumer<Batch> visit) {
    Batch batch = new Batch(plan.columns().size());
    database.readRows(
        "reading rows back",
        query,
        plan.columns(),
        reader -> {
          for (boolean more = true; more; batch.clear()) {
            more = reader.fill(batch, BATCH_BYTES);
            onBytes.accept(batch.size());
            visit.accept(batch);
          }
        });
  }

  private List<Integer> key() {
    return plan.uniqueKeys()
        .filter(
            key ->
                key.stream()
                    .map(plan.columns()::get)
                    .allMatch(column -> syntax.hasTrustedOrder(column.type(), true)))
        .min(
            Comparator.comparing(
                key -> key.stream().map(plan.columns()::get).anyMatch(Column::nullable)))
        .orElse(List.of());
  }

  private String select(String condition) {
    return select(relation(), condition);
  }

  private String select(String table, String condition) {
    return syntax.withoutWaiting(syntax.listForReading(plan.columns()), table, condition);
  }

  private String relation() {
    return plan.triggers().relation(syntax);
  }
}
