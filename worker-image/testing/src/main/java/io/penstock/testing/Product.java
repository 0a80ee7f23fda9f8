package io.penstock.testing;

/** The servers that tests run against. */
public enum Product {
  POSTGRES,
  MARIADB,
  MYSQL;

  /** Its field in a Datastore. */
  public String field() {
    return this == POSTGRES ? "postgres" : "mysql";
  }
}
