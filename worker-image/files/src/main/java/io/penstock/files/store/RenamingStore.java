package io.penstock.files.store;

import java.io.IOException;
import java.io.OutputStream;
import java.util.HashSet;
import java.util.Set;
import java.util.UUID;
import org.apache.commons.io.output.CloseShieldOutputStream;
import org.apache.commons.io.output.CountingOutputStream;

/** A store with folders, in which a file is written under a temporary name and then renamed. */
public abstract class RenamingStore implements Store {
  private final Set<String> knownFolders = new HashSet<>();

  /** Closing the stream returns once the store has made the content durable. */
  protected abstract OutputStream create(String path) throws IOException;

  /** Some servers fail if the new name exists. */
  protected abstract void rename(String from, String to) throws IOException;

  /** Makes a folder whose parent exists, unless it exists itself. */
  protected abstract void makeFolder(String path) throws IOException;

  @Override
  public final Upload upload(String path, String scratch) throws IOException {
    makeFolders(scratch);
    return new TemporaryFile(path, Store.join(scratch, "_" + UUID.randomUUID()));
  }

  @Override
  public final void discardUploads(String scratch, String folder, String marker)
      throws IOException {
    for (String name : fileNames(scratch)) {
      delete(Store.join(scratch, name));
    }
  }

  @Override
  public final void move(String from, String to) throws IOException {
    makeFolders(Store.parentOf(to));
    try {
      rename(from, to);
    } catch (IOException e) {
      // A file whose replacement has been discarded must stay.
      if (!isOpen() || stat(to).isEmpty() || stat(from).isEmpty()) {
        throw e;
      }
      delete(to);
      rename(from, to);
    }
  }

  private void makeFolders(String path) throws IOException {
    if (!path.isEmpty() && !knownFolders.contains(path)) {
      makeFolders(Store.parentOf(path));
      makeFolder(path);
      knownFolders.add(path);
    }
  }

  private final class TemporaryFile implements Upload {
    private final String path;
    private final String temporary;
    private final CountingOutputStream out;
    private boolean ended;
    private boolean published;

    TemporaryFile(String path, String temporary) throws IOException {
      this.path = path;
      this.temporary = temporary;
      this.out = new CountingOutputStream(create(temporary));
    }

    @Override
    public OutputStream stream() {
      return CloseShieldOutputStream.wrap(out);
    }

    @Override
    public void seal() throws IOException {
      ended = true;
      out.close();
      long stored = stat(temporary).map(Stat::size).orElse(0L);
      if (stored != out.getByteCount()) {
        throw new IOException(
            String.format(
                "the transfer broke off: the server has %s of %s bytes",
                stored, out.getByteCount()));
      }
    }

    @Override
    public void publish() throws IOException {
      move(temporary, path);
      published = true;
    }

    @Override
    public void close() throws IOException {
      if (!ended) {
        out.close();
      }
      if (!published) {
        delete(temporary);
      }
    }
  }
}
