package io.penstock.files.format;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import com.github.luben.zstd.ZstdOutputStreamNoFinalizer;
import io.penstock.job.Compression;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorOutputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;

/** Compresses text files. Files that were joined read as one, and one that was cut short throws. */
public final class Codecs {
  private static final int BUFFER_BYTES = 64 << 10;

  private Codecs() {}

  public static InputStream unwrap(Compression compression, InputStream file) throws IOException {
    InputStream in = new BufferedInputStream(file, BUFFER_BYTES);
    return switch (compression) {
      case NONE, SNAPPY -> in;
      case GZIP ->
          GzipCompressorInputStream.builder()
              .setInputStream(in)
              .setDecompressConcatenated(true)
              .get();
      case BZIP2 -> new BZip2CompressorInputStream(in, true);
      case ZSTD -> new ZstdInputStreamNoFinalizer(in);
    };
  }

  public static OutputStream wrap(Compression compression, OutputStream file) throws IOException {
    OutputStream out = new BufferedOutputStream(file, BUFFER_BYTES);
    return switch (compression) {
      case NONE, SNAPPY -> out;
      case GZIP -> new GZIPOutputStream(out, BUFFER_BYTES);
      case BZIP2 -> new BZip2CompressorOutputStream(out);
      case ZSTD -> new ZstdOutputStreamNoFinalizer(out).setChecksum(true);
    };
  }
}
