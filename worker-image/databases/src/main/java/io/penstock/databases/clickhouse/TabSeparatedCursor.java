package io.penstock.databases.clickhouse;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.penstock.databases.dialect.Bulk;
import io.penstock.engine.rows.Batch;
import io.penstock.engine.rows.ByteSearch;
import io.penstock.engine.rows.Bytes;
import io.penstock.engine.rows.RowText;
import io.penstock.engine.spi.RowReader;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Takes ClickHouse's rows as they come. They are the engine's text already, but for four escapes.
 */
final class TabSeparatedCursor implements Bulk.Cursor {
  private static final int BUFFER_BYTES = 64 << 10;

  private final InputStream in;
  private byte[] buffer = new byte[BUFFER_BYTES];
  private int start;
  private int end;

  TabSeparatedCursor(InputStream in) {
    this.in = in;
  }

  @Override
  public long appendRow(Batch batch) throws SQLException {
    int newline = nextLine();
    if (newline < 0) {
      return RowReader.END;
    }
    Bytes text = batch.text();
    int base = text.length();
    int rows = batch.rows();
    int copied = start;
    int escapes = 0;
    for (int index = RowText.nextUnusual(buffer, start, newline);
        index < newline;
        index = RowText.nextUnusual(buffer, index + 1, newline)) {
      if (buffer[index] == '\t') {
        batch.markEnd(text.length() + index - copied);
      } else if (buffer[index] == '\\') {
        int plain =
            switch (buffer[++index]) {
              case '\'' -> '\'';
              case 'b' -> '\b';
              case 'f' -> '\f';
              case '0' -> 0;
              default -> -1;
            };
        if (plain < 0) {
          escapes += buffer[index] == 'N' ? 2 : 1;
        } else {
          text.append(buffer, copied, index - 1);
          text.append(plain);
          copied = index + 1;
        }
      }
    }
    text.append(buffer, copied, newline + 1);
    batch.markEnd(text.length() - 1);
    if (batch.rows() != rows + 1 || batch.start(rows + 1, 0) != text.length()) {
      throw failure();
    }
    start = newline + 1;
    return (long) text.length() - base - batch.columns() - escapes;
  }

  /** The values of all its rows, however many a row has. */
  List<List<@Nullable String>> all() throws SQLException {
    List<List<@Nullable String>> rows = new ArrayList<>();
    for (int newline = nextLine(); newline >= 0; newline = nextLine()) {
      Batch row =
          new Batch(
              1
                  + (int)
                      IntStream.range(start, newline)
                          .filter(index -> buffer[index] == '\t')
                          .count());
      appendRow(row);
      rows.add(row.values(0));
    }
    return rows;
  }

  /** Where the next row ends, or -1 after the last. */
  private int nextLine() throws SQLException {
    try {
      int newline = ByteSearch.find(buffer, start, end, 0, '\n');
      while (newline == end) {
        int searched = end - start;
        if (!fill()) {
          in.close();
          if (searched > 0) {
            throw failure();
          }
          return -1;
        }
        newline = ByteSearch.find(buffer, start + searched, end, 0, '\n');
      }
      // No value has a bare carriage return. An error that comes after the first rows begins with
      // one.
      if (newline > start && buffer[newline - 1] == '\r') {
        throw failure();
      }
      return newline;
    } catch (IOException e) {
      throw HttpSession.lost(e);
    }
  }

  private boolean fill() throws IOException {
    System.arraycopy(buffer, start, buffer, 0, end - start);
    end -= start;
    start = 0;
    if (end == buffer.length) {
      buffer = Arrays.copyOf(buffer, 2 * end);
    }
    int read = in.read(buffer, end, buffer.length - end);
    end += Math.max(0, read);
    return read >= 0;
  }

  private SQLException failure() {
    try (in) {
      for (int reads = 0; reads < 4 && fill(); reads++) {
        /* The message follows. */
      }
    } catch (IOException brokenOff) {
      /* So the server ends an answer that has failed. */
    }
    String rest = new String(buffer, start, end - start, UTF_8);
    int code = rest.lastIndexOf("\nCode: ");
    return code < 0 && !rest.startsWith("Code: ")
        ? HttpSession.lost(new IOException("the answer has broken off"))
        : HttpSession.errorOf(rest.substring(code + 1), HttpURLConnection.HTTP_OK);
  }
}
