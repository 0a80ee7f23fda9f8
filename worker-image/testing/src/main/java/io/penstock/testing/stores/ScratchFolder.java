package io.penstock.testing.stores;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.penstock.files.store.Store;
import io.penstock.files.volume.VolumeStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.io.function.IOSupplier;
import org.apache.commons.io.function.Uncheck;

/**
 * An empty folder of a store, and a way to it that does not go through a job.
 *
 * @param spec its Datastore's spec, which names the Secret NAME-login
 * @param secret that Secret's stringData
 * @param unfinishedUploads how many the server has besides temporary files
 */
public record ScratchFolder(
    String spec, String secret, Store direct, IOSupplier<Integer> unfinishedUploads) {
  /** The text in its Secret that must never be shown. */
  public static final String PASSWORD = "store-password";

  public static ScratchFolder volume(Path folder) {
    return local("volume: {localPath: '" + folder + "'}", folder);
  }

  static ScratchFolder local(String spec, Path folder) {
    return new ScratchFolder(
        spec,
        "{username: tester, password: " + PASSWORD + "}",
        Uncheck.get(() -> new VolumeStore(Files.createDirectories(folder))),
        () -> 0);
  }

  /** With one more field of its spec. */
  public String manifest(String datastore, String field) {
    return new ScratchFolder(spec + ", " + field, secret, direct, unfinishedUploads)
        .manifest(datastore);
  }

  public String manifest(String datastore) {
    return "apiVersion: v1\nkind: Secret\nmetadata: {name: "
        + datastore
        + "-login}\nstringData: "
        + secret
        + "\n---\napiVersion: penstock.io/v1alpha1\nkind: Datastore\nmetadata: {name: "
        + datastore
        + "}\nspec: {"
        + spec.replace("NAME-login", datastore + "-login")
        + "}\n---\n";
  }

  public ScratchFolder put(String path, String text) {
    return put(path, text.getBytes(UTF_8));
  }

  public ScratchFolder put(String path, byte[] content) {
    Uncheck.run(() -> direct.put(path, content, "_scratch"));
    return this;
  }

  public byte[] get(String path) {
    return Uncheck.get(() -> direct.get(path));
  }

  public void delete(String path) {
    Uncheck.run(() -> direct.delete(path));
  }

  /** The paths of all files in a folder and below it, in order. */
  public List<String> files(String folder) {
    return Uncheck.get(() -> direct.list(folder, "")).stream()
        .flatMap(
            entry ->
                entry.folder()
                    ? files(Store.join(folder, entry.name())).stream()
                    : Stream.of(Store.join(folder, entry.name())))
        .sorted()
        .toList();
  }

  /** DuckDB's rows for a query, in which {@code files} are the data files of a folder. */
  public List<String> query(String folder, String query) {
    return Uncheck.get(
        () -> {
          Path copy = Files.createTempDirectory("penstock-test");
          try {
            for (String path : dataFiles(folder)) {
              Files.write(copy.resolve(FilenameUtils.getName(path)), get(path));
            }
            String any = dataFiles(folder).get(0);
            String reader =
                any.contains(".parquet")
                    ? "read_parquet('%s/*')"
                    : any.contains(".jsonl")
                        ? "read_json('%s/*', format = 'newline_delimited')"
                        : "read_csv('%s/*', header = true, delim = ',', escape = '\"', all_varchar"
                            + " = true, allow_quoted_nulls = false)";
            return DuckDb.rows("CREATE VIEW files AS FROM " + reader.formatted(copy), query);
          } finally {
            FileUtils.deleteDirectory(copy.toFile());
          }
        });
  }

  /** Those that a reader of the folder would take. */
  public List<String> dataFiles(String folder) {
    return files(folder).stream().filter(path -> !path.contains("/_")).toList();
  }
}
