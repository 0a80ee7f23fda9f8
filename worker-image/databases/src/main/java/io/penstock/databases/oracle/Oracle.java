package io.penstock.databases.oracle;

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
import io.penstock.engine.rows.RowText;
import io.penstock.engine.value.Cause;
import io.penstock.engine.value.ValueType;
import java.sql.PreparedStatement;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** The dialect of Oracle 12.2 and later. */
public final class Oracle {
  private static final Vendor VENDOR =
      new Vendor(
          Map.of(
              "BOOLEAN",
              "NUMBER(1)",
              "BIGINT",
              "NUMBER(19)",
              "INTEGER",
              "NUMBER(10)",
              "SMALLINT",
              "NUMBER(5)",
              "REAL",
              "BINARY_FLOAT",
              "DOUBLE PRECISION",
              "BINARY_DOUBLE",
              "VARCHAR(%d)",
              "VARCHAR2(%d CHAR)",
              "VARBINARY(%d)",
              "RAW(%d)",
              "TIME(%d)",
              "VARCHAR2(18 CHAR)",
              "TIMESTAMP(%d) WITH TIME ZONE",
              "TIMESTAMP(%d) WITH TIME ZONE"),
          9,
          38,
          128,
          Set.of(),
          Map.of(
              1,
              Cause.DuplicateKey,
              1400,
              Cause.NullNotAllowed,
              1407,
              Cause.NullNotAllowed,
              1438,
              Cause.OutOfRange,
              1461,
              Cause.TooLong,
              2290,
              Cause.CheckConstraint,
              2291,
              Cause.ForeignKey,
              2292,
              Cause.ForeignKey,
              12899,
              Cause.TooLong,
              14400,
              Cause.CheckConstraint),
          Map.of(
              54,
              Errors.Kind.CONFLICT,
              60,
              Errors.Kind.CONFLICT,
              904,
              Errors.Kind.MISSING,
              942,
              Errors.Kind.MISSING,
              1017,
              Errors.Kind.LOGIN,
              1031,
              Errors.Kind.PERMISSION,
              1555,
              Errors.Kind.UNAVAILABLE,
              1653,
              Errors.Kind.UNAVAILABLE,
              16000,
              Errors.Kind.READ_ONLY,
              28000,
              Errors.Kind.LOGIN));

  private Oracle() {}

  public static Dialect dialect() {
    Syntax syntax = new OracleSyntax(VENDOR);
    JdbcTypes types = new ColumnTypes();
    return new Dialect(
        new OracleSessions(),
        new JdbcErrors(VENDOR),
        syntax,
        new Dictionary(syntax, types),
        new Identities(syntax, types),
        new JdbcBulk(syntax, new NoEmptyValues()),
        null,
        new ReadOnlyTransaction(),
        null);
  }

  private static final class ColumnTypes extends JdbcTypes {
    ColumnTypes() {
      super(VENDOR);
    }

    /** A DATE has a time of day. The other names have codes of the driver's own. */
    @Override
    public ValueType typeOf(Described column, Role role) {
      return switch (column.name()) {
        case "DATE" -> new ValueType.Timestamp(0, false, calendarOf(role));
        case "TIMESTAMP", "TIMESTAMP WITH TIME ZONE", "TIMESTAMP WITH LOCAL TIME ZONE" ->
            new ValueType.Timestamp(
                column.scale(), column.name().endsWith("ZONE"), calendarOf(role));
        case "BINARY_FLOAT", "BINARY_DOUBLE" ->
            new ValueType.Floating(column.name().endsWith("FLOAT"), -1, true);
        default -> super.typeOf(column, role);
      };
    }

    @Override
    public String nameFor(ValueType type, boolean inAKey) {
      return type instanceof ValueType.Decimal decimal && decimal.precision() == 0
          ? "NUMBER"
          : super.nameFor(type, inAKey);
    }
  }

  private static final class Dictionary extends JdbcCatalog {
    Dictionary(Syntax syntax, JdbcTypes types) {
      super(syntax, types);
    }

    @Override
    protected Map<String, ColumnInfo.Fill> untoldFills(Session session, TableName table)
        throws SQLException {
      Map<String, ColumnInfo.Fill> fills = new HashMap<>();
      session.forEach(
          "SELECT column_name, identity_column FROM all_tab_cols WHERE owner = ? AND table_name = ?"
              + " AND 'YES' IN (identity_column, virtual_column)",
          row ->
              fills.put(
                  row.getString(1),
                  row.getString(2).equals("YES")
                      ? ColumnInfo.Fill.NUMBERED
                      : ColumnInfo.Fill.GENERATED),
          table.schema(),
          table.name());
      return fills;
    }
  }

  private static final class NoEmptyValues extends JdbcValues {
    NoEmptyValues() {
      super(VENDOR);
    }

    @Override
    protected void bind(
        PreparedStatement statement, int index, ValueType type, byte[] data, int from, int to)
        throws SQLException {
      if (to - from == (type instanceof ValueType.Binary ? RowText.BINARY_PREFIX : 0)) {
        throw new SQLDataException(
            "Oracle would store the empty value as NULL; to accept that, make it NULL with an"
                + " expression in spec.columns",
            "22000");
      }
      super.bind(statement, index, type, data, from, to);
    }
  }

  private static final class Identities extends JdbcSchema {
    Identities(Syntax syntax, JdbcTypes types) {
      super(syntax, types);
    }

    /** MODIFY says anew when the server numbers a row. */
    @Override
    public void advanceSequence(Session session, TableName table, ColumnInfo column)
        throws SQLException {
      for (String onNull :
          session.strings(
              "SELECT default_on_null FROM all_tab_columns WHERE owner = ? AND table_name = ? AND"
                  + " column_name = ? AND identity_column = 'YES'",
              table.schema(),
              table.name(),
              column.name())) {
        session.execute(
            "ALTER TABLE "
                + syntax.quote(table)
                + " MODIFY ("
                + syntax.quote(column.name())
                + " GENERATED BY DEFAULT"
                + (onNull.equals("YES") ? " ON NULL" : "")
                + " AS IDENTITY (START WITH LIMIT VALUE))");
      }
    }
  }

  private static final class ReadOnlyTransaction extends OneSessionSnapshots {
    @Override
    protected void begin(Session session, Scope scope) throws SQLException {
      session.begin();
      session.execute("SET TRANSACTION READ ONLY");
    }

    @Override
    public String rewind() {
      return "SELECT 1 FROM dual";
    }
  }
}
