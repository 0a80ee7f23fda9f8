package io.penstock.files.ftp;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.OutputStream;
import java.net.Socket;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.output.ProxyOutputStream;
import org.apache.commons.net.DefaultSocketFactory;
import org.apache.commons.net.ftp.FTPSClient;
import org.jspecify.annotations.Nullable;

/**
 * Resumes the control connection's TLS session on each data connection, as vsftpd, ProFTPD and
 * FileZilla Server demand. Java resumes a session only for the same host and port, so data sockets
 * report the control port as theirs.
 */
final class ResumingFtpsClient extends FTPSClient {
  private final SSLContext context;
  private @Nullable SSLSocket data;

  ResumingFtpsClient(SSLContext context) {
    super(context);
    this.context = context;
  }

  void protectData() throws IOException {
    execPBSZ(0);
    execPROT("P");
    int controlPort = getRemotePort();
    setSocketFactory(
        new DefaultSocketFactory() {
          @Override
          public Socket createSocket() {
            return new Socket() {
              @Override
              public int getPort() {
                return controlPort;
              }
            };
          }
        });
  }

  /**
   * Under TLS 1.3 each connection needs the ticket that the one before was sent, so an upload too
   * is read to its end.
   */
  @Override
  public @Nullable OutputStream storeFileStream(String path) throws IOException {
    OutputStream upload = super.storeFileStream(path);
    if (upload == null) {
      return null;
    }
    SSLSocket socket = requireNonNull(data);
    return new ProxyOutputStream(upload) {
      @Override
      public void close() throws IOException {
        try (socket) {
          flush();
          socket.shutdownOutput();
          // Servers hang up in many ways. Their reply says whether the file arrived.
          IOUtils.closeQuietly(() -> IOUtils.consume(socket.getInputStream()));
        }
      }
    };
  }

  @Override
  protected @Nullable Socket _openDataConnection_(String command, @Nullable String argument)
      throws IOException {
    Socket plain = super._openDataConnection_(command, argument);
    if (plain == null) {
      return null;
    }
    try {
      plain.setTcpNoDelay(true);
      SSLSocket secure =
          (SSLSocket)
              context.getSocketFactory().createSocket(plain, _hostname_, plain.getPort(), true);
      secure.setSSLParameters(((SSLSocket) _socket_).getSSLParameters());
      secure.startHandshake();
      data = secure;
      return secure;
    } catch (IOException e) {
      plain.close();
      throw e;
    }
  }
}
