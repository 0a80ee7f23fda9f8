package io.penstock.files.sftp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.jcraft.jsch.JSch;
import com.jcraft.jsch.JSchException;
import com.jcraft.jsch.JSchHostKeyException;
import com.jcraft.jsch.Session;
import io.penstock.engine.Logins;
import io.penstock.files.store.Refused;
import io.penstock.files.store.Stores;
import io.penstock.job.Location;
import java.io.ByteArrayInputStream;
import java.io.IOException;

/** An SSH server and the login to it. */
public record SftpServer(Location.Sftp location, Logins logins) {
  Session connect() throws IOException {
    JSch ssh = new JSch();
    String secret = location.secret() == null ? null : logins.word(location.secret());
    String privateKey = logins.text(location.privateKey());
    byte[] secretBytes = secret == null ? null : secret.getBytes(UTF_8);
    try {
      ssh.setKnownHosts(
          new ByteArrayInputStream(
              (location.knownHosts().lines().map(String::strip).collect(joining("\n")) + "\n")
                  .getBytes(UTF_8)));
      if (privateKey != null) {
        ssh.addIdentity("key", privateKey.getBytes(UTF_8), null, secretBytes);
      }
    } catch (JSchException e) {
      throw new Refused(
          "knownHosts or the private key cannot be read; they should be as ssh-keyscan and"
              + " ssh-keygen wrote them");
    }
    try {
      Session session =
          ssh.getSession(
              logins.word(location.username()),
              location.address().host().replaceAll("[\\[\\]]", ""),
              location.address().port());
      session.setConfig("StrictHostKeyChecking", "yes");
      session.setConfig(
          "PreferredAuthentications",
          privateKey == null ? "password,keyboard-interactive" : "publickey");
      session.setPassword(privateKey == null ? secretBytes : null);
      session.setDaemonThread(true);
      session.connect(Stores.CONNECT_TIMEOUT_MILLIS);
      session.setServerAliveInterval(Stores.TIMEOUT_MILLIS / 4);
      session.setServerAliveCountMax(3);
      return session;
    } catch (JSchHostKeyException e) {
      throw new Refused(
          String.format(
              "the server's key is not among knownHosts for %s; if the server is the right one, put"
                  + " in what `ssh-keyscan -p %s %s` prints",
              this, location.address().port(), location.address().host()));
    } catch (JSchException e) {
      throw String.valueOf(e.getMessage()).matches("(?s)(Auth |USERAUTH |Algorithm negotiation ).*")
          ? new Refused(
              "the server refuses the login ("
                  + e.getMessage()
                  + "); check the user name and the password or key in its Secret")
          : new IOException(e.getMessage(), e);
    }
  }
}
