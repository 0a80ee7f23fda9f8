package io.penstock.cli;

import java.util.regex.Pattern;

/** What goes wrong, and the statement on its way to the destination that sets it off. */
enum Fault {
  KILL_IN_PRE_SQL(Effect.KILL, "INSERT INTO audit VALUES", Moment.PREPARE),
  KILL_STORING_THE_PLAN(Effect.KILL, "slice_number, definition, done", Moment.PREPARE),
  KILL_MID_SLICE(Effect.KILL, "-payload-", Moment.COPY),
  KILL_BEFORE_THE_MARK(Effect.KILL, "SET done = 1", Moment.COPY),
  KILL_AROUND_COMMIT(Effect.KILL, "COMMIT(?!TED)", Moment.COPY),
  TERMINATE_MID_SLICE(Effect.TERMINATE, "-payload-", Moment.COPY),
  LOSE_COMMIT_REPLY(Effect.LOSE_REPLY, "COMMIT(?!TED)", Moment.COPY),
  CUT_MID_SLICE(Effect.CUT, "-payload-", Moment.COPY),
  RESTART_SOURCE(Effect.RESTART_SOURCE, "-payload-", Moment.COPY),
  RESTART_DESTINATION(Effect.RESTART_DESTINATION, "-payload-|COMMIT(?!TED)", Moment.COPY),
  DEADLOCK(Effect.DEADLOCK, "SET done = 1", Moment.COPY),
  FREEZE_MID_COPY(Effect.FREEZE, "FROM STDIN|LOAD DATA", Moment.COPY),
  FREEZE_BEFORE_COMMIT(Effect.FREEZE, "slices_done = slices_done", Moment.COPY),
  SECOND_ATTEMPT_AT_ONCE(Effect.RIVAL, "-payload-", Moment.COPY),
  KILL_IN_POST_SQL(Effect.KILL, "INSERT INTO audit SELECT", Moment.FINISH),
  KILL_RECORDING_SUCCESS(Effect.KILL, "finished_at = CURRENT", Moment.FINISH);

  enum Effect {
    KILL,
    TERMINATE,
    LOSE_REPLY,
    CUT,
    RESTART_SOURCE,
    RESTART_DESTINATION,
    DEADLOCK,
    FREEZE,
    RIVAL
  }

  enum Moment {
    PREPARE,
    COPY,
    FINISH
  }

  final Effect effect;
  final Pattern trigger;
  final Moment moment;

  Fault(Effect effect, String trigger, Moment moment) {
    this.effect = effect;
    this.trigger = Pattern.compile(trigger);
    this.moment = moment;
  }
}
