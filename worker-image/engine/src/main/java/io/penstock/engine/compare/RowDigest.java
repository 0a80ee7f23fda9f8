package io.penstock.engine.compare;

import io.penstock.engine.rows.Spool;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.nio.ByteBuffer;

/**
 * A row, as far as a comparison needs it.
 *
 * @param place where it was read, as {@link Matching.Pile#placeOf} numbers that
 * @param shownKey its key for people
 */
public record RowDigest(boolean ofSource, long key, long values, int place, String shownKey) {
  static final Spool.Codec<RowDigest> CODEC =
      new Spool.Codec<>() {
        @Override
        public void write(RowDigest row, DataOutput out) throws IOException {
          out.write(
              ByteBuffer.allocate(21)
                  .put((byte) (row.ofSource ? 1 : 0))
                  .putLong(row.key)
                  .putLong(row.values)
                  .putInt(row.place)
                  .array());
          out.writeUTF(row.shownKey);
        }

        @Override
        public RowDigest read(DataInput in) throws IOException {
          return new RowDigest(
              in.readBoolean(), in.readLong(), in.readLong(), in.readInt(), in.readUTF());
        }
      };
}
