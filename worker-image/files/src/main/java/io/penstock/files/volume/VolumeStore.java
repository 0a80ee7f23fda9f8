package io.penstock.files.volume;

import static java.util.Objects.requireNonNull;

import io.penstock.engine.Failure;
import io.penstock.files.store.Refused;
import io.penstock.files.store.RenamingStore;
import io.penstock.job.Reason;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.io.output.ProxyOutputStream;

/** A folder. Links are followed as long as they stay inside it. */
public final class VolumeStore extends RenamingStore {
  private final Path root;

  public VolumeStore(Path root) throws IOException {
    if (!Files.isDirectory(root)) {
      throw new Refused(
          "there is no folder "
              + root.toAbsolutePath()
              + "; create it, or correct volume.localPath");
    }
    this.root = root.toRealPath();
  }

  @Override
  public List<Entry> list(String folder, String prefix) throws IOException {
    try (Stream<Path> children = Files.list(resolve(folder))) {
      return children
          .map(child -> new Entry(child.getFileName().toString(), Files.isDirectory(child), null))
          .toList();
    } catch (NoSuchFileException | NotDirectoryException e) {
      return List.of();
    }
  }

  @Override
  public Optional<Stat> stat(String path) throws IOException {
    try {
      BasicFileAttributes file = Files.readAttributes(resolve(path), BasicFileAttributes.class);
      return file.isRegularFile()
          ? Optional.of(Stat.of(file.size(), file.lastModifiedTime().toInstant()))
          : Optional.empty();
    } catch (NoSuchFileException e) {
      return Optional.empty();
    }
  }

  @Override
  public InputStream read(String path, long offset) throws IOException {
    return Channels.newInputStream(Files.newByteChannel(resolve(path)).position(offset));
  }

  @Override
  public void delete(String path) throws IOException {
    Files.deleteIfExists(resolve(path));
  }

  @Override
  protected OutputStream create(String path) throws IOException {
    FileChannel file =
        FileChannel.open(resolve(path), StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
    return new ProxyOutputStream(Channels.newOutputStream(file)) {
      @Override
      public void close() throws IOException {
        try (file) {
          file.force(true);
        }
      }
    };
  }

  @Override
  protected void rename(String from, String to) throws IOException {
    Path renamed = Files.move(resolve(from), resolve(to), StandardCopyOption.ATOMIC_MOVE);
    // A slice's mark must not outlast its file in a power cut.
    try (FileChannel folder = FileChannel.open(requireNonNull(renamed.getParent()))) {
      folder.force(true);
    }
  }

  @Override
  protected void makeFolder(String path) throws IOException {
    if (!Files.isDirectory(resolve(path))) {
      Files.createDirectories(resolve(path));
    }
  }

  private Path resolve(String path) throws IOException {
    try {
      Path wanted = root.resolve(path);
      Path existing = wanted;
      while (!Files.exists(existing)) {
        existing = requireNonNull(existing.getParent());
      }
      if (!existing.toRealPath().startsWith(root)) {
        throw Failure.permanent(
            Reason.PermissionDenied,
            path + " leads out of its Datastore's root through a link; put the file itself there");
      }
      return wanted;
    } catch (InvalidPathException e) {
      throw new Refused("this locale cannot spell the name " + path + "; set LC_ALL=C.UTF-8");
    }
  }
}
