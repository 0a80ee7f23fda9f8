package io.penstock.files.store;

import io.penstock.engine.Failure;
import io.penstock.job.Reason;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.util.Optional;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * Reads one version of a file, exactly: a transfer that breaks off is taken up again, and a file
 * that has changed fails the run. It throws a {@link Failure} for all that, so that any IOException
 * above it is about the content.
 */
public final class StoredFile extends InputStream {
  private static final int MOST_FRUITLESS_TRIES = 3;

  private final Stores stores;
  private final String path;
  private final long size;
  private final String version;
  private Stores.@Nullable Lease lease;
  private @Nullable InputStream copy;
  private long position;
  private boolean ended;
  private long gapFrom;
  private long gapTo;
  private long end = Long.MAX_VALUE;

  public StoredFile(Stores stores, String path, long size, String version) {
    this.stores = stores;
    this.path = path;
    this.size = size;
    this.version = version;
  }

  public String path() {
    return path;
  }

  public long size() {
    return size;
  }

  public long position() {
    return position;
  }

  public void seek(long newPosition) {
    if (newPosition != position) {
      close();
      position = newPosition;
      ended = false;
    }
  }

  /**
   * From now on it reads so many bytes at its start, and then those from one position up to
   * another.
   */
  public void narrowTo(long head, long from, long to) {
    gapFrom = head;
    gapTo = from;
    end = to;
  }

  public void checkUnchanged() {
    close();
    Optional<Store.Stat> now = stores.with("looking at " + path, store -> store.stat(path));
    if (now.filter(stat -> stat.version().equals(version)).isEmpty()) {
      throw Failure.permanent(
          Reason.SourceChanged,
          "the file "
              + path
              + (now.isEmpty()
                  ? " has gone since the run was planned; put it back, or one with no rows in its"
                      + " place, and retry"
                  : " has changed since the run was planned. Retry once it is whole: the run takes"
                      + " a file that it has not loaded as it is then. files.minAge makes a job"
                      + " wait for uploads"));
    }
  }

  @Override
  public int read() {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
  }

  @Override
  public int read(byte[] buffer, int offset, int length) {
    if (position == gapFrom) {
      seek(gapTo);
    }
    return position >= end
        ? -1
        : readOn(
            buffer,
            offset,
            (int) Math.min(length, (position < gapFrom ? gapFrom : end) - position));
  }

  private int readOn(byte[] buffer, int offset, int length) {
    for (int tries = 1; !ended && length > 0; tries++) {
      try {
        int count = position == size && copy == null ? -1 : open().read(buffer, offset, length);
        position += Math.max(0, count);
        if (position > size || (count < 0 && position < size)) {
          throw new EOFException("the transfer ended after " + position + " of " + size + " bytes");
        }
        ended = count < 0;
        if (count != 0) {
          return count;
        }
      } catch (IOException e) {
        checkUnchanged();
        if (tries == MOST_FRUITLESS_TRIES
            || position > size
            || e instanceof AccessDeniedException) {
          throw stores.failure("reading " + path, e);
        }
      }
    }
    return length == 0 ? 0 : -1;
  }

  /** Gives the connection back. Reading on takes another. */
  @Override
  public void close() {
    IOUtils.closeQuietly(copy);
    copy = null;
    if (lease != null) {
      lease.close();
      lease = null;
    }
  }

  private InputStream open() throws IOException {
    if (copy == null) {
      lease = stores.borrow();
      copy = lease.store().read(path, position);
    }
    return copy;
  }
}
