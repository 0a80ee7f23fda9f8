package io.penstock.files.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.penstock.engine.Failure;
import io.penstock.files.store.Store;
import java.net.URLDecoder;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The values that Hive and Spark keep in folders' names, as in {@code day=2026-01-31/}. */
public final class Partitions {
  private static final String NULL = "__HIVE_DEFAULT_PARTITION__";
  private static final Pattern UNSAFE =
      Pattern.compile("(?i)[\\p{Cntrl}\"#%'*/:<=>?\\[\\\\\\]^{|}]|^[_.]|^n(?=ull$)|[ .]$");
  private static final Pattern ESCAPES = Pattern.compile("(?:%\\p{XDigit}{2})++");

  private Partitions() {}

  /**
   * The folder for a column's value. Readers take some names for NULL and pass over others, but not
   * once they begin with an escape.
   */
  public static String nameOf(String column, @Nullable String value) {
    return escape(column) + "=" + (value == null ? NULL : escape(value));
  }

  private static String escape(String text) {
    return UNSAFE
        .matcher(text)
        .replaceAll(
            odd ->
                HexFormat.of()
                    .withUpperCase()
                    .withPrefix("%")
                    .formatHex(odd.group().getBytes(UTF_8)));
  }

  public static boolean isOne(String folderName) {
    return folderName.indexOf('=') > 0;
  }

  /** Those of the folders that a file is in, by name. */
  public static Map<String, @Nullable String> of(String path) {
    Map<String, @Nullable String> values = new LinkedHashMap<>();
    for (String folder : Store.parentOf(path).split("/", -1)) {
      if (isOne(folder)) {
        String[] parts = folder.split("=", 2);
        values.put(unescape(parts[0]), parts[1].equals(NULL) ? null : unescape(parts[1]));
      }
    }
    return values;
  }

  public static @Nullable String valueOf(String name, String path) {
    Map<String, @Nullable String> values = of(path);
    List<String> names = List.copyOf(values.keySet());
    int place = Wanted.find(name, names);
    if (place < 0) {
      throw Failure.mismatch(
          path
              + " is in no folder "
              + name
              + "=..., as the job's first file is; move it into one, or leave it out of the path");
    }
    return values.get(names.get(place));
  }

  /** Unlike in a URL, a plus sign and a stray percent sign stand for themselves. */
  private static String unescape(String text) {
    return ESCAPES
        .matcher(text)
        .replaceAll(run -> Matcher.quoteReplacement(URLDecoder.decode(run.group(), UTF_8)));
  }
}
