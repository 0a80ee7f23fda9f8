package io.penstock.files.format;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import com.github.luben.zstd.ZstdOutputStreamNoFinalizer;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Locale;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorOutputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;

/**
 * What a text file is wrapped in. Files that were joined read as one, and one that was cut short
 * throws.
 */
public enum Compression {
  NONE(""),
  GZIP(".gz"),
  BZIP2(".bz2"),
  ZSTD(".zst");

  private static final int BUFFER_BYTES = 64 << 10;

  private final String extension;

  Compression(String extension) {
    this.extension = extension;
  }

  public static Compression ofName(String path) {
    return Stream.of(GZIP, BZIP2, ZSTD)
        .filter(each -> path.toLowerCase(Locale.ROOT).endsWith(each.extension))
        .findFirst()
        .orElse(NONE);
  }

  public String extension() {
    return extension;
  }

  public InputStream unwrap(InputStream file) throws IOException {
    InputStream in = new BufferedInputStream(file, BUFFER_BYTES);
    return switch (this) {
      case NONE -> in;
      case GZIP ->
          GzipCompressorInputStream.builder()
              .setInputStream(in)
              .setDecompressConcatenated(true)
              .get();
      case BZIP2 -> new BZip2CompressorInputStream(in, true);
      case ZSTD -> new ZstdInputStreamNoFinalizer(in);
    };
  }

  public OutputStream wrap(OutputStream file) throws IOException {
    OutputStream out = new BufferedOutputStream(file, BUFFER_BYTES);
    return switch (this) {
      case NONE -> out;
      case GZIP -> new GZIPOutputStream(out, BUFFER_BYTES);
      case BZIP2 -> new BZip2CompressorOutputStream(out);
      case ZSTD -> new ZstdOutputStreamNoFinalizer(out).setChecksum(true);
    };
  }
}
