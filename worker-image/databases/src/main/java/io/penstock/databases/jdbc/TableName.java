package io.penstock.databases.jdbc;

/** A table's exact name. MySQL's schema is its database. */
public record TableName(String schema, String name) {
  @Override
  public String toString() {
    return schema + "." + name;
  }
}
