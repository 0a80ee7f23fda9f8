package io.penstock.engine.copy;

import io.penstock.engine.rejects.Reject;
import io.penstock.engine.rejects.RejectSpool;
import io.penstock.engine.rows.Batch;
import io.penstock.engine.rows.Bytes;
import io.penstock.engine.spi.LateRejects;
import io.penstock.engine.value.Column;
import io.penstock.engine.value.ColumnPair;
import io.penstock.engine.value.Refusal;
import io.penstock.engine.value.RowMapper;
import io.penstock.engine.value.ValueType;
import io.penstock.job.Spelling;
import io.penstock.job.ValueRules;
import java.util.List;
import java.util.Map;

/** Turns written rows back into their source's values, which is how rejects are saved. */
record RowsAsRead(List<ColumnPair> columns, ValueRules rules, RejectSpool rejects)
    implements LateRejects {
  @Override
  public void add(Batch rows, Refusal refusal) {
    RowMapper back =
        new RowMapper(
            columns.stream().map(RowsAsRead::reversed).toList(),
            new ValueRules(
                false, false, false, rules.destinationZone(), rules.sourceZone(), Spelling.PLAIN),
            new Bytes());
    RowMapper.Converted converted = back.convert(rows, Map.of());
    for (int row = 0; row < converted.rows().rows(); row++) {
      rejects.add(new Reject(refusal, converted.rows().exactValues(row)));
    }
    converted
        .rejected()
        .keySet()
        .forEach(row -> rejects.add(new Reject(refusal, rows.exactValues(row))));
  }

  @Override
  public boolean areTooMany() {
    return rejects.room() < 0;
  }

  /** A file's field takes the destination's spelling too. */
  private static ColumnPair reversed(ColumnPair pair) {
    Column source = pair.source();
    ColumnPair back =
        new ColumnPair(
            pair.target(), new Column(source.name(), source.type(), source.declaredType(), true));
    return source.type() instanceof ValueType.Spelled || !back.canCross()
        ? new ColumnPair(pair.target(), pair.target())
        : back;
  }
}
