package io.penstock.engine.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.penstock.engine.Failure;
import io.penstock.engine.Reason;
import io.penstock.engine.connector.Reject;
import io.penstock.engine.connector.Rejects;
import io.penstock.engine.rows.Batch;
import io.penstock.engine.value.Cause;
import io.penstock.engine.value.Refusal;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A slice's dirty rows, kept in a private temporary file so that any number of them fits. */
final class RejectSpool implements Rejects, AutoCloseable {
  private final int columns;
  private @Nullable SeekableByteChannel file;
  private @Nullable DataOutputStream out;
  private @Nullable Refusal last;
  private long count;

  RejectSpool(int columns) {
    this.columns = columns;
  }

  void add(Refusal refusal, Batch batch, int row) {
    try {
      if (out == null) {
        file =
            Files.newByteChannel(
                Files.createTempFile("penstock-rejects", null),
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
        out = new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(file)));
      }
      write(out, refusal.column());
      write(out, refusal.cause().name());
      write(out, refusal.detail());
      for (int index = 0; index < columns; index++) {
        write(out, batch.value(row, index));
      }
    } catch (IOException e) {
      throw unusable(e);
    }
    last = refusal;
    count++;
  }

  Optional<Refusal> last() {
    return Optional.ofNullable(last);
  }

  @Override
  public long count() {
    return count;
  }

  @Override
  public Iterable<Reject> all() {
    if (out == null || file == null) {
      return List.of();
    }
    try {
      out.flush();
      DataInputStream in =
          new DataInputStream(new BufferedInputStream(Channels.newInputStream(file.position(0))));
      return () -> Stream.generate(() -> next(in)).limit(count).iterator();
    } catch (IOException e) {
      throw unusable(e);
    }
  }

  private Reject next(DataInputStream in) {
    try {
      Refusal refusal =
          new Refusal(read(in), Cause.valueOf(requireNonNull(read(in))), requireNonNull(read(in)));
      List<@Nullable String> values = new ArrayList<>(columns);
      for (int index = 0; index < columns; index++) {
        values.add(read(in));
      }
      return new Reject(refusal, values);
    } catch (IOException e) {
      throw unusable(e);
    }
  }

  @Override
  public void close() {
    try {
      if (file != null) {
        file.close();
      }
    } catch (IOException e) {
      throw unusable(e);
    }
  }

  private static void write(DataOutputStream out, @Nullable String text) throws IOException {
    byte[] encoded = text == null ? new byte[0] : text.getBytes(UTF_8);
    out.writeInt(text == null ? -1 : encoded.length);
    out.write(encoded);
  }

  private static @Nullable String read(DataInputStream in) throws IOException {
    int length = in.readInt();
    return length < 0 ? null : new String(in.readNBytes(length), UTF_8);
  }

  private static Failure unusable(IOException e) {
    return new Failure(
        Reason.InternalError,
        Failure.Kind.TRANSIENT,
        "dirty rows cannot be kept in the temporary folder; make room there: " + e);
  }
}
