package io.penstock.api.resolve;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import io.penstock.job.FileFormat;
import io.penstock.job.Input;
import io.penstock.job.Location;
import io.penstock.job.Output;
import io.penstock.job.Selected;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The JSON that operator and worker exchange. They may differ in version during an upgrade. */
public final class Wire {
  private static final ObjectMapper MAPPER =
      JsonMapper.builder()
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .disable(SerializationFeature.FAIL_ON_EMPTY_BEANS)
          .enable(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS)
          .defaultPropertyInclusion(JsonInclude.Value.ALL_NON_NULL)
          .addModule(jobModel())
          .build();

  private Wire() {}

  public static String write(Object value) {
    try {
      return MAPPER.writeValueAsString(value);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static <T> T read(String json, Class<T> type) throws JsonProcessingException {
    return MAPPER.readValue(json, type);
  }

  /** The names of an object's fields that are set. */
  static Set<String> fieldsOf(Object value) {
    return MAPPER
        .valueToTree(value)
        .propertyStream()
        .map(Map.Entry::getKey)
        .collect(Collectors.toCollection(TreeSet::new));
  }

  /** Reads those fields of an object that are whole; nothing if they do not fit the type. */
  public static <T> Optional<T> readBeginning(String json, Class<T> type) {
    ObjectNode whole = MAPPER.createObjectNode();
    try (JsonParser parser = MAPPER.createParser(json)) {
      for (parser.nextToken(); parser.nextFieldName() != null; ) {
        String name = parser.currentName();
        parser.nextToken();
        whole.set(name, MAPPER.<JsonNode>readTree(parser));
      }
    } catch (IOException cutOff) {
      // The fields before it stand.
    }
    try {
      return Optional.of(MAPPER.treeToValue(whole, type));
    } catch (JsonProcessingException e) {
      return Optional.empty();
    }
  }

  @JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME)
  private interface Named {}

  /** The job model has no annotations, so each of its sealed types is named here. */
  private static SimpleModule jobModel() {
    SimpleModule module = new SimpleModule();
    Stream.of(
            Location.class,
            Input.class,
            Input.Scope.class,
            Selected.class,
            FileFormat.class,
            Output.class)
        .forEach(type -> addCases(module.setMixInAnnotation(type, Named.class), type));
    addAsText(module, ZoneId.class, ZoneId::of);
    addAsText(module, Duration.class, Duration::parse);
    return module;
  }

  private static void addCases(SimpleModule module, Class<?> type) {
    if (type.isSealed()) {
      Stream.of(type.getPermittedSubclasses()).forEach(each -> addCases(module, each));
    } else {
      module.registerSubtypes(type);
    }
  }

  private static <T> void addAsText(SimpleModule module, Class<T> type, Function<String, T> parse) {
    module.addSerializer(type, ToStringSerializer.instance);
    module.addDeserializer(
        type,
        new JsonDeserializer<>() {
          @Override
          public T deserialize(JsonParser parser, DeserializationContext context)
              throws IOException {
            return parse.apply(parser.getText());
          }
        });
  }
}
