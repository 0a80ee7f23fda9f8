package io.penstock.files.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.files.format.RecordBuffer;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.List;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What no writer among the tests' libraries produces. */
class RareParquetTest {
  @Test
  void hadoopsLz4IsReadInBlocksOrBare() throws IOException {
    // A block of LZ4 that has only literals: their count in the high four bits, and then they.
    byte[] bare = {0x30, 'a', 'b', 'c'};
    ByteBuffer framed =
        ByteBuffer.allocate(24).putInt(3).putInt(4).put(bare).putInt(3).putInt(4).put(bare);
    assertThat(unpacked(bare, 3)).isEqualTo("abc");
    assertThat(unpacked(framed.array(), 6)).isEqualTo("abcabc");
  }

  @ParameterizedTest
  @CsvSource({
    "003c, 1.0",
    "00c1, -2.5",
    "ff7b, 65504.0",
    "0100, 5.9604645E-8",
    "007c, Infinity",
    "007e, NaN"
  })
  void aFloatOf16BitsKeepsItsValue(String bytes, String value) {
    assertThat(
            read(
                Types.required(PrimitiveType.PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY)
                    .length(2)
                    .as(LogicalTypeAnnotation.float16Type())
                    .named("v"),
                bytes))
        .isEqualTo(value);
  }

  @Test
  void aGeometryIsItsBytes() {
    assertThat(
            read(
                Types.required(PrimitiveType.PrimitiveTypeName.BINARY)
                    .as(LogicalTypeAnnotation.geometryType("OGC:CRS84"))
                    .named("v"),
                "0101"))
        .isEqualTo("\\x0101");
  }

  private static String unpacked(byte[] packed, int size) throws IOException {
    return new String(
        new PageCodecs()
            .getDecompressor(CompressionCodecName.LZ4)
            .decompress(BytesInput.from(packed), size)
            .toInputStream()
            .readAllBytes(),
        UTF_8);
  }

  private static String read(PrimitiveType type, String hex) {
    Group row =
        new SimpleGroup(new MessageType("row", type))
            .append("v", Binary.fromConstantByteArray(HexFormat.of().parseHex(hex)));
    RecordBuffer record = new RecordBuffer(List.of("v"));
    record.begin(1);
    ParquetValues.of(type, WrittenCalendar.ISO)
        .copier()
        .copy(new Cell.InGroup(row, 0, 0), record, 0);
    return record.get(0);
  }
}
