package io.penstock.engine.value;

/** How many values each lossy conversion changed. */
public record Conversions(long zeroDates, long nulCharacters, long excessPrecision) {
  public static final Conversions NONE = new Conversions(0, 0, 0);

  public Conversions plus(Conversions other) {
    return new Conversions(
        zeroDates + other.zeroDates,
        nulCharacters + other.nulCharacters,
        excessPrecision + other.excessPrecision);
  }
}
