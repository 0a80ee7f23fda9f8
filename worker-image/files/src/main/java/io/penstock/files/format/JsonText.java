package io.penstock.files.format;

import java.util.regex.Pattern;

/** What readers of JSON cannot be trusted with. */
public final class JsonText {
  private static final Pattern HALF_A_PAIR =
      Pattern.compile("(?i)\\\\ud[89ab]..(?!\\\\ud[c-f])|(?<!\\\\ud[89ab]..)\\\\ud[c-f]");

  private JsonText() {}

  /**
   * An escape of half a surrogate pair is valid JSON, for which DuckDB and others refuse a whole
   * file.
   */
  public static boolean escapesHalfAPair(String document) {
    return document.contains("\\u") && HALF_A_PAIR.matcher(document).find();
  }
}
