package io.penstock.engine.copy;

import io.penstock.engine.spi.RowWriter;
import io.penstock.engine.value.Refusal;
import io.penstock.engine.value.RowMapper;
import io.penstock.job.Counts;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * What became of a batch.
 *
 * @param counts of the rows that were written or skipped
 * @param rejected the others, by their index in the batch as it was read
 */
public record Loaded(Counts counts, SortedMap<Integer, Refusal> rejected) {
  /** The mapper is left empty. */
  public static Loaded of(
      RowMapper mapper, RowMapper.Converted converted, RowWriter.Written written) {
    SortedMap<Integer, Refusal> rejected = new TreeMap<>(converted.rejected());
    written.rejected().forEach((row, refusal) -> rejected.put(mapper.origin(row), refusal));
    written.rejected().keySet().forEach(mapper::uncount);
    written.skipped().stream().forEach(mapper::uncount);
    int skipped = written.skipped().cardinality();
    Counts counts =
        Counts.ofRows(
                (long) converted.rows().rows() - written.rejected().size() - skipped, 0, skipped)
            .plus(mapper.conversions())
            .plus(Counts.ofEffects(written.unchanged(), 0, 0));
    mapper.clear();
    return new Loaded(counts, rejected);
  }
}
