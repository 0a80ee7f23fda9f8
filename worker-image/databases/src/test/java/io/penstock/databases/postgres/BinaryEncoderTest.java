package io.penstock.databases.postgres;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.engine.rows.Batch;
import io.penstock.engine.value.Column;
import io.penstock.engine.value.ValueType;
import io.penstock.testing.Database;
import io.penstock.testing.Product;
import io.penstock.testing.SharedServers;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.PGConnection;

/** A value that the encoder takes is stored just as the server would have parsed it. */
class BinaryEncoderTest {
  private static final List<String> ODD =
      List.of(
          "",
          " 1",
          "+1",
          "-",
          "-0",
          "-0.00",
          "1.",
          ".5",
          "1e",
          "1e400",
          "1e-400",
          "1e-40",
          "1e39",
          "1d",
          "0x10",
          "NaN",
          "32768",
          "2147483648",
          "t",
          "f",
          "true",
          "2024-02-30",
          "2024-01-31 24:00:00",
          "2024-01-31 10:00:00+02",
          "0001-01-01 BC",
          "20240131",
          "\\x0",
          "\\xZZ",
          "a\tb\\N\n",
          "订单",
          "{\"a\": 1.0}");

  @ParameterizedTest
  @ValueSource(
      strings = {
        "boolean",
        "smallint",
        "integer",
        "bigint",
        "real",
        "double precision",
        "numeric",
        "numeric(30,3)",
        "date",
        "timestamp(2) without time zone",
        "timestamp with time zone",
        "uuid",
        "bytea",
        "text",
        "character(90)",
        "jsonb"
      })
  void theServerStoresWhatItWouldHaveParsed(String type) throws SQLException, IOException {
    Random random = new Random(1);
    BinaryEncoder encoder =
        BinaryEncoder.of(
                List.of(
                    new Column("given", ValueType.ANY_TEXT, "text", true),
                    new Column("v", ValueType.ANY_TEXT, type, true)))
            .orElseThrow();
    Batch rows = new Batch(2);
    Stream.concat(
            ODD.stream(), Stream.generate(() -> values(random)).limit(300).flatMap(List::stream))
        .filter(value -> !type.equals("jsonb") || value.startsWith("{"))
        .filter(value -> !type.startsWith("numeric(") || value.length() < 27)
        .forEach(value -> Stream.of(value, value).forEach(rows::add));
    long taken = IntStream.range(0, rows.rows()).filter(row -> encoder.add(rows, row)).count();
    try (Database database = SharedServers.of(Product.POSTGRES).createDatabase();
        Connection connection = database.server().connect(database.name())) {
      database.execute("CREATE TABLE t (given text, v " + type + ")");
      ByteBuffer encoded = encoder.buffer().flip();
      connection
          .unwrap(PGConnection.class)
          .getCopyAPI()
          .copyIn(
              "COPY t FROM STDIN (FORMAT binary)",
              new ByteArrayInputStream(
                  ByteBuffer.allocate(encoded.limit() + 21)
                      .put("PGCOPY\n\377\r\n\0".getBytes(ISO_8859_1))
                      .putLong(0)
                      .put(encoded)
                      .putShort((short) -1)
                      .array()));

      assertThat(database.count("t")).isEqualTo(taken).isPositive();
      assertThat(
              database.rows(
                  "SELECT given FROM t WHERE record_image_ne(ROW(v), ROW(given::" + type + "))"))
          .isEmpty();
    }
  }

  private static List<String> values(Random random) {
    LocalDateTime time =
        LocalDateTime.of(1, 1, 1, 0, 0)
            .plus(random.nextLong(315_000_000_000_000_000L), ChronoUnit.MICROS);
    UUID id = new UUID(random.nextLong(), random.nextLong());
    return List.of(
        String.valueOf(random.nextLong() >> random.nextInt(64)),
        new BigDecimal(new BigInteger(random.nextInt(150), random), random.nextInt(25))
            .multiply(BigDecimal.valueOf(random.nextInt(3) - 1))
            .toPlainString(),
        String.valueOf(Double.longBitsToDouble(random.nextLong())),
        String.valueOf(Float.intBitsToFloat(random.nextInt())),
        time.toLocalDate().toString(),
        time.toString().replace('T', ' '),
        time + "+00",
        id.toString(),
        "\\x" + id.toString().replace("-", ""));
  }
}
