package io.penstock.databases.postgres;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.penstock.databases.dialect.Bulk;
import io.penstock.databases.dialect.Syntax;
import io.penstock.databases.session.Session;
import io.penstock.databases.session.SqlConsumer;
import io.penstock.engine.rows.Batch;
import io.penstock.engine.spi.RowReader;
import io.penstock.engine.value.Column;
import io.penstock.engine.value.ValueType;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.apache.commons.lang3.mutable.MutableInt;
import org.postgresql.copy.CopyIn;
import org.postgresql.copy.CopyOut;

/** COPY's binary format, which spares both servers printing and parsing values. */
record BinaryCopy(Syntax syntax) implements Bulk.Binary {
  private static final byte[] HEADER = "PGCOPY\n\377\r\n\0\0\0\0\0\0\0\0\0".getBytes(ISO_8859_1);
  private static final String OPTIONS = " (FORMAT binary)";
  private static final byte[] TRAILER = {-1, -1};
  private static final int SENT_AT_A_TIME = 64 << 10;

  /**
   * Arrays and records hold the ids of their types, which differ between servers, and other types
   * may have no binary form.
   */
  @Override
  public Optional<String> format(List<Column> columns) {
    boolean portable =
        columns.stream()
            .map(Column::type)
            .noneMatch(
                type ->
                    type instanceof ValueType.Nested
                        || type instanceof ValueType.Opaque
                        || PostgresTypes.isMoney(type));
    return portable
        ? Optional.of(
            "postgres-binary "
                + columns.stream().map(column -> column.declaredType() + column.type()).toList())
        : Optional.empty();
  }

  @Override
  public Bulk.Cursor read(Session session, String query, List<Column> columns) throws SQLException {
    CopyOut copy = PostgresBulk.copyOut(session, query, OPTIONS);
    int framing = Short.BYTES + Integer.BYTES * columns.size();
    return new Bulk.Cursor() {
      private int header = HEADER.length;

      @Override
      public long appendRow(Batch batch) throws SQLException {
        // Each message is a row, but the first also holds the header and the last is the trailer.
        for (byte[] message = copy.readFromCopy(); message != null; message = copy.readFromCopy()) {
          int start = header;
          header = 0;
          if (message.length - start > TRAILER.length) {
            batch.text().append(message, start, message.length);
            batch.markEnd(batch.text().length() - 1);
            return (long) message.length - start - framing;
          }
        }
        return RowReader.END;
      }
    };
  }

  @Override
  public long load(Session session, String table, List<Column> columns, Batch rows)
      throws SQLException {
    return copyIn(
        session,
        table,
        columns,
        copy -> copy.writeToCopy(rows.text().array(), 0, rows.text().length()));
  }

  /** Loads rows of text up to the first that the encoder does not take. */
  Encoded load(Session session, Bulk.Into into, BinaryEncoder encoder, Batch rows, int from, int to)
      throws SQLException {
    MutableInt next = new MutableInt(from);
    long taken =
        copyIn(
            session,
            into.table(),
            into.columns(),
            copy -> {
              while (next.intValue() < to && encoder.add(rows, next.intValue())) {
                next.increment();
                if (encoder.buffer().position() >= SENT_AT_A_TIME) {
                  send(copy, encoder.buffer());
                }
              }
              send(copy, encoder.buffer());
            });
    return new Encoded(next.intValue(), taken);
  }

  /** Where the rows that were sent end, and how many of them the table took. */
  record Encoded(int end, long taken) {}

  private long copyIn(Session session, String table, List<Column> columns, SqlConsumer<CopyIn> rows)
      throws SQLException {
    return PostgresBulk.copyIn(
        session,
        syntax,
        table,
        columns,
        OPTIONS,
        copy -> {
          copy.writeToCopy(HEADER, 0, HEADER.length);
          rows.accept(copy);
          copy.writeToCopy(TRAILER, 0, TRAILER.length);
        });
  }

  private static void send(CopyIn copy, ByteBuffer buffer) throws SQLException {
    copy.writeToCopy(buffer.array(), buffer.arrayOffset(), buffer.position());
    buffer.clear();
  }
}
