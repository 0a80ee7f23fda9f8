package io.penstock.hbase;

import io.penstock.engine.rows.Batch;
import io.penstock.engine.value.Cause;
import io.penstock.engine.value.Refusal;
import java.util.List;
import java.util.function.BiFunction;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Row;
import org.jspecify.annotations.Nullable;

/** What a kind of job does with rows. */
interface WriteRules {
  Refusal DUPLICATE =
      Refusal.inOwnWords(
          Field.ROW_KEY,
          Cause.DuplicateKey,
          "the table has a row with this key, which mode Upsert would replace");

  Refusal INVISIBLE =
      Refusal.inOwnWords(
          null,
          Cause.InvalidValue,
          "a cell stays invisible, under a later delete or newer versions, or past its family's"
              + " TTL");

  /** With neither, the row is there already. */
  record Step(@Nullable Row write, @Nullable Refusal refusal) {}

  byte[] keyOf(Batch batch, int row);

  /** A row's cells. They get their timestamps later, unless they bring them. */
  List<Cell> cellsOf(Batch batch, int row, byte[] key);

  /** The read that shows those cells. */
  Get get(byte[] key);

  boolean looksFirst();

  /** Decides for some rows with distinct keys, given what is stored. */
  BiFunction<List<Cell>, Result, Step> nextRound();

  /** Whether this slice has written a stored row. The client may send a write twice. */
  default boolean isOwn(Result stored) {
    return false;
  }

  boolean areVisible(List<Cell> cells, Result stored);
}
