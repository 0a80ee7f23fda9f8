package io.penstock.engine.value;

/** Why a row is dirty. The names are stored in the ledger. */
public enum Cause {
  TooLong,
  OutOfRange,
  ExcessPrecision,
  InvalidValue,
  NullNotAllowed,
  NulCharacter,
  TrailingSpaces,
  ZeroDate,
  AmbiguousTime,
  DuplicateKey,
  KeyCollision,
  ForeignKey,
  CheckConstraint,
  RefusedByTrigger,
  BadRecord
}
