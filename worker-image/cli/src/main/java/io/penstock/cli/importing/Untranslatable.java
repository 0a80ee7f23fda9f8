package io.penstock.cli.importing;

/** Ends a job's translation, where no manifest could be printed for it. */
final class Untranslatable extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final String place;

  Untranslatable(String place, String message) {
    super(message);
    this.place = place;
  }

  void tell(Remarks remarks) {
    remarks.add(Remarks.Level.UNTRANSLATED, place, String.valueOf(getMessage()));
  }
}
