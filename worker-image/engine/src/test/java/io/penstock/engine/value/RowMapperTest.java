package io.penstock.engine.value;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.engine.rows.Batch;
import io.penstock.engine.rows.Bytes;
import io.penstock.job.Spelling;
import io.penstock.job.ValueRules;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RowMapperTest {
  private static final String ALPHABET = "\\\t\n\rN.aé大\0 ";

  @Test
  void randomRowsAreKeptWholeOrRejectedWhole() {
    Random random = new Random(1);
    ValueType short4 = new ValueType.Text(4, ValueType.UNLIMITED, false, true);
    RowMapper mapper =
        new RowMapper(
            List.of(
                pair(ValueType.ANY_TEXT, ValueType.ANY_TEXT),
                pair(new ValueType.Bool(), ValueType.Int.of(8, false)),
                pair(ValueType.ANY_TEXT, short4)),
            ValueRules.EXACT,
            new Bytes());
    Batch batch = new Batch(3);
    for (int round = 0; round < 200; round++) {
      batch.clear();
      List<List<String>> expected = new ArrayList<>();
      List<Integer> tooLong = new ArrayList<>();
      for (int row = random.nextInt(20); row > 0; row--) {
        String first = text(random);
        String last = text(random);
        boolean flagged = random.nextInt(8) == 0;
        if (last != null && last.length() > 4) {
          tooLong.add(batch.rows());
        } else {
          expected.add(Arrays.asList(first, flagged ? "1" : null, last));
        }
        Stream.of(first, flagged ? "t" : null, last).forEach(batch::add);
      }
      RowMapper.Converted converted = mapper.convert(batch, Map.of());
      Batch mapped = converted.rows();
      assertThat(converted.rejected().keySet()).containsExactlyElementsOf(tooLong);
      assertThat(IntStream.range(0, mapped.rows()).mapToObj(mapped::values))
          .containsExactlyElementsOf(expected);
      assertThat(
              IntStream.range(0, mapped.rows()).mapToObj(row -> batch.value(mapper.origin(row), 0)))
          .containsExactlyElementsOf(expected.stream().map(row -> row.get(0)).toList());
      assertThat(mapped.text().toString().chars().filter(each -> each == '\n'))
          .hasSize(expected.size());
    }
  }

  @Test
  void noTextCrashesAConverter() {
    Random random = new Random(1);
    String[] pieces = {
      "",
      "0",
      "1",
      "9999999999",
      "-",
      "+",
      ".",
      "e",
      "E99999",
      ":",
      "00",
      "24",
      "-01",
      "2024-02-29",
      " ",
      "T",
      "Z",
      " BC",
      "infinity",
      "NaN",
      " days",
      "{",
      "}",
      "\"",
      "\\",
      ",",
      "[",
      "=",
      "("
    };
    ValueType.Timestamp timestamp = new ValueType.Timestamp(0, true, ValueType.Calendar.PROLEPTIC);
    List<ValueType> types =
        List.of(
            new ValueType.Bool(),
            ValueType.Int.of(64, true),
            new ValueType.Year(),
            new ValueType.Decimal(5, -1, true),
            new ValueType.Decimal(0, 0, true),
            new ValueType.Floating(true, 2, false),
            new ValueType.Bits(4, true, true),
            new ValueType.Date(ValueType.Calendar.FOUR_DIGIT),
            timestamp,
            new ValueType.Time(0, true, false),
            new ValueType.Time(0, false, true),
            new ValueType.Interval(0, ChronoUnit.HOURS),
            new ValueType.Json(ValueType.JsonStorage.BINARY_NUMBERS),
            new ValueType.Uuid(),
            new ValueType.Nested(ValueType.Shape.ARRAY, List.of(timestamp), ','),
            new ValueType.Nested(ValueType.Shape.RECORD, List.of(timestamp), ','));
    Batch batch = new Batch(1);
    IntStream.range(0, 4000)
        .forEach(
            row ->
                batch.add(
                    random
                        .ints(random.nextInt(1, 5), 0, pieces.length)
                        .mapToObj(index -> pieces[index])
                        .collect(joining())));
    for (ValueType type : types) {
      RowMapper.Converted converted =
          new RowMapper(
                  List.of(pair(ValueType.ANY_TEXT, type)),
                  new ValueRules(
                      true, true, true, ZoneId.of("Asia/Shanghai"), ZoneOffset.UTC, Spelling.PLAIN),
                  new Bytes())
              .convert(batch, Map.of());
      assertThat(converted.rows().rows() + converted.rejected().size())
          .as(type.toString())
          .isEqualTo(batch.rows());
    }
  }

  @Test
  void aCheckIsSkippedWhereTheTypesProvablyFit() {
    assertThat(pair(ValueType.Int.of(32, true), ValueType.Int.of(64, false)).mayReject()).isFalse();
    assertThat(pair(ValueType.Int.of(64, true), new ValueType.Decimal(20, 0, true)).mayReject())
        .isFalse();
    assertThat(pair(ValueType.Int.of(64, true), ValueType.Int.of(64, false)).mayReject()).isTrue();
    assertThat(pair(new ValueType.Uuid(), ValueType.Int.of(64, false)).canCross()).isFalse();
  }

  private static String text(Random random) {
    return random.nextInt(6) == 0
        ? null
        : random
            .ints(random.nextInt(6), 0, ALPHABET.length())
            .mapToObj(index -> ALPHABET.substring(index, index + 1))
            .collect(joining());
  }

  private static ColumnPair pair(ValueType from, ValueType to) {
    return new ColumnPair(new Column("c", from, "", true), new Column("c", to, "", true));
  }
}
