package io.penstock.databases.dialect;

import java.util.regex.Pattern;

/** A table's exact name. MySQL's schema is its database. */
public record TableName(String schema, String name) {
  public static final String STAGING = "penstock_new_";

  private static final Pattern LEDGER =
      Pattern.compile("penstock_(runs|slices|rejects|tables|state|new_\\p{XDigit}{32}.*)");

  public static boolean isOfALedger(String name) {
    return LEDGER.matcher(name).matches();
  }

  @Override
  public String toString() {
    return schema + "." + name;
  }
}
