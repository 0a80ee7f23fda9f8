package io.penstock.engine.rows;

import java.util.zip.CRC32C;

/**
 * A digest of some rows that does not depend on their order. Its lowest bit says whether they were
 * binary, and it is never 0.
 */
public final class RowsDigest {
  private final CRC32C crc = new CRC32C();
  private final boolean binary;
  private long sum;

  public RowsDigest(boolean binary) {
    this.binary = binary;
  }

  public static boolean isOfBinaryRows(long digest) {
    return (digest & 1) == 1;
  }

  public void add(Batch batch) {
    byte[] text = batch.text().array();
    for (int row = 0; row < batch.rows(); row++) {
      int start = batch.start(row, 0);
      crc.reset();
      crc.update(text, start, batch.start(row + 1, 0) - start);
      // A CRC is linear, so two rows that exchange a value could otherwise cancel out.
      long mixed = (crc.getValue() + 1) * 0x9E3779B97F4A7C15L;
      sum += (mixed ^ mixed >>> 29) * 0xBF58476D1CE4E5B9L;
    }
  }

  public long value() {
    return sum << 2 | 2 | (binary ? 1 : 0);
  }
}
