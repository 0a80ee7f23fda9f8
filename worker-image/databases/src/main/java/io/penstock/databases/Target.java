package io.penstock.databases;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Where and how rows are written.
 *
 * @param stateId names the job's memories, if it has any
 */
public record Target(
    @Nullable String ledgerSchema,
    @Nullable String schema,
    Mode mode,
    Keys keys,
    List<String> columnOrder,
    @Nullable String overwriteWhere,
    Set<Option> options,
    List<String> preSql,
    List<String> postSql,
    Duration sqlTimeout,
    @Nullable String stateId) {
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

  public enum Option {
    ALLOW_EMPTY,
    CREATE_TABLE,
    IGNORE_NEW_COLUMNS,
    MANY_TABLES,
    /** Triggers may change copied values. */
    TRUST_TRIGGERS,
    SKIP_TRIGGERS
  }

  /** The conflict keys that the job names; none for the primary key. */
  public record Keys(List<String> usual, Map<String, List<String>> byTable) {
    public List<String> of(String table) {
      return byTable.getOrDefault(
          table,
          byTable.entrySet().stream()
              .filter(entry -> entry.getKey().equalsIgnoreCase(table))
              .map(Map.Entry::getValue)
              .findFirst()
              .orElse(usual));
    }
  }

  public boolean has(Option option) {
    return options.contains(option);
  }
}
