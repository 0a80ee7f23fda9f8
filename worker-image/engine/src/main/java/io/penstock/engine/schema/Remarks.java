package io.penstock.engine.schema;

import java.util.List;

/**
 * What a look at a destination has found.
 *
 * @param obstacles why a run cannot work, each with its remedy
 * @param notes what a user should know before a run
 */
public record Remarks(List<String> obstacles, List<String> notes) {
  public static final Remarks NONE = new Remarks(List.of(), List.of());
}
