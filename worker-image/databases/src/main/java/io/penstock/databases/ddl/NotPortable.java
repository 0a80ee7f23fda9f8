package io.penstock.databases.ddl;

/**
 * Ends the reading or writing of an expression that might mean something else in another product.
 */
final class NotPortable extends RuntimeException {
  private static final long serialVersionUID = 1L;

  NotPortable() {
    super(null, null, false, false);
  }

  static void unless(boolean holds) {
    if (!holds) {
      throw new NotPortable();
    }
  }
}
