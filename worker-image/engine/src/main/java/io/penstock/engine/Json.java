package io.penstock.engine;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.penstock.job.Reason;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The JSON inside ledgers. It is ASCII, so that any database encoding holds it. */
public final class Json {
  private static final ObjectMapper MAPPER =
      JsonMapper.builder(
              JsonFactory.builder()
                  .streamReadConstraints(
                      StreamReadConstraints.builder().maxStringLength(Integer.MAX_VALUE).build())
                  .build())
          .enable(JsonWriteFeature.ESCAPE_NON_ASCII)
          .build();

  private Json() {}

  public static String write(Object value) {
    try {
      return MAPPER.writeValueAsString(value);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Maps a document. The mapper may throw what {@link JsonNode#required} does. */
  public static <T> T read(String json, Function<JsonNode, T> mapper) {
    try {
      return mapper.apply(MAPPER.readTree(json));
    } catch (JsonProcessingException | IllegalArgumentException | IndexOutOfBoundsException e) {
      throw damaged();
    }
  }

  public static Failure damaged() {
    return Failure.permanent(
        Reason.LedgerUnavailable,
        "an entry of the ledger is damaged; set a new runKey to" + " start a new run");
  }

  /** An object of names and values in turn. */
  public static Map<String, @Nullable Object> object(@Nullable Object... entries) {
    Map<String, @Nullable Object> object = new LinkedHashMap<>();
    for (int index = 0; index < entries.length; index += 2) {
      object.put(String.valueOf(entries[index]), entries[index + 1]);
    }
    return object;
  }

  public static String text(JsonNode node, String field) {
    return node.required(field).asText();
  }

  public static int number(JsonNode node, String field) {
    return node.required(field).asInt();
  }

  public static <T> List<T> list(JsonNode node, String field, Function<JsonNode, T> item) {
    return node.required(field).valueStream().map(item).toList();
  }

  public static List<String> texts(JsonNode node, String field) {
    return list(node, field, JsonNode::asText);
  }

  public static <T> @Nullable T optional(JsonNode node, String field, Function<JsonNode, T> value) {
    return node.hasNonNull(field) ? value.apply(node.get(field)) : null;
  }

  public static <T> Optional<T> unlessDamaged(Supplier<Optional<T>> reading) {
    try {
      return reading.get();
    } catch (Failure e) {
      if (e.reason() != Reason.LedgerUnavailable) {
        throw e;
      }
      return Optional.empty();
    }
  }
}
