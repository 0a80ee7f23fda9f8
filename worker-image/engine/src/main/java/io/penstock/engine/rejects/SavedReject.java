package io.penstock.engine.rejects;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A dirty row in a ledger. */
public record SavedReject(Id id, State state, Reject reject) {
  public enum State {
    /** Its slice is committed without it. */
    Rejected,
    /** It broke the dirty limit, so its slice was rolled back and is read again on resume. */
    RolledBack,
    /** A corrected row was loaded in its place. */
    Replayed
  }

  /** Spelled with letters, so that a spreadsheet takes it for neither a number nor a date. */
  public record Id(int slice, long number) {
    private static final Pattern SPELLING = Pattern.compile("s(\\d{1,9})r(\\d{1,18})");

    public static Optional<Id> parse(String text) {
      Matcher parts = SPELLING.matcher(text);
      return parts.matches()
          ? Optional.of(new Id(Integer.parseInt(parts.group(1)), Long.parseLong(parts.group(2))))
          : Optional.empty();
    }

    @Override
    public String toString() {
      return "s" + slice + "r" + number;
    }
  }
}
