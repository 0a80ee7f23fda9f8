package io.penstock.cli.oneline;

import io.penstock.api.resolve.InvalidSpecException;
import io.penstock.cli.manifest.ManifestPrinter.Manifest;
import io.penstock.cli.manifest.Manifests;
import io.penstock.job.Digests;
import io.penstock.job.FileFormat;
import io.penstock.job.Mode;
import io.penstock.job.Verify;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * The job that a command line asks for.
 *
 * @param tables names or patterns of the source's tables, or for files the one table that gets
 *     their rows
 */
public record OneLine(
    End from, End to, List<String> tables, @Nullable Mode mode, boolean verify, boolean follow) {
  /** The same ends and tables give the same name, so that the same line resumes its run. */
  public String name() {
    return "copy-" + Digests.of(from.identity() + to.identity() + tables + follow).substring(0, 8);
  }

  public List<Manifest> manifests(boolean forPrinting) {
    List<Manifest> all = new ArrayList<>();
    addDatastore(all, from, name() + "-from", forPrinting);
    addDatastore(all, to, name() + "-to", forPrinting);
    List<String> folders =
        tables.isEmpty() && to.path().isEmpty() ? from.tableFolders() : List.of();
    if (folders.isEmpty()) {
      all.add(job(name(), from.path().orElse(null), null));
    }
    for (String folder : folders) {
      all.add(
          job(
              name() + "-" + Manifests.validName(folder) + "-" + Digests.of(folder).substring(0, 4),
              from.path().orElseThrow() + "/" + folder,
              Url.decode(folder)));
    }
    return all;
  }

  private Manifest job(String name, @Nullable String files, @Nullable String table) {
    Map<String, Object> spec = new LinkedHashMap<>();
    spec.put("source", source(files));
    spec.put("destination", destination(table));
    if (verify) {
      spec.put("verify", Verify.Checksum);
    }
    return Manifest.of("SyncJob", name, spec);
  }

  public boolean hasLocalPath() {
    return from.kind().equals("volume") || to.kind().equals("volume");
  }

  private static void addDatastore(List<Manifest> all, End end, String name, boolean forPrinting) {
    Map<String, String> secret = end.secret(forPrinting);
    if (!secret.isEmpty()) {
      all.add(Manifest.of("Secret", name, secret));
    }
    all.add(Manifest.of("Datastore", name, end.spec(name)));
  }

  private Map<String, Object> source(@Nullable String files) {
    Map<String, Object> source = new LinkedHashMap<>(Map.of("datastore", name() + "-from"));
    from.schema().ifPresent(schema -> source.put("schema", schema));
    if (files != null) {
      source.put("files", Map.of("path", StringUtils.defaultIfEmpty(files, ".")));
    } else if (isOneTable()) {
      source.put("table", tables.get(0));
    } else {
      source.put("tables", tables.isEmpty() ? Map.of() : Map.of("include", tables));
    }
    if (follow) {
      source.put("changes", Map.of());
    }
    return source;
  }

  private Map<String, Object> destination(@Nullable String table) {
    Map<String, Object> destination = new LinkedHashMap<>(Map.of("datastore", name() + "-to"));
    to.schema().ifPresent(schema -> destination.put("schema", schema));
    if (to.path().isPresent()) {
      destination.put("files", export(to.path().get()));
    } else {
      from.path()
          .ifPresent(path -> destination.put("table", table == null ? tableFor(path) : table));
      destination.put("createTable", true);
    }
    if (mode != null) {
      destination.put("mode", mode);
    }
    return destination;
  }

  /** A name that ends in a format is one file, or for many tables a folder of that format. */
  private Map<String, Object> export(String path) {
    if (path.matches("(?i).*\\.(xlsx?|ods|orc|avro|xml|sql|zip)")) {
      throw new InvalidSpecException(
          "TO ends in a format that Penstock does not write; take .csv, .tsv, .jsonl or .parquet");
    }
    boolean oneFile =
        FileFormat.ofName(path).isPresent() && (isOneTable() || from.path().isPresent());
    Map<String, Object> files = new LinkedHashMap<>();
    files.put(
        "path",
        StringUtils.defaultIfEmpty(
            oneFile ? FilenameUtils.getPathNoEndSeparator(path) : path, "."));
    if (oneFile) {
      files.put("fileName", FilenameUtils.getName(path));
    }
    return files;
  }

  private String tableFor(String path) {
    String own =
        StringUtils.substringBefore(FilenameUtils.getName(StringUtils.stripEnd(path, "/")), '.');
    if (tables.isEmpty() ? own.isEmpty() || isPattern(own) : !isOneTable()) {
      throw new InvalidSpecException("files go into one table; name it with one --table");
    }
    return tables.isEmpty() ? own : tables.get(0);
  }

  private boolean isOneTable() {
    return tables.size() == 1 && !isPattern(tables.get(0));
  }

  private static boolean isPattern(String name) {
    return StringUtils.containsAny(name, "*?");
  }
}
