package io.penstock.engine.rejects;

import static java.util.Objects.requireNonNull;

import io.penstock.engine.rows.Spool;
import io.penstock.engine.value.Cause;
import io.penstock.engine.value.Refusal;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A slice's dirty rows, up to the first that is one too many. */
public final class RejectSpool implements AutoCloseable {
  private static final Spool.Codec<Reject> CODEC =
      new Spool.Codec<>() {
        @Override
        public void write(Reject reject, DataOutput out) throws IOException {
          writeRefusal(reject.refusal(), out);
          out.writeInt(reject.values().size());
          for (String value : reject.values()) {
            Spool.writeText(out, value);
          }
        }

        @Override
        public Reject read(DataInput in) throws IOException {
          Refusal refusal = readRefusal(in);
          List<@Nullable String> values = new ArrayList<>();
          for (int left = in.readInt(); left > 0; left--) {
            values.add(Spool.readText(in));
          }
          return new Reject(refusal, values);
        }
      };

  private final Spool<Reject> spool = new Spool<>(CODEC);
  private final List<String> columns;
  private final long allowed;
  private @Nullable Refusal last;

  public RejectSpool(List<String> columns, long allowed) {
    this.columns = columns;
    this.allowed = allowed;
  }

  public List<String> columns() {
    return columns;
  }

  /** How many more rows may be dirty. It is negative once there are too many. */
  public long room() {
    return allowed - count();
  }

  private static void writeRefusal(Refusal refusal, DataOutput out) throws IOException {
    for (String text :
        Arrays.asList(
            refusal.column(), refusal.cause().name(), refusal.detail(), refusal.origin())) {
      Spool.writeText(out, text);
    }
  }

  private static Refusal readRefusal(DataInput in) throws IOException {
    return new Refusal(
            Spool.readText(in),
            Cause.valueOf(requireNonNull(Spool.readText(in))),
            requireNonNull(Spool.readText(in)))
        .at(Spool.readText(in));
  }

  public void add(Reject reject) {
    if (room() >= 0) {
      spool.add(reject);
      last = reject.refusal();
    }
  }

  public Optional<Refusal> last() {
    return Optional.ofNullable(last);
  }

  public long count() {
    return spool.count();
  }

  public Iterable<Reject> all() {
    return spool.read(0, spool.count());
  }

  @Override
  public void close() {
    spool.close();
  }
}
