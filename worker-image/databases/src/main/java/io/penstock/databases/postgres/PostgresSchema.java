package io.penstock.databases.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.penstock.databases.jdbc.ColumnInfo;
import io.penstock.databases.jdbc.NewTable;
import io.penstock.databases.jdbc.Schema;
import io.penstock.databases.jdbc.Session;
import io.penstock.databases.jdbc.Syntax;
import io.penstock.databases.jdbc.TableInfo;
import io.penstock.databases.jdbc.TableName;
import io.penstock.engine.plan.Blueprint;
import java.sql.SQLException;
import java.util.List;
import java.util.UUID;

/** Shadow tables, temporary tables and sequences. */
final class PostgresSchema implements Schema {
  private final Syntax syntax;

  PostgresSchema(Syntax syntax) {
    this.syntax = syntax;
  }

  @Override
  public Blueprint design(Session session, NewTable table) throws SQLException {
    return new PostgresDesign(session, syntax, table).blueprint();
  }

  @Override
  public void createLike(Session session, TableName shadow, TableInfo table) throws SQLException {
    String model = syntax.quote(table.name());
    session.execute(
        "CREATE TABLE "
            + syntax.quote(shadow)
            + " (LIKE "
            + model
            + " INCLUDING ALL EXCLUDING COMMENTS EXCLUDING STATISTICS)");
    for (String reference :
        session.strings(
            "SELECT pg_get_constraintdef(oid) FROM pg_constraint WHERE contype = 'f' AND conrelid ="
                + " ?::regclass AND confrelid <> conrelid AND conparentid = 0",
            model)) {
      session.execute("ALTER TABLE " + syntax.quote(shadow) + " ADD " + reference);
    }
  }

  /** The table is kept and emptied, since making one for every batch would bloat the catalog. */
  @Override
  public String emptyStage(Session session, TableName table, String rowNumber, List<String> columns)
      throws SQLException {
    String select =
        "SELECT 0 AS "
            + rowNumber
            + ", "
            + syntax.quoteAll(columns)
            + " FROM "
            + syntax.quote(table);
    String stage =
        "pg_temp." + syntax.quote("penstock_" + UUID.nameUUIDFromBytes(select.getBytes(UTF_8)));
    session.execute(
        "CREATE TABLE IF NOT EXISTS "
            + stage
            + " AS "
            + select
            + " WITH NO DATA; TRUNCATE "
            + stage);
    return stage;
  }

  @Override
  public void advanceSequence(Session session, TableName table, ColumnInfo column)
      throws SQLException {
    String sequence = requireNonNull(column.sequence());
    session.execute(
        """
        SELECT setval(s.seqrelid, least(greatest(loaded.edge, s.seqmin), s.seqmax)::bigint)
        FROM pg_sequence s, %1$s now,
          LATERAL (SELECT CASE WHEN s.seqincrement > 0 THEN max(%2$s) ELSE min(%2$s) END::numeric AS edge FROM %3$s) loaded
        WHERE s.seqrelid = %4$s::regclass AND (loaded.edge - now.last_value) * sign(s.seqincrement) >= 0
        """
            .formatted(
                sequence,
                syntax.quote(column.name()),
                syntax.quote(table),
                syntax.textLiteral(sequence)));
  }
}
