package io.penstock.operator.admission;

import static java.util.Objects.requireNonNullElse;

import io.penstock.api.ConnectionQuotaSpec;

/** Reads and writes are counted apart, also on one server. */
public enum Direction {
  READ("read", "maxReadConnections"),
  WRITE("write", "maxWriteConnections");

  private final String word;
  private final String field;

  Direction(String word, String field) {
    this.word = word;
    this.field = field;
  }

  public String word() {
    return word;
  }

  public int limitIn(ConnectionQuotaSpec quota) {
    return this == READ
        ? requireNonNullElse(quota.maxReadConnections(), ConnectionQuotaSpec.DEFAULT_READS)
        : requireNonNullElse(quota.maxWriteConnections(), ConnectionQuotaSpec.DEFAULT_WRITES);
  }

  String field() {
    return field;
  }
}
