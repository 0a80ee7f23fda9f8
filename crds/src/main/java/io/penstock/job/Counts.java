package io.penstock.job;

/**
 * Rows, bytes, and the values that each lossy conversion changed. Rows read are written + dirty +
 * skipped.
 *
 * @param unchanged those of the written that cost no write
 * @param deferred those of the written that wait in a staging table for their keys to be checked
 */
public record Counts(
    long written,
    long dirty,
    long skipped,
    long bytes,
    long zeroDates,
    long nulCharacters,
    long excessPrecision,
    long unchanged,
    long deferred,
    long deleted) {
  public static final Counts ZERO = ofRows(0, 0, 0);

  public static Counts ofRows(long written, long dirty, long skipped) {
    return new Counts(written, dirty, skipped, 0, 0, 0, 0, 0, 0, 0);
  }

  public static Counts ofBytes(long bytes) {
    return new Counts(0, 0, 0, bytes, 0, 0, 0, 0, 0, 0);
  }

  public static Counts ofEffects(long unchanged, long deferred, long deleted) {
    return new Counts(0, 0, 0, 0, 0, 0, 0, unchanged, deferred, deleted);
  }

  public long read() {
    return written + dirty + skipped;
  }

  public boolean allDirty() {
    return dirty > 0 && dirty == read();
  }

  /** The same with only what {@link #ofEffects} takes. */
  public Counts effects() {
    return ofEffects(unchanged, deferred, deleted);
  }

  public Counts plus(Counts other) {
    return plus(other, 1);
  }

  public Counts minus(Counts other) {
    return plus(other, -1);
  }

  private Counts plus(Counts other, int sign) {
    return new Counts(
        written + sign * other.written,
        dirty + sign * other.dirty,
        skipped + sign * other.skipped,
        bytes + sign * other.bytes,
        zeroDates + sign * other.zeroDates,
        nulCharacters + sign * other.nulCharacters,
        excessPrecision + sign * other.excessPrecision,
        unchanged + sign * other.unchanged,
        deferred + sign * other.deferred,
        deleted + sign * other.deleted);
  }
}
