package io.penstock.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.UUID;

/** Ids for ledgers. They are stored, so how they are made must never change. */
public final class Digests {
  private Digests() {}

  /** 32 hex digits. */
  public static String of(String text) {
    return UUID.nameUUIDFromBytes(text.getBytes(UTF_8)).toString().replace("-", "");
  }
}
