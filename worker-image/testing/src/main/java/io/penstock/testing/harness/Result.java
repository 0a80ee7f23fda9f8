package io.penstock.testing.harness;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.util.List;
import java.util.stream.Stream;

/** What a command left. */
public record Result(int exitStatus, String out, String err) {

  /** The status that {@code run -o json} printed. */
  public JsonNode status() {
    try {
      return new ObjectMapper().readTree(out);
    } catch (JsonProcessingException e) {
      throw new AssertionError(this.toString(), e);
    }
  }

  public String text(String pointer) {
    return status().at(pointer).asText();
  }

  public long progress(String field) {
    return status().at("/progress/" + field).asLong(-1);
  }

  public Result succeeded() {
    assertThat(exitStatus).as(out + err).isZero();
    return this;
  }

  /** Checks that it failed for a reason, with a message that holds some texts. */
  public Result failed(String reason, String... message) {
    assertThat(exitStatus).as(out + err).isEqualTo(1);
    assertThat(err).contains(reason);
    Stream.of(message).forEach(text -> assertThat(err).contains(text));
    return this;
  }

  /** Checks that a plan says why its job cannot run. */
  public void refused(String why) {
    assertThat(exitStatus).as(out + err).isEqualTo(1);
    assertThat(out).contains(why);
  }

  public Result counted(long written, long dirty, long skipped) {
    assertThat(
            List.of(
                progress("rowsRead"),
                progress("rowsWritten"),
                progress("rowsDirty"),
                progress("rowsSkipped")))
        .as("read, written, dirty, skipped; " + err)
        .containsExactly(written + dirty + skipped, written, dirty, skipped);
    return this;
  }

  /** Each table's name and written rows, by name. */
  public List<String> rowsByTable() {
    return status()
        .at("/tables/list")
        .valueStream()
        .map(table -> table.get("name").asText() + "|" + table.get("rowsWritten"))
        .sorted()
        .toList();
  }
}
