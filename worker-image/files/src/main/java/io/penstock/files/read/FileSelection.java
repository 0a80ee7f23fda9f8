package io.penstock.files.read;

import static java.util.Objects.requireNonNullElse;

import io.penstock.files.format.Format;
import io.penstock.job.Digests;
import io.penstock.job.FileFormat;
import io.penstock.job.Input;
import io.penstock.job.Job;
import io.penstock.job.Output;
import io.penstock.job.Selected;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The files that a job reads, and what its destination means for that.
 *
 * @param formats gives each file's, by its path
 */
public record FileSelection(Job job, Input.Files files, Function<String, Format> formats) {
  String path() {
    return files.path();
  }

  @Nullable String ledgerPath() {
    return files.location().common().ledgerPath();
  }

  List<Selected> columns() {
    return files.columns();
  }

  /** Those of its columns that are read from the files. */
  List<Selected.Copied> copied() {
    return columns().stream()
        .filter(Selected.Copied.class::isInstance)
        .map(Selected.Copied.class::cast)
        .toList();
  }

  Format formatOf(String file) {
    return formats.apply(file);
  }

  /**
   * A digest of how the job says that its files are written, which may be corrected during a run.
   */
  String settings() {
    return Digests.of(String.valueOf(files.format()));
  }

  boolean takesOnlyNew() {
    return files.onlyNewKey() != null;
  }

  /** Whether the destination keeps one row of each key, so that the files' order decides which. */
  boolean isKeyed() {
    return job.destination().mode().usesConflictKey();
  }

  Duration minAge() {
    return requireNonNullElse(files.minAge(), Duration.ZERO);
  }

  boolean awaitsUploads() {
    return takesOnlyNew() && !Duration.ZERO.equals(files.minAge());
  }

  boolean keepsJsonTypes() {
    return job.destination() instanceof Output.Files to
        && to.format() instanceof FileFormat.JsonLines;
  }
}
