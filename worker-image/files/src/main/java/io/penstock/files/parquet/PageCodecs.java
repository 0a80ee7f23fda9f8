package io.penstock.files.parquet;

import com.fasterxml.jackson.databind.util.ByteBufferBackedOutputStream;
import com.github.luben.zstd.Zstd;
import io.airlift.compress.Compressor;
import io.airlift.compress.Decompressor;
import io.airlift.compress.lz4.Lz4Decompressor;
import io.airlift.compress.snappy.SnappyCompressor;
import io.airlift.compress.snappy.SnappyDecompressor;
import io.penstock.engine.rows.Bytes;
import io.penstock.files.format.Codecs;
import io.penstock.job.Compression;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.zip.GZIPOutputStream;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.compression.CompressionCodecFactory;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.brotli.dec.BrotliInputStream;

/** Compresses pages. The library's own factory would need Hadoop's codecs. */
final class PageCodecs implements CompressionCodecFactory {
  @Override
  public BytesInputCompressor getCompressor(CompressionCodecName codec) {
    Compressor snappy = new SnappyCompressor();
    // The library copies each page before it asks for the next.
    Bytes buffer = new Bytes();
    return new BytesInputCompressor() {
      @Override
      public BytesInput compress(BytesInput page) throws IOException {
        if (codec == CompressionCodecName.UNCOMPRESSED) {
          return page;
        }
        int size = Math.toIntExact(page.size());
        buffer.clear();
        buffer.reserve(size + snappy.maxCompressedLength(size));
        byte[] both = buffer.array();
        page.writeAllTo(new ByteBufferBackedOutputStream(ByteBuffer.wrap(both)));
        if (codec == CompressionCodecName.SNAPPY) {
          return BytesInput.from(
              both, size, snappy.compress(both, 0, size, both, size, both.length - size));
        }
        byte[] plain = Arrays.copyOf(both, size);
        if (codec == CompressionCodecName.ZSTD) {
          return BytesInput.from(Zstd.compress(plain));
        }
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream gzip = new GZIPOutputStream(packed)) {
          gzip.write(plain);
        }
        return BytesInput.from(packed);
      }

      @Override
      public CompressionCodecName getCodecName() {
        return codec;
      }

      @Override
      public void release() {}
    };
  }

  @Override
  public BytesInputDecompressor getDecompressor(CompressionCodecName codec) {
    return new BytesInputDecompressor() {
      @Override
      public BytesInput decompress(BytesInput page, int size) throws IOException {
        return codec == CompressionCodecName.UNCOMPRESSED
            ? page
            : BytesInput.from(unpack(codec, page.toInputStream().slice((int) page.size()), size));
      }

      @Override
      public void decompress(ByteBuffer page, int packedSize, ByteBuffer out, int size) {
        throw new UnsupportedOperationException("pages are on the heap");
      }

      @Override
      public void release() {}
    };
  }

  @Override
  public void release() {}

  private static byte[] unpack(CompressionCodecName codec, ByteBuffer packed, int size)
      throws IOException {
    if (size == 0) {
      return new byte[0];
    }
    int start = packed.arrayOffset() + packed.position();
    return switch (codec) {
      case SNAPPY -> unpack(new SnappyDecompressor(), packed, size);
      case LZ4_RAW -> unpack(new Lz4Decompressor(), packed, size);
      case LZ4 -> unpackHadoopLz4(packed, size);
      case BROTLI ->
          new BrotliInputStream(new ByteArrayInputStream(packed.array(), start, packed.remaining()))
              .readNBytes(size);
      case ZSTD -> Zstd.decompressFrame(packed.array(), start, packed.remaining(), size);
      case GZIP ->
          Codecs.unwrap(
                  Compression.GZIP,
                  new ByteArrayInputStream(packed.array(), start, packed.remaining()))
              .readNBytes(size);
      default ->
          throw new IOException(
              "its pages are compressed with "
                  + codec
                  + "; write it with Snappy, Zstd, Gzip, Brotli or LZ4");
    };
  }

  /**
   * Hadoop puts both sizes before each block. Older writers in C++ gave this codec's name to one
   * bare block.
   */
  private static byte[] unpackHadoopLz4(ByteBuffer packed, int size) {
    ByteBuffer blocks = packed.slice().order(ByteOrder.BIG_ENDIAN);
    ByteBuffer plain = ByteBuffer.allocate(size);
    while (blocks.remaining() >= Long.BYTES) {
      int plainBytes = blocks.getInt();
      int packedBytes = blocks.getInt();
      if (plainBytes <= 0
          || plainBytes > plain.remaining()
          || packedBytes <= 0
          || packedBytes > blocks.remaining()) {
        break;
      }
      plain.put(
          unpack(new Lz4Decompressor(), blocks.slice(blocks.position(), packedBytes), plainBytes));
      blocks.position(blocks.position() + packedBytes);
    }
    return plain.hasRemaining() ? unpack(new Lz4Decompressor(), packed, size) : plain.array();
  }

  private static byte[] unpack(Decompressor decompressor, ByteBuffer packed, int size) {
    int start = packed.arrayOffset() + packed.position();
    byte[] plain = new byte[size];
    decompressor.decompress(packed.array(), start, packed.remaining(), plain, 0, size);
    return plain;
  }
}
