package io.penstock.api;

/** The reasons that the operator gives. A worker's come in its report. These words are API. */
public final class Reasons {
  public static final String SUBMIT = "Submit";
  public static final String STARTING = "Starting";
  public static final String COPYING = "Copying";
  public static final String RESTARTING = "Restarting";
  public static final String SUSPENDED = "Suspended";
  public static final String DELETING = "Deleting";
  public static final String INVALID_SPEC = "InvalidSpec";
  public static final String SPEC_CHANGED = "SpecChanged";
  public static final String DATASTORE_NOT_FOUND = "DatastoreNotFound";
  public static final String QUOTA_REQUIRED = "QuotaRequired";
  public static final String START_TIMEOUT = "StartTimeout";
  public static final String DEADLINE_EXCEEDED = "DeadlineExceeded";
  public static final String WORKER_CRASHED = "WorkerCrashed";
  public static final String OUT_OF_MEMORY = "OutOfMemory";

  public static final String SCHEDULED = "Scheduled";
  public static final String MISSED_SCHEDULE = "MissedSchedule";

  private Reasons() {}
}
