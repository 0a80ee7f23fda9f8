package io.penstock.engine.slice;

import io.penstock.job.Counts;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A part of a source that is copied in one go.
 *
 * @param table its table's index in the plan
 * @param result null until it is done
 */
public record Slice(int number, int table, Extent extent, @Nullable Result result) {
  /** What a slice reads. */
  public sealed interface Extent {
    /** The source table or file. */
    String origin();

    KeyRange range();

    /** Empty for a file. */
    default String datastore() {
      return "";
    }

    default String describe() {
      return range().key().isEmpty() ? origin() : origin() + " " + range().describe();
    }
  }

  /** A range of a table's keys, within the marks of an incremental run. */
  public record Rows(String datastore, String origin, KeyRange range, @Nullable MarkRange marks)
      implements Extent {}

  /**
   * One version of a file.
   *
   * @param jsonAsText whether it is an export of format 1, whose strings hold JSON documents
   * @param loads what is stored together with its rows, so that no run loads them again
   * @param span null for all of it
   */
  public record File(
      String origin,
      long size,
      String version,
      boolean jsonAsText,
      @Nullable Checkpoint loads,
      @Nullable Span span)
      implements Extent {
    @Override
    public KeyRange range() {
      return KeyRange.EVERYTHING;
    }

    @Override
    public String describe() {
      return span == null ? origin : origin + " bytes " + span.from + " to " + span.to;
    }

    public File only(@Nullable Span newSpan) {
      return new File(origin, size, version, jsonAsText, loads, newSpan);
    }
  }

  /**
   * Some of a file's bytes, which hold whole records.
   *
   * @param head how many bytes at the file's start are read before them, such as a header
   * @param first how many lines or rows lie between the head and them
   * @param end the same up to their end
   * @param digest of the head and them; empty if it is not known
   * @param settings a digest of those under which the file was cut
   */
  public record Span(
      long head, long from, long to, long first, long end, String digest, String settings) {
    public Span under(String newSettings) {
      return new Span(head, from, to, first, end, digest, newSettings);
    }
  }

  /** The digest is a {@link io.penstock.engine.rows.RowsDigest} of what it read, or 0. */
  public record Result(Counts counts, long digest) {
    public static final Result NONE = new Result(Counts.ZERO, 0);
  }

  public boolean isDone() {
    return result != null;
  }

  public Optional<Checkpoint> loads() {
    return extent instanceof File file ? Optional.ofNullable(file.loads) : Optional.empty();
  }

  public Slice with(@Nullable Result newResult) {
    return new Slice(number, table, extent, newResult);
  }

  /**
   * The values of an incremental column that a run reads.
   *
   * @param lower empty unless it starts at a mark
   * @param upper empty if the column has no value
   * @param fallback the column that counts where this one is NULL; empty if there is none
   */
  public record MarkRange(String column, Start start, String lower, String upper, String fallback) {
    public enum Start {
      FIRST_RUN,
      ANY_VALUE,
      AT,
      PAST
    }

    public boolean isFromMark() {
      return !lower.isEmpty();
    }
  }
}
