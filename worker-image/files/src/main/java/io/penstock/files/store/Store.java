package io.penstock.files.store;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One connection to a place that holds files. Paths are inside its root, with / between names. One
 * thread uses it, and does nothing else with it while a stream is open. A refusal for lack of
 * rights is an {@link AccessDeniedException}.
 */
public interface Store extends Closeable {
  /** The version differs whenever the content does, as far as the store can tell. */
  record Stat(long size, Instant modified, String version) {
    public static Stat of(long size, Instant modified) {
      return new Stat(size, modified, size + "@" + modified);
    }
  }

  /** A file's stat is null where listing does not give it. */
  record Entry(String name, boolean folder, @Nullable Stat stat) {}

  /**
   * A file that is being written, and is not visible yet. Closing it unpublished leaves nothing.
   */
  interface Upload extends Closeable {
    OutputStream stream();

    /** Ends the stream, and checks that the store has all of it. */
    void seal() throws IOException;

    /**
     * Makes it visible whole, in place of any file of its name. It fails once it has been
     * discarded.
     */
    void publish() throws IOException;
  }

  /**
   * What is in a folder, or nothing if there is no such folder. It may leave out names that lack
   * the prefix.
   */
  List<Entry> list(String folder, String prefix) throws IOException;

  /** Empty unless it is a file. */
  Optional<Stat> stat(String path) throws IOException;

  InputStream read(String path, long offset) throws IOException;

  /** The scratch folder is for a store that needs a temporary name. */
  Upload upload(String path, String scratch) throws IOException;

  /**
   * Ends the uploads with some scratch folder, which are those inside a folder that have a marker
   * in their path.
   */
  void discardUploads(String scratch, String folder, String marker) throws IOException;

  /** Whether it can be read while the stream of an upload is open, which is otherwise not done. */
  default boolean readsWhileUploading() {
    return true;
  }

  /** Replaces any file of the new name. */
  void move(String from, String to) throws IOException;

  /** Deletes a file, if it is there. */
  void delete(String path) throws IOException;

  /** How an upload looks to a reader. */
  enum Uploads {
    /** A file appears only when it is whole. */
    HIDDEN,
    /** A file grows, and its time says when it last did. */
    GROWING,
    /** The same, but its time may be in another zone. */
    GROWING_IN_LOCAL_TIME
  }

  default Uploads uploads() {
    return Uploads.GROWING;
  }

  /** Whether it can serve another call. */
  default boolean isOpen() {
    return true;
  }

  @Override
  default void close() {}

  /** Writes a small file. */
  default void put(String path, byte[] content, String scratch) throws IOException {
    try (Upload upload = upload(path, scratch)) {
      upload.stream().write(content);
      upload.seal();
      upload.publish();
    }
  }

  default byte[] get(String path) throws IOException {
    try (InputStream in = read(path, 0)) {
      return in.readAllBytes();
    }
  }

  default List<String> fileNames(String folder) throws IOException {
    return list(folder, "").stream().filter(entry -> !entry.folder).map(Entry::name).toList();
  }

  /** Deletes the files in a folder and below it. */
  default void deleteAll(String folder) throws IOException {
    for (Entry entry : list(folder, "")) {
      if (entry.folder) {
        deleteAll(join(folder, entry.name));
      } else {
        delete(join(folder, entry.name));
      }
    }
  }

  static String join(String folder, String name) {
    return folder.isEmpty() || name.isEmpty() || folder.endsWith("/")
        ? folder + name
        : folder + "/" + name;
  }

  static String parentOf(String path) {
    return path.substring(0, Math.max(0, path.lastIndexOf('/')));
  }
}
