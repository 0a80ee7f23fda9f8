package io.penstock.files.ftp;

import java.io.IOException;
import java.net.Socket;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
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
      return secure;
    } catch (IOException e) {
      plain.close();
      throw e;
    }
  }
}
