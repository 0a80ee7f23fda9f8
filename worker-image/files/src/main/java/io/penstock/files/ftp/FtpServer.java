package io.penstock.files.ftp;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.penstock.engine.Logins;
import io.penstock.files.store.Refused;
import io.penstock.files.store.Stores;
import io.penstock.job.Location;
import io.penstock.job.TlsMode;
import java.io.IOException;
import java.time.Duration;
import javax.net.ssl.SSLException;
import org.apache.commons.net.ftp.FTP;
import org.apache.commons.net.ftp.FTPClient;
import org.apache.commons.net.ftp.FTPClientConfig;
import org.apache.commons.net.ftp.FTPReply;
import org.apache.commons.net.ftp.FTPSClient;
import org.apache.commons.net.util.SSLContextUtils;
import org.apache.commons.net.util.TrustManagerUtils;

/** An FTP server and the login to it. */
public record FtpServer(Location.Ftp location, Logins logins) {
  FTPClient connect() throws IOException {
    TlsMode tls = location.tls().mode();
    if (tls == TlsMode.Disable) {
      return logIn(reach(new FTPClient()));
    }
    FTPSClient secure =
        new ResumingFtpsClient(
            SSLContextUtils.createSSLContext(
                "TLS",
                null,
                tls.verifies()
                    ? Stores.trustManagers(logins.text(location.tls().ca()))[0]
                    : TrustManagerUtils.getAcceptAllTrustManager()));
    secure.setEndpointCheckingEnabled(tls == TlsMode.VerifyFull);
    try {
      reach(secure);
    } catch (SSLException e) {
      if (secure.getReplyCode() == FTPReply.SECURITY_DATA_EXCHANGE_COMPLETE) {
        throw e;
      }
      if (tls == TlsMode.Prefer) {
        return logIn(reach(new FTPClient()));
      }
      throw new Refused(
          "the server does not offer TLS, and tls.mode is "
              + tls
              + "; switch TLS on in the server, or set tls.mode: Disable in the Datastore if the"
              + " network is trusted");
    }
    return logIn(secure);
  }

  private FTPClient reach(FTPClient client) throws IOException {
    FTPClientConfig listings = new FTPClientConfig("");
    listings.setUnparseableEntries(true);
    client.configure(listings);
    client.setControlEncoding(UTF_8.name());
    client.setConnectTimeout(Stores.CONNECT_TIMEOUT_MILLIS);
    client.setDefaultTimeout(Stores.TIMEOUT_MILLIS);
    client.setDataTimeout(Duration.ofMillis(Stores.TIMEOUT_MILLIS));
    client.setUseEPSVwithIPv4(true);
    try {
      client.connect(
          location.address().host().replaceAll("[\\[\\]]", ""), location.address().port());
      client.setTcpNoDelay(true);
      client.setKeepAlive(true);
      return client;
    } catch (IOException e) {
      client.disconnect();
      throw e;
    }
  }

  private FTPClient logIn(FTPClient client) throws IOException {
    String username = logins.word(location.login().username());
    String password = logins.word(location.login().password());
    try {
      if ((username + password).matches("(?s).*[\\r\\n].*")) {
        throw new Refused(
            "the user name or password in its Secret holds a line break; remove that");
      }
      if (!client.login(username, password)) {
        throw FTPReply.isNegativePermanent(client.getReplyCode())
            ? new Refused(
                "the server refuses the login ("
                    + client.getReplyCode()
                    + "); check the user name and password in its Secret, and its tls.mode")
            : new IOException("the server takes no login just now (" + client.getReplyCode() + ")");
      }
      if (client instanceof ResumingFtpsClient secure) {
        secure.protectData();
      }
      client.sendCommand("OPTS", "UTF8 ON");
      client.enterLocalPassiveMode();
      if (!client.setFileType(FTP.BINARY_FILE_TYPE)) {
        throw new Refused("the server has no binary mode, and would change the files' bytes");
      }
      return client;
    } catch (IOException e) {
      client.disconnect();
      throw e;
    }
  }
}
