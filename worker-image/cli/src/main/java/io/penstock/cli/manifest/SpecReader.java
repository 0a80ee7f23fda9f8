package io.penstock.cli.manifest;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.exc.MismatchedInputException;
import com.fasterxml.jackson.databind.exc.UnrecognizedPropertyException;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.penstock.api.DatastoreSpec;
import io.penstock.api.SyncJobSpec;
import io.penstock.api.resolve.InvalidSpecException;
import io.penstock.engine.Names;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Binds a spec to its type, refusing what the API server's strict validation would. It never quotes
 * a value.
 */
public final class SpecReader {
  private static final ObjectMapper MAPPER =
      JsonMapper.builder()
          // Those of the specs are for their schemas, and reading them takes a tenth of a short
          // job's time.
          .disable(MapperFeature.USE_ANNOTATIONS)
          .enable(DeserializationFeature.FAIL_ON_NUMBERS_FOR_ENUMS)
          .build();

  static {
    // Here, so that a thread which needs the mapper waits for the one that prepares it.
    List.of(SyncJobSpec.class, DatastoreSpec.class).forEach(MAPPER::readerFor);
  }

  private SpecReader() {}

  public static <S> S read(@Nullable Object spec, Class<S> type) {
    if (spec == null) {
      throw new InvalidSpecException("spec is required");
    }
    try {
      return MAPPER.convertValue(spec, type);
    } catch (IllegalArgumentException e) {
      if (e.getCause() instanceof UnrecognizedPropertyException unknown) {
        throw new InvalidSpecException("unknown field " + path(unknown) + suggestion(unknown));
      }
      if (e.getCause() instanceof MismatchedInputException mismatch) {
        throw new InvalidSpecException(
            path(mismatch) + " must be " + expected(mismatch.getTargetType()));
      }
      throw new InvalidSpecException(
          (e.getCause() instanceof JsonMappingException other ? path(other) : "spec")
              + " cannot be read");
    }
  }

  /** A field is often written a level too high. */
  private static String suggestion(UnrecognizedPropertyException unknown) {
    Class<?> owner = unknown.getReferringClass();
    String wanted = unknown.getPropertyName();
    if (wanted.matches("(?i)user(name)?|pass(word)?|accessKeyId|secretAccessKey")
        && fieldsOf(owner).contains("credentials")) {
      return "; a login goes into a Secret, which credentials.secretName names";
    }
    return Stream.of(owner.getRecordComponents())
        .filter(field -> fieldsOf(field.getType()).contains(wanted))
        .map(field -> field.getName() + "." + wanted)
        .reduce((one, other) -> one + " or " + other)
        .map(places -> "; write it as " + places)
        .orElseGet(() -> Names.suggestion(wanted, fieldsOf(owner)));
  }

  private static List<String> fieldsOf(Class<?> type) {
    return type.isRecord()
        ? Stream.of(type.getRecordComponents()).map(RecordComponent::getName).toList()
        : List.of();
  }

  private static String path(JsonMappingException problem) {
    return problem.getPath().stream()
        .map(
            step ->
                step.getFieldName() == null
                    ? "[" + step.getIndex() + "]"
                    : "." + step.getFieldName())
        .collect(joining("", "spec", ""));
  }

  private static String expected(@Nullable Class<?> type) {
    if (type == null || type == String.class) {
      return "text; put quotes around it";
    }
    if (type.isEnum()) {
      return "one of "
          + Arrays.stream(type.getEnumConstants()).map(String::valueOf).collect(joining(", "));
    }
    if (Number.class.isAssignableFrom(type)) {
      return type == Double.class ? "a number" : "a whole number, within its range";
    }
    if (type == Boolean.class) {
      return "true or false";
    }
    if (type.isRecord()) {
      return "a map, whose fields are " + String.join(", ", fieldsOf(type));
    }
    return Collection.class.isAssignableFrom(type) ? "a list" : "a map";
  }
}
