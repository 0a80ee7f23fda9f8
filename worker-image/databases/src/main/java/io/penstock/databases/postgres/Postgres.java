package io.penstock.databases.postgres;

import io.penstock.databases.dialect.Catalog;
import io.penstock.databases.dialect.Dialect;
import io.penstock.databases.dialect.JoinSyntax;

/** The PostgreSQL dialect. */
public final class Postgres {
  private Postgres() {}

  public static Dialect dialect() {
    JoinSyntax syntax = new PostgresSyntax();
    Catalog catalog = new PostgresCatalog(syntax);
    PostgresSchema schema = new PostgresSchema(syntax, catalog);
    PostgresBulk bulk = new PostgresBulk(syntax, catalog);
    return new Dialect(
        new PostgresSessions(),
        new PostgresErrors(),
        syntax,
        catalog,
        schema,
        bulk,
        new Dialect.Joins(syntax, schema, bulk),
        new PostgresSnapshots(),
        new PostgresLog(syntax));
  }
}
