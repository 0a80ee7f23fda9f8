package io.penstock.databases.postgres;

import io.penstock.databases.dialect.Bulk;
import io.penstock.engine.rows.Batch;
import io.penstock.engine.rows.Bytes;
import io.penstock.engine.rows.RowText;
import io.penstock.engine.spi.RowReader;
import io.penstock.engine.value.Column;
import io.penstock.engine.value.ValueType;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.IntStream;
import org.postgresql.copy.CopyOut;

/** Takes COPY's rows as they come. They are canonical already, but for three rare escapes. */
final class CopyCursor implements Bulk.Cursor {
  private final CopyOut copy;
  private final int[] binaryColumns;

  CopyCursor(CopyOut copy, List<Column> columns) {
    this.copy = copy;
    this.binaryColumns =
        IntStream.range(0, columns.size())
            .filter(index -> columns.get(index).type() instanceof ValueType.Binary)
            .toArray();
  }

  @Override
  public long appendRow(Batch batch) throws SQLException {
    byte[] row = copy.readFromCopy();
    if (row == null) {
      return RowReader.END;
    }
    int base = batch.text().length();
    int length = row.length;
    int notValue = batch.columns();
    for (int index = RowText.nextUnusual(row, 0, length);
        index < length;
        index = RowText.nextUnusual(row, index + 1, length)) {
      byte next = row[index];
      if (next == '\t') {
        batch.markEnd(base + index);
      } else if (next == '\\') {
        byte escaped = row[index + 1];
        if (escaped == 'b' || escaped == 'f' || escaped == 'v') {
          return appendUnescaping(row, batch, base);
        }
        notValue += escaped == 'N' ? 2 : 1;
        index++;
      }
    }
    batch.text().append(row, 0, length);
    batch.markEnd(base + length - 1);
    return length - notValue - hexOverhead(batch);
  }

  private long appendUnescaping(byte[] row, Batch batch, int base) {
    batch.dropUnfinishedRow();
    Bytes text = batch.text();
    text.reserve(row.length);
    for (int index = 0; index < row.length; index++) {
      byte next = row[index];
      if (next == '\t' || next == '\n') {
        batch.endValue();
      } else if (next != '\\') {
        text.append(next);
      } else {
        switch (row[++index]) {
          case 'b' -> text.append('\b');
          case 'f' -> text.append('\f');
          case 'v' -> text.append(0x0B);
          default -> text.append(row, index - 1, index + 1);
        }
      }
    }
    return text.length() - base - batch.columns() - hexOverhead(batch);
  }

  /** A binary value counts as its bytes, not as its hex digits. */
  private long hexOverhead(Batch batch) {
    int row = batch.rows() - 1;
    int overhead = 0;
    for (int column : binaryColumns) {
      if (!batch.isNull(row, column)) {
        overhead +=
            2 + (batch.end(row, column) - batch.start(row, column) - RowText.BINARY_PREFIX) / 2;
      }
    }
    return overhead;
  }
}
