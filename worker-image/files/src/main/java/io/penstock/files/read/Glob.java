package io.penstock.files.read;

import io.penstock.engine.Failure;
import io.penstock.files.format.Partitions;
import io.penstock.files.store.Store;
import io.penstock.job.Reason;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.apache.commons.io.FilenameUtils;

/**
 * Finds the files of a path with *, ? and **. A wildcard passes over names that begin with _ or a
 * dot, and those of uploads.
 */
final class Glob {
  private static final int MOST_DEPTH = 32;

  /**
   * The names under which browsers, FTP clients, Hadoop and Office keep a file that is not ready.
   */
  private static final Pattern UPLOAD =
      Pattern.compile(
          "(?is)~\\$.*|.*\\.(part|partial|filepart|crdownload|download|tmp|temp|upload|uploading|inprogress|_COPYING_)");

  private final Store store;
  private final SortedMap<String, Store.Stat> found = new TreeMap<>();

  private Glob(Store store) {
    this.store = store;
  }

  /**
   * A path without wildcards is a file, or else a folder whose files are meant, with those of its
   * partition folders.
   */
  static SortedMap<String, Store.Stat> find(Store store, String path) throws IOException {
    Glob glob = new Glob(store);
    if (!path.isEmpty()) {
      glob.walk("", List.of((path.endsWith("**") ? path + "/*" : path).split("/", -1)));
    }
    // All that is below a file is the file itself.
    if (path.endsWith("/**") && !path.endsWith("**/**")) {
      glob.walk("", List.of(path.substring(0, path.length() - "/**".length()).split("/", -1)));
    }
    if (glob.found.isEmpty() && !hasWildcard(path)) {
      glob.walkPartitions(path);
    }
    return glob.found;
  }

  private void walkPartitions(String folder) throws IOException {
    walk(folder, List.of("*"));
    for (Store.Entry entry : store.list(folder, "")) {
      if (entry.folder() && !isHidden(entry.name()) && Partitions.isOne(entry.name())) {
        walkPartitions(Store.join(folder, entry.name()));
      }
    }
  }

  private void walk(String folder, List<String> rest) throws IOException {
    String pattern = rest.get(0);
    List<String> after = rest.subList(1, rest.size());
    if (!hasWildcard(pattern)) {
      visit(new Store.Entry(pattern, !after.isEmpty(), null), folder, after);
      return;
    }
    if (folder.chars().filter(each -> each == '/').count() >= MOST_DEPTH) {
      throw Failure.permanent(
          Reason.FileUnreadable,
          String.format(
              "the folders go more than %s deep at %s; look for a link that leads in a circle",
              MOST_DEPTH, folder));
    }
    boolean anyDepth = pattern.equals("**");
    if (anyDepth) {
      walk(folder, after);
    }
    boolean hiddenToo = isHidden(pattern);
    boolean uploadsToo = UPLOAD.matcher(pattern).matches();
    for (Store.Entry entry : store.list(folder, pattern.split("[*?]", -1)[0])) {
      if ((hiddenToo || !isHidden(entry.name()))
          && (uploadsToo || entry.folder() || !UPLOAD.matcher(entry.name()).matches())
          && FilenameUtils.wildcardMatch(entry.name(), pattern)) {
        boolean named = after.isEmpty() && !anyDepth && !entry.folder();
        visit(entry, folder, anyDepth ? rest : after);
        if (named
            && !found.containsKey(Store.join(folder, entry.name()))
            && store.fileNames(folder).contains(entry.name())) {
          throw Failure.permanent(
              Reason.FileUnreadable,
              Store.join(folder, entry.name())
                  + " is listed, but is no file that can be opened; give it a name in UTF-8, grant"
                  + " the right to read it, or leave it out of the path");
        }
      }
    }
  }

  private void visit(Store.Entry entry, String folder, List<String> rest) throws IOException {
    String path = Store.join(folder, entry.name());
    if (entry.folder() && !rest.isEmpty()) {
      walk(path, rest);
    } else if (!entry.folder() && rest.isEmpty()) {
      (entry.stat() == null ? store.stat(path) : Optional.of(entry.stat()))
          .ifPresent(stat -> found.put(path, stat));
    }
  }

  private static boolean isHidden(String name) {
    return name.startsWith("_") || name.startsWith(".");
  }

  private static boolean hasWildcard(String pattern) {
    return pattern.contains("*") || pattern.contains("?");
  }
}
