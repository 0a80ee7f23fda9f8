package io.penstock.engine;

/**
 * Why a run ended. The names are API: they appear in status and select a page of the
 * troubleshooting guide.
 */
public enum Reason {
  Completed,
  AlreadyCompleted,
  Stopped,
  Superseded,
  SecretNotFound,
  ConnectionFailed,
  PermissionDenied,
  SchemaMismatch,
  SpecChanged,
  DestinationChanged,
  LedgerUnavailable,
  LockConflict,
  DirtyLimitExceeded,
  AllRowsDirty,
  SourceEmpty,
  SourceChanged,
  FileNotFound,
  FileUnreadable,
  FileExists,
  StoreFailed,
  VerificationFailed,
  RowTooLarge,
  NoTraffic,
  SqlFailed,
  SqlTimeout,
  SqlOutcomeUnknown,
  ReplayRefused,
  InternalError
}
