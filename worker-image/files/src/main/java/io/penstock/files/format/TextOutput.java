package io.penstock.files.format;

import io.penstock.job.Compression;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import org.apache.commons.io.output.CloseShieldOutputStream;
import org.apache.commons.io.output.CountingOutputStream;

/**
 * A text file's bytes on their way through its compression. Its head is compressed by itself, so
 * that joining can leave that out.
 */
public final class TextOutput extends OutputStream {
  private final Compression compression;
  private final CountingOutputStream file;
  private OutputStream out;
  private int restOfHead;
  private long headBytes;

  public TextOutput(Compression compression, OutputStream file) throws IOException {
    this.compression = compression;
    this.file = new CountingOutputStream(file);
    this.out = Codecs.wrap(compression, CloseShieldOutputStream.wrap(this.file));
  }

  /**
   * Some programs stop after the first of several compressed streams, so for {@code anyReader}
   * there is only one.
   */
  public static void join(
      Compression compression, List<Format.Part> parts, OutputStream file, boolean anyReader)
      throws IOException {
    Compression again = anyReader ? compression : Compression.NONE;
    try (OutputStream joined = Codecs.wrap(again, file)) {
      for (int index = 0; index < parts.size(); index++) {
        parts.get(index).file().seek(index == 0 ? 0 : parts.get(index).headBytes());
        try (InputStream part = Codecs.unwrap(again, parts.get(index).file())) {
          part.transferTo(joined);
        }
      }
    }
  }

  /** The head ends here, or after so many more bytes. */
  public void endHead(int after) throws IOException {
    restOfHead = after;
    if (after == 0) {
      out.close();
      headBytes = file.getByteCount();
      out = Codecs.wrap(compression, CloseShieldOutputStream.wrap(file));
    }
  }

  public long bytes() {
    return file.getByteCount();
  }

  public long headBytes() {
    return headBytes;
  }

  @Override
  public void write(int value) throws IOException {
    write(new byte[] {(byte) value}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    int inHead = Math.min(restOfHead, length);
    if (inHead > 0) {
      out.write(bytes, offset, inHead);
      endHead(restOfHead - inHead);
    }
    out.write(bytes, offset + inHead, length - inHead);
  }

  @Override
  public void close() throws IOException {
    try (file) {
      out.close();
    }
  }
}
