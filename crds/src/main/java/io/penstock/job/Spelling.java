package io.penstock.job;

import org.jspecify.annotations.Nullable;

/**
 * How a file writes dates and numbers.
 *
 * @param dateFormat a {@link java.time.format.DateTimeFormatter} pattern; null for ISO 8601
 */
public record Spelling(
    @Nullable String dateFormat,
    @Nullable String timestampFormat,
    char decimalSeparator,
    @Nullable Character groupingSeparator,
    boolean separatorsGiven) {
  public static final Spelling PLAIN = new Spelling(null, null, '.', null, false);

  private static final int LONGEST_SHAPE = 40;

  /**
   * A text with 9 for each digit and a for each letter, which shows how it is written and not what
   * it says.
   */
  public static String shapeOf(String text) {
    return text.substring(0, Math.min(LONGEST_SHAPE, text.length()))
            .replaceAll("\\p{N}", "9")
            .replaceAll("[\\p{L}\\p{M}]", "a")
            .replaceAll("[\\p{C}\\p{So}]", "?")
        + (text.length() > LONGEST_SHAPE ? "..." : "");
  }
}
