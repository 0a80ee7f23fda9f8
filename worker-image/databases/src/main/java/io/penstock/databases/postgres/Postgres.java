package io.penstock.databases.postgres;

import io.penstock.databases.jdbc.Dialect;
import io.penstock.databases.jdbc.Syntax;

/** The PostgreSQL dialect. */
public final class Postgres {
  private Postgres() {}

  public static Dialect dialect() {
    Syntax syntax = new PostgresSyntax();
    return new Dialect(
        new PostgresSessions(),
        new PostgresErrors(),
        syntax,
        new PostgresCatalog(syntax),
        new PostgresSchema(syntax),
        new PostgresBulk(syntax));
  }
}
