package io.penstock.files.ftp;

import static java.util.Objects.requireNonNullElse;

import io.penstock.files.store.Refused;
import io.penstock.files.store.RenamingStore;
import io.penstock.files.store.Store;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.AccessDeniedException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.IOSupplier;
import org.apache.commons.io.input.ProxyInputStream;
import org.apache.commons.io.output.ProxyOutputStream;
import org.apache.commons.net.ftp.FTPClient;
import org.apache.commons.net.ftp.FTPFile;
import org.apache.commons.net.ftp.FTPReply;

/**
 * One FTP session, in passive mode. After anything unforeseen it is dropped, since replies may be
 * out of step.
 */
public final class FtpStore extends RenamingStore {
  private static final Duration CLOCK_SKEW = Duration.ofMinutes(10);

  private final FTPClient client;
  private final ZoneId zone;
  private final String root;
  private final Set<String> listedFolders = new HashSet<>();

  /** The zone is the server's own. */
  public FtpStore(FtpServer server) throws IOException {
    this.zone = server.location().common().timeZone();
    this.client = server.connect();
    this.root =
        server.location().root().startsWith("/")
            ? server.location().root()
            : Store.join(
                requireNonNullElse(call(client::printWorkingDirectory), "/"),
                server.location().root());
  }

  /** Servers take the argument of LIST for a pattern, so the folder is entered instead. */
  @Override
  public List<Entry> list(String folder, String prefix) throws IOException {
    if (!enter(folder)) {
      // The reply is the same for a folder that is missing and for one that is closed.
      require(!listedFolders.contains(folder), folder);
      return List.of();
    }
    FTPFile[] files = call(() -> client.listFiles(null, Objects::nonNull));
    require(
        FTPReply.isPositiveCompletion(client.getReplyCode())
            || client.getReplyString().contains("No files found"),
        folder);
    // So vsftpd reports a folder that it may enter and not read, with the code of success.
    if (client.getReplyString().contains("failed to open")) {
      throw new AccessDeniedException(folder + ": " + client.getReplyString().strip());
    }
    if (client.getReplyString().contains("truncated")) {
      throw new Refused(
          "the server cuts the listing of "
              + folder
              + " short; raise its limit, or spread the files over folders");
    }
    List<Entry> entries = new ArrayList<>();
    for (FTPFile file : files) {
      if (!file.isValid()) {
        throw new Refused(
            "the server lists "
                + folder
                + " in a form that cannot be read; have it list as Unix or Windows does");
      }
      if (!file.getName().matches("\\.\\.?")) {
        entries.add(
            new Entry(
                file.getName(),
                file.isDirectory()
                    || (file.isSymbolicLink() && enter(Store.join(folder, file.getName()))),
                null));
      }
    }
    entries.stream()
        .filter(Entry::folder)
        .forEach(entry -> listedFolders.add(Store.join(folder, entry.name())));
    return entries;
  }

  @Override
  public Optional<Stat> stat(String path) throws IOException {
    if (call(() -> client.size(absolute(path))) == FTPReply.FILE_UNAVAILABLE) {
      return Optional.empty();
    }
    String size =
        client.getReplyCode() == FTPReply.FILE_STATUS
            ? client.getReplyString().substring(4).strip()
            : null;
    Instant modified =
        size == null
            ? null
            : call(() -> Optional.ofNullable(client.mdtmInstant(absolute(path)))).orElse(null);
    if (size == null || modified == null) {
      throw new IOException(
          "the server gives no SIZE and MDTM of " + path + " (" + client.getReplyCode() + ")");
    }
    return Optional.of(
        new Stat(
            Long.parseLong(size),
            latestReading(modified),
            Stat.of(Long.parseLong(size), modified).version()));
  }

  @Override
  public boolean readsWhileUploading() {
    return false;
  }

  @Override
  public Uploads uploads() {
    return Uploads.GROWING_IN_LOCAL_TIME;
  }

  /**
   * MDTM should be in UTC, but vsftpd may give its local time. Of the two readings, the later one
   * that is not in the future never makes a file seem older than it is.
   */
  private Instant latestReading(Instant asUtc) {
    Instant asLocal =
        LocalDateTime.ofInstant(asUtc, ZoneOffset.UTC)
            .atZone(zone)
            .withLaterOffsetAtOverlap()
            .toInstant();
    return Stream.of(asUtc, asLocal)
        .filter(time -> time.isBefore(Instant.now().plus(CLOCK_SKEW)))
        .max(Instant::compareTo)
        .orElse(asUtc);
  }

  @Override
  public InputStream read(String path, long offset) throws IOException {
    client.setRestartOffset(offset);
    InputStream data =
        call(() -> Optional.ofNullable(client.retrieveFileStream(absolute(path))))
            .orElseThrow(() -> refusal(path));
    return new ProxyInputStream(data) {
      private boolean ended;

      @Override
      protected void afterRead(int count) throws IOException {
        if (count < 0 && !ended) {
          ended = true;
          data.close();
          require(call(client::completePendingCommand), path);
        }
      }

      @Override
      public int read(byte[] buffer, int start, int length) throws IOException {
        return ended ? -1 : super.read(buffer, start, length);
      }

      @Override
      public void close() {
        if (!ended) {
          IOUtils.closeQuietly(data);
          FtpStore.this.close();
        }
      }
    };
  }

  @Override
  public void delete(String path) throws IOException {
    if (!call(() -> client.deleteFile(absolute(path)))) {
      IOException refusal = refusal(path);
      if (stat(path).isPresent()) {
        throw refusal;
      }
    }
  }

  @Override
  public boolean isOpen() {
    return client.isConnected();
  }

  @Override
  public void close() {
    IOUtils.closeQuietly((Closeable) client::disconnect);
  }

  @Override
  protected OutputStream create(String path) throws IOException {
    client.setRestartOffset(0);
    OutputStream data =
        call(() -> Optional.ofNullable(client.storeFileStream(absolute(path))))
            .orElseThrow(() -> refusal(path));
    return new ProxyOutputStream(data) {
      @Override
      public void close() throws IOException {
        require(
            call(
                () -> {
                  data.close();
                  return client.completePendingCommand();
                }),
            path);
      }
    };
  }

  @Override
  protected void rename(String from, String to) throws IOException {
    if (!call(() -> client.rename(absolute(from), absolute(to)))) {
      throw new IOException(
          "renaming to " + to + " is refused: " + client.getReplyString().strip());
    }
  }

  @Override
  protected void makeFolder(String path) throws IOException {
    if (!enter(path) && !call(() -> client.makeDirectory(absolute(path)))) {
      IOException refusal = refusal(path);
      if (!enter(path)) {
        throw refusal;
      }
    }
  }

  private boolean enter(String folder) throws IOException {
    boolean entered = call(() -> client.changeWorkingDirectory(absolute(folder)));
    require(entered || FTPReply.isNegativePermanent(client.getReplyCode()), folder);
    return entered;
  }

  private String absolute(String path) throws IOException {
    if (path.matches("(?s).*[\\r\\n].*")) {
      throw new Refused("a file's name holds a line break, which FTP cannot send; rename it");
    }
    return Store.join(root, path);
  }

  private <T> T call(IOSupplier<T> command) throws IOException {
    try {
      if (!isOpen()) {
        throw new IOException("the connection was lost");
      }
      return command.get();
    } catch (IOException e) {
      close();
      throw e;
    }
  }

  private void require(boolean done, String path) throws IOException {
    if (!done) {
      throw refusal(path);
    }
  }

  private IOException refusal(String path) {
    String words = path + ": " + client.getReplyString().strip();
    return Set.of(FTPReply.NOT_LOGGED_IN, FTPReply.FILE_UNAVAILABLE, FTPReply.FILE_NAME_NOT_ALLOWED)
            .contains(client.getReplyCode())
        ? new AccessDeniedException(words)
        : new IOException(words);
  }
}
