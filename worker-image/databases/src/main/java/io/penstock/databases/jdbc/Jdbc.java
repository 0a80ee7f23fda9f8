package io.penstock.databases.jdbc;

import io.penstock.databases.dialect.Dialect;

/** The dialect of a database that Penstock knows only by its driver. */
public final class Jdbc {
  private Jdbc() {}

  public static Dialect dialect(String url) {
    Vendor vendor = Vendor.of(url);
    JdbcSyntax syntax = new JdbcSyntax(vendor);
    JdbcTypes types = new JdbcTypes(vendor);
    return new Dialect(
        new JdbcSessions(),
        new JdbcErrors(vendor),
        syntax,
        new JdbcCatalog(syntax, types),
        new JdbcSchema(syntax, types),
        new JdbcBulk(syntax, new JdbcValues(vendor)),
        null,
        null,
        null);
  }
}
