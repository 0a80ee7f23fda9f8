package io.penstock.engine.value;

/**
 * A column at either end. A source column has the name that the job wants for it in the
 * destination.
 */
public record Column(String name, ValueType type, String declaredType, boolean nullable) {
  /** Whether its values are JSON documents, which MariaDB keeps as text. */
  public boolean holdsJson() {
    return type instanceof ValueType.Json || declaredType.equals("json");
  }
}
