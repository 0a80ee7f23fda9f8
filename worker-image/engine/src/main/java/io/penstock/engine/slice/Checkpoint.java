package io.penstock.engine.slice;

import io.penstock.engine.Json;
import io.penstock.job.Digests;
import java.util.List;

/**
 * What a job keeps from run to run: a table's incremental mark, or the version of a file that it
 * has loaded.
 *
 * @param subject the table or file
 * @param column empty unless it is a mark
 */
public record Checkpoint(String id, String subject, String column, String value) {
  public static String id(String datastore, String subject, String column, String target) {
    return Digests.of(Json.write(List.of(datastore, subject, column, target)));
  }

  public boolean isMark() {
    return !column.isEmpty() && !value.isEmpty();
  }
}
