package io.penstock.cli.importing;

import com.fasterxml.jackson.databind.JsonNode;
import io.penstock.engine.Names;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A place in a job file, which may be absent. It remembers what was read, so that nothing is
 * dropped unseen.
 */
final class Setting {
  private final JsonNode json;
  private final String place;
  private final Remarks remarks;
  private final Variables variables;
  private final Map<String, Setting> opened = new HashMap<>();
  private boolean takenWhole;

  Setting(JsonNode json, String place, Remarks remarks, Variables variables) {
    this.json = json;
    this.place = place;
    this.remarks = remarks;
    this.variables = variables;
  }

  /** The first of some spellings that has a value. */
  Setting at(String... spellings) {
    List<Setting> set = Stream.of(spellings).map(this::child).filter(Setting::isSet).toList();
    set.stream()
        .skip(1)
        .filter(other -> !other.json.equals(set.get(0).json))
        .forEach(other -> other.cannot("it contradicts " + set.get(0).place));
    return set.isEmpty() ? child(spellings[0]) : set.get(0);
  }

  Setting or(Setting other) {
    return isSet() ? this : other;
  }

  /** Null, the empty string and the empty list are as good as absent. */
  boolean isSet() {
    return json.isContainerNode() ? !json.isEmpty() : !json.isNull() && !json.asText().isEmpty();
  }

  boolean isMap() {
    return json.isObject();
  }

  /** A list's entries. Anything else is a list of one. */
  List<Setting> entries() {
    if (!json.isArray()) {
      return isSet() ? List.of(this) : List.of();
    }
    return IntStream.range(0, json.size())
        .mapToObj(
            index ->
                opened.computeIfAbsent(
                    "[" + index + "]",
                    key -> new Setting(json.get(index), place + key, remarks, variables)))
        .filter(Setting::isSet)
        .toList();
  }

  /** As it was typed; "" if absent. */
  String raw() {
    if (json.isArray() && json.size() == 1) {
      return entries().stream().map(Setting::raw).findFirst().orElse("");
    }
    if (json.isContainerNode() && isSet()) {
      throw refusal("it must be one value");
    }
    return json.isNull() ? "" : json.asText();
  }

  /** Whether it is text or a number, even the empty string. */
  boolean isGiven() {
    return json.isValueNode() && !json.isNull();
  }

  /** For a field of a manifest that takes parameters. */
  String template() {
    return variables.keep(raw());
  }

  /** For a field that takes none. */
  String text() {
    return variables.fill(raw(), this);
  }

  String word(String fallback) {
    return text().isBlank() ? fallback : text().strip();
  }

  /** In lower case. */
  String choice(String fallback) {
    return word(fallback).toLowerCase(Locale.ROOT);
  }

  boolean flag(boolean fallback) {
    String word = choice(String.valueOf(fallback));
    if (!word.matches("true|false")) {
      throw refusal("it must be true or false");
    }
    return word.equals("true");
  }

  Optional<BigDecimal> decimal() {
    String word = word("");
    if (!word.matches("(-?\\d{1,18}(\\.\\d{1,18})?)?")) {
      throw refusal("it must be a number");
    }
    return word.isEmpty() ? Optional.empty() : Optional.of(new BigDecimal(word));
  }

  long number(long fallback) {
    BigDecimal number = decimal().orElse(BigDecimal.valueOf(fallback));
    if (number.stripTrailingZeros().scale() > 0) {
      throw refusal("it must be a whole number");
    }
    return number.longValue();
  }

  Setting required() {
    if (!isSet()) {
      throw refusal("it is required");
    }
    return this;
  }

  /** A variable may stand for a login, which the Secret will hold anyway. */
  Optional<String> secret() {
    return variables.known(raw());
  }

  /**
   * Names those of some keys that are set as left out, for a reason that does not change the rows.
   */
  void leaveOut(String why, String... keys) {
    List<String> set = Stream.of(keys).filter(key -> child(key).take().isSet()).toList();
    if (!set.isEmpty()) {
      note("left out " + String.join(", ", set) + ": " + why);
    }
  }

  /** Accepts a key only if it is absent or has a value, in lower case, that changes nothing. */
  void expect(String harmless, String otherwise) {
    if (isSet() && (json.isContainerNode() || !choice("").matches(harmless))) {
      cannot(otherwise);
    }
  }

  void cannot(String why) {
    take().remarks.add(Remarks.Level.UNTRANSLATED, place, why);
  }

  void toDo(String what) {
    remarks.add(Remarks.Level.TO_DO, place, what);
  }

  void note(String what) {
    remarks.add(Remarks.Level.NOTE, place, what);
  }

  Untranslatable refusal(String why) {
    return new Untranslatable(place, why);
  }

  /** Counts all that is below it as read. */
  Setting take() {
    takenWhole = true;
    return this;
  }

  /** Names each key below it that nothing has read. */
  void reportUnread() {
    if (takenWhole) {
      return;
    }
    List<String> known = List.copyOf(opened.keySet());
    json.fieldNames()
        .forEachRemaining(
            key -> {
              if (known.contains(key)) {
                return;
              }
              if (key.equals("charset")
                  || (json.get(key).isContainerNode() && json.get(key).isEmpty())) {
                child(key)
                    .take()
                    .note(
                        key.equals("charset")
                            ? "left out, since DataX ignores it; its key for that is encoding"
                            : "left out, since it is empty");
              } else {
                child(key)
                    .cannot(
                        "unknown key"
                            + Names.suggestion(key, known)
                            + ". Remove it if it has no effect");
              }
            });
    (json.isArray() ? entries().stream() : new TreeMap<>(opened).values().stream())
        .forEach(Setting::reportUnread);
  }

  private Setting child(String key) {
    if (isSet() && !isMap()) {
      throw refusal("it must be a map of keys");
    }
    return opened.computeIfAbsent(
        key,
        name ->
            new Setting(
                json.path(name), place.isEmpty() ? name : place + "." + name, remarks, variables));
  }
}
