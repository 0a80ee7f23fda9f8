package io.penstock.databases.clickhouse;

import io.penstock.databases.dialect.Syntax;
import io.penstock.databases.dialect.TableInfo;
import io.penstock.databases.dialect.TableName;
import io.penstock.databases.session.Session;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * How a table keeps its rows.
 *
 * @param parameters for a ReplacingMergeTree, its columns for the version and the deleted flag
 * @param sortingKey the names of its columns, and pieces of any expressions
 * @param views the materialized views that read it
 */
record Engine(
    String name,
    List<String> parameters,
    List<String> sortingKey,
    boolean partitionsFollowTheKey,
    boolean hasOwnData,
    long bytes,
    List<String> views) {
  static final String PLAIN = "MergeTree";
  static final String REPLACING = "ReplacingMergeTree";

  private static final Pattern PART = Pattern.compile("`((?:[^`\\\\]|\\\\.)*+)`|[^, ]+");

  static Optional<Engine> of(Session session, Syntax syntax, TableName table) throws SQLException {
    return session
        .list(
            """
            SELECT engine, extract(engine_full, '^ReplacingMergeTree\\\\(([^)]*)\\\\)'), sorting_key,
              (SELECT count() = 0 FROM system.columns WHERE database = %1$s AND table = %2$s AND is_in_partition_key AND NOT is_in_sorting_key),
              has_own_data, coalesce(total_bytes_uncompressed, 0), arrayStringConcat(dependencies_table, ', ')
            FROM system.tables WHERE database = %1$s AND name = %2$s
            """
                .formatted(syntax.textLiteral(table.schema()), syntax.textLiteral(table.name())),
            row ->
                new Engine(
                    row.getString(1),
                    parts(row.getString(2)),
                    parts(row.getString(3).replaceFirst("^\\((.*)\\)$", "$1")),
                    row.getBoolean(4),
                    row.getBoolean(5),
                    row.getLong(6),
                    parts(row.getString(7))))
        .stream()
        .findFirst();
  }

  boolean replacesRows() {
    return name.endsWith(REPLACING);
  }

  TableInfo.Storage storage() {
    return name.matches(".*(Replacing|Collapsing|Summing|Aggregating|Coalescing)MergeTree")
        ? TableInfo.Storage.MERGING
        : hasOwnData ? TableInfo.Storage.WITHOUT_TRANSACTIONS : TableInfo.Storage.VIRTUAL;
  }

  private static List<String> parts(String list) {
    return PART.matcher(list)
        .results()
        .map(
            part ->
                part.group(1) == null ? part.group() : part.group(1).replaceAll("\\\\(.)", "$1"))
        .toList();
  }
}
