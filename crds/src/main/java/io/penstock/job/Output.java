package io.penstock.job;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a job writes. */
public sealed interface Output {
  Location location();

  Mode mode();

  /** The columns that take the source's by position; none if they pair by name. */
  List<String> columnOrder();

  Set<Option> options();

  default UserSql sql() {
    return UserSql.NONE;
  }

  default boolean has(Option option) {
    return options().contains(option);
  }

  enum Option {
    ALLOW_EMPTY,
    CREATE_TABLE,
    ADD_NEW_COLUMNS,
    IGNORE_NEW_COLUMNS,
    /** Triggers may change copied values. */
    TRUST_TRIGGERS,
    SKIP_TRIGGERS,
    /** Tables may refer to each other in a cycle. */
    DEFER_FOREIGN_KEYS,
    DEFER_INDEXES,
    /** Rows are also updated and deleted, whatever the mode. */
    APPLY_CHANGES
  }

  /**
   * With no table, each of the source's keeps its name. That begins with one of the {@code
   * schemas}, if there are any.
   */
  record Tables(
      Location.Database location,
      @Nullable String schema,
      List<String> schemas,
      @Nullable String table,
      Mode mode,
      Keys keys,
      List<String> columnOrder,
      @Nullable String overwriteWhere,
      Set<Option> options,
      Creation creation,
      UserSql sql)
      implements Output {
    public boolean takesManyTables() {
      return table == null;
    }
  }

  /** A folder. */
  record Files(
      Location.Storage location,
      String path,
      Layout layout,
      FileFormat format,
      Compression compression,
      Mode mode,
      List<String> columnOrder,
      Set<Option> options)
      implements Output {}

  /**
   * How rows are dealt to files, whose names begin with a prefix. With a {@code fileName} there is
   * only that one.
   */
  record Layout(
      String prefix, @Nullable String fileName, List<String> partitionBy, long fileBytes) {}

  /** The conflict keys that the job names; none for the primary key. */
  record Keys(List<String> usual, Map<String, List<String>> byTable) {
    public List<String> of(String table) {
      return entryFor(table, byTable).orElse(usual);
    }
  }

  /**
   * How new tables and columns are made.
   *
   * @param types by the source's types, in lower case
   * @param columnTypes by table and column
   */
  record Creation(
      boolean lowerCase, Map<String, String> types, Map<String, Map<String, String>> columnTypes) {
    public static final Creation PLAIN = new Creation(false, Map.of(), Map.of());

    /** The type that the job names for a column of a source type. */
    public Optional<String> typeOf(String table, String column, String sourceType) {
      String type = sourceType.toLowerCase(Locale.ROOT);
      return entryFor(table, columnTypes)
          .flatMap(columns -> entryFor(column, columns))
          .or(
              () ->
                  Optional.ofNullable(
                      types.getOrDefault(type, types.get(type.replaceFirst("\\(.*\\)", "")))));
    }
  }

  /** A user may write a name in any letter case, and without its schema. */
  private static <T> Optional<T> entryFor(String name, Map<String, T> entries) {
    return Optional.ofNullable(entries.get(name))
        .or(
            () ->
                Stream.of(name, name.substring(name.indexOf('.') + 1))
                    .flatMap(
                        each ->
                            entries.entrySet().stream()
                                .filter(entry -> entry.getKey().equalsIgnoreCase(each)))
                    .findFirst()
                    .map(Map.Entry::getValue));
  }

  /** The user's statements before and after the copy, and the time that each may take. */
  record UserSql(List<Statement> before, List<Statement> after, Duration timeout) {
    public static final UserSql NONE = new UserSql(List.of(), List.of(), Duration.ZERO);
  }
}
