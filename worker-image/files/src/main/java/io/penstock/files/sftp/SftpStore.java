package io.penstock.files.sftp;

import com.jcraft.jsch.ChannelSftp;
import com.jcraft.jsch.JSchException;
import com.jcraft.jsch.Session;
import com.jcraft.jsch.SftpATTRS;
import com.jcraft.jsch.SftpException;
import io.penstock.engine.Failure;
import io.penstock.files.store.Refused;
import io.penstock.files.store.RenamingStore;
import io.penstock.files.store.Store;
import io.penstock.files.store.Stores;
import io.penstock.job.Reason;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.commons.io.input.ProxyInputStream;
import org.apache.commons.io.output.ProxyOutputStream;
import org.apache.commons.lang3.StringUtils;

/** One SFTP session. Links are followed as long as they stay inside the root. */
public final class SftpStore extends RenamingStore {
  @FunctionalInterface
  private interface Request<T> {
    T send(String quotedPath) throws SftpException;
  }

  @FunctionalInterface
  private interface Order {
    void send(String quotedPath) throws SftpException;
  }

  private final Session session;
  private final ChannelSftp channel;
  private final String root;

  public SftpStore(SftpServer server) throws IOException {
    this.session = server.connect();
    try {
      this.channel = (ChannelSftp) session.openChannel("sftp");
      channel.connect(Stores.CONNECT_TIMEOUT_MILLIS);
      this.root =
          channel.realpath(server.location().root().isEmpty() ? "." : server.location().root());
    } catch (JSchException | SftpException e) {
      session.disconnect();
      throw e instanceof SftpException
          ? new Refused(
              "the folder "
                  + server.location().root()
                  + " cannot be opened; create it, or correct sftp.root")
          : new IOException(e.getMessage(), e);
    }
  }

  @Override
  public List<Entry> list(String folder, String prefix) throws IOException {
    if (attributes(folder).filter(SftpATTRS::isDir).isEmpty()) {
      return List.of();
    }
    List<Entry> entries = new ArrayList<>();
    for (ChannelSftp.LsEntry entry : call(folder, path -> channel.ls(path))) {
      SftpATTRS own = entry.getAttrs();
      if (!entry.getFilename().matches("\\.\\.?")) {
        boolean isFolder =
            own.isLink()
                ? attributes(Store.join(folder, entry.getFilename()))
                    .filter(SftpATTRS::isDir)
                    .isPresent()
                : own.isDir();
        entries.add(new Entry(entry.getFilename(), isFolder, own.isReg() ? stat(own) : null));
      }
    }
    return entries;
  }

  @Override
  public Optional<Stat> stat(String path) throws IOException {
    return attributes(path).filter(SftpATTRS::isReg).map(SftpStore::stat);
  }

  @Override
  public InputStream read(String path, long offset) throws IOException {
    checkInside(path);
    InputStream data = call(path, quoted -> channel.get(quoted, null, offset));
    return new ProxyInputStream(data) {
      @Override
      protected void handleIOException(IOException e) throws IOException {
        SftpStore.this.close();
        throw e;
      }
    };
  }

  @Override
  public void delete(String path) throws IOException {
    try {
      order(path, channel::rm);
    } catch (NoSuchFileException gone) {
      return;
    }
  }

  @Override
  public boolean isOpen() {
    return session.isConnected() && channel.isConnected();
  }

  @Override
  public void close() {
    session.disconnect();
  }

  @Override
  protected OutputStream create(String path) throws IOException {
    return new ProxyOutputStream(call(path, channel::put)) {
      @Override
      protected void handleIOException(IOException e) throws IOException {
        SftpStore.this.close();
        throw e;
      }
    };
  }

  @Override
  protected void rename(String from, String to) throws IOException {
    order(from, quoted -> channel.rename(quoted, quote(to)));
  }

  @Override
  protected void makeFolder(String path) throws IOException {
    try {
      // Unlike the other calls, this one takes no pattern.
      order(path, quoted -> channel.mkdir(Store.join(root, path)));
    } catch (IOException e) {
      if (!isOpen() || attributes(path).filter(SftpATTRS::isDir).isEmpty()) {
        throw e;
      }
    }
    checkInside(path);
  }

  private void checkInside(String path) throws IOException {
    String real = call(path, quoted -> channel.realpath(Store.join(root, path)));
    String inside = root.endsWith("/") ? root : root + "/";
    if (!(real + "/").startsWith(inside)
        || holdsALink(StringUtils.substring(real, inside.length()))) {
      throw Failure.permanent(
          Reason.PermissionDenied,
          path
              + " leads out of its Datastore's root through a link; put the file itself there, or"
              + " set a wider root");
    }
  }

  /** Some servers leave links in a real path, and then where they lead is unknown. */
  private boolean holdsALink(String path) throws IOException {
    return !path.isEmpty()
        && (call(path, channel::lstat).isLink() || holdsALink(Store.parentOf(path)));
  }

  private Optional<SftpATTRS> attributes(String path) throws IOException {
    try {
      return Optional.of(call(path, channel::stat));
    } catch (NoSuchFileException e) {
      return Optional.empty();
    }
  }

  private static Stat stat(SftpATTRS file) {
    return Stat.of(file.getSize(), Instant.ofEpochSecond(Integer.toUnsignedLong(file.getMTime())));
  }

  /** The library takes paths for patterns. */
  private String quote(String path) {
    return Store.join(root, path).replaceAll("[\\\\*?]", "\\\\$0");
  }

  private void order(String path, Order order) throws IOException {
    call(
        path,
        quoted -> {
          order.send(quoted);
          return true;
        });
  }

  private <T> T call(String path, Request<T> request) throws IOException {
    try {
      return request.send(quote(path));
    } catch (SftpException e) {
      if (e.getCause() != null) {
        close();
      }
      throw switch (e.id) {
        case ChannelSftp.SSH_FX_NO_SUCH_FILE -> new NoSuchFileException(path);
        case ChannelSftp.SSH_FX_PERMISSION_DENIED -> new AccessDeniedException(path);
        default -> new IOException(path + ": " + e.getMessage(), e);
      };
    }
  }
}
