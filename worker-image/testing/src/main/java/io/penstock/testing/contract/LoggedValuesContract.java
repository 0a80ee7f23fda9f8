package io.penstock.testing.contract;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.engine.rows.Batch;
import io.penstock.engine.rows.RowImage;
import io.penstock.engine.run.Attempt;
import io.penstock.engine.slice.KeyRange;
import io.penstock.engine.slice.Slice;
import io.penstock.engine.spi.ChangeReader;
import io.penstock.engine.spi.ChangeSource;
import io.penstock.engine.spi.Destination;
import io.penstock.engine.spi.RowReader;
import io.penstock.engine.spi.Source;
import io.penstock.engine.spi.SourceTable;
import io.penstock.engine.value.Column;
import io.penstock.testing.Product;
import io.penstock.testing.ServerAddress;
import io.penstock.testing.SharedServers;
import io.penstock.testing.harness.Subject;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** A source's log gives each value as its batch reader does, to the byte. */
public abstract class LoggedValuesContract extends StreamContract {
  private static final int VALUES_A_TYPE = 40;

  private final Subject subject;

  protected LoggedValuesContract(Subject subject, ServerAddress server) {
    super(subject, server, SharedServers.logging(Product.POSTGRES).address());
    this.subject = subject;
  }

  @Test
  void everyListedValue() {
    compare(() -> ListedValues.fillSource(route));
  }

  @Test
  void randomValuesOfEveryType() {
    List<String> types = List.of(source.sql("types for the log").split(";\\s+", -1));
    Literals literals = new Literals(new Random(Long.getLong("penstock.seed", 1)), source);
    compare(
        () -> {
          ListedValues.createTable(source, "a", types);
          source.execute(
              IntStream.range(0, VALUES_A_TYPE)
                  .mapToObj(
                      row ->
                          types.stream()
                              .map(literals::of)
                              .collect(joining(", ", "(" + row + ", ", ")")))
                  .collect(joining(", ", "INSERT INTO a VALUES ", "")));
        });
  }

  @Test
  void theValuesThatDecodersGetWrong() {
    compare(() -> source.execute(source.sql("values for the log").split(";\n", -1)));
  }

  /** Has the rows of a table logged again, by way of a copy. */
  private void compare(Runnable filling) {
    filling.run();
    source.execute("CREATE TABLE kept AS SELECT * FROM a", "DELETE FROM a");
    Subject.Parts parts =
        subject.open(route.manifest("source.changes: {}"), new Attempt(source.name(), 1));
    try (Source from = parts.source();
        Destination unused = parts.destination()) {
      ChangeSource log = from.changes();
      SourceTable rows = log.tables().get(0);
      List<Column> columns = rows.describe(List.of()).columns();
      String start = log.create(source.name(), List.of(rows));
      source.execute("INSERT INTO a SELECT * FROM kept");
      Batch logged = new Batch(columns.size());
      try (ChangeReader reader =
          log.read(
              source.name(),
              start,
              List.of(
                  new ChangeSource.Followed(
                      rows, log.compare(source.name(), rows, null).shape(), columns, List.of(0))),
              new Inserts(logged))) {
        for (ChangeReader.Bound end = reader.bound(log.present()); !end.isReached(); ) {
          reader.read();
        }
      }
      log.release(source.name());
      Batch read = new Batch(columns.size());
      try (RowReader reader =
          rows.read(new Slice.Rows("from", "a", KeyRange.EVERYTHING, null), columns, false)) {
        reader.fill(read, Integer.MAX_VALUE);
      }
      List<String> ofTheLog = cells(logged, columns);
      List<String> ofTheTable = cells(read, columns);
      assertThat(ofTheLog.stream().filter(cell -> !ofTheTable.contains(cell)))
          .as(
              "in place of %s",
              ofTheTable.stream().filter(cell -> !ofTheLog.contains(cell)).toList())
          .isEmpty();
      assertThat(ofTheLog).isNotEmpty().hasSameSizeAs(ofTheTable);
    }
  }

  private static List<String> cells(Batch rows, List<Column> columns) {
    return IntStream.range(0, rows.rows())
        .mapToObj(rows::exactValues)
        .flatMap(
            row ->
                IntStream.range(0, columns.size())
                    .filter(column -> row.get(column) != null)
                    .mapToObj(
                        column ->
                            row.get(0)
                                + " "
                                + columns.get(column).declaredType()
                                + " "
                                + row.get(column)))
        .toList();
  }

  private record Inserts(Batch rows) implements ChangeReader.Sink {
    @Override
    public void begin(Instant committed) {}

    @Override
    public boolean wants(int table) {
      return true;
    }

    @Override
    public void insert(int table, RowImage row) {
      for (int column = 0; column < rows.columns(); column++) {
        row.appendTo(rows.text(), column);
        rows.endValue();
      }
    }

    @Override
    public void update(int table, @Nullable RowImage before, RowImage after) {
      throw new AssertionError();
    }

    @Override
    public void delete(int table, RowImage row) {
      throw new AssertionError();
    }

    @Override
    public void truncate(int table) {
      throw new AssertionError();
    }

    @Override
    public void commit() {}
  }
}
