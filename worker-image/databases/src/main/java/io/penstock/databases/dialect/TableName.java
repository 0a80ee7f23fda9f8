package io.penstock.databases.dialect;

import java.util.regex.Pattern;

/** A table's exact name. MySQL's schema is its database, and Firebird's is empty. */
public record TableName(String schema, String name) {
  public static final String STAGING = "penstock_new_";

  /** A staging table has so much of its run's id in its name, where names are short. */
  public static final int FEWEST_DIGITS = 12;

  private static final Pattern LEDGER =
      Pattern.compile("penstock_(ledger|runs|slices|rejects|tables|state|new_\\p{XDigit}{12}.*)");

  public static boolean isOfALedger(String name) {
    return LEDGER.matcher(name).matches();
  }

  @Override
  public String toString() {
    return schema.isEmpty() ? name : schema + "." + name;
  }
}
