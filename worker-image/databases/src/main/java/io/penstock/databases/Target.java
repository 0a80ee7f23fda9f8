package io.penstock.databases;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where and how rows are written. */
public record Target(
    @Nullable String ledgerSchema,
    @Nullable String schema,
    String table,
    Mode mode,
    List<String> keys,
    @Nullable String overwriteWhere,
    boolean allowEmpty,
    List<String> preSql,
    List<String> postSql,
    Duration sqlTimeout) {

  public enum Mode {
    Insert,
    Ignore,
    Upsert,
    Replace,
    Overwrite;

    public boolean usesConflictKey() {
      return this == Ignore || updates();
    }

    public boolean updates() {
      return this == Upsert || this == Replace;
    }
  }
}
