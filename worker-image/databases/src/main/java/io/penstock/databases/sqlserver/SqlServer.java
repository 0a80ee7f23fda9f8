package io.penstock.databases.sqlserver;

import static java.util.stream.Collectors.toMap;

import io.penstock.databases.dialect.ColumnInfo;
import io.penstock.databases.dialect.Dialect;
import io.penstock.databases.dialect.Syntax;
import io.penstock.databases.dialect.TableName;
import io.penstock.databases.jdbc.JdbcBulk;
import io.penstock.databases.jdbc.JdbcCatalog;
import io.penstock.databases.jdbc.JdbcErrors;
import io.penstock.databases.jdbc.JdbcSchema;
import io.penstock.databases.jdbc.JdbcTypes;
import io.penstock.databases.jdbc.JdbcValues;
import io.penstock.databases.jdbc.OneSessionSnapshots;
import io.penstock.databases.jdbc.Vendor;
import io.penstock.databases.session.Errors;
import io.penstock.databases.session.Role;
import io.penstock.databases.session.Session;
import io.penstock.databases.session.SqlSupplier;
import io.penstock.engine.Failure;
import io.penstock.engine.value.Cause;
import io.penstock.engine.value.ValueType;
import io.penstock.job.Reason;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The dialect of SQL Server. */
public final class SqlServer {
  private static final Vendor VENDOR =
      new Vendor(
          Map.of(
              "BOOLEAN",
              "bit",
              "VARCHAR(%d)",
              "nvarchar(%d)",
              "CLOB",
              "nvarchar(max)",
              "BLOB",
              "varbinary(max)",
              "TIMESTAMP(%d)",
              "datetime2(%d)",
              "TIMESTAMP(%d) WITH TIME ZONE",
              "datetimeoffset(%d)",
              "CHAR(36)",
              "uniqueidentifier"),
          7,
          38,
          128,
          Set.of(Vendor.Trait.COUNTS_UTF_16),
          Map.of(
              2601,
              Cause.DuplicateKey,
              2627,
              Cause.DuplicateKey,
              515,
              Cause.NullNotAllowed,
              547,
              Cause.CheckConstraint,
              2628,
              Cause.TooLong,
              8152,
              Cause.TooLong,
              220,
              Cause.OutOfRange,
              242,
              Cause.OutOfRange,
              8115,
              Cause.OutOfRange),
          Map.of(
              207,
              Errors.Kind.MISSING,
              208,
              Errors.Kind.MISSING,
              229,
              Errors.Kind.PERMISSION,
              230,
              Errors.Kind.PERMISSION,
              262,
              Errors.Kind.PERMISSION,
              1205,
              Errors.Kind.CONFLICT,
              3906,
              Errors.Kind.READ_ONLY,
              4060,
              Errors.Kind.LOGIN,
              9002,
              Errors.Kind.UNAVAILABLE,
              18456,
              Errors.Kind.LOGIN));

  private SqlServer() {}

  public static Dialect dialect() {
    Syntax syntax = new SqlServerSyntax(VENDOR);
    JdbcTypes types = new ColumnTypes();
    return new Dialect(
        new SqlServerSessions(),
        new JdbcErrors(VENDOR),
        syntax,
        new SystemCatalog(syntax, types),
        new Tables(syntax, types),
        new IdentityInserts(syntax),
        null,
        new SnapshotIsolation(),
        null);
  }

  private static final class ColumnTypes extends JdbcTypes {
    ColumnTypes() {
      super(VENDOR);
    }

    /** The driver's scale is exact, also where it is 0. */
    @Override
    public ValueType typeOf(Described column, Role role) {
      return switch (column.name()) {
        case "uniqueidentifier" -> new ValueType.Uuid();
        case "time" -> new ValueType.Time(column.scale(), false, false);
        case "smalldatetime", "datetime", "datetime2", "datetimeoffset" ->
            new ValueType.Timestamp(
                column.scale(), column.name().endsWith("offset"), calendarOf(role));
        default -> super.typeOf(column, role);
      };
    }
  }

  private static final class SystemCatalog extends JdbcCatalog {
    SystemCatalog(Syntax syntax, JdbcTypes types) {
      super(syntax, types);
    }

    /** A plain count ends at two billion. */
    @Override
    protected String countAll() {
      return "count_big(*)";
    }

    /** A rowversion goes by the name timestamp. */
    @Override
    protected Map<String, ColumnInfo.Fill> untoldFills(Session session, TableName table)
        throws SQLException {
      return declaredTypes(session, table, List.of()).entrySet().stream()
          .filter(column -> column.getValue().startsWith("timestamp"))
          .collect(toMap(Map.Entry::getKey, column -> ColumnInfo.Fill.GENERATED));
    }
  }

  private static final class Tables extends JdbcSchema {
    Tables(Syntax syntax, JdbcTypes types) {
      super(syntax, types);
    }

    /** An identity follows the values that are inserted. */
    @Override
    public void advanceSequence(Session session, TableName table, ColumnInfo column) {}

    @Override
    public String analyze(TableName table) {
      return "UPDATE STATISTICS " + syntax.quote(table);
    }
  }

  private static final class IdentityInserts extends JdbcBulk {
    IdentityInserts(Syntax syntax) {
      super(syntax, new JdbcValues(VENDOR));
    }

    /** A session may have the setting on for only one table at a time. */
    @Override
    protected long inserting(
        Session session, String table, boolean numbered, SqlSupplier<Long> insert)
        throws SQLException {
      if (!numbered) {
        return insert.get();
      }
      session.execute("SET IDENTITY_INSERT " + table + " ON");
      try {
        return insert.get();
      } finally {
        session.execute("SET IDENTITY_INSERT " + table + " OFF");
      }
    }
  }

  private static final class SnapshotIsolation extends OneSessionSnapshots {
    /** The snapshot is that of the transaction's first read of a table. */
    @Override
    protected void begin(Session session, Scope scope) throws SQLException {
      if (!session.isTrue(
          "SELECT 1 FROM sys.databases WHERE name = DB_NAME() AND snapshot_isolation_state = 1")) {
        throw Failure.permanent(
            Reason.SourceNotReady,
            session.server()
                + " allows no snapshots; run ALTER DATABASE CURRENT SET ALLOW_SNAPSHOT_ISOLATION ON"
                + " there, or set source.consistency to PerSlice");
      }
      session.execute("SET TRANSACTION ISOLATION LEVEL SNAPSHOT; BEGIN TRANSACTION");
      for (String table : scope.tables().stream().limit(1).toList()) {
        session.execute("SELECT TOP 1 1 FROM " + table);
      }
    }

    @Override
    public String rewind() {
      return "SELECT 1";
    }
  }
}
