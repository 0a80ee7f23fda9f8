package io.penstock.testing.stores;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.util.List;
import org.apache.sshd.common.config.keys.PublicKeyEntry;
import org.apache.sshd.common.config.keys.writer.openssh.OpenSSHKeyPairResourceWriter;
import org.apache.sshd.common.keyprovider.KeyPairProvider;
import org.apache.sshd.server.SshServer;
import org.apache.sshd.sftp.server.SftpSubsystemFactory;

/** MINA SSHD on a loopback port. It takes a password and one key. */
public final class LocalSftpServer implements AutoCloseable {
  private final SshServer server = SshServer.setUpDefaultServer();
  private final KeyPair hostKey = newKey();
  private final KeyPair userKey = newKey();

  public LocalSftpServer() throws IOException, GeneralSecurityException {
    server.setHost("127.0.0.1");
    server.setKeyPairProvider(KeyPairProvider.wrap(hostKey));
    server.setPasswordAuthenticator(
        (user, password, session) -> password.equals(ScratchFolder.PASSWORD));
    server.setPublickeyAuthenticator((user, key, session) -> key.equals(userKey.getPublic()));
    server.setSubsystemFactories(List.of(new SftpSubsystemFactory()));
    server.getProperties().put("tcp-nodelay", true);
    server.start();
  }

  public ScratchFolder folder(Path root) {
    return ScratchFolder.local(
        "sftp: {host: 127.0.0.1, port: "
            + server.getPort()
            + ", root: '"
            + root
            + "', credentials: {secretName: NAME-login}, knownHosts: '[127.0.0.1]:"
            + server.getPort()
            + " "
            + hostKey()
            + "'}",
        root);
  }

  public int port() {
    return server.getPort();
  }

  /** As in a known_hosts file. */
  public String hostKey() {
    return PublicKeyEntry.toString(hostKey.getPublic());
  }

  public String anotherKey() {
    return PublicKeyEntry.toString(userKey.getPublic());
  }

  /** As ssh-keygen writes one. */
  public String privateKey() throws IOException, GeneralSecurityException {
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    OpenSSHKeyPairResourceWriter.INSTANCE.writePrivateKey(userKey, "tester", null, text);
    return text.toString(UTF_8);
  }

  @Override
  public void close() throws IOException {
    server.stop(true);
  }

  private static KeyPair newKey() throws GeneralSecurityException {
    KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
    generator.initialize(256);
    return generator.generateKeyPair();
  }
}
