package io.penstock.testing.stores;

import io.penstock.testing.ServerAddress;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.input.BoundedInputStream;
import org.apache.commons.io.output.ThresholdingOutputStream;
import org.apache.ftpserver.ConnectionConfigFactory;
import org.apache.ftpserver.FtpServer;
import org.apache.ftpserver.FtpServerFactory;
import org.apache.ftpserver.filesystem.nativefs.impl.NativeFileSystemView;
import org.apache.ftpserver.filesystem.nativefs.impl.NativeFtpFile;
import org.apache.ftpserver.ftplet.DefaultFtpReply;
import org.apache.ftpserver.ftplet.DefaultFtplet;
import org.apache.ftpserver.ftplet.FtpException;
import org.apache.ftpserver.ftplet.FtpFile;
import org.apache.ftpserver.ftplet.FtpRequest;
import org.apache.ftpserver.ftplet.FtpSession;
import org.apache.ftpserver.ftplet.FtpletResult;
import org.apache.ftpserver.ftplet.User;
import org.apache.ftpserver.listener.ListenerFactory;
import org.apache.ftpserver.ssl.SslConfigurationFactory;
import org.apache.ftpserver.usermanager.impl.BaseUser;
import org.apache.ftpserver.usermanager.impl.ConcurrentLoginPermission;
import org.apache.ftpserver.usermanager.impl.WritePermission;
import org.jspecify.annotations.Nullable;

/** Apache FtpServer on a loopback port. It can break transfers off. */
public final class LocalFtpServer implements AutoCloseable {
  /** That of the key store, if there is one. */
  public static final String STORE_PASSWORD = "changeit";

  private final Path home;
  private final int port = ServerAddress.freePort();
  private final FtpServer server;
  private volatile int transferLimit = Integer.MAX_VALUE;

  public LocalFtpServer(Path home, @Nullable Path keyStore) throws IOException {
    this.home = home;
    ListenerFactory listener = new ListenerFactory();
    listener.setServerAddress("127.0.0.1");
    listener.setPort(port);
    if (keyStore != null) {
      SslConfigurationFactory tls = new SslConfigurationFactory();
      tls.setKeystoreFile(keyStore.toFile());
      tls.setKeystorePassword(STORE_PASSWORD);
      listener.setSslConfiguration(tls.createSslConfiguration());
    }
    BaseUser user = new BaseUser();
    user.setName("tester");
    user.setPassword(ScratchFolder.PASSWORD);
    user.setHomeDirectory(home.toString());
    user.setAuthorities(List.of(new WritePermission(), new ConcurrentLoginPermission(0, 0)));
    ConnectionConfigFactory connections = new ConnectionConfigFactory();
    connections.setMaxLogins(100);
    FtpServerFactory factory = new FtpServerFactory();
    factory.addListener("default", listener.createListener());
    factory.setConnectionConfig(connections.createConnectionConfig());

    factory.setFileSystem(
        login ->
            new NativeFileSystemView(login, false) {
              @Override
              public FtpFile getFile(String name) {
                return new Breakable((NativeFtpFile) super.getFile(name), login);
              }
            });
    factory.setFtplets(new HashMap<>(Map.of("closed", new ClosedFolders())));
    server = factory.createServer();
    try {
      factory.getUserManager().save(user);
      server.start();
    } catch (FtpException e) {
      throw new IOException(e);
    }
  }

  /** {@code settings} are the Datastore's host and tls. */
  public ScratchFolder folder(String name, String settings) {
    return ScratchFolder.local(
        "ftp: {port: "
            + port
            + ", root: "
            + name
            + ", credentials: {secretName: NAME-login}, "
            + settings
            + "}",
        home.resolve(name));
  }

  public int port() {
    return port;
  }

  /** From now on each transfer breaks off after so many bytes. */
  public void breakTransfersAfter(int bytes) {
    transferLimit = bytes;
  }

  @Override
  public void close() {
    server.stop();
  }

  private final class Breakable extends NativeFtpFile {
    Breakable(NativeFtpFile file, User user) {
      super(file.getAbsolutePath(), file.getPhysicalFile(), user);
    }

    /** The server takes this for the file's end, and reports success. */
    @Override
    public InputStream createInputStream(long offset) throws IOException {
      return BoundedInputStream.builder()
          .setInputStream(super.createInputStream(offset))
          .setMaxCount(transferLimit)
          .get();
    }

    @Override
    public OutputStream createOutputStream(long offset) throws IOException {
      OutputStream file = super.createOutputStream(offset);
      return new ThresholdingOutputStream(
          transferLimit,
          passed -> {
            throw new IOException("broken off");
          },
          stream -> file);
    }
  }

  /** Lists a folder called closed as vsftpd does one that it may enter and not read. */
  private static final class ClosedFolders extends DefaultFtplet {
    @Override
    public FtpletResult beforeCommand(FtpSession session, FtpRequest request)
        throws FtpException, IOException {
      if (!request.getCommand().equals("LIST")
          || !session.getFileSystemView().getWorkingDirectory().getName().equals("closed")) {
        return FtpletResult.DEFAULT;
      }
      session.write(new DefaultFtpReply(150, "Here comes the directory listing."));
      try {
        session.getDataConnection().openConnection();
      } catch (Exception e) {
        throw new IOException(e);
      }
      session.getDataConnection().closeDataConnection();
      session.write(new DefaultFtpReply(226, "Transfer done (but failed to open directory)."));
      return FtpletResult.SKIP;
    }
  }
}
